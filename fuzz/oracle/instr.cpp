// Instrumentation profiles, read and merged as by llvm-profdata, and looked up as by the compiler.
#include "instr.h"

namespace
{

// Each gets a fresh record, as in llvm-profdata: the text reader would hand a bitmap that stays
// behind to the next function too.
std::optional<Function> next_function(llvm::InstrProfReader &reader)
{
    Function function;
    if (llvm::errorToBool(reader.readNextRecord(function.record))) {
        return std::nullopt;
    }
    return function;
}

// Iteration does not use the hash table, and the compiler uses nothing else.
llvm::Error look_up(llvm::IndexedInstrProfReader &reader, const std::vector<Function> &functions)
{
    for (const auto &[name, position, record, more] : functions) {
        auto found = reader.getInstrProfRecord(name, record.Hash);
        if (!found) {
            return failure("a lookup by name fails: " + llvm::toString(found.takeError()));
        }
        if (entries_of(*found) != entries_of(record)) {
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
    for (const auto &[name, position, record, more] : functions) {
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
    llvm::Expected<Iteration> iteration = iterate(file, next_function);
    if (!iteration) {
        return iteration.takeError();
    }
    auto &[content, functions, kind] = *iteration;
    if (llvm::Error error = use_index(file, functions, content)) {
        return error;
    }
    if (llvm::Error error = merge(kind, functions)) {
        return error;
    }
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
