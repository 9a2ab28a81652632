// What the oracle can be asked. A reader gives a file's `content` as LLVM sees it, and a writer
// gives the bytes of a file that LLVM wrote from the profile that `choices` stands for.
#ifndef FUZZ_ORACLE_TASKS_H
#define FUZZ_ORACLE_TASKS_H

#include "item.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

using File = std::unique_ptr<llvm::MemoryBuffer>;

llvm::Expected<Item> read_instr(llvm::StringRef file); // also MemProf, as in llvm-profdata
llvm::Expected<Item> read_sample(llvm::StringRef file);
llvm::Expected<Item> read_probe(llvm::StringRef file);

llvm::Expected<Item> write_instr(llvm::StringRef choices);
llvm::Expected<Item> write_memprof(llvm::StringRef choices);
llvm::Expected<Item> write_sample(llvm::StringRef choices);

inline File open_file(llvm::StringRef file)
{
    return llvm::MemoryBuffer::getMemBufferCopy(file);
}

inline llvm::Error failure(const llvm::Twine &message)
{
    return llvm::createStringError(llvm::inconvertibleErrorCode(), message);
}

// What `write` puts into a stream, as a byte string. LLVM's writers need one that can seek.
using Stream = std::unique_ptr<llvm::raw_fd_ostream>;
llvm::Expected<Item> capture(llvm::function_ref<llvm::Error(Stream)> write);

#endif
