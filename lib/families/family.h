/* What the library knows of a format, and of a family of formats. Everything above this folder
 * works through these tables, and names no format. */
#ifndef LIB_FAMILIES_FAMILY_H
#define LIB_FAMILIES_FAMILY_H

#include "codecs/document/dump_reader.h"
#include "codecs/document/tree.h"
#include "codecs/object/object.h"
#include "codecs/report/summing.h"
#include "validators/match/match.h"

struct conversion;
struct binary_names;
struct function_list;

/* The fields of a profcheck_target that only some formats take. */
enum target_option {
    TAKES_MACHINE = 1 << 0, /* pointer size and byte order */
    TAKES_COMPRESSION = 1 << 1,
    TAKES_HASHED_NAMES = 1 << 2,
    TAKES_SPARSE = 1 << 3
};

/* A section with versions of its own that a format can hold for another family. */
struct guest_support {
    uint32_t since;                           /* the first version of the format with room for it */
    release_set (*readers)(uint32_t version); /* of the section; none past its last version */
};

/* A format that is a part of a binary rather than a file of its own. Each function that checks it
 * returns what it has read, in the kept arena, or NULL after a fault. */
struct binary_part_ops {
    bool (*is_in)(const struct object_file *file);
    const void *(*validate)(struct context *context, const struct object_file *file);
    const void *(*validate_for_matching)(struct context *context, const struct object_file *file);
    /* Takes the place of the family's `load`. */
    bool (*load)(struct context *context, const void *part, void *model);
    bool keeps_all_for_matching; /* so that `load` takes the result of either function */
};

/* Writes the input as it would be without one kind of accident, and reports that. False if the
 * input shows no sign of it. It is the true cause only if what was written is sound. */
typedef bool accident_undoer(struct context *context, struct writer *mended);

struct format {
    const char *name;
    struct version_list versions; /* empty for a format without versions */
    bool is_text;
    const struct family *family;
    const void *codec; /* for the family's own use */

    /* A file has the first three, and a part of a binary the last. */
    const char *magics[4]; /* to recognise a file that ends before it can be detected */
    enum likeness (*detect)(struct bytes file);
    void (*validate)(struct context *context);
    const struct binary_part_ops *part;
    accident_undoer *undo_accident; /* optional: one that befalls only this format */

    unsigned options;       /* of enum target_option */
    bool is_whole_words;    /* writers pad it to a multiple of 8 bytes */
    bool varies_by_release; /* what one version can hold depends on the release that reads it */
    bool is_guest_alone;    /* it holds what another format holds as a guest section */
    const struct guest_support *guest;
};

/* The form that a profile has, or had before it was dumped. A conversion stays near it. */
struct origin {
    const struct format *format;
    uint32_t version; /* 0 if there is none */
    release_set readers;
    bool has_guest;
    bool has_guest_version;
    uint32_t guest_version;
    release_set makers; /* of a profile whose own format and version are no longer those above */
    const struct match
        *match; /* which binaries a file is from; may be NULL, and lasts as the file does */

    /* For a sum, whose form is one that the makers of all its inputs read. Otherwise NULL. */
    const struct findings *warnings; /* that go with writing it in this form */
    const struct origin
        *newest; /* the form of the newest input, for a target that names a release */
};

/* A property that the files of one merge must all have or all lack. */
struct merge_trait {
    uint64_t flag; /* in the description */
    const char *with;
    const char *without;
    bool is_llvm_option; /* llvm-profdata takes it from its options, and not from the files */
};

/* Where llvm-profdata finds the function that a count belongs to. */
enum record_source {
    RECORDS_IN_FILE,     /* whether or not it is given a binary */
    RECORDS_IN_RAW_FILE, /* unless it is given a binary */
    RECORDS_IN_BINARY,
    RECORDS_IN_DEBUG_INFO
};

/* What decides which files llvm-profdata can merge with this one. */
struct merge_class {
    const struct family *family; /* whose merge it joins */
    enum record_source records;
    uint64_t flags_offset; /* where to report a trait that differs */
};

/* The parts of a family's table follow. A model is the family's own structure for one profile in
 * memory. An operation that returns false has made a finding or exhausted the budget. One that is
 * marked optional may be NULL, and a family that lacks a whole part leaves it all zeros. */

/* What a sound file is good for. */
struct check_ops {
    /* Of enum profcheck_expected: the kinds that its files are of, unless `kinds` says for each. */
    unsigned expected_as;
    unsigned (*kinds)(const struct facts *facts);
    /* Optional: why that release's compiler cannot use a valid file, or NULL. */
    const char *(*why_unusable)(struct context *context, const struct format *format,
                                unsigned llvm);
    const char *release_advice; /* optional: how else to get the right release, for a hint */
};

