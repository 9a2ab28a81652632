// Instrumentation profiles. Without the binary LLVM shows nothing of a correlated profile, so the
// answer never has the key "correlated".
#include "families.h"

#include <algorithm>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ProfileData/InstrProfReader.h>
#include <set>

namespace
{

using llvm::InstrProfKind;

struct Function {
    std::string name; // the record's own copy dies with the reader's current profile
    size_t position;
    llvm::NamedInstrProfRecord record;
};

Item flags(InstrProfKind kind)
{
    const std::vector<std::pair<InstrProfKind, const char *>> names = {
        {InstrProfKind::LoopEntriesInstrumentation, "loop-entries"},
        {InstrProfKind::IRInstrumentation, "ir"},
        {InstrProfKind::ContextSensitive, "context-sensitive"},
        {InstrProfKind::FunctionEntryInstrumentation, "entry-first"},
        {InstrProfKind::SingleByteCoverage, "byte-coverage"},
        {InstrProfKind::FunctionEntryOnly, "entries-only"},
        {InstrProfKind::TemporalProfile, "temporal"},
    };
    Items present;
    for (const auto &[flag, name] : names) {
        if ((kind & flag) == flag) {
            present.push_back(text(name));
        }
    }
    return array(present);
}

Item sites(const llvm::InstrProfRecord &record, uint32_t kind)
{
    Items all;
    for (uint32_t site = 0; site < record.getNumValueSites(kind); site++) {
        std::vector<InstrProfValueData> values = record.getValueArrayForSite(kind, site);
        std::sort(values.begin(), values.end(), [](const auto &a, const auto &b) {
            return std::tie(b.Count, a.Value) < std::tie(a.Count, b.Value);
        });
        all.push_back(array_of(values, [](const auto &value) {
            return array({number(value.Value), number(value.Count)});
        }));
    }
    return array(all);
}

Item function(const llvm::NamedInstrProfRecord &record, size_t name)
{
    Entries entries = {{"name", number(name)},
                       {"hash", number(record.Hash)},
                       {"counters", array_of(record.Counts, number)}};
    if (!record.BitmapBytes.empty()) {
        entries["bitmap"] = bytes(llvm::toStringRef(record.BitmapBytes));
    }
    const std::map<uint32_t, const char *> keys = {{llvm::IPVK_IndirectCallTarget, "call_targets"},
                                                   {llvm::IPVK_MemOPSize, "memory_sizes"},
                                                   {llvm::IPVK_VTableTarget, "vtables"}};
    for (const auto &[kind, key] : keys) {
        if (record.getNumValueSites(kind) > 0) {
            entries[key] = sites(record, kind);
        }
    }
    return map(entries);
}

void add_functions(Entries &content, std::vector<Function> functions)
{
    std::sort(functions.begin(), functions.end(), [](const auto &a, const auto &b) {
        return std::tie(a.name, a.record.Hash, a.position) <
               std::tie(b.name, b.record.Hash, b.position);
    });
    std::vector<std::string> names;
    Items items;
    for (const auto &[name, position, record] : functions) {
        if (names.empty() || names.back() != name) {
            names.push_back(name);
        }
        items.push_back(function(record, names.size() - 1));
    }
    content["names"] = array_of(names, bytes);
    content["functions"] = array(items);
}

void add_traces(Entries &content, llvm::InstrProfReader &reader)
{
    if (reader.getTemporalProfTraceStreamSize() == 0) {
        return;
    }
    content["trace_stream_size"] = number(reader.getTemporalProfTraceStreamSize());
    content["traces"] = array_of(reader.getTemporalProfTraces(), [](const auto &trace) {
        return map({{"weight", number(trace.Weight)},
                    {"name_hashes", array_of(trace.FunctionNameRefs, number)}});
    });
}

llvm::Error add_binary_ids(Entries &content, llvm::InstrProfReader &reader)
{
    std::vector<llvm::object::BuildID> ids;
    if (llvm::Error error = reader.readBinaryIds(ids)) {
        return error;
    }
    std::set<std::string> distinct;
    for (const auto &id : ids) {
        distinct.emplace(id.begin(), id.end());
    }
    content["binary_ids"] = array_of(distinct, bytes);
    return llvm::Error::success();
}

// A raw reader forgets these names when it moves on to the next profile.
void gather_vtable_names(llvm::InstrProfReader &reader, std::set<std::string> &names)
{
    for (const llvm::StringRef name : reader.getSymtab().getVTableNames().keys()) {
        names.insert(name.str());
    }
}

llvm::Expected<Item> instr_content(std::unique_ptr<llvm::MemoryBuffer> file)
{
    // By default llvm-profdata fails on what the reader only warns of.
    std::string warning;
    auto created = llvm::InstrProfReader::create(
        std::move(file), nullptr, nullptr, llvm::InstrProfCorrelator::NONE,
        [&](llvm::Error error) { warning = llvm::toString(std::move(error)); });
    if (!created) {
        return created.takeError();
    }
    llvm::InstrProfReader &reader = **created;
    Entries content = {{"family", text("instr")}, {"flags", flags(reader.getProfileKind())}};

    std::vector<Function> functions;
    std::set<std::string> vtable_names;
    gather_vtable_names(reader, vtable_names);
    for (llvm::NamedInstrProfRecord &record : reader) {
        // Moved out, as llvm-profdata does: the text reader would hand a bitmap that stays behind
        // to the next function too.
        std::string name = record.Name.str();
        functions.push_back({std::move(name), functions.size(), std::move(record)});
        gather_vtable_names(reader, vtable_names);
    }
    if (reader.hasError()) {
        return reader.getError();
    }
    if (!warning.empty()) {
        return llvm::createStringError(warning);
    }
    if (llvm::Error error = add_binary_ids(content, reader)) {
        return error;
    }
    add_functions(content, std::move(functions));
    add_traces(content, reader);
    content["vtable_names"] = array_of(vtable_names, bytes);
    return map(content);
}

const Family registration("instr", instr_content);

} // namespace
