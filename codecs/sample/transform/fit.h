/* Makes any model ready for the encoder of any format: drops what that cannot hold, and gives it a
 * layout that depends on the content alone. Failure shows in the budget. */
#ifndef CODECS_SAMPLE_TRANSFORM_FIT_H
#define CODECS_SAMPLE_TRANSFORM_FIT_H

#include "codecs/report/fitting.h"
#include "codecs/sample/content.h"

enum sample_target { TO_TEXT, TO_BINARY, TO_COMPACT, TO_EXT, TO_GCOV };

/* `hash_names` is for ExtBinary, which also takes the model's choice of compression. */
void sample_lay_out(struct fitting *fitting, enum sample_target target, bool hash_names,
                    struct sample_model *model);

/* Drops what the target cannot hold; sample_lay_out calls it first. Changes the content, and the
 * flags and symbols in the model. Bodies keep their positions, so those may then have gaps. */
MUST_USE bool sample_fit(struct fitting *fitting, enum sample_target target, bool hash_names,
                         struct sample_model *model, struct sample_content *content);

/* Adds up all contexts of each function. */
bool flatten_contexts(struct context *context, const struct sample_content *content,
                      struct sample_content *flat);

/* Gives the items of a content, in an order that suits every format. A function's name is
 * `keys[i]` for the one that is bodies[i], or else its own. Metadata follows each body's other
 * items, as in text, if the profile's `flags` are given. */
void emit_content(struct context *context, const struct sample_content *content, const size_t *keys,
                  const unsigned *flags, struct sample_sink sink);

/* The item that emit_content gives for bodies[index]. */
struct sample_item item_of_body(const struct sample_content *content, const size_t *keys,
                                size_t index);

/* The last steps of two formats, once the model has its names, functions and summary. */
void ext_lay_out(const struct fitting *fitting, const struct sample_content *content,
                 const size_t *keys, struct sample_model *model);
void gcov_lay_out(const struct fitting *fitting, struct bytes trailer, struct sample_model *model);

/* An entry for each function of the model, in their order. */
struct sample_offsets offsets_of_functions(struct arena *arena, const struct sample_model *model);

#endif
