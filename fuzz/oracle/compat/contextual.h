// Contextual profiles, from LLVM 19; see base.h.
#ifndef FUZZ_ORACLE_COMPAT_CONTEXTUAL_H
#define FUZZ_ORACLE_COMPAT_CONTEXTUAL_H

#include "../tasks.h"

#include <llvm/ProfileData/PGOCtxProfReader.h>
#include <llvm/Support/CommandLine.h>

namespace compat
{

#if LLVM_VERSION_MAJOR >= 21

using ContextWriter = llvm::PGOCtxProfileWriter;

inline llvm::Expected<llvm::PGOCtxProfile> load_contexts(llvm::StringRef bitstream)
{
    return llvm::PGOCtxProfileReader(bitstream).loadProfiles();
}

inline std::optional<uint64_t> total_entry_count_of(const llvm::PGOCtxProfContext &root)
{
    return root.getTotalRootEntryCount();
}

inline const llvm::CtxProfFlatProfile &unhandled_of(const llvm::PGOCtxProfContext &root)
{
    return root.getUnhandled();
}

#else

#if LLVM_VERSION_MAJOR == 20
using Context = llvm::PGOCtxProfContext;
#else
using Context = llvm::PGOContextualProfile;
#endif
using Flats = std::map<uint64_t, std::vector<uint64_t>>;

struct ContextProfile {
    std::map<uint64_t, Context> Contexts;
    Flats FlatProfiles;
};

struct ContextWriter {
    using Node = llvm::ctx_profile::ContextNode;

    ContextWriter(llvm::raw_ostream &stream, std::nullopt_t, bool) : writer(stream) {}
    void startContextSection() {}
    void writeContextual(const Node &root, const Node *, uint64_t) { writer.write(root); }
    void endContextSection() {}
    void startFlatSection() {}
    void writeFlat(uint64_t, const uint64_t *, size_t) {}
    void endFlatSection() {}

    llvm::PGOCtxProfileWriter writer;
};

inline llvm::Expected<ContextProfile> load_contexts(llvm::StringRef bitstream)
{
#if LLVM_VERSION_MAJOR == 20
    auto roots = llvm::PGOCtxProfileReader(bitstream).loadContexts();
#else
    llvm::BitstreamCursor cursor(bitstream);
    auto roots = llvm::PGOCtxProfileReader(cursor).loadContexts();
#endif
    if (!roots) {
        return roots.takeError();
    }
    return ContextProfile{std::move(*roots), {}};
}

inline std::optional<uint64_t> total_entry_count_of(const Context &)
{
    return std::nullopt;
}

inline Flats unhandled_of(const Context &)
{
    return {};
}

#endif

// LLVM 19 has neither YAML nor a magic.
inline bool is_context_yaml(llvm::StringRef file)
{
    return LLVM_VERSION_MAJOR >= 20 && !file.starts_with("CTXP");
}

inline llvm::Error contexts_from_yaml([[maybe_unused]] llvm::StringRef yaml,
                                      [[maybe_unused]] llvm::raw_ostream &bitstream)
{
#if LLVM_VERSION_MAJOR >= 21
    // Without it, contexts that were never entered are dropped, of which profcheck warns.
    static const bool failed =
        llvm::cl::getRegisteredOptions()["ctx-prof-include-empty"]->addOccurrence(0, "", "true");
    return failed ? failure("no such option") : llvm::createCtxProfFromYAML(yaml, bitstream);
#elif LLVM_VERSION_MAJOR == 20
    return llvm::createCtxProfFromYAML(yaml, bitstream);
#else
    return failure("no YAML");
#endif
}

} // namespace compat

#endif
