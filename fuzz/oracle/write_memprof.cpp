// Generates a MemProf profile, and has LLVM write it as a section of any version, or as YAML.
// Needs LLVM 19.
#include "choices.h"
#include "instr.h"

#include <llvm/ProfileData/InstrProfWriter.h>

namespace
{

namespace memprof = llvm::memprof;
using FrameIds = llvm::SmallVector<memprof::FrameId>;

class HeapGenerator
{
public:
    HeapGenerator(Choices &choices, llvm::InstrProfWriter &target) : choose(choices), writer(target)
    {
    }

    void add_record()
    {
        memprof::IndexedMemProfRecord record;
        choose.up_to(3, [&] {
            const auto [id, frames] = stack();
#if LLVM_VERSION_MAJOR >= 22
            record.AllocSites.emplace_back(id, block());
#else
            record.AllocSites.emplace_back(frames, id, block());
#endif
        });
        choose.up_to(3, [&] {
            const auto [id, frames] = stack();
#if LLVM_VERSION_MAJOR >= 22
            auto &callees = record.CallSites.emplace_back(id).CalleeGuids;
            choose.up_to(2, [&] { callees.push_back(choose.key()); });
#else
            record.CallSites.push_back(frames);
            record.CallSiteIds.push_back(id);
#endif
        });
        writer.addMemProfRecord(choose.key(), record);
    }

private:
    memprof::MemInfoBlock block()
    {
        memprof::MemInfoBlock chosen;
#define MIBEntryDef(Tag, Name, Type) chosen.Name = static_cast<Type>(choose.count());
#include <llvm/ProfileData/MIBEntryDef.inc>
#undef MIBEntryDef
        chosen.AccessHistogramSize = 0; // the writer would follow the pointer beside it
        return chosen;
    }

    memprof::FrameId frame()
    {
        memprof::Frame chosen(choose.key(), 0, 0, false);
        chosen.LineOffset = static_cast<uint32_t>(choose.count());
        chosen.Column = choose.below(4);
        chosen.IsInlineFrame = choose.one_in(3);
#if LLVM_VERSION_MAJOR >= 22
        const memprof::FrameId id = memprof::IndexedMemProfData().addFrame(chosen);
#else
        const memprof::FrameId id = chosen.hash();
#endif
        writer.addMemProfFrame(id, chosen, llvm::consumeError);
        return id;
    }

    // It shares its root end with the last one, which gives the radix array its jumps.
    std::pair<memprof::CallStackId, FrameIds> stack()
    {
        last.erase(last.begin(), last.begin() + choose.below(std::min<size_t>(last.size(), 8) + 1));
        choose.up_to(3, [&] { last.insert(last.begin(), frame()); });
        if (last.empty()) {
            last.push_back(frame());
        }
#if LLVM_VERSION_MAJOR >= 22
        const memprof::CallStackId id = memprof::IndexedMemProfData().addCallStack(last);
#else
        const memprof::CallStackId id = memprof::hashCallStack(last);
#endif
        writer.addMemProfCallStack(id, last, llvm::consumeError);
        return {id, last};
    }

    Choices &choose;
    llvm::InstrProfWriter &writer;
    FrameIds last;
};

#if LLVM_VERSION_MAJOR >= 22
std::unique_ptr<memprof::DataAccessProfData> choose_data_access(Choices &choose)
{
    const auto symbol = [&]() -> memprof::SymbolHandleRef {
        if (choose.one_in(2)) {
            return choose.key();
        }
        return choose.name();
    };
    auto data = std::make_unique<memprof::DataAccessProfData>();
    choose.up_to(4, [&] {
        std::vector<memprof::SourceLocation> places;
        choose.up_to(2, [&] {
            const char *file = choose.name();
            places.emplace_back(file, static_cast<uint32_t>(choose.count()));
        });
        const uint64_t count = choose.count();
        llvm::consumeError(data->setDataAccessProfile(symbol(), count, places));
    });
    choose.up_to(3, [&] { llvm::consumeError(data->addKnownSymbolWithoutSamples(symbol())); });
    return data;
}

// As `llvm-profdata show --memory` does.
llvm::Error write_yaml(llvm::InstrProfWriter &writer, llvm::raw_ostream &stream)
{
    auto reader = llvm::IndexedInstrProfReader::create(writer.writeBuffer());
    if (!reader) {
        return reader.takeError();
    }
    memprof::AllMemProfData all = (*reader)->getAllMemProfData();
    llvm::yaml::Output yaml(stream, nullptr, 80);
    yaml << all;
    return llvm::Error::success();
}
#endif

} // namespace

static llvm::Expected<Item> write_memprof(llvm::StringRef choices)
{
    constexpr uint64_t OLDEST = memprof::MinimumSupportedVersion;
    Choices choose(choices);
    llvm::InstrProfWriter writer;
    writer.setMemProfVersionRequested(static_cast<memprof::IndexedVersion>(
        OLDEST + choose.below(memprof::MaximumSupportedVersion - OLDEST + 1)));
    writer.setMemProfFullSchema(choose.one_in(4));
    llvm::cantFail(writer.mergeProfileKind(llvm::InstrProfKind::MemProf));
    [[maybe_unused]] const bool as_yaml = choose.one_in(3);

    HeapGenerator generator(choose, writer);
    choose.up_to(6, [&] { generator.add_record(); });
#if LLVM_VERSION_MAJOR >= 22
    writer.addDataAccessProfData(choose_data_access(choose));
    if (as_yaml) {
        return capture([&](Stream stream) { return write_yaml(writer, *stream); });
    }
#endif
    return capture([&](Stream stream) { return writer.write(*stream); });
}

const Task write_memprof_task("write-memprof", write_memprof);
