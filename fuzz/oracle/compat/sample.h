// Sample profiles; see base.h.
#ifndef FUZZ_ORACLE_COMPAT_SAMPLE_H
#define FUZZ_ORACLE_COMPAT_SAMPLE_H

#include "base.h"

#include <llvm/ProfileData/SampleProfReader.h>
#include <llvm/ProfileData/SampleProfWriter.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace sampleprof = llvm::sampleprof;
using sampleprof::FunctionSamples;
using sampleprof::LineLocation;
using sampleprof::SampleProfileReader;

namespace compat
{

constexpr bool HAS_VTABLE_SAMPLES = LLVM_VERSION_MAJOR >= 22;

// What llvm-profdata merge writes by default, and all that the release writes.
#if LLVM_VERSION_MAJOR >= 10
constexpr auto USUAL_SAMPLE_FORMAT = sampleprof::SPF_Ext_Binary;
#else
constexpr auto USUAL_SAMPLE_FORMAT = sampleprof::SPF_Binary;
#endif
constexpr sampleprof::SampleProfileFormat SAMPLE_FORMATS[] = {
    USUAL_SAMPLE_FORMAT,
    USUAL_SAMPLE_FORMAT,
    sampleprof::SPF_Text,
    sampleprof::SPF_Binary,
#if LLVM_VERSION_MAJOR < 17
    sampleprof::SPF_Compact_Binary,
#endif
};

// ---- Names ----

#if LLVM_VERSION_MAJOR >= 18
using FunctionId = sampleprof::FunctionId;
inline uint64_t hash_of(FunctionId id)
{
    return id.getHashCode();
}
inline std::string spelling_of(FunctionId id)
{
    return id.stringRef().str();
}
template <typename Count> FunctionId target_of(const Count &count)
{
    return count.first;
}
#else
using FunctionId = llvm::StringRef;
inline uint64_t hash_of(FunctionId id)
{
    return std::stoull(id.str());
}
inline std::string spelling_of(FunctionId id)
{
    return id.str();
}
template <typename Count> FunctionId target_of(const Count &count)
{
    return count.first();
}
#endif

// The frames of a function's context, or else the function alone.
inline std::vector<std::pair<FunctionId, LineLocation>> frames_of(const FunctionSamples &profile)
{
    std::vector<std::pair<FunctionId, LineLocation>> frames;
#if LLVM_VERSION_MAJOR >= 14
    if (profile.getContext().hasContext()) {
        for (const auto &[function, location] : profile.getContext().getContextFrames()) {
            frames.emplace_back(function, location);
        }
    }
#elif LLVM_VERSION_MAJOR >= 12
    llvm::StringRef rest = profile.getContext().getNameWithContext();
    while (profile.getContext().hasContext() && !rest.empty()) {
        const auto [frame, later] = sampleprof::SampleContext::splitContextString(rest);
        auto &[function, location] = frames.emplace_back("", LineLocation(0, 0));
        sampleprof::SampleContext::decodeContextString(frame, function, location);
        rest = later;
    }
#endif
    if (frames.empty()) {
#if LLVM_VERSION_MAJOR >= 18
        frames.emplace_back(profile.getFunction(), LineLocation(0, 0));
#else
        frames.emplace_back(profile.getName(), LineLocation(0, 0));
#endif
    }
    return frames;
}

// ---- What a function has besides its lines and inlinees ----

inline uint64_t checksum_of([[maybe_unused]] const FunctionSamples &body)
{
#if LLVM_VERSION_MAJOR >= 12
    return body.getFunctionHash();
#else
    return 0;
#endif
}

inline uint32_t attributes_of([[maybe_unused]] const FunctionSamples &body)
{
#if LLVM_VERSION_MAJOR >= 13
    return body.getContext().getAllAttributes();
#else
    return 0;
#endif
}

inline auto vtables_of([[maybe_unused]] const FunctionSamples &body)
{
#if LLVM_VERSION_MAJOR >= 22
    return body.getCallsiteTypeCounts();
#else
    return std::map<LineLocation, sampleprof::SampleRecord::CallTargetMap>();
#endif
}

inline void add_vtable([[maybe_unused]] FunctionSamples &body, [[maybe_unused]] LineLocation at,
                       [[maybe_unused]] FunctionId vtable, [[maybe_unused]] uint64_t count)
{
#if LLVM_VERSION_MAJOR >= 22
    body.addTypeSamplesAt(at, vtable, count);
#endif
}

// ---- A profile's traits ----

struct Traits {
    bool hashed_names = false;
    bool contexts = false;
    bool probes = false;
    bool pre_inlined = false;
    bool fs_discriminators = false;
    bool partial = false;
};

// LLVM keeps most of them in global variables, where the next profile would find them.
inline void set_traits([[maybe_unused]] const Traits &traits)
{
#if LLVM_VERSION_MAJOR >= 11
    FunctionSamples::UseMD5 = traits.hashed_names;
#endif
#if LLVM_VERSION_MAJOR >= 12
    FunctionSamples::ProfileIsProbeBased = traits.probes;
#endif
#if LLVM_VERSION_MAJOR >= 13
    FunctionSamples::ProfileIsFS = traits.fs_discriminators;
    FunctionSamples::HasUniqSuffix = true;
#endif
#if LLVM_VERSION_MAJOR == 14
    FunctionSamples::ProfileIsCSFlat = traits.contexts;
    FunctionSamples::ProfileIsCSNested = traits.pre_inlined;
#elif LLVM_VERSION_MAJOR >= 12
    FunctionSamples::ProfileIsCS = traits.contexts;
#endif
#if LLVM_VERSION_MAJOR >= 15
    FunctionSamples::ProfileIsPreInlined = traits.pre_inlined;
#endif
}

// Of the reader that has read last.
inline Traits traits_of(SampleProfileReader &reader)
{
    Traits traits;
#if LLVM_VERSION_MAJOR >= 11
    traits.hashed_names = reader.useMD5();
    traits.partial = reader.getSummary().isPartialProfile();
#else
    traits.hashed_names = reader.getFormat() == sampleprof::SPF_Compact_Binary;
#endif
#if LLVM_VERSION_MAJOR >= 12
    traits.probes = reader.profileIsProbeBased();
#endif
#if LLVM_VERSION_MAJOR >= 13
    traits.fs_discriminators = FunctionSamples::ProfileIsFS;
#endif
#if LLVM_VERSION_MAJOR >= 15
    traits.contexts = FunctionSamples::ProfileIsCS;
    traits.pre_inlined = reader.profileIsPreInlined();
#elif LLVM_VERSION_MAJOR == 14
    traits.contexts = FunctionSamples::ProfileIsCSFlat;
    traits.pre_inlined = reader.profileIsCSNested();
    // This release writes and shows the flag, but goes by the metadata.
    if (reader.getFormat() == sampleprof::SPF_Ext_Binary) {
        traits.pre_inlined = llvm::any_of(
            static_cast<sampleprof::SampleProfileReaderExtBinary &>(reader).SecHdrTable,
            [](const auto &entry) {
                return entry.Type == sampleprof::SecProfSummary &&
                       hasSecFlag(entry, sampleprof::SecProfSummaryFlags::SecFlagIsCSNested);
            });
    }
#elif LLVM_VERSION_MAJOR >= 12
    traits.contexts = reader.profileIsCS();
    // There is no such trait yet. Later releases tell it from a text's attribute "should be
    // inlined".
    traits.pre_inlined = reader.getFormat() == sampleprof::SPF_Text &&
                         llvm::any_of(reader.getProfiles(), [](const auto &entry) {
                             return (attributes_of(entry.second) & 2) != 0;
                         });
#endif
    return traits;
}

// ---- Reading and writing ----

// With all discriminator bits.
inline llvm::ErrorOr<std::unique_ptr<SampleProfileReader>> open_samples(File file,
                                                                        llvm::LLVMContext &context)
{
#if LLVM_VERSION_MAJOR >= 17
    return SampleProfileReader::create(file, context, *llvm::vfs::getRealFileSystem(),
                                       sampleprof::FSDiscriminatorPass::PassLast);
#elif LLVM_VERSION_MAJOR >= 13
    return SampleProfileReader::create(file, context, sampleprof::FSDiscriminatorPass::PassLast);
#else
    return SampleProfileReader::create(file, context);
#endif
}

// LLVM 8 drops all from the first dot of a function's name, and has no attribute to prevent that.
inline bool can_ask_for(llvm::StringRef name)
{
    return LLVM_VERSION_MAJOR >= 9 || !name.contains('.');
}

// With a module, the reader loads only that module's functions, through the table of offsets.
inline std::error_code read_samples(SampleProfileReader &reader, const llvm::Module *module)
{
#if LLVM_VERSION_MAJOR >= 13
    reader.setModule(module);
#elif LLVM_VERSION_MAJOR >= 10
    if (module) {
        reader.collectFuncsFrom(*module);
    }
#else
    if (module) {
        reader.collectFuncsToUse(*module);
    } else if (reader.getFormat() == sampleprof::SPF_Compact_Binary) {
        // By itself it would read nothing without a module.
        using Binary = sampleprof::SampleProfileReaderBinary;
        return static_cast<Binary &>(reader).Binary::read();
    }
#endif
    return reader.read();
}

// As llvm-profdata hands them to the writer.
inline decltype(auto) profiles_to_write(SampleProfileReader &reader)
{
#if LLVM_VERSION_MAJOR == 12
    llvm::StringMap<FunctionSamples> profiles;
    for (const auto &entry : reader.getProfiles()) {
        profiles[entry.second.getNameWithContext(true)].merge(entry.second);
    }
    return profiles;
#else
    return reader.getProfiles();
#endif
}

inline std::vector<std::string> symbols_of([[maybe_unused]] SampleProfileReader &reader)
{
    std::vector<std::string> symbols;
#if LLVM_VERSION_MAJOR >= 10
    if (const auto list = reader.getProfileSymbolList()) {
        for (const llvm::StringRef symbol : list->Syms) {
            symbols.push_back(symbol.str());
        }
    }
#endif
    return symbols;
}

inline void use_split_layout([[maybe_unused]] sampleprof::SampleProfileWriter &writer)
{
#if LLVM_VERSION_MAJOR >= 20
    writer.setUseCtxSplitLayout();
#elif LLVM_VERSION_MAJOR >= 12
    writer.resetSecLayout(sampleprof::CtxSplitLayout);
#endif
}

// With assertions, LLVM cannot write hashed names as plain ones.
template <typename Writer>
void spare_hashed_names([[maybe_unused]] sampleprof::SampleProfileReader &reader,
                        [[maybe_unused]] Writer &writer)
{
#ifndef NDEBUG
    if (reader.useMD5()) {
        writer.setUseMD5();
    }
#endif
}

} // namespace compat

#endif
