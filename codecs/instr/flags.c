#include "codecs/instr/flags.h"

#include "codecs/fields/sections.h"

const struct instr_flag instr_flags[INSTR_FLAG_COUNT] = {
    {FLAG_LOOP_ENTRIES, "loop-entries", &instr_loop_entries, 0},
    {FLAG_IR, "ir", &instr_ir, 0},
    {FLAG_CONTEXT_SENSITIVE, "context-sensitive", &instr_context_sensitive, FLAG_IR},
    {FLAG_ENTRY_FIRST, "entry-first", &instr_entry_first, 0},
    {FLAG_DEBUG_INFO, "debug-info-correlated", &instr_debug_info, 0},
    {FLAG_BYTE_COVERAGE, "byte-coverage", &instr_byte_coverage, 0},
    {FLAG_ENTRIES_ONLY, "entries-only", &instr_entries_only, FLAG_BYTE_COVERAGE},
    {FLAG_MEMPROF, "memprof", &instr_memprof_section, 0},
    {FLAG_TEMPORAL, "temporal", &instr_traces, 0},
};

bool peek_version_word(struct context *context, struct reader start, struct version_word *word)
{
    struct reader prefix;
    if (!take_fixed_section(context, &start, "magic and version", VERSION_WORD_OFFSET + 8,
                            &prefix)) {
        return false;
    }
    read_span(&prefix, VERSION_WORD_OFFSET);
    const uint64_t value = read_u64(&prefix);
    word->version = (uint32_t)(value & INSTR_VERSION_MASK);
    word->flags = value & ~INSTR_VERSION_MASK;
    return true;
}
