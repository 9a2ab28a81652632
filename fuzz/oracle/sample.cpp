// Sample profiles, read as llvm-profdata reads them: all functions, all discriminator bits.
#include "families.h"

#include <algorithm>
#include <llvm/IR/LLVMContext.h>
#include <llvm/ProfileData/SampleProfReader.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <set>

namespace
{

using llvm::sampleprof::FunctionId;
using llvm::sampleprof::FunctionSamples;
using llvm::sampleprof::LineLocation;
using llvm::sampleprof::SampleContextFrameVector;
using llvm::sampleprof::SampleProfileReader;

struct Body {
    const FunctionSamples *samples;
    size_t depth;
    LineLocation location;
    FunctionId name;
};

// LLVM orders hashes by value and names bytewise, as the content does.
using Names = std::map<FunctionId, uint64_t>;

// The function, then its inlinees, each before its own.
std::vector<Body> bodies_of(const FunctionSamples &function)
{
    std::vector<Body> bodies;
    std::vector<Body> waiting = {{&function, 0, {0, 0}, function.getFunction()}};
    while (!waiting.empty()) {
        const Body body = waiting.back();
        waiting.pop_back();
        bodies.push_back(body);
        for (const auto &[location, callees] : llvm::reverse(body.samples->getCallsiteSamples())) {
            for (const auto &[name, samples] : llvm::reverse(callees)) {
                waiting.push_back({&samples, body.depth + 1, location, name});
            }
        }
    }
    return bodies;
}

SampleContextFrameVector frames_of(const FunctionSamples &function)
{
    if (function.getContext().hasContext()) {
        return SampleContextFrameVector(function.getContext().getContextFrames());
    }
    return {{function.getFunction(), {0, 0}}};
}

void gather_names(const FunctionSamples &function, Names &names)
{
    for (const auto &frame : frames_of(function)) {
        names.try_emplace(frame.Func);
    }
    for (const Body &body : bodies_of(function)) {
        names.try_emplace(body.name);
        for (const auto &[location, record] : body.samples->getBodySamples()) {
            names.insert(record.getCallTargets().begin(), record.getCallTargets().end());
        }
        for (const auto &[location, vtables] : body.samples->getCallsiteTypeCounts()) {
            names.insert(vtables.begin(), vtables.end());
        }
    }
}

void add_targets(Items &rows, const LineLocation &location, const Names &counts, const Names &names)
{
    for (const auto &[name, count] : counts) {
        rows.push_back(array({number(location.LineOffset), number(location.Discriminator),
                              number(count), number(names.at(name))}));
    }
}

Entries samples(const Body &body, const Names &names)
{
    std::map<std::string, Items> rows;
    for (const auto &[location, record] : body.samples->getBodySamples()) {
        rows["lines"].push_back(array({number(location.LineOffset), number(location.Discriminator),
                                       number(record.getSamples())}));
        const auto &targets = record.getCallTargets();
        add_targets(rows["calls"], location, {targets.begin(), targets.end()}, names);
    }
    for (const auto &[location, vtables] : body.samples->getCallsiteTypeCounts()) {
        add_targets(rows["vtables"], location, vtables, names);
    }

    Entries entries = {{"name", number(names.at(body.name))},
                       {"total", number(body.samples->getTotalSamples())}};
    for (const auto &[key, list] : rows) {
        if (!list.empty()) {
            entries[key] = array(list);
        }
    }
    if (const uint64_t checksum = body.samples->getFunctionHash()) {
        entries["checksum"] = number(checksum);
    }
    if (const uint32_t attributes = body.samples->getContext().getAllAttributes()) {
        entries["attributes"] = number(attributes);
    }
    return entries;
}

Item function(const FunctionSamples &profile, const Names &names, bool has_contexts)
{
    const std::vector<Body> bodies = bodies_of(profile);
    Entries entries = samples(bodies.front(), names);
    entries["head"] = number(profile.getHeadSamples());
    if (has_contexts) {
        entries["context"] = array_of(frames_of(profile), [&](const auto &frame) {
            return array({number(names.at(frame.Func)), number(frame.Location.LineOffset),
                          number(frame.Location.Discriminator)});
        });
    }
    if (bodies.size() > 1) {
        entries["inlinees"] = array_of(llvm::drop_begin(bodies), [&](const Body &body) {
            Entries inlinee = samples(body, names);
            inlinee["depth"] = number(body.depth);
            inlinee["line"] = number(body.location.LineOffset);
            inlinee["discriminator"] = number(body.location.Discriminator);
            return map(inlinee);
        });
    }
    return map(entries);
}

Item flags(const SampleProfileReader &reader)
{
    const std::vector<std::pair<bool, const char *>> all = {
        {reader.useMD5(), "hashed-names"},
        {reader.profileIsCS(), "contexts"},
        {reader.profileIsProbeBased(), "probes"},
        {reader.profileIsPreInlined(), "pre-inlined"},
        {reader.profileIsFS(), "fs-discriminators"},
        {reader.getSummary().isPartialProfile(), "partial"},
    };
    Items present;
    for (const auto &[is_set, name] : all) {
        if (is_set) {
            present.push_back(text(name));
        }
    }
    return array(present);
}

// The list can be looked into only by writing it: sorted, with a zero byte after each.
Items symbols(SampleProfileReader &reader)
{
    std::string written;
    llvm::raw_string_ostream stream(written);
    const auto list = reader.getProfileSymbolList();
    Items items;
    if (list && !list->write(stream)) {
        for (llvm::StringRef rest = written; !rest.empty(); rest = rest.split('\0').second) {
            items.push_back(bytes(rest.split('\0').first));
        }
    }
    return items;
}

Item content(SampleProfileReader &reader)
{
    Names names;
    std::map<llvm::sampleprof::SampleContext, const FunctionSamples *> functions;
    for (const auto &[hash, profile] : reader.getProfiles()) {
        functions[profile.getContext()] = &profile;
        gather_names(profile, names);
    }
    Items name_list;
    for (auto &[name, index] : names) {
        index = name_list.size();
        name_list.push_back(reader.useMD5() ? number(name.getHashCode()) : bytes(name.stringRef()));
    }
    Entries entries = {{"family", text("sample")},
                       {"flags", flags(reader)},
                       {"names", array(name_list)},
                       {"functions", array_of(functions, [&](const auto &entry) {
                            return function(*entry.second, names, reader.profileIsCS());
                        })}};
    if (const Items listed = symbols(reader); !listed.empty()) {
        entries["symbols"] = array(listed);
    }
    return map(entries);
}

llvm::Expected<Item> decode(std::unique_ptr<llvm::MemoryBuffer> file)
{
    // Without a handler, an error ends the process. The reader also returns it.
    llvm::LLVMContext context;
    context.setDiagnosticHandlerCallBack([](const llvm::DiagnosticInfo *, void *) {});
    auto reader = SampleProfileReader::create(file, context, *llvm::vfs::getRealFileSystem(),
                                              llvm::sampleprof::FSDiscriminatorPass::PassLast);
    if (const std::error_code error = reader ? (*reader)->read() : reader.getError()) {
        return llvm::errorCodeToError(error);
    }
    return content(**reader);
}

const Family family("sample", decode);

} // namespace
