// Instrumentation profiles; see base.h.
#ifndef FUZZ_ORACLE_COMPAT_INSTR_H
#define FUZZ_ORACLE_COMPAT_INSTR_H

#include "base.h"

#include <llvm/ProfileData/InstrProfReader.h>
#include <llvm/ProfileData/InstrProfWriter.h>
#include <set>

namespace compat
{

constexpr bool HAS_RAW_MEMPROF = LLVM_VERSION_MAJOR >= 14;
constexpr bool HAS_MEMPROF = LLVM_VERSION_MAJOR >= 15;
constexpr bool HAS_BINARY_IDS = LLVM_VERSION_MAJOR >= 16; // earlier ones can only print a few
constexpr bool HAS_BITMAPS = LLVM_VERSION_MAJOR >= 18;

// The bits of InstrProfKind, which came with 14 and has been renamed since.
enum Kind : uint16_t {
    IR = 0x2,
    ENTRY_FIRST = 0x4,
    CONTEXT_SENSITIVE = 0x8,
    BYTE_COVERAGE = 0x10,
    ENTRIES_ONLY = 0x20,
    MEMPROF = 0x40,
    TEMPORAL = LLVM_VERSION_MAJOR >= 17 ? 0x80 : 0,
    LOOP_ENTRIES = LLVM_VERSION_MAJOR >= 20 ? 0x100 : 0
};

inline unsigned kind_of(const llvm::InstrProfReader &reader)
{
#if LLVM_VERSION_MAJOR >= 14
    return static_cast<unsigned>(reader.getProfileKind());
#else
    unsigned kind = reader.isIRLevelProfile() ? IR : 0;
#if LLVM_VERSION_MAJOR >= 9
    kind |= reader.hasCSIRLevelProfile() ? CONTEXT_SENSITIVE : 0;
#endif
#if LLVM_VERSION_MAJOR >= 12
    kind |= reader.instrEntryBBEnabled() ? ENTRY_FIRST : 0;
#endif
    return kind;
#endif
}

inline llvm::Error set_kind(llvm::InstrProfWriter &writer, unsigned kind)
{
#if LLVM_VERSION_MAJOR >= 14
    return writer.mergeProfileKind(static_cast<llvm::InstrProfKind>(kind));
#elif LLVM_VERSION_MAJOR >= 9
#if LLVM_VERSION_MAJOR >= 12
    writer.setInstrEntryBBEnabled(kind & ENTRY_FIRST);
#endif
    return writer.setIsIRLevelProfile(kind & IR, kind & CONTEXT_SENSITIVE);
#else
    return writer.setIsIRLevelProfile(kind & IR);
#endif
}

// ---- Reading ----

inline llvm::Expected<std::unique_ptr<llvm::InstrProfReader>>
open_reader(File file, [[maybe_unused]] const std::function<void(llvm::Error)> &warn)
{
#if LLVM_VERSION_MAJOR >= 20
    return llvm::InstrProfReader::create(std::move(file), nullptr, nullptr,
                                         llvm::InstrProfCorrelator::NONE, warn);
#elif LLVM_VERSION_MAJOR >= 18
    return llvm::InstrProfReader::create(std::move(file), nullptr, warn);
#else
    return llvm::InstrProfReader::create(std::move(file));
#endif
}

inline llvm::ProfileSummary &summary_of(llvm::IndexedInstrProfReader &reader,
                                        [[maybe_unused]] bool is_context_sensitive)
{
#if LLVM_VERSION_MAJOR >= 9
    return reader.getSummary(is_context_sensitive);
#else
    return reader.getSummary();
#endif
}

inline std::vector<InstrProfValueData> values_of(const llvm::InstrProfRecord &record, uint32_t kind,
                                                 uint32_t site)
{
#if LLVM_VERSION_MAJOR >= 19
    return record.getValueArrayForSite(kind, site);
#else
    std::vector<InstrProfValueData> values(record.getNumValueDataForSite(kind, site));
    record.getValueForSite(values.data(), kind, site);
    return values;
#endif
}

inline std::string bitmap_of([[maybe_unused]] const llvm::InstrProfRecord &record)
{
#if LLVM_VERSION_MAJOR >= 18
    return {record.BitmapBytes.begin(), record.BitmapBytes.end()};
#else
    return {};
#endif
}

struct Trace {
    uint64_t weight;
    std::vector<uint64_t> name_hashes;
};

struct TraceStream {
    uint64_t size = 0;
    std::vector<Trace> traces;
};

inline TraceStream traces_of([[maybe_unused]] llvm::InstrProfReader &reader)
{
    TraceStream stream;
#if LLVM_VERSION_MAJOR >= 17
    stream.size = reader.getTemporalProfTraceStreamSize();
    for (const auto &trace : reader.getTemporalProfTraces()) {
        stream.traces.push_back({trace.Weight, trace.FunctionNameRefs});
    }
#endif
    return stream;
}

inline llvm::Error gather_binary_ids([[maybe_unused]] llvm::InstrProfReader &reader,
                                     [[maybe_unused]] std::set<std::string> &distinct)
{
#if LLVM_VERSION_MAJOR >= 16
    std::vector<llvm::object::BuildID> ids;
    if (llvm::Error error = reader.readBinaryIds(ids)) {
        return error;
    }
    for (const auto &id : ids) {
        distinct.emplace(id.begin(), id.end());
    }
#endif
    return llvm::Error::success();
}

inline void gather_vtable_names([[maybe_unused]] llvm::InstrProfReader &reader,
                                [[maybe_unused]] std::set<std::string> &names)
{
#if LLVM_VERSION_MAJOR >= 19
    for (const llvm::StringRef name : reader.getSymtab().getVTableNames().keys()) {
        names.insert(name.str());
    }
#endif
}

// ---- Writing ----

struct WriterOptions {
    bool is_sparse;
    bool as_previous_version;
    uint64_t max_traces;
    uint64_t max_trace_length;
};

inline llvm::InstrProfWriter writer_with(const WriterOptions &options)
{
#if LLVM_VERSION_MAJOR >= 19
    return {options.is_sparse, options.max_traces, options.max_trace_length,
            options.as_previous_version};
#elif LLVM_VERSION_MAJOR >= 17
    return {options.is_sparse, options.max_traces, options.max_trace_length};
#else
    return {options.is_sparse};
#endif
}

inline llvm::Error write_indexed(llvm::InstrProfWriter &writer, llvm::raw_fd_ostream &stream)
{
#if LLVM_VERSION_MAJOR >= 13
    return writer.write(stream);
#else
    writer.write(stream);
    return llvm::Error::success();
#endif
}

inline void add_site(llvm::InstrProfRecord &record, uint32_t kind,
                     std::vector<InstrProfValueData> &values)
{
    const uint32_t site = record.getNumValueSites(kind);
#if LLVM_VERSION_MAJOR >= 19
    record.addValueData(kind, site, values, nullptr);
#else
    record.addValueData(kind, site, values.data(), static_cast<uint32_t>(values.size()), nullptr);
#endif
}

inline void add_bitmap_byte([[maybe_unused]] llvm::InstrProfRecord &record,
                            [[maybe_unused]] uint8_t byte)
{
#if LLVM_VERSION_MAJOR >= 18
    record.BitmapBytes.push_back(byte);
#endif
}

inline void add_vtable_name([[maybe_unused]] llvm::InstrProfWriter &writer,
                            [[maybe_unused]] llvm::StringRef name)
{
#if LLVM_VERSION_MAJOR >= 19
    writer.addVTableName(name);
#endif
}

inline void add_binary_id([[maybe_unused]] llvm::InstrProfWriter &writer,
                          [[maybe_unused]] const std::vector<uint8_t> &id)
{
#if LLVM_VERSION_MAJOR >= 16
    writer.addBinaryIds({llvm::object::BuildID(id.begin(), id.end())});
#endif
}

inline void add_traces([[maybe_unused]] llvm::InstrProfWriter &writer,
                       [[maybe_unused]] const std::vector<Trace> &traces)
{
#if LLVM_VERSION_MAJOR >= 17
    llvm::SmallVector<llvm::TemporalProfTraceTy> theirs;
    for (const Trace &trace : traces) {
        theirs.emplace_back().Weight = trace.weight;
        theirs.back().FunctionNameRefs = trace.name_hashes;
    }
    writer.addTemporalProfileTraces(theirs, theirs.size());
#endif
}

} // namespace compat

#endif
