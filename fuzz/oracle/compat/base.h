// This folder has all that differs between LLVM 8 and 22, so that the tasks have no conditionals.
// Each name behaves as in the newest release. What an older one lacks is empty there; and where the
// very types are missing, a function takes a generic lambda, which it then never calls.
//
// There is a header for each family, since a task should parse only its own part of LLVM.
#ifndef FUZZ_ORACLE_COMPAT_BASE_H
#define FUZZ_ORACLE_COMPAT_BASE_H

#include "../tasks.h"

#include <llvm/ProfileData/ProfileCommon.h>
#include <optional>

namespace compat
{

// The compiler does this with every profile, and dies if the summary lacks a cutoff.
inline void find_thresholds([[maybe_unused]] llvm::ProfileSummary &summary)
{
#if LLVM_VERSION_MAJOR >= 13
    llvm::ProfileSummaryBuilder::getHotCountThreshold(summary.getDetailedSummary());
    llvm::ProfileSummaryBuilder::getColdCountThreshold(summary.getDetailedSummary());
#elif LLVM_VERSION_MAJOR >= 11
    llvm::ProfileSummaryBuilder::getEntryForPercentile(summary.getDetailedSummary(), 999999);
#endif
}

} // namespace compat

#endif
