// Instrumentation profiles, read and merged as by llvm-profdata, and looked up as by the compiler.
#include "instr.h"

#include "summary.h"

#include <algorithm>
#include <array>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ProfileData/InstrProfWriter.h>
#include <set>

namespace
{

struct Function {
    std::string name; // the record's own copy dies with the reader's current profile
    size_t position;
    llvm::NamedInstrProfRecord record;
};

Item flags(llvm::InstrProfKind kind)
{
    Items present;
    for (const auto &[flag, name] : INSTR_FLAGS) {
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
#if LLVM_VERSION_MAJOR >= 19
        std::vector<InstrProfValueData> values = record.getValueArrayForSite(kind, site);
#else
        std::vector<InstrProfValueData> values(record.getNumValueDataForSite(kind, site));
        record.getValueForSite(values.data(), kind, site);
#endif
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
#if LLVM_VERSION_MAJOR >= 19
    if (!record.BitmapBytes.empty()) {
        entries["bitmap"] = bytes(llvm::toStringRef(record.BitmapBytes));
    }
#endif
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

#if LLVM_VERSION_MAJOR >= 19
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

#else
void add_traces(Entries &, llvm::InstrProfReader &) {}

void gather_vtable_names(llvm::InstrProfReader &, std::set<std::string> &) {}

// This release can only print those of one profile.
llvm::Error add_binary_ids(Entries &content, llvm::InstrProfReader &)
{
    content["binary_ids"] = hidden();
    return llvm::Error::success();
}
#endif

llvm::Expected<std::unique_ptr<llvm::InstrProfReader>>
open_reader(llvm::StringRef file, [[maybe_unused]] std::string &warning)
{
    [[maybe_unused]] const auto warn = [&](llvm::Error error) {
        warning = llvm::toString(std::move(error));
    };
#if LLVM_VERSION_MAJOR >= 22
    return llvm::InstrProfReader::create(open_file(file), nullptr, nullptr,
                                         llvm::InstrProfCorrelator::NONE, warn);
#elif LLVM_VERSION_MAJOR >= 19
    return llvm::InstrProfReader::create(open_file(file), nullptr, warn);
#else
    return llvm::InstrProfReader::create(open_file(file));
#endif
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
    find_thresholds(reader.getSummary(false));
    if (reader.hasCSIRLevelProfile()) {
        find_thresholds(reader.getSummary(true));
    }
    return llvm::Error::success();
}

// llvm-profdata only warns of records that do not add up.
llvm::Error merge(llvm::InstrProfKind kind, const std::vector<Function> &functions)
{
    llvm::InstrProfWriter writer;
    if (llvm::Error error = writer.mergeProfileKind(kind)) {
        return error;
    }
    for (const auto &[name, position, record] : functions) {
        llvm::NamedInstrProfRecord copy = record;
        copy.Name = name;
        writer.addRecord(std::move(copy), llvm::consumeError);
    }
    return capture([&](Stream stream) { return writer.write(*stream); }).takeError();
}

llvm::Error use_index(llvm::StringRef file, const std::vector<Function> &functions,
                      [[maybe_unused]] Entries &content)
{
    if (!llvm::IndexedInstrProfReader::hasFormat(*open_file(file))) {
        return llvm::Error::success();
    }
    auto reader = llvm::IndexedInstrProfReader::create(open_file(file));
    if (!reader) {
        return reader.takeError();
    }
#if LLVM_VERSION_MAJOR >= 19
    if (llvm::Error error = add_memprof(content, **reader)) {
        return error;
    }
#endif
    return look_up(**reader, functions);
}

} // namespace

static llvm::Expected<Item> read_instr(llvm::StringRef file)
{
#if LLVM_VERSION_MAJOR >= 22
    if (is_memprof_yaml(file)) {
        return read_memprof_yaml(file);
    }
#endif
    std::string warning; // by default llvm-profdata fails on it
    auto opened = open_reader(file, warning);
    if (!opened) {
        return opened.takeError();
    }
    llvm::InstrProfReader &reader = **opened;
    // Without the binary, LLVM shows nothing of a correlated profile.
    Entries content = {{"family", text("instr")},
                       {"flags", flags(reader.getProfileKind())},
                       {"correlated", hidden()}};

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
        return failure(warning);
    }
    if (llvm::Error error = add_binary_ids(content, reader)) {
        return error;
    }
    if (llvm::Error error = use_index(file, functions, content)) {
        return error;
    }
    if (llvm::Error error = merge(reader.getProfileKind(), functions)) {
        return error;
    }
    add_functions(content, std::move(functions));
    add_traces(content, reader);
    content["vtable_names"] = array_of(vtable_names, bytes);
    return map(content);
}

const Task read_instr_task("read-instr", read_instr);

// As in llvm-profdata, one reader serves both families. A raw MemProf file needs its binary.
const Task read_memprof_task("read-memprof", [](llvm::StringRef file) -> llvm::Expected<Item> {
    return file.take_front(8) == "\x81rforpm\xff" ? hidden() : read_instr(file);
});
