// Instrumentation profiles, read and merged as by llvm-profdata, and looked up as by the compiler.
#include "instr.h"

#include <algorithm>
#include <array>
#include <set>

namespace
{

struct Function {
    std::string name; // the record's own copy dies with the reader's current profile
    size_t position;
    llvm::NamedInstrProfRecord record;
};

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

Item function(const llvm::InstrProfRecord &record, size_t name, uint64_t hash)
{
    Entries entries = {{"name", number(name)},
                       {"hash", number(hash)},
                       {"counters", array_of(record.Counts, number)}};
    if (const std::string bitmap = compat::bitmap_of(record); !bitmap.empty()) {
        entries["bitmap"] = bytes(bitmap);
    }
    constexpr std::array keys{"call_targets", "memory_sizes", "vtables"};
    for (uint32_t kind = llvm::IPVK_First; kind <= llvm::IPVK_Last; kind++) {
        if (record.getNumValueSites(kind) > 0) {
            entries[keys.at(kind)] = sites(record, kind);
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
        items.push_back(function(record, names.size() - 1, record.Hash));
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

// Iteration does not use the hash table, and the compiler uses nothing else.
llvm::Error look_up(llvm::IndexedInstrProfReader &reader, const std::vector<Function> &functions)
{
    for (const auto &[name, position, record] : functions) {
        auto found = reader.getInstrProfRecord(name, record.Hash);
        if (!found) {
            return failure("a lookup by name fails: " + llvm::toString(found.takeError()));
        }
        if (function(*found, 0, 0) != function(record, 0, 0)) {
            return failure("a lookup by name finds another record");
        }
    }
    compat::find_thresholds(compat::summary_of(reader, false));
    if ((compat::kind_of(reader) & compat::CONTEXT_SENSITIVE) != 0) {
        compat::find_thresholds(compat::summary_of(reader, true));
    }
    return llvm::Error::success();
}

// llvm-profdata only warns of records that do not add up.
llvm::Error merge(unsigned kind, const std::vector<Function> &functions)
{
    llvm::InstrProfWriter writer;
    if (llvm::Error error = compat::set_kind(writer, kind)) {
        return error;
    }
    for (const auto &[name, position, record] : functions) {
        llvm::NamedInstrProfRecord copy = record;
        copy.Name = name;
        writer.addRecord(std::move(copy), llvm::consumeError);
    }
    return capture([&](Stream stream) { return compat::write_indexed(writer, *stream); })
        .takeError();
}

llvm::Error use_index(llvm::StringRef file, const std::vector<Function> &functions,
                      Entries &content)
{
    if (!llvm::IndexedInstrProfReader::hasFormat(*open_file(file))) {
        return llvm::Error::success();
    }
    auto reader = llvm::IndexedInstrProfReader::create(open_file(file));
    if (!reader) {
        return reader.takeError();
    }
    if constexpr (compat::HAS_MEMPROF) {
        if (llvm::Error error = add_memprof(content, **reader)) {
            return error;
        }
    }
    return look_up(**reader, functions);
}

} // namespace

static llvm::Expected<Item> read_instr(llvm::StringRef file)
{
    if constexpr (compat::HAS_MEMPROF) {
        if (is_memprof_yaml(file)) {
            return read_memprof_yaml(file);
        }
    }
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
    for (llvm::NamedInstrProfRecord &record : reader) {
        // Moved out, as llvm-profdata does: the text reader would hand a bitmap that stays behind
        // to the next function too.
        std::string name = record.Name.str();
        functions.push_back({std::move(name), functions.size(), std::move(record)});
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
    if (llvm::Error error = use_index(file, functions, content)) {
        return error;
    }
    if (llvm::Error error = merge(compat::kind_of(reader), functions)) {
        return error;
    }
    add_functions(content, std::move(functions));
    add_traces(content, compat::traces_of(reader));
    content["vtable_names"] = array_of(vtable_names, bytes);
    return map(content);
}

const Task read_instr_task("read-instr", read_instr);

// As in llvm-profdata, one reader serves both families, but for raw MemProf files.
static llvm::Expected<Item> read_memprof(llvm::StringRef file)
{
    if constexpr (compat::HAS_RAW_MEMPROF) {
        if (file.take_front(8) == "\x81rforpm\xff") {
            return read_raw_memprof(file);
        }
    }
    return read_instr(file);
}

const Task read_memprof_task("read-memprof", read_memprof);
