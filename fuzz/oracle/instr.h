// What the tasks on instrumentation and MemProf profiles share.
#ifndef FUZZ_ORACLE_INSTR_H
#define FUZZ_ORACLE_INSTR_H

#include "compat/instr.h"

// In the content's order. A flag is 0 in a release that lacks it.
constexpr std::pair<unsigned, const char *> INSTR_FLAGS[] = {
    {compat::LOOP_ENTRIES, "loop-entries"},
    {compat::IR, "ir"},
    {compat::CONTEXT_SENSITIVE, "context-sensitive"},
    {compat::ENTRY_FIRST, "entry-first"},
    {compat::BYTE_COVERAGE, "byte-coverage"},
    {compat::ENTRIES_ONLY, "entries-only"},
    {compat::TEMPORAL, "temporal"},
};

// Defined only where compat::HAS_RAW_MEMPROF.
llvm::Expected<Item> read_raw_memprof(llvm::StringRef file);

// The rest is defined only where compat::HAS_MEMPROF.

// Adds the key "memprof" if the file has that section.
llvm::Error add_memprof(Entries &content, llvm::IndexedInstrProfReader &reader);

bool is_memprof_yaml(llvm::StringRef file);
llvm::Expected<Item> read_memprof_yaml(llvm::StringRef file);

#endif
