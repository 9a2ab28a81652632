#include "codecs/memprof/dump/mib.h"

void add_field_names(struct node *array, const struct mib_schema *schema)
{
    for (unsigned tag = 1; tag <= LAST_MIB_TAG; tag++) {
        if (schema_has(schema, tag)) {
            add_text(array, NULL, mib_fields[tag].name);
        }
    }
}

void add_mib(struct node *map, const struct mib_schema *schema, const struct mib *mib)
{
    struct node *values = add_array(map, "info");
    for (unsigned tag = 1; tag <= LAST_MIB_TAG; tag++) {
        if (schema_has(schema, tag)) {
            add_number(values, NULL, mib->value[tag]);
        }
    }
}

struct mib_schema load_schema(struct dump_value value)
{
    struct mib_schema schema = {0};
    struct dump_value item;
    for (struct dump_items list = dump_items_of(value); dump_next(&list, &item);) {
        const struct bytes name = dump_string(item);
        unsigned tag = LAST_MIB_TAG;
        while (tag > 0 && !bytes_equal(name, bytes_of_string(mib_fields[tag].name))) {
            tag--;
        }
        if (tag == 0 || schema_has(&schema, tag)) {
            dump_refuse(item, "each a different field, such as \"AllocCount\"");
        } else {
            schema_add(&schema, tag);
        }
    }
    return schema;
}

struct mib load_mib(struct dump_value value, const struct mib_schema *schema)
{
    struct mib mib = {0};
    struct dump_value items[LAST_MIB_TAG];
    dump_tuple(value, schema->count, items);
    for (size_t i = 0; i < schema->count; i++) {
        const unsigned tag = schema->tags[i];
        mib.value[tag] = dump_number(items[i], UINT64_MAX >> (64 - 8 * mib_fields[tag].width));
    }
    return mib;
}
