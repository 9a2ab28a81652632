/* Checks the data-access profile of a section or of YAML. */
#ifndef VALIDATORS_MEMPROF_DATA_ACCESS_H
#define VALIDATORS_MEMPROF_DATA_ACCESS_H

#include "codecs/memprof/yaml/yaml.h"

/* Checks a section's data-access profile. Returns how many records and cold entries it has. */
uint64_t check_data_access(struct context *context, struct reader bytes);

/* No two records may have one key. Sorts the keys. */
void check_data_keys(struct context *context, struct data_keys *keys);

void describe_data_access(struct context *context, uint64_t records, uint64_t cold_symbols,
                          uint64_t cold_hashes);

#endif
