/* The list of build ids in raw and indexed profiles: each a 64-bit length, the id and padding. */
#ifndef CODECS_INSTR_BINARY_IDS_H
#define CODECS_INSTR_BINARY_IDS_H

#include "codecs/base/writer.h"
#include "codecs/report/context.h"

typedef LIST(struct bytes) binary_id_list;

/* LLVM 13 alone writes no padding. */
enum id_padding { IDS_PADDED, IDS_UNPADDED };

/* False, with a finding, when the size stated at `stated_at` cannot be that of a padded list. */
MUST_USE bool check_binary_ids_size(struct context *context, uint64_t size, uint64_t stated_at);

/* Appends the section's ids. False, with a finding or an exhausted budget, on failure. */
bool take_binary_ids(struct context *context, struct arena *arena, struct reader section,
                     enum id_padding padding, binary_id_list *ids);

void write_binary_id(struct writer *writer, struct bytes id, enum id_padding padding);

#endif
