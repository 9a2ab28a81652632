/* Every format and version that profcheck knows. Detection, `llvm` in reports, the tests and the
 * support table in the docs all follow from this list. */
#ifndef LIB_FAMILIES_REGISTRY_H
#define LIB_FAMILIES_REGISTRY_H

#include "codecs/document/tree.h"
#include "codecs/report/context.h"

#define DUMP_FORMAT_NAME "cbor"

struct conversion;

/* The formats that convert into each other. Both lists end in NULL. */
struct family {
    const struct format *formats[6];
    const struct format *fallbacks[4]; /* for a release that cannot read the input's own */
    bool (*convert)(struct conversion *conversion, struct writer *writer);
};

struct format {
    const char *name;
    struct version_list versions; /* empty for a format without versions */
    bool is_text;
    bool has_build_ids;
    bool can_compress;
    bool is_embedded;      /* in a binary, which convert does not rewrite */
    const char *magics[4]; /* to recognise a file that ends before it can be detected */
    enum likeness (*detect)(struct bytes file);

    void (*validate)(struct context *context);

    /* For a well-formed file. They fail with a finding, or by exhausting the budget. */
    bool (*dump)(struct context *context, const struct format *format, struct node *content,
                 struct node *layout);
    bool (*encode)(struct context *context, const struct format *format, struct writer *writer);
    const void *codec;           /* lets a family share those two among its formats */
    const struct family *family; /* NULL if convert does not write the format */
};

/* NULL past the last. */
const struct format *format_at(size_t index);

/* The first format that the file is most like, or NULL. */
const struct format *detect_format(struct bytes file, enum likeness *likeness);

/* Each family's adapter defines its own. */
extern const struct format instr_raw_format;
extern const struct format instr_indexed_format;
extern const struct format instr_text_format;
extern const struct format memprof_raw_format;
extern const struct format memprof_yaml_format;
extern const struct format sample_binary_format;
extern const struct format sample_compact_format;
extern const struct format sample_ext_format;
extern const struct format sample_gcc_format;
extern const struct format sample_text_format;
extern const struct format pseudo_probe_format;

/* These read a dump of each kind of content. They are not in the list, and have no encoder. */
extern const struct format instr_dump_format;
extern const struct format memprof_dump_format;
extern const struct format memprof_raw_dump_format;
extern const struct format sample_dump_format;

#endif
