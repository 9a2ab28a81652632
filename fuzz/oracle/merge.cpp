// Adds up profiles as llvm-profdata merge does. The input has, for each file, its weight and size
// as 64-bit numbers, and then its bytes. The answer is the merged file.
//
// Needs LLVM 22.
#include "instr.h"
#include "sample.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Endian.h>

namespace
{

struct Input {
    uint64_t weight;
    llvm::StringRef file;
};

std::vector<Input> inputs_of(llvm::StringRef request)
{
    constexpr size_t HEAD_SIZE = 16;
    std::vector<Input> inputs;
    while (request.size() >= HEAD_SIZE) {
        const uint64_t size = llvm::support::endian::read64le(request.substr(8).bytes_begin());
        inputs.push_back({llvm::support::endian::read64le(request.bytes_begin()),
                          request.substr(HEAD_SIZE, size)});
        request = request.substr(HEAD_SIZE + size);
    }
    return inputs;
}

llvm::Error add_records(llvm::InstrProfWriter &writer, llvm::InstrProfReader &reader,
                        uint64_t weight)
{
    if (llvm::Error error = writer.mergeProfileKind(reader.getProfileKind())) {
        return error;
    }
    for (llvm::NamedInstrProfRecord &record : reader) {
        // Else the text reader leaves a record's bitmap to the next one that has none.
        writer.addRecord(std::exchange(record, {}), weight, llvm::consumeError);
    }
    for (const llvm::StringRef name : reader.getSymtab().getVTableNames().keys()) {
        writer.addVTableName(name);
    }
    std::vector<llvm::object::BuildID> ids;
    if (llvm::Error error = reader.readBinaryIds(ids)) {
        return error;
    }
    writer.addBinaryIds(ids);
    return reader.getError();
}

llvm::Expected<Item> merge_instr(llvm::StringRef request)
{
    llvm::InstrProfWriter writer;
    for (const auto &[weight, file] : inputs_of(request)) {
        auto reader = compat::open_reader(open_file(file), llvm::consumeError);
        if (llvm::Error error =
                reader ? add_records(writer, **reader, weight) : reader.takeError()) {
            return error;
        }
    }
    return capture([&](Stream stream) { return writer.write(*stream); });
}

llvm::Expected<Item> merge_samples(llvm::StringRef request)
{
    llvm::LLVMContext context;
    std::vector<std::unique_ptr<SampleProfileReader>> readers; // they own the names
    sampleprof::SampleProfileMap sum;
    sampleprof::ProfileSymbolList symbols;
    for (const auto &[weight, file] : inputs_of(request)) {
        compat::set_traits({});
        // A guarded copy lasts only until the next one is made.
        auto reader = compat::open_samples(llvm::MemoryBuffer::getMemBufferCopy(file), context);
        if (const std::error_code error = reader ? (*reader)->read() : reader.getError()) {
            return llvm::errorCodeToError(error);
        }
        for (const auto &[key, function] : (*reader)->getProfiles()) {
            sum[function.getContext()].merge(function, weight);
        }
        if (const auto list = (*reader)->getProfileSymbolList()) {
            symbols.merge(*list);
        }
        readers.push_back(std::move(*reader));
    }
    // Without these two, the writer drops attributes and vtable counts.
    FunctionSamples::ProfileIsPreInlined = true;
    llvm::cl::Option &keeps_vtables =
        *llvm::cl::getRegisteredOptions()["extbinary-write-vtable-type-prof"];
    keeps_vtables.addOccurrence(0, "", "true");
    const llvm::scope_exit restore([&] { keeps_vtables.reset(); });
    return write_profiles(sum, compat::USUAL_SAMPLE_FORMAT, [&](auto &writer) {
        writer.setProfileSymbolList(&symbols);
        if (readers.back()->useMD5()) {
            writer.setUseMD5();
        }
    });
}

const Task merge_instr_task("merge-instr", merge_instr);
const Task merge_sample_task("merge-sample", merge_samples);

} // namespace
