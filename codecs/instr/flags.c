#include "codecs/instr/flags.h"

#include "codecs/fields/sections.h"

const struct instr_flag instr_flags[INSTR_FLAG_COUNT] = {
    {FLAG_LOOP_ENTRIES, "loop-entries", "loop-entry counters", 20, 0},
    {FLAG_IR, "ir", "IR-level counters", 4, 0},
    {FLAG_CONTEXT_SENSITIVE, "context-sensitive", "context-sensitive counters", 9, FLAG_IR},
    {FLAG_ENTRY_FIRST, "entry-first", "entry-first counter order", 12, 0},
    {FLAG_DEBUG_INFO, "debug-info-correlated", "debug-info correlation", 14, 0},
    {FLAG_BYTE_COVERAGE, "byte-coverage", "one-byte coverage counters", 14, 0},
    {FLAG_ENTRIES_ONLY, "entries-only", "function-entry coverage", 14, FLAG_BYTE_COVERAGE},
    {FLAG_MEMPROF, "memprof", "a MemProf section", 15, 0},
    {FLAG_TEMPORAL, "temporal", "temporal traces", 17, 0},
};

bool peek_version_word(struct context *context, struct reader start, struct version_word *word)
{
    struct reader prefix;
    if (!read_fixed(context, &start, "magic and version", VERSION_WORD_OFFSET + 8, &prefix)) {
        return false;
    }
    read_span(&prefix, VERSION_WORD_OFFSET);
    const uint64_t value = read_u64(&prefix);
    word->version = (uint32_t)(value & INSTR_VERSION_MASK);
    word->flags = value & ~INSTR_VERSION_MASK;
    return true;
}
