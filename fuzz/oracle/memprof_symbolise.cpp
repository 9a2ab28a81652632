// A raw MemProf dump together with its binary.
// Needs LLVM 22.
#include "tasks.h"

#include <llvm/ProfileData/InstrProfWriter.h>
#include <llvm/ProfileData/MemProfReader.h>

namespace
{

// The input is the path of the binary, a zero byte, and the dump. The answer is the file that
// `llvm-profdata merge --profiled-binary --memprof-full-schema` writes. A dump before
// version 4 lacks some fields of that schema, and gets the default one.
llvm::Expected<Item> symbolise_dump(llvm::StringRef input)
{
    const auto [binary, dump] = input.split('\0');
    auto reader = llvm::memprof::RawMemProfReader::create(open_file(dump), binary);
    if (!reader) {
        return reader.takeError();
    }
    llvm::memprof::IndexedMemProfData data = (*reader)->takeMemProfData();
    for (auto &[guid, record] : data.Records) {
        for (auto &site : record.AllocSites) {
            site.Info.AccessHistogram = 0; // an address in this process
        }
    }
    llvm::InstrProfWriter writer;
    writer.setMemProfVersionRequested(llvm::memprof::Version3);
    writer.setMemProfFullSchema(dump[sizeof(uint64_t)] >= 4);
    llvm::cantFail(writer.mergeProfileKind(llvm::InstrProfKind::MemProf));
    writer.addMemProfData(std::move(data), llvm::consumeError);
    return capture([&](Stream stream) { return writer.write(*stream); });
}

const Task symbolise_memprof_task("symbolise-memprof", symbolise_dump);

} // namespace
