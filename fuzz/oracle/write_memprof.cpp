// Generates a MemProf profile, and has LLVM write it as a section of any version, or as YAML.
// Needs LLVM 19.
#include "choices.h"
#include "compat/memprof.h"

#include <variant>

namespace
{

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
            const compat::StoredStack site = stack();
            compat::add_alloc_site(record, site, block());
        });
        choose.up_to(3, [&] {
            const compat::StoredStack site = stack();
            std::vector<uint64_t> callees;
            choose.up_to(2, [&] { callees.push_back(choose.key()); });
            compat::add_call_site(record, site, callees);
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
        const memprof::FrameId id = compat::id_of(chosen);
        writer.addMemProfFrame(id, chosen, llvm::consumeError);
        return id;
    }

    // It shares its root end with the last one, which gives the radix array its jumps.
    compat::StoredStack stack()
    {
        last.erase(last.begin(), last.begin() + choose.below(std::min<size_t>(last.size(), 8) + 1));
        choose.up_to(3, [&] { last.insert(last.begin(), frame()); });
        if (last.empty()) {
            last.push_back(frame());
        }
        const memprof::CallStackId id = compat::id_of(last);
        writer.addMemProfCallStack(id, last, llvm::consumeError);
        return {id, last};
    }

    Choices &choose;
    llvm::InstrProfWriter &writer;
    FrameIds last;
};

template <typename Data, typename Places>
void choose_data_access(Choices &choose, Data &data, Places places)
{
    const auto symbol = [&]() -> std::variant<llvm::StringRef, uint64_t> {
        if (choose.one_in(2)) {
            return choose.key();
        }
        return choose.name();
    };
    choose.up_to(4, [&] {
        places.clear();
        choose.up_to(2, [&] {
            const char *file = choose.name();
            places.emplace_back(file, static_cast<uint32_t>(choose.count()));
        });
        const uint64_t count = choose.count();
        llvm::consumeError(data.setDataAccessProfile(symbol(), count, places));
    });
    choose.up_to(3, [&] { llvm::consumeError(data.addKnownSymbolWithoutSamples(symbol())); });
}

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
    const bool as_yaml = choose.one_in(3);

    HeapGenerator generator(choose, writer);
    choose.up_to(6, [&] { generator.add_record(); });
    compat::add_data_access(writer, [&](auto &data, auto places) {
        choose_data_access(choose, data, std::move(places));
    });
    return capture([&](Stream stream) {
        return as_yaml ? compat::write_yaml(writer, *stream) : writer.write(*stream);
    });
}

const Task write_memprof_task("write-memprof", write_memprof);
