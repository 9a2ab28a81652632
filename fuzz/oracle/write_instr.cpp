// Generates an instrumentation profile, and has LLVM write it as an indexed or a text file.
#include "choices.h"
#include "instr.h"

#include <llvm/ProfileData/InstrProfWriter.h>

namespace
{

llvm::InstrProfKind choose_kind(Choices &choose)
{
    llvm::InstrProfKind kind = llvm::InstrProfKind::Unknown;
    const bool is_ir = !choose.one_in(4);
    for (const auto &[flag, name] : INSTR_FLAGS) {
        const llvm::StringRef called = name;
        const bool has_bytes = static_cast<bool>(kind & llvm::InstrProfKind::SingleByteCoverage);
        const bool is_possible =
            called == "entries-only" ? has_bytes : is_ir || called == "byte-coverage";
        if (called == "ir" ? is_ir : is_possible && choose.one_in(4)) {
            kind |= flag;
        }
    }
    return kind;
}

void choose_sites(Choices &choose, llvm::InstrProfRecord &record, uint32_t kind)
{
    choose.up_to(choose.below(4), [&] {
        std::map<uint64_t, uint64_t> counts;
        choose.up_to(4, [&] {
            const uint64_t value = choose.key();
            counts[value] = choose.count();
        });
        std::vector<InstrProfValueData> values;
        values.reserve(counts.size());
        for (const auto &[value, count] : counts) {
            values.push_back({value, count});
        }
        const uint32_t site = record.getNumValueSites(kind);
#if LLVM_VERSION_MAJOR >= 19
        record.addValueData(kind, site, values, nullptr);
#else
        record.addValueData(kind, site, values.data(), static_cast<uint32_t>(values.size()),
                            nullptr);
#endif
    });
}

llvm::NamedInstrProfRecord choose_record(Choices &choose)
{
    llvm::NamedInstrProfRecord record;
    record.Name = choose.name();
    record.Hash = choose.key();
    record.Counts = {choose.count()};
    choose.up_to(5, [&] { record.Counts.push_back(choose.count()); });
#if LLVM_VERSION_MAJOR >= 19
    if (choose.one_in(4)) {
        choose.up_to(
            9, [&] { record.BitmapBytes.push_back(static_cast<uint8_t>(choose.below(256))); });
    }
#endif
    for (uint32_t kind = llvm::IPVK_First; kind <= llvm::IPVK_Last; kind++) {
        choose_sites(choose, record, kind);
    }
    return record;
}

#if LLVM_VERSION_MAJOR >= 19
constexpr uint64_t MAX_TRACES = 4;

void choose_extras(Choices &choose, llvm::InstrProfWriter &writer)
{
    choose.up_to(2, [&] { writer.addVTableName(choose.name()); });
    choose.up_to(2, [&] {
        const size_t size = 1 + choose.below(32);
        writer.addBinaryIds({llvm::object::BuildID(size, static_cast<uint8_t>(choose.below(256)))});
    });
    llvm::SmallVector<llvm::TemporalProfTraceTy> traces;
    choose.up_to(MAX_TRACES, [&] {
        traces.emplace_back().Weight = choose.count();
        for (const auto &function : writer.getProfileData()) {
            if (!choose.one_in(3)) {
                traces.back().FunctionNameRefs.push_back(llvm::MD5Hash(function.first()));
            }
        }
    });
    writer.addTemporalProfileTraces(traces, traces.size());
}
#endif

} // namespace

static llvm::Expected<Item> write_instr(llvm::StringRef choices)
{
    Choices choose(choices);
    const bool as_text = choose.one_in(2);
    const bool is_sparse = choose.one_in(8);
#if LLVM_VERSION_MAJOR >= 19
    const bool as_previous_version = choose.one_in(4);
    llvm::InstrProfWriter writer(is_sparse, MAX_TRACES, FUNCTION_NAMES.size(), as_previous_version);
#else
    llvm::InstrProfWriter writer(is_sparse);
#endif
    if (llvm::Error error = writer.mergeProfileKind(choose_kind(choose))) {
        return error;
    }
    choose.up_to(12, [&] { writer.addRecord(choose_record(choose), llvm::consumeError); });
#if LLVM_VERSION_MAJOR >= 19
    choose_extras(choose, writer);
#endif
    return capture(
        [&](Stream stream) { return as_text ? writer.writeText(*stream) : writer.write(*stream); });
}

const Task write_instr_task("write-instr", write_instr);
