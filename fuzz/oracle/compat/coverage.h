// Coverage mappings; see base.h.
#ifndef FUZZ_ORACLE_COMPAT_COVERAGE_H
#define FUZZ_ORACLE_COMPAT_COVERAGE_H

#include "../tasks.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/Binary.h>
#include <llvm/ProfileData/Coverage/CoverageMappingReader.h>
#include <llvm/Support/CrashRecoveryContext.h>

namespace cov = llvm::coverage;
using Region = cov::CounterMappingRegion;

namespace compat
{

// The values of Region::RegionKind.
enum RegionKind : uint8_t { CODE, EXPANSION, SKIPPED, GAP, BRANCH, DECISION, CONDITION };

// Version 6 of the mapping, as CovMapVersion counts.
constexpr unsigned FIRST_WITH_DIRECTORY = 5;

using CoverageReaders = std::vector<std::unique_ptr<cov::BinaryCoverageReader>>;

// The readers need what is put into `kept`.
inline llvm::Expected<CoverageReaders> open_coverage(llvm::StringRef file,
                                                     llvm::SmallVectorImpl<File> &kept)
{
#if LLVM_VERSION_MAJOR >= 13
    return cov::BinaryCoverageReader::create({file, "file"}, "", kept, "relative");
#elif LLVM_VERSION_MAJOR >= 9
    return cov::BinaryCoverageReader::create({file, "file"}, "", kept);
#else
    kept.push_back(llvm::MemoryBuffer::getMemBuffer(file, "file", false));
    auto reader = cov::BinaryCoverageReader::create(kept.back(), "");
    if (!reader) {
        return reader.takeError();
    }
    CoverageReaders readers;
    readers.push_back(std::move(*reader));
    return readers;
#endif
}

// LLVM refuses some damaged WebAssembly by aborting.
inline bool aborts_in_container(llvm::MemoryBufferRef file)
{
    if (llvm::identify_magic(file.getBuffer()) != llvm::file_magic::wasm_object) {
        return false;
    }
    llvm::CrashRecoveryContext::Enable();
    const bool has_returned = llvm::CrashRecoveryContext().RunSafely(
        [&] { llvm::consumeError(llvm::object::createBinary(file).takeError()); });
    llvm::CrashRecoveryContext::Disable();
    return !has_returned;
}

inline cov::Counter false_count_of([[maybe_unused]] const Region &region)
{
#if LLVM_VERSION_MAJOR >= 12
    return region.FalseCount;
#else
    return {};
#endif
}

// Of a decision or condition, as they are stored.
inline std::vector<uint64_t> mcdc_parameters_of([[maybe_unused]] const Region &region)
{
#if LLVM_VERSION_MAJOR >= 19
    if (region.Kind == Region::MCDCDecisionRegion) {
        return {region.getDecisionParams().BitmapIdx, region.getDecisionParams().NumConditions};
    }
    // These releases count conditions from 0, and end with -1.
    const auto stored = [](int64_t id) { return static_cast<uint64_t>(id + 1); };
    const auto &branch = region.getBranchParams();
    return {stored(branch.ID), stored(branch.Conds[1]), stored(branch.Conds[0])};
#elif LLVM_VERSION_MAJOR == 18
    const auto &stored = region.MCDCParams;
    if (region.Kind == Region::MCDCDecisionRegion) {
        return {stored.BitmapIdx, stored.NumConditions};
    }
    return {stored.ID, stored.TrueID, stored.FalseID};
#else
    return {};
#endif
}

} // namespace compat

#endif
