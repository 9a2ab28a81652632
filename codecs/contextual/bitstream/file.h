/* A contextual profile as a bitstream, in the layouts of LLVM 19, 20 and 21. */
#ifndef CODECS_CONTEXTUAL_BITSTREAM_FILE_H
#define CODECS_CONTEXTUAL_BITSTREAM_FILE_H

#include "codecs/contextual/model.h"

#define CONTEXTUAL_MAGIC "CTXP"

enum block_id {
    BLOCK_NAMES = 0,
    BLOCK_PROFILE = 8,
    BLOCK_OLD_CONTEXT = 9, /* a root or a callee of version 1 */
    BLOCK_ROOTS = 9,
    BLOCK_ROOT = 10,
    BLOCK_CALLEE = 11,
    BLOCK_FLATS = 12,
    BLOCK_FLAT = 13,
    BLOCK_UNHANDLED = 14
};

enum record_code {
    CODE_VERSION = 1,
    CODE_GUID,
    CODE_CALL_SITE,
    CODE_COUNTERS,
    CODE_TOTAL,
    CODE_END
};

static inline uint32_t version_of_form(enum contextual_form form)
{
    return form == FORM_OF_21 ? 4 : 1;
}

static inline enum block_id block_of_role(enum contextual_form form, enum contextual_role role)
{
    static const enum block_id blocks[ROLE_COUNT] = {[ROLE_ROOT] = BLOCK_ROOT,
                                                     [ROLE_FLAT] = BLOCK_FLAT,
                                                     [ROLE_UNHANDLED] = BLOCK_FLAT,
                                                     [ROLE_CALLEE] = BLOCK_CALLEE};
    return form == FORM_OF_21 ? blocks[role] : BLOCK_OLD_CONTEXT;
}

enum likeness contextual_bitstream_detect(struct bytes file);

/* False, with a finding or an exhausted budget, when the file is not a whole profile. */
MUST_USE bool contextual_take_bitstream(struct context *context, struct contextual_model *model);

void contextual_write_bitstream(struct arena *arena, const struct contextual_model *model,
                                struct writer *writer);

/* The magic, and the block that names the blocks and records. Nothing for LLVM 19. */
void contextual_write_preamble(struct arena *arena, enum contextual_form form,
                               struct writer *writer);

#endif
