/* A contextual profile to and from a dump; see docs/schema/contextual.cddl. */
#ifndef CODECS_CONTEXTUAL_DUMP_DUMP_H
#define CODECS_CONTEXTUAL_DUMP_DUMP_H

#include "codecs/contextual/model.h"
#include "codecs/document/dump_reader.h"
#include "codecs/document/tree.h"

/* `layout` may be NULL. Failure shows in the budget. */
void contextual_dump(struct arena *arena, const struct contextual_model *model,
                     struct node *content, struct node *layout);

void contextual_load_dump(struct dump_parts dump, struct contextual_model *model);

/* That of LLVM 21 if the layout states none. */
enum contextual_form contextual_form_of_dump(struct dump_parts dump);

#endif
