// Generates an instrumentation profile, and has LLVM write it as an indexed or a text file.
#include "choices.h"
#include "instr.h"

namespace
{

unsigned choose_kind(Choices &choose)
{
    unsigned kind = 0;
    const bool is_ir = !choose.one_in(4);
    for (const auto &[flag, name] : INSTR_FLAGS) {
        const bool is_possible = flag == compat::ENTRIES_ONLY
                                     ? (kind & compat::BYTE_COVERAGE) != 0
                                     : flag != 0 && (is_ir || flag == compat::BYTE_COVERAGE);
        if (flag == compat::IR ? is_ir : is_possible && choose.one_in(4)) {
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
        compat::add_site(record, kind, values);
    });
}

llvm::NamedInstrProfRecord choose_record(Choices &choose)
{
    llvm::NamedInstrProfRecord record;
    record.Name = choose.name();
    record.Hash = choose.key();
    record.Counts = {choose.count()};
    choose.up_to(5, [&] { record.Counts.push_back(choose.count()); });
    if (compat::HAS_BITMAPS && choose.one_in(4)) {
        choose.up_to(
            9, [&] { compat::add_bitmap_byte(record, static_cast<uint8_t>(choose.below(256))); });
    }
    for (uint32_t kind = llvm::IPVK_First; kind <= llvm::IPVK_Last; kind++) {
        choose_sites(choose, record, kind);
    }
    return record;
}

constexpr uint64_t MAX_TRACES = 4;

void choose_extras(Choices &choose, llvm::InstrProfWriter &writer)
{
    choose.up_to(2, [&] { compat::add_vtable_name(writer, choose.name()); });
    choose.up_to(2, [&] {
        const size_t size = 1 + choose.below(32);
        compat::add_binary_id(writer, std::vector(size, static_cast<uint8_t>(choose.below(256))));
    });
    std::vector<compat::Trace> traces;
    choose.up_to(MAX_TRACES, [&] {
        traces.push_back({choose.count(), {}});
        for (const auto &function : writer.FunctionData) {
            if (!choose.one_in(3)) {
                traces.back().name_hashes.push_back(llvm::MD5Hash(function.first()));
            }
        }
    });
    compat::add_traces(writer, traces);
}

} // namespace

static llvm::Expected<Item> write_instr(llvm::StringRef choices)
{
    Choices choose(choices);
    const bool as_text = choose.one_in(2);
    const bool is_sparse = choose.one_in(8);
    llvm::InstrProfWriter writer =
        compat::writer_with({is_sparse, choose.one_in(4), MAX_TRACES, FUNCTION_NAMES.size()});
    if (llvm::Error error = compat::set_kind(writer, choose_kind(choose))) {
        return error;
    }
    choose.up_to(12, [&] { writer.addRecord(choose_record(choose), llvm::consumeError); });
    choose_extras(choose, writer);
    return capture([&](Stream stream) {
        return as_text ? writer.writeText(*stream) : compat::write_indexed(writer, *stream);
    });
}

const Task write_instr_task("write-instr", write_instr);
