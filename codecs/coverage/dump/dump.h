/* A coverage mapping as a dump, and back. See docs/schema/coverage.cddl. */
#ifndef CODECS_COVERAGE_DUMP_DUMP_H
#define CODECS_COVERAGE_DUMP_DUMP_H

#include "codecs/coverage/content.h"
#include "codecs/document/dump_reader.h"
#include "codecs/document/tree.h"

/* By the counter's tag. */
extern const char *const counter_tag_names[TAG_COUNT];

void coverage_dump_content(const struct coverage_content *content, struct node *node);
void coverage_load_dump(struct dump_value value, struct coverage_content *content);

#endif
