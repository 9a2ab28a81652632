// The content that LLVM's reader finds in an instrumentation profile, record by record.
#include "instr.h"

#include <algorithm>
#include <array>
#include <set>

namespace
{

Item flags(unsigned kind)
{
    Items present;
    for (const auto &[flag, name] : INSTR_FLAGS) {
        if ((kind & flag) != 0) {
            present.push_back(text(name));
        }
    }
    return array(present);
}

Item sites(const llvm::InstrProfRecord &record, uint32_t kind)
{
    Items all;
    for (uint32_t site = 0; site < record.getNumValueSites(kind); site++) {
        std::vector<InstrProfValueData> values = compat::values_of(record, kind, site);
        std::sort(values.begin(), values.end(), [](const auto &a, const auto &b) {
            return std::tie(b.Count, a.Value) < std::tie(a.Count, b.Value);
        });
        all.push_back(array_of(values, [](const auto &value) {
            return array({number(value.Value), number(value.Count)});
        }));
    }
    return array(all);
}

void add_functions(Entries &content, std::vector<Function> functions)
{
    std::sort(functions.begin(), functions.end(), [](const auto &a, const auto &b) {
        return std::tie(a.name, a.record.Hash, a.position) <
               std::tie(b.name, b.record.Hash, b.position);
    });
    std::vector<std::string> names;
    Items items;
    for (const auto &[name, position, record, more] : functions) {
        if (names.empty() || names.back() != name) {
            names.push_back(name);
        }
        Entries entries = entries_of(record);
        entries.insert({{"name", number(names.size() - 1)}, {"hash", number(record.Hash)}});
        entries.insert(more.begin(), more.end());
        items.push_back(map(entries));
    }
    content["names"] = array_of(names, bytes);
    content["functions"] = array(items);
}

void add_traces(Entries &content, const compat::TraceStream &stream)
{
    if (stream.size == 0) {
        return;
    }
    content["trace_stream_size"] = number(stream.size);
    content["traces"] = array_of(stream.traces, [](const compat::Trace &trace) {
        return map({{"weight", number(trace.weight)},
                    {"name_hashes", array_of(trace.name_hashes, number)}});
    });
}

} // namespace

Entries entries_of(const llvm::InstrProfRecord &record)
{
    Entries entries = {{"counters", array_of(record.Counts, number)}};
    if (const std::string bitmap = compat::bitmap_of(record); !bitmap.empty()) {
        entries["bitmap"] = bytes(bitmap);
    }
    constexpr std::array keys{"call_targets", "memory_sizes", "vtables"};
    for (uint32_t kind = llvm::IPVK_First; kind <= llvm::IPVK_Last; kind++) {
        if (record.getNumValueSites(kind) > 0) {
            entries[keys.at(kind)] = sites(record, kind);
        }
    }
    return entries;
}

llvm::Expected<Iteration> iterate(llvm::StringRef file, NextFunction next)
{
    std::string warning; // by default llvm-profdata fails on it
    auto opened = compat::open_reader(
        open_file(file), [&](llvm::Error error) { warning = llvm::toString(std::move(error)); });
    if (!opened) {
        return opened.takeError();
    }
    llvm::InstrProfReader &reader = **opened;
    // Without the binary, LLVM shows nothing of a correlated profile.
    Entries content = {{"family", text("instr")},
                       {"flags", flags(compat::kind_of(reader))},
                       {"correlated", hidden()}};

    std::vector<Function> functions;
    std::set<std::string> vtable_names; // a raw reader forgets them with each profile
    compat::gather_vtable_names(reader, vtable_names);
    while (std::optional<Function> function = next(reader)) {
        function->name = function->record.Name.str();
        function->position = functions.size();
        functions.push_back(std::move(*function));
        compat::gather_vtable_names(reader, vtable_names);
    }
    if (reader.hasError()) {
        return reader.getError();
    }
    if (!warning.empty()) {
        return failure(warning);
    }
    std::set<std::string> binary_ids;
    if (llvm::Error error = compat::gather_binary_ids(reader, binary_ids)) {
        return error;
    }
    content["binary_ids"] = compat::HAS_BINARY_IDS ? array_of(binary_ids, bytes) : hidden();
    add_functions(content, functions);
    add_traces(content, compat::traces_of(reader));
    content["vtable_names"] = array_of(vtable_names, bytes);
    return Iteration{std::move(content), std::move(functions), compat::kind_of(reader)};
}
