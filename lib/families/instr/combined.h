/* An indexed file holds instrumentation counts, a MemProf profile as its guest, or both. So the two
 * families share one model, and this is the only place that knows both. */
#ifndef LIB_FAMILIES_INSTR_COMBINED_H
#define LIB_FAMILIES_INSTR_COMBINED_H

#include "codecs/instr/dump/dump.h"
#include "codecs/instr/model.h"
#include "codecs/memprof/model.h"
#include "lib/families/conversion.h"

struct combined_model {
    struct instr_model instr;
    bool has_memprof;
    struct memprof_model memprof;
};

/* What the families' operations do for one format. */
struct combined_codec {
    bool (*load)(struct context *, struct combined_model *);
    void (*dump_layout)(const struct instr_model *, const struct content_order *, struct node *);
    bool (*lay_out)(struct conversion *, struct combined_model *);
    void (*encode)(struct context *, const struct combined_model *, struct writer *);
    bool is_raw;
};

static inline bool is_raw_format(const struct format *format)
{
    return ((const struct combined_codec *)format->codec)->is_raw;
}

extern const struct format instr_indexed_format;
extern const struct format memprof_yaml_format;
extern const struct sum_ops combined_sum_ops;

/* Of a sum that those operations have made. */
const struct shared_sums *shares_of_sum(const void *sum);

enum { USUAL_MEMPROF_VERSION = 3, FULL_MEMPROF_VERSION = 4 };

/* Makes a zeroed model an empty one in the context's arena. */
void combined_init(struct context *context, struct combined_model *model);

/* The operations that the two families share; see family.h. */
bool combined_load(struct context *context, const struct format *format, void *model);
void combined_take_origin(struct dump_parts dump, struct origin *origin);
bool combined_fit(struct conversion *conversion, void *model);
void combined_encode(struct context *context, const struct format *format, const void *model,
                     struct writer *writer);

/* Those with counters, or else those that allocate. */
void list_combined_functions(struct context *context, void *erased, struct binary_names *names,
                             struct function_list *list);
void list_indexed_functions(struct context *context, const struct format *format,
                            struct function_list *list);
void list_allocating_functions(struct context *context, const struct memprof_content *content,
                               struct binary_names *names, struct function_list *list);

/* Each format's `lay_out`. */
bool lay_out_as_raw(struct conversion *conversion, struct combined_model *model);
bool lay_out_as_indexed(struct conversion *conversion, struct combined_model *model);
bool lay_out_as_text(struct conversion *conversion, struct combined_model *model);
bool lay_out_as_yaml(struct conversion *conversion, struct combined_model *model);

void combined_report_shape(struct context *context, const void *model,
                           const struct function_shape *own, const struct function_shape *usual);

#endif
