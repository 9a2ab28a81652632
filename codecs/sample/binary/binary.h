/* Decodes the pieces that LLVM's three binary sample formats share, as its
 * SampleProfileReaderBinary does. Each function takes its piece from `fields`, and gives false,
 * with a finding or an exhausted budget, if it cannot. */
#ifndef CODECS_SAMPLE_BINARY_BINARY_H
#define CODECS_SAMPLE_BINARY_BINARY_H

#include "codecs/fields/fields.h"
#include "codecs/sample/tables.h"

/* The LEB128 forms of "SPROF42" and a byte for the format. */
#define SAMPLE_RAW_MAGIC "\xff\xe5\xd0\xb1\xf4\xc9\x94\xa8\x53"
#define SAMPLE_COMPACT_MAGIC "\x82\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53"
#define SAMPLE_EXT_MAGIC "\x84\xe4\xd0\xb1\xf4\xc9\x94\xa8\x53"

enum sample_name_form { NAMES_AS_STRINGS, NAMES_AS_NUMBERS, NAMES_AS_WORDS };

/* The magic and the version. */
MUST_USE bool take_sample_header(struct fields *fields);

MUST_USE bool take_sample_summary(struct fields *fields, struct sample_summary *summary);
MUST_USE bool take_sample_names(struct fields *fields, enum sample_name_form form,
                                struct sample_tables *tables);
MUST_USE bool take_sample_contexts(struct fields *fields, struct sample_tables *tables);

static inline size_t take_index(struct fields *fields, const char *what, size_t count)
{
    const uint64_t offset = fields->rest.offset;
    const uint64_t index = take_uleb64(fields, "an index");
    return expect_index(fields, what, index, count, offset) ? (size_t)index : 0;
}

/* An index into the names; and one into whichever table has the functions. */
static inline size_t take_name_index(struct fields *fields, const struct sample_tables *tables)
{
    return take_index(fields, "name", tables->names.count);
}

static inline size_t take_key_index(struct fields *fields, const struct sample_tables *tables)
{
    const char *what = tables->key_form == KEY_IS_CONTEXT_INDEX ? "context" : "name";
    return take_index(fields, what, sample_key_count(tables));
}

struct sample_offset {
    size_t key;
    uint64_t target;
    uint64_t stated_at;
};

struct sample_offsets {
    uint64_t offset;
    LIST(struct sample_offset) entries;
};

bool take_sample_offsets(struct fields *fields, const struct sample_tables *tables,
                         struct sample_offsets *offsets);

/* Takes functions until no bytes are left. */
bool take_sample_functions(struct fields *fields, const struct sample_tables *tables,
                           bool has_vtables, struct sample_sink sink);

struct sample_metadata_geometry {
    bool has_checksums;
    bool has_attributes;
    bool has_inlinees;
};

/* Takes entries of metadata until no bytes are left. Yields bodies without counts, each followed by
 * its checksum and attributes. */
bool take_sample_metadata(struct fields *fields, const struct sample_tables *tables,
                          struct sample_metadata_geometry geometry, struct sample_sink sink);

/* Names the function in findings, unless all that is known of it is a hash. */
void now_in_sample_function(struct context *context, const struct sample_tables *tables,
                            size_t key);

#endif
