/* Makes any model ready for an encoder: drops what the target cannot hold, and gives it a layout
 * that depends on the content alone. Failure shows in the budget. */
#ifndef CODECS_MEMPROF_TRANSFORM_FIT_H
#define CODECS_MEMPROF_TRANSFORM_FIT_H

#include "codecs/memprof/model.h"
#include "codecs/memprof/names.h"
#include "codecs/memprof/raw/raw.h"
#include "codecs/report/fitting.h"

/* For the version and compression that the model states. */
void memprof_lay_out_section(struct fitting *fitting, struct memprof_model *model,
                             enum symbol_rule rule);

void memprof_lay_out_yaml(struct fitting *fitting, struct memprof_model *model);

/* The profiles must have build ids if the version does. */
void memprof_lay_out_raw(struct fitting *fitting, memprof_raw_profiles *profiles);

/* Leaves the four fields by which a compiler tells hot from cold. */
void memprof_keep_hot_cold_fields(struct memprof_content *content);

/* Whether the model has callees or a data-access profile. */
MUST_USE bool memprof_needs_version_4(const struct memprof_content *content);

/* Shares the stacks' callers as the radix array does, and gives frames and stacks their ids if
 * the version has them. */
MUST_USE bool share_stacks(struct context *context, struct memprof_model *model);

/* Sorts it, and gives each string one index. */
void fit_data_access(struct fitting *fitting, struct memprof_content *content,
                     enum symbol_rule rule, bool as_yaml);

/* Whether that release's compiler takes allocation sites with the content's fields. */
bool memprof_has_fields_of(const struct memprof_content *content, unsigned release);

#endif
