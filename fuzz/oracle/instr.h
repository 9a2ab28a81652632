// What the tasks on instrumentation and MemProf profiles share.
#ifndef FUZZ_ORACLE_INSTR_H
#define FUZZ_ORACLE_INSTR_H

#include "tasks.h"

#include <llvm/ProfileData/InstrProfReader.h>

// In the content's order.
constexpr std::pair<llvm::InstrProfKind, const char *> INSTR_FLAGS[] = {
#if LLVM_VERSION_MAJOR >= 22
    {llvm::InstrProfKind::LoopEntriesInstrumentation, "loop-entries"},
#endif
#if LLVM_VERSION_MAJOR >= 19
    {llvm::InstrProfKind::IRInstrumentation, "ir"},
    {llvm::InstrProfKind::ContextSensitive, "context-sensitive"},
    {llvm::InstrProfKind::FunctionEntryInstrumentation, "entry-first"},
#else
    {llvm::InstrProfKind::IR, "ir"},
    {llvm::InstrProfKind::CS, "context-sensitive"},
    {llvm::InstrProfKind::BB, "entry-first"},
#endif
    {llvm::InstrProfKind::SingleByteCoverage, "byte-coverage"},
    {llvm::InstrProfKind::FunctionEntryOnly, "entries-only"},
#if LLVM_VERSION_MAJOR >= 19
    {llvm::InstrProfKind::TemporalProfile, "temporal"},
#endif
};

// Adds the key "memprof" if the file has that section.
llvm::Error add_memprof(Entries &content, llvm::IndexedInstrProfReader &reader);

bool is_memprof_yaml(llvm::StringRef file);
llvm::Expected<Item> read_memprof_yaml(llvm::StringRef file);

#endif
