/* The models as a dump's `content` and `layout`; docs/schema/memprof.cddl describes both. */
#ifndef CODECS_MEMPROF_DUMP_DUMP_H
#define CODECS_MEMPROF_DUMP_DUMP_H

#include "codecs/document/dump_reader.h"
#include "codecs/memprof/model.h"
#include "codecs/memprof/raw/raw.h"

/* Adds `data_access`, if there is any. False when the budget is exhausted. */
MUST_USE bool memprof_dump_data(const struct memprof_content *content, struct node *node);

/* `layout` is for a section, and NULL for YAML. False when the budget is exhausted. */
MUST_USE bool memprof_dump(const struct memprof_model *model, struct node *node,
                           struct node *layout);

void memprof_raw_dump(const memprof_raw_profiles *profiles, struct node *content);

/* Loads a dump; dump_failed tells of a fault. The first takes the value of the key `memprof`. */
void memprof_load_dump(struct dump_value value, struct memprof_content *content);
void memprof_raw_load_dump(struct dump_value content, memprof_raw_profiles *profiles);

#endif
