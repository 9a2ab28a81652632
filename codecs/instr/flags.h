/* The version word of raw and indexed profiles, whose high half holds flags. */
#ifndef CODECS_INSTR_FLAGS_H
#define CODECS_INSTR_FLAGS_H

#include "codecs/instr/features.h"
#include "codecs/report/context.h"

/* Both binary formats start with a magic and the version word. */
enum { MAGIC_SIZE = 8, VERSION_WORD_OFFSET = 8 };

#define INSTR_VERSION_MASK UINT64_C(0xffffffff)

#define FLAG_LOOP_ENTRIES (UINT64_C(1) << 55)
#define FLAG_IR (UINT64_C(1) << 56)
#define FLAG_CONTEXT_SENSITIVE (UINT64_C(1) << 57)
#define FLAG_ENTRY_FIRST (UINT64_C(1) << 58)
#define FLAG_DEBUG_INFO (UINT64_C(1) << 59)
#define FLAG_BYTE_COVERAGE (UINT64_C(1) << 60)
#define FLAG_ENTRIES_ONLY (UINT64_C(1) << 61)
#define FLAG_MEMPROF (UINT64_C(1) << 62)
#define FLAG_TEMPORAL (UINT64_C(1) << 63)

struct version_word {
    uint32_t version;
    uint64_t flags;
};

/* Of the profile that starts here. False, with a finding, when the file ends first. */
MUST_USE bool peek_version_word(struct context *context, struct reader start,
                                struct version_word *word);

struct instr_flag {
    uint64_t bit;
    const char *name; /* in dumps and traits */
    const struct feature *feature;
    uint64_t implies;
};

enum { INSTR_FLAG_COUNT = 9 };

/* In order of their bits. */
extern const struct instr_flag instr_flags[INSTR_FLAG_COUNT];

#endif
