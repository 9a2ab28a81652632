// What the oracle can be asked. A reader gives a file's `content` as LLVM sees it, and a writer
// gives the bytes of a file that LLVM wrote from the profile that `choices` stands for.
#ifndef FUZZ_ORACLE_TASKS_H
#define FUZZ_ORACLE_TASKS_H

#include "item.h"

#include <llvm/Config/llvm-config.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>
#include <utility>

using File = std::unique_ptr<llvm::MemoryBuffer>;

// Defining one at namespace scope offers it. The reader of a family is "read-" and the family's
// name in dumps. It answers hidden() for a file that LLVM does not take by itself.
struct Task {
    using Function = llvm::Expected<Item> (*)(llvm::StringRef input);

    Task(const char *its_name, Function its_function) noexcept
        : name(its_name), function(its_function), previous(std::exchange(last, this))
    {
    }

    static inline const Task *last = nullptr;
    const char *name;
    Function function;
    const Task *previous;
};

// A copy that ends where memory does, as nearly as its alignment allows, so that LLVM crashes if it
// reads on. Only a text is followed by a zero byte.
File open_file(llvm::StringRef file, size_t alignment = 8);

inline llvm::Error failure(const llvm::Twine &message)
{
    return llvm::make_error<llvm::StringError>(message, llvm::inconvertibleErrorCode());
}

// What `write` puts into a stream, as a byte string. LLVM's writers need one that can seek.
using Stream = std::unique_ptr<llvm::raw_fd_ostream>;
llvm::Expected<Item> capture(llvm::function_ref<llvm::Error(Stream)> write);

#endif
