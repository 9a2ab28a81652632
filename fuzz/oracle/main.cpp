// A worker that decodes profiles with LLVM's readers. Those crash on damaged input, which is why
// this is a process of its own.
//
// A request on standard input is a length and a file. The answer on standard output is a length
// and one CBOR map: {"content": ...} or {"error": text}. Lengths are 8 bytes, little-endian.
#include "families.h"

#include <array>
#include <iostream>
#include <llvm/Support/Endian.h>

namespace
{

using Length = std::array<char, 8>;

Item answer(llvm::StringRef file)
{
    llvm::Expected<Item> content = instr_content(llvm::MemoryBuffer::getMemBufferCopy(file));
    if (!content) {
        return map({{"error", text(llvm::toString(content.takeError()))}});
    }
    return map({{"content", *content}});
}

} // namespace

int main()
{
    for (Length length{}; std::cin.read(length.data(), length.size());) {
        std::string file(llvm::support::endian::read64le(length.data()), '\0');
        if (!std::cin.read(file.data(), static_cast<std::streamsize>(file.size()))) {
            return 1;
        }
        const Item reply = answer(file);
        llvm::support::endian::write64le(length.data(), reply.size());
        std::cout.write(length.data(), length.size()) << reply << std::flush;
    }
    return 0;
}
