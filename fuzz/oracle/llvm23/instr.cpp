// Instrumentation profiles, read by LLVM 23. Its library is packaged without headers, so this is
// compiled with those of 22, and takes the place of ../instr.cpp. The reader's calls are the same
// in both, but the record that it fills has grown.
#include "../instr.h"

namespace
{

// Where version 23.1 puts each field. Its symbols carry that version, so no other library links.
struct Record {
    std::vector<uint64_t> counters;
    std::vector<uint8_t> bitmap;
    std::vector<uint64_t> uniform_counters;
    std::vector<uint8_t> uniformity;
    uint16_t wave_size = 0;
    decltype(llvm::InstrProfRecord::ValueData) values;
    llvm::StringRef name;
    uint64_t hash = 0;
};

Entries new_fields_of(const Record &record)
{
    Entries entries;
    if (!record.uniform_counters.empty()) {
        entries["uniform_counters"] = array_of(record.uniform_counters, number);
    }
    if (!record.uniformity.empty()) {
        entries["uniformity"] = bytes(llvm::toStringRef(record.uniformity));
    }
    if (record.wave_size != 0) {
        entries["wave_size"] = number(record.wave_size);
    }
    return entries;
}

std::optional<Function> next_function(llvm::InstrProfReader &reader)
{
    Record record;
    if (llvm::errorToBool(
            reader.readNextRecord(reinterpret_cast<llvm::NamedInstrProfRecord &>(record)))) {
        return std::nullopt;
    }
    Function function;
    function.record = {record.name, record.hash, record.counters, record.bitmap};
    function.record.ValueData = std::move(record.values);
    function.more = new_fields_of(record);
    return function;
}

llvm::Expected<Item> read_instr(llvm::StringRef file)
{
    llvm::Expected<Iteration> iteration = iterate(file, next_function);
    if (!iteration) {
        return iteration.takeError();
    }
    return map(iteration->content);
}

} // namespace

const Task read_instr_task("read-instr", read_instr);
