// Raw MemProf dumps, from LLVM 14; see base.h.
#ifndef FUZZ_ORACLE_COMPAT_MEMPROF_RAW_H
#define FUZZ_ORACLE_COMPAT_MEMPROF_RAW_H

#include "base.h"

#if LLVM_VERSION_MAJOR >= 19
#include <llvm/ProfileData/MemProfReader.h>
#else
#include <llvm/ProfileData/RawMemProfReader.h>
#endif

namespace compat
{

// LLVM checks the headers before it misses the binary. The file may go by its path alone.
inline llvm::Error check_raw_headers(const llvm::Twine &path)
{
#if LLVM_VERSION_MAJOR >= 15
    const std::string refusal =
        llvm::toString(llvm::memprof::RawMemProfReader::create(path, "").takeError());
    return refusal.find("profiled binary is empty") != std::string::npos ? llvm::Error::success()
                                                                         : failure(refusal);
#else
    return llvm::memprof::RawMemProfReader::create(path).takeError();
#endif
}

// `use` gets a reader that has decoded the file, and has not yet symbolised it. LLVM 14 can only
// print its counts, which `use_summary` gets.
template <typename Use, typename UseSummary>
llvm::Expected<Item> with_raw_reader(File file, [[maybe_unused]] Use use,
                                     [[maybe_unused]] UseSummary use_summary)
{
#if LLVM_VERSION_MAJOR >= 15
    llvm::memprof::RawMemProfReader reader(llvm::object::OwningBinary<llvm::object::Binary>(),
                                           false);
    if (llvm::Error error = reader.readRawProfile(std::move(file))) {
        return error;
    }
    return use(reader);
#else
    std::string summary;
    llvm::raw_string_ostream stream(summary);
    llvm::memprof::RawMemProfReader(std::move(file)).printSummaries(stream);
    return use_summary(stream.str());
#endif
}

template <typename Segment> Item build_id_of([[maybe_unused]] const Segment &segment)
{
#if LLVM_VERSION_MAJOR >= 17
    return bytes({reinterpret_cast<const char *>(segment.BuildId),
                  static_cast<size_t>(segment.BuildIdSize)});
#else
    return hidden();
#endif
}

// The name and value of each, in the order of the file.
template <typename Block>
std::vector<std::pair<llvm::StringRef, uint64_t>> fields_of([[maybe_unused]] const Block &block)
{
    return {
#if LLVM_VERSION_MAJOR >= 15
#define MIBEntryDef(Tag, Name, Type) {#Name, uint64_t{block.Name}},
#include <llvm/ProfileData/MIBEntryDef.inc>
#undef MIBEntryDef
#endif
    };
}

template <typename Block> llvm::ArrayRef<uint64_t> histogram_of([[maybe_unused]] const Block &block)
{
#if LLVM_VERSION_MAJOR >= 19
    // NOLINTNEXTLINE(performance-no-int-to-ptr): LLVM keeps it so
    return {reinterpret_cast<const uint64_t *>(block.AccessHistogram), block.AccessHistogramSize};
#else
    return {};
#endif
}

} // namespace compat

#endif
