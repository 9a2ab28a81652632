/* A contextual profile in the YAML of llvm-ctxprof-util. */
#ifndef CODECS_CONTEXTUAL_YAML_FILE_H
#define CODECS_CONTEXTUAL_YAML_FILE_H

#include "codecs/contextual/model.h"

enum likeness contextual_yaml_detect(struct bytes file);

/* False, with a finding or an exhausted budget, when the file is not a whole profile. */
MUST_USE bool contextual_take_yaml(struct context *context, struct contextual_model *model);

/* For a model that is sorted by rising GUIDs. */
void contextual_write_yaml(const struct contextual_model *model, struct writer *writer);

#endif
