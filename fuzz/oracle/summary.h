#ifndef FUZZ_ORACLE_SUMMARY_H
#define FUZZ_ORACLE_SUMMARY_H

#include <llvm/ProfileData/ProfileCommon.h>

// The compiler does this with every profile, and dies if the summary lacks a cutoff.
inline void find_thresholds(llvm::ProfileSummary &summary)
{
    llvm::ProfileSummaryBuilder::getHotCountThreshold(summary.getDetailedSummary());
    llvm::ProfileSummaryBuilder::getColdCountThreshold(summary.getDetailedSummary());
}

#endif
