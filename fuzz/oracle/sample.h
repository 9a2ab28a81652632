// What the tasks on sample profiles share.
#ifndef FUZZ_ORACLE_SAMPLE_H
#define FUZZ_ORACLE_SAMPLE_H

#include "compat/sample.h"

using compat::FunctionId;

template <typename Profiles>
llvm::Expected<Item>
write_profiles(const Profiles &profiles, sampleprof::SampleProfileFormat format,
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
