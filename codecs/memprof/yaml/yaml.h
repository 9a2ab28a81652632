/* Decodes MemProf YAML, as LLVM's YAMLMemProfReader does. libyaml's values do not outlive their
 * events, so there are no views here: the decoder builds the model, and notes the places that the
 * validator needs. */
#ifndef CODECS_MEMPROF_YAML_YAML_H
#define CODECS_MEMPROF_YAML_YAML_H

#include "codecs/base/sorting.h"
#include "codecs/memprof/model.h"

/* The keys of the data-access records, each with its offset. */
struct data_keys {
    LIST(struct placed_bytes) symbols; /* canonical */
    LIST(struct placed_number) literals;
};

enum likeness memprof_yaml_detect(struct bytes file);

/* False, with a finding or an exhausted budget, when the file is not a whole profile. */
MUST_USE bool memprof_take_yaml(struct context *context, struct memprof_model *model,
                                struct data_keys *keys);

/* The data-access part of the same. */
struct yaml_reader;
void memprof_take_yaml_data(struct yaml_reader *yaml, struct memprof_content *content,
                            struct data_keys *keys);

#endif
