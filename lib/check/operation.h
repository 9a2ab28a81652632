/* A check, a dump, a conversion or a query. Each has its own budget, memory and findings, so none
 * can spoil another. */
#ifndef LIB_CHECK_OPERATION_H
#define LIB_CHECK_OPERATION_H

#include "codecs/llvm/zlib.h"

/* A caller's options, ready for use. */
struct settings {
    struct profcheck_options options; /* as given: the default limits depend on the file's size */
    bool ignored[RULE_COUNT];
};

/* It points into itself, so it must not move. All zeros is one that has not begun. */
struct operation {
    struct budget budget;
    struct arena kept;    /* until operation_release */
    struct arena scratch; /* until operation_end */
    struct zlib_streams zlib;
    struct context context;
};

void settings_init(struct settings *settings, const struct profcheck_options *options);

/* The settings and the input must outlast the operation. */
void operation_begin(struct operation *operation, const struct settings *settings,
                     const struct input *input);

/* Sets the limits anew, for work on inputs of this size in all. */
void operation_rescale(struct operation *operation, const struct settings *settings, uint64_t size);

/* Frees the scratch memory, and turns an exhausted budget into a finding. False if it was. */
bool operation_end(struct operation *operation);

void operation_release(struct operation *operation);

/* Raises the default limits of an operation that has just begun by what its input would become in
 * LLVM. A model can be far larger than its file, and a valid file must have room for one. */
void operation_allow_for(struct operation *operation, const struct settings *settings,
                         uint64_t expansion);

#endif
