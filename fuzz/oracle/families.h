// For each family: a file's `content`, as LLVM's own readers see it.
#ifndef FUZZ_ORACLE_FAMILIES_H
#define FUZZ_ORACLE_FAMILIES_H

#include "item.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>

llvm::Expected<Item> instr_content(std::unique_ptr<llvm::MemoryBuffer> file);

#endif
