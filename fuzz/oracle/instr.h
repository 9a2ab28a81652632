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

struct Function {
    std::string name; // the record's own copy dies with the reader's current profile
    size_t position = 0;
    llvm::NamedInstrProfRecord record;
    Entries more; // what the release has and its headers lack
};

struct Iteration {
    Entries content;
    std::vector<Function> functions; // in the file's order
    unsigned kind;
};

// Gives a function with its record, or nothing at the end or at an error, which the reader keeps.
using NextFunction = std::optional<Function> (*)(llvm::InstrProfReader &reader);

llvm::Expected<Iteration> iterate(llvm::StringRef file, NextFunction next);

// A function's counters, bitmap and values.
Entries entries_of(const llvm::InstrProfRecord &record);

// Defined only where compat::HAS_RAW_MEMPROF.
llvm::Expected<Item> read_raw_memprof(llvm::StringRef file);

// The rest is defined only where compat::HAS_MEMPROF.

// Adds the key "memprof" if the file has that section.
llvm::Error add_memprof(Entries &content, llvm::IndexedInstrProfReader &reader);

bool is_memprof_yaml(llvm::StringRef file);
llvm::Expected<Item> read_memprof_yaml(llvm::StringRef file);

#endif