/* Between a model and our own CBOR or JSON. */
struct dump_ops {
    /* `format` and `layout` are NULL for a model that no file holds. */
    bool (*write)(struct context *context, const struct format *format, const void *model,
                  struct node *content, struct node *layout);
    /* Fills a zeroed model. A family without it says why its dumps cannot become files again. */
    void (*load)(struct context *context, struct dump_parts dump, void *model);
    const char *why_not_loaded;
    /* Optional: a key by which its dumps differ from those of another family of the same name. */
    const char *key;
    /* Optional: adds to the origin of a dump what only the family can read from it. */
    void (*take_origin)(struct dump_parts dump, struct origin *origin);
};

/* From a model to a file. */
struct convert_ops {
    /* These lists end in NULL. */
    const struct format *targets[8];
    const struct format *fallbacks[4]; /* for a release that cannot read the input's own format */
    const struct format *usual;        /* what a dump without a layout becomes */

    /* Calls choose_version, drops what the target cannot hold, and lays the model out for it. */
    bool (*fit)(struct conversion *conversion, void *model);
    /* For a model that was loaded from that format or fitted to it. Failure shows in the budget. */
    void (*encode)(struct context *context, const struct format *format, const void *model,
                   struct writer *writer);
    /* Optional: true, with a finding, if there is a better reason to refuse a target than that it
     * is not in the list. `name` is NULL for the input's own format. */
    bool (*refuse_target)(struct context *context, const char *name);
    const struct salvage_ops *salvage;         /* optional */
    const struct symbolising_ops *symbolising; /* optional */
};

/* Which files go together, and their sum. */
struct merge_ops {
    /* Optional, for what llvm-profdata merges. The first trait that differs is reported. */
    struct merge_class (*class_of)(const struct format *format, const struct facts *facts);
    const struct merge_trait *traits;
    size_t trait_count;
    /* Optional: a family with the same sum, whose files it joins if they have its first trait. */
    const struct family *host;
    const struct sum_ops *sum;
    /* For a family that has shapes: says how one of the model's differs from the usual one. */
    void (*report_shape)(struct context *context, const void *model,
                         const struct function_shape *own, const struct function_shape *usual);
    /* Optional: lists them in the context's facts, for a family whose check does not. */
    void (*list_shapes)(struct context *context, const struct format *format,
                        const struct facts *checked);
};

/* Between a profile and its binaries. */
struct match_ops {
    /* Holds a well-formed file against them. False if it has nothing to compare. */
    bool (*compare)(struct match *match, const struct format *format);
    /* Optional: adds to the model of a file that needs its binary what the match found there. */
    bool (*complete)(const struct match *match, struct context *context, void *model);
};

/* Looking into a model. */
struct query_ops {
    /* It may change the model. Without a `unit` in the list, the model has no functions to show.
     * Failure shows in the budget. */
    void (*list_functions)(struct context *context, void *model, struct binary_names *names,
                           struct function_list *list);
    /* Optional: the same straight from a file, for any purpose but LIST_ALL. It gives no `unit` if
     * the file takes a model. */
    void (*list_from_file)(struct context *context, const struct format *format,
                           struct function_list *list);
};

struct family {
    const char *name;                /* in dumps */
    const char *title;               /* in messages */
    const struct format *formats[8]; /* ends in NULL */

    /* Fills a zeroed model in the context's arena from a well-formed file. */
    size_t model_size;
    bool (*load)(struct context *context, const struct format *format, void *model);

    struct check_ops check;
    struct dump_ops dump;
    struct convert_ops convert;
    struct merge_ops merge;
    struct match_ops match;
    struct query_ops query;
};

/* Adding up the profiles of a family. A sum starts as all zeros, and its failures show in the
 * budget of its own arena. */
struct sum_ops {
    size_t size;
    void (*init)(void *sum, struct summing *summing);
    /* Takes the context of a valid input. False if nothing was added, with a finding there or with
     * its budget exhausted. */
    bool (*add)(void *sum, struct context *context, const struct origin *origin, uint64_t weight);
    /* After the last input: gives the form that the sum is nearest to, and may warn. */
    struct origin (*finish)(void *sum, struct context *context);
    /* Fills a zeroed model of that form's family. */
    bool (*load)(const void *sum, struct context *context, void *model);
};

/* Making a whole file of one that is cut. */
struct salvage_ops {
    /* Whether a file with these findings lacks its end, and has no other error. */
    bool (*applies)(const struct format *format, const struct findings *findings);
    /* Whether enough of the input is left for that. `cause` is its first error. */
    bool (*has_start)(struct context *context, const struct profcheck_finding *cause);
    /* Writes what is whole of the input, and warns of the rest. */
    bool (*write_whole)(struct context *context, const struct profcheck_finding *cause,
                        struct writer *whole);
};

/* For a profile of addresses, which its binary turns into a profile of another family. */
struct symbolising_ops {
    struct origin origin;       /* that it is then taken to have */
    const struct format *usual; /* what it becomes unless the target says */
    /* A model of that family in the context's arena. NULL with a finding or an exhausted budget. */
    void *(*load)(const struct match *match, struct context *context,
                  const struct profcheck_target *target);
};

static inline struct format_outline outline_of(const struct format *format)
{
    return (struct format_outline){format->name, format->versions, format->is_text};
}

#endif
