// For each family: a file's `content`, as LLVM's own readers see it.
#ifndef FUZZ_ORACLE_FAMILIES_H
#define FUZZ_ORACLE_FAMILIES_H

#include "item.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>

// Each family's source file defines one of these.
struct Family {
    using Decoder = llvm::Expected<Item> (*)(std::unique_ptr<llvm::MemoryBuffer> file);

    Family(const char *name, Decoder decoder) noexcept { all().emplace(name, decoder); }

    static std::map<std::string, Decoder> &all()
    {
        static std::map<std::string, Decoder> decoders;
        return decoders;
    }
};

#endif
