// MemProf profiles, from LLVM 15; see base.h.
#ifndef FUZZ_ORACLE_COMPAT_MEMPROF_H
#define FUZZ_ORACLE_COMPAT_MEMPROF_H

#include "instr.h"

#if LLVM_VERSION_MAJOR >= 19
#include <llvm/ProfileData/MemProfReader.h>
#else
#include <llvm/ProfileData/RawMemProfReader.h>
#endif

namespace memprof = llvm::memprof;

namespace compat
{

// ---- Reading ----

// What has the record table and the schema.
inline auto &section_of(llvm::IndexedInstrProfReader &reader)
{
#if LLVM_VERSION_MAJOR >= 19
    return reader.MemProfReader;
#else
    return reader;
#endif
}

// Up to 18 a block does not know its fields, and only the file does.
inline bool has_field([[maybe_unused]] const memprof::PortableMemInfoBlock &block,
                      [[maybe_unused]] const memprof::MemProfSchema &of_file, memprof::Meta field)
{
#if LLVM_VERSION_MAJOR >= 19
    return block.getSchema().test(static_cast<size_t>(field));
#else
    return llvm::is_contained(of_file, field);
#endif
}

template <typename CallSite> llvm::ArrayRef<memprof::Frame> stack_of(const CallSite &site)
{
#if LLVM_VERSION_MAJOR >= 21
    return site.Frames;
#else
    return site;
#endif
}

template <typename CallSite>
llvm::ArrayRef<uint64_t> callees_of([[maybe_unused]] const CallSite &site)
{
#if LLVM_VERSION_MAJOR >= 21
    return site.CalleeGuids;
#else
    return {};
#endif
}

// As the compiler does to match a stale profile.
inline void pair_callers_and_callees([[maybe_unused]] llvm::IndexedInstrProfReader &reader)
{
#if LLVM_VERSION_MAJOR >= 20
    if (reader.MemProfReader.Version >= memprof::Version3) {
        reader.getMemProfCallerCalleePairs();
    }
#endif
}

// `use` gets the DataAccessProfData of an indexed or YAML reader, unless that is empty.
template <typename Reader, typename Use>
llvm::Error with_data_access([[maybe_unused]] Reader &reader, [[maybe_unused]] Use use)
{
#if LLVM_VERSION_MAJOR >= 21
    const auto &data = reader.DataAccessProfileData;
    if (data && !(data->getRecords().empty() && data->getKnownColdSymbols().empty() &&
                  data->getKnownColdHashes().empty())) {
        return use(*data);
    }
#endif
    return llvm::Error::success();
}

inline bool is_memprof_yaml([[maybe_unused]] const llvm::MemoryBuffer &file)
{
#if LLVM_VERSION_MAJOR >= 20
    return memprof::YAMLMemProfReader::hasFormat(file);
#else
    return false;
#endif
}

// Up to LLVM 21, llvm-profdata calls YAML empty if it has only data-access profiles.
constexpr bool YAML_NEEDS_HEAP_RECORDS = LLVM_VERSION_MAJOR < 22;

// `use` gets a YAMLMemProfReader.
template <typename Use>
llvm::Expected<Item> with_yaml_reader([[maybe_unused]] File file, [[maybe_unused]] Use use)
{
#if LLVM_VERSION_MAJOR >= 20
    auto reader = memprof::YAMLMemProfReader::create(std::move(file));
    if (!reader) {
        return reader.takeError();
    }
    return use(**reader);
#else
    return failure("no YAML");
#endif
}

// As llvm-profdata merges it, into the newest version.
template <typename YamlReader, typename Writer> void move_yaml(YamlReader &reader, Writer &writer)
{
#if LLVM_VERSION_MAJOR >= 19
    writer.setMemProfVersionRequested(
        static_cast<memprof::IndexedVersion>(memprof::MaximumSupportedVersion));
#endif
    writer.addMemProfData(reader.takeMemProfData(), llvm::consumeError);
#if LLVM_VERSION_MAJOR >= 21
    writer.addDataAccessProfData(reader.takeDataAccessProfData());
#endif
}

// ---- Writing, from 19 ----

#if LLVM_VERSION_MAJOR >= 19
struct StoredStack {
    memprof::CallStackId id;
    llvm::SmallVector<memprof::FrameId> frames;
};

inline memprof::FrameId id_of(const memprof::Frame &frame)
{
#if LLVM_VERSION_MAJOR >= 20
    return memprof::IndexedMemProfData().addFrame(frame);
#else
    return frame.hash();
#endif
}

inline memprof::CallStackId id_of(llvm::ArrayRef<memprof::FrameId> frames)
{
#if LLVM_VERSION_MAJOR >= 20
    return memprof::IndexedMemProfData().addCallStack(frames);
#else
    return memprof::hashCallStack(frames);
#endif
}

inline void add_alloc_site(memprof::IndexedMemProfRecord &record, const StoredStack &stack,
                           const memprof::MemInfoBlock &block)
{
#if LLVM_VERSION_MAJOR >= 20
    record.AllocSites.emplace_back(stack.id, block);
#else
    record.AllocSites.emplace_back(stack.frames, stack.id, block);
#endif
}

inline void add_call_site(memprof::IndexedMemProfRecord &record, const StoredStack &stack,
                          [[maybe_unused]] llvm::ArrayRef<uint64_t> callees)
{
#if LLVM_VERSION_MAJOR >= 21
    record.CallSites.emplace_back(stack.id).CalleeGuids.assign(callees.begin(), callees.end());
#else
#if LLVM_VERSION_MAJOR == 19
    record.CallSites.push_back(stack.frames);
#endif
    record.CallSiteIds.push_back(stack.id);
#endif
}

// `fill` gets an empty DataAccessProfData, and an empty list of its SourceLocations.
template <typename Fill>
void add_data_access([[maybe_unused]] llvm::InstrProfWriter &writer, [[maybe_unused]] Fill fill)
{
#if LLVM_VERSION_MAJOR >= 21
    auto data = std::make_unique<memprof::DataAccessProfData>();
    fill(*data, std::vector<memprof::SourceLocation>());
    writer.addDataAccessProfData(std::move(data));
#endif
}

// As `llvm-profdata show --memory` does. Before 20 that is not for reading back.
inline llvm::Error write_yaml(llvm::InstrProfWriter &writer, llvm::raw_fd_ostream &stream)
{
#if LLVM_VERSION_MAJOR >= 20
    auto reader = llvm::IndexedInstrProfReader::create(writer.writeBuffer());
    if (!reader) {
        return reader.takeError();
    }
    memprof::AllMemProfData all = (*reader)->getAllMemProfData();
    llvm::yaml::Output yaml(stream, nullptr, 80);
    yaml << all;
    return llvm::Error::success();
#else
    return writer.write(stream);
#endif
}
#endif

} // namespace compat

#endif
