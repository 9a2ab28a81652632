// What the tasks on sample profiles share, with the differences between releases.
#ifndef FUZZ_ORACLE_SAMPLE_H
#define FUZZ_ORACLE_SAMPLE_H

#include "tasks.h"

#include <llvm/ProfileData/SampleProfWriter.h>

namespace sampleprof = llvm::sampleprof;
using sampleprof::FunctionSamples;

#if LLVM_VERSION_MAJOR >= 19
using FunctionId = sampleprof::FunctionId;
inline bool &has_contexts()
{
    return FunctionSamples::ProfileIsCS;
}
inline bool &is_pre_inlined()
{
    return FunctionSamples::ProfileIsPreInlined;
}
#else
using FunctionId = llvm::StringRef; // a hash is spelt in decimal
inline bool &has_contexts()
{
    return FunctionSamples::ProfileIsCSFlat;
}
inline bool &is_pre_inlined()
{
    return FunctionSamples::ProfileIsCSNested;
}
#endif

// LLVM keeps a profile's traits in global variables, where the next profile would find them.
inline void forget_last_profile()
{
    has_contexts() = false;
    is_pre_inlined() = false;
    FunctionSamples::ProfileIsProbeBased = false;
    FunctionSamples::ProfileIsFS = false;
    FunctionSamples::UseMD5 = false;
    FunctionSamples::HasUniqSuffix = true;
}

inline llvm::Expected<Item>
write_profiles(const sampleprof::SampleProfileMap &profiles, sampleprof::SampleProfileFormat format,
               llvm::function_ref<void(sampleprof::SampleProfileWriter &)> configure)
{
    return capture([&](std::unique_ptr<llvm::raw_ostream> stream) {
        const auto writer = sampleprof::SampleProfileWriter::create(stream, format);
        if (!writer) {
            return llvm::errorCodeToError(writer.getError());
        }
        configure(**writer);
        return llvm::errorCodeToError((*writer)->write(profiles));
    });
}

#endif
