// A worker that decodes profiles with LLVM's readers. Those crash on damaged input, which is why
// this is a process of its own.
//
// A request on standard input is two frames: a family's name and a file. The answer on standard
// output is one frame with a CBOR map: {"content": ...} or {"error": text}. A frame is a length of
// 8 bytes, little-endian, and that many bytes.
#include "families.h"

#include <array>
#include <iostream>
#include <llvm/Support/Endian.h>

namespace
{

using Length = std::array<char, 8>;

bool read_frame(std::string &frame)
{
    Length length{};
    if (!std::cin.read(length.data(), length.size())) {
        return false;
    }
    frame.resize(llvm::support::endian::read64le(length.data()));
    return static_cast<bool>(
        std::cin.read(frame.data(), static_cast<std::streamsize>(frame.size())));
}

void write_frame(const std::string &frame)
{
    Length length{};
    llvm::support::endian::write64le(length.data(), frame.size());
    std::cout.write(length.data(), length.size()) << frame << std::flush;
}

Item answer(const std::string &family, llvm::StringRef file)
{
    const auto decoder = Family::all().find(family);
    if (decoder == Family::all().end()) {
        return map({{"error", text("unknown family")}});
    }
    llvm::Expected<Item> content = decoder->second(llvm::MemoryBuffer::getMemBufferCopy(file));
    if (!content) {
        return map({{"error", text(llvm::toString(content.takeError()))}});
    }
    return map({{"content", *content}});
}

} // namespace

int main()
{
    for (std::string family, file; read_frame(family) && read_frame(file);) {
        write_frame(answer(family, file));
    }
    return 0;
}
