/* Schemas and MIBs in a dump, which raw and symbolised profiles share. */
#ifndef CODECS_MEMPROF_DUMP_MIB_H
#define CODECS_MEMPROF_DUMP_MIB_H

#include "codecs/document/dump_reader.h"
#include "codecs/document/tree.h"
#include "codecs/memprof/mib.h"

void add_field_names(struct node *array, const struct mib_schema *schema);
void add_mib(struct node *map, const struct mib_schema *schema, const struct mib *mib);

/* Loads a dump; dump_failed tells of a fault. */
struct mib_schema load_schema(struct dump_value value);
struct mib load_mib(struct dump_value value, const struct mib_schema *schema);

#endif
