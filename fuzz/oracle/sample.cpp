// Sample profiles, with all discriminator bits: read and merged as by llvm-profdata, then looked up
// as by the compiler.
#include "sample.h"

#include "choices.h"

#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <variant>

namespace
{

// These types sort as the content does.
using Name = std::variant<uint64_t, std::string>;
using Names = std::map<Name, uint64_t>;
using Key = std::vector<std::tuple<Name, uint32_t, uint32_t>>;

struct Body {
    const FunctionSamples *samples;
    size_t depth;
    LineLocation location;
    Name name;
};

class SampleContent
{
public:
    explicit SampleContent(SampleProfileReader &reader) : traits(compat::traits_of(reader))
    {
        for (const auto &entry : reader.getProfiles()) {
            functions[key_of(entry.second)] = &entry.second;
            gather_names(entry.second);
        }
        uint64_t next = 0;
        for (auto &[name, index] : names) {
            index = next++;
        }
    }

    void add_to(Entries &content) const
    {
        content["names"] = array_of(names, [](const auto &entry) {
            const auto *hash = std::get_if<uint64_t>(&entry.first);
            return hash ? number(*hash) : bytes(std::get<std::string>(entry.first));
        });
        content["functions"] =
            array_of(functions, [this](const auto &entry) { return function(*entry.second); });
    }

    // The functions that a module can define. A hash must be that of a name that we know.
    std::map<Key, std::string> spellings() const
    {
        std::map<Key, std::string> spelt;
        for (const auto &[key, profile] : functions) {
            const Name &name = std::get<Name>(key.back());
            if (!traits.hashed_names) {
                spelt[key] = std::get<std::string>(name);
            }
            for (const char *known : FUNCTION_NAMES) {
                if (traits.hashed_names && name == Name(llvm::MD5Hash(known))) {
                    spelt[key] = known;
                }
            }
        }
        return spelt;
    }

    // `other` has no names that this lacks.
    bool same_function(const SampleContent &other, const Key &key) const
    {
        const auto found = other.functions.find(key);
        return found != other.functions.end() &&
               function(*found->second) == function(*functions.at(key));
    }

private:
    Name name_of(FunctionId id) const
    {
        return traits.hashed_names ? Name(compat::hash_of(id)) : Name(compat::spelling_of(id));
    }

    Key key_of(const FunctionSamples &profile) const
    {
        Key key;
        for (const auto &[function, at] : compat::frames_of(profile)) {
            key.emplace_back(name_of(function), at.LineOffset, at.Discriminator);
        }
        return key;
    }

    template <typename Counts> Names named(const Counts &counts) const
    {
        Names sorted;
        for (const auto &entry : counts) {
            sorted[name_of(compat::target_of(entry))] = entry.second;
        }
        return sorted;
    }

    // By the content's key for them, then by place.
    std::map<const char *, std::map<LineLocation, Names>> targets_of(const Body &body) const
    {
        std::map<const char *, std::map<LineLocation, Names>> targets;
        for (const auto &[location, record] : body.samples->getBodySamples()) {
            targets["calls"][location] = named(record.getCallTargets());
        }
        for (const auto &[location, vtables] : compat::vtables_of(*body.samples)) {
            targets["vtables"][location] = named(vtables);
        }
        return targets;
    }

    // The function, then its inlinees, each before its own.
    std::vector<Body> bodies_of(const FunctionSamples &profile) const
    {
        std::vector<Body> bodies;
        std::vector<Body> waiting = {{&profile, 0, {0, 0}, std::get<Name>(key_of(profile).back())}};
        while (!waiting.empty()) {
            const Body body = waiting.back();
            waiting.pop_back();
            bodies.push_back(body);
            std::map<std::pair<LineLocation, Name>, const FunctionSamples *> inlinees;
            for (const auto &[location, callees] : body.samples->getCallsiteSamples()) {
                for (const auto &[id, callee] : callees) {
                    inlinees[{location, name_of(id)}] = &callee;
                }
            }
            for (const auto &[place, callee] : llvm::reverse(inlinees)) {
                waiting.push_back({callee, body.depth + 1, place.first, place.second});
            }
        }
        return bodies;
    }

    void gather_names(const FunctionSamples &profile)
    {
        for (const auto &frame : key_of(profile)) {
            names.try_emplace(std::get<Name>(frame));
        }
        for (const Body &body : bodies_of(profile)) {
            names.try_emplace(body.name);
            for (const auto &[key, places] : targets_of(body)) {
                for (const auto &[location, counts] : places) {
                    names.insert(counts.begin(), counts.end());
                }
            }
        }
    }

    Entries samples(const Body &body) const
    {
        std::map<std::string, Items> rows;
        for (const auto &[at, record] : body.samples->getBodySamples()) {
            rows["lines"].push_back(array(
                {number(at.LineOffset), number(at.Discriminator), number(record.getSamples())}));
        }
        for (const auto &[key, places] : targets_of(body)) {
            for (const auto &[at, counts] : places) {
                for (const auto &[name, count] : counts) {
                    rows[key].push_back(array({number(at.LineOffset), number(at.Discriminator),
                                               number(count), number(names.at(name))}));
                }
            }
        }

        Entries entries = {{"name", number(names.at(body.name))},
                           {"total", number(body.samples->getTotalSamples())}};
        for (const auto &[key, list] : rows) {
            entries[key] = array(list);
        }
        if (const uint64_t checksum = compat::checksum_of(*body.samples)) {
            entries["checksum"] = number(checksum);
        }
        if (const uint32_t attributes = compat::attributes_of(*body.samples)) {
            entries["attributes"] = number(attributes);
        }
        return entries;
    }

    Item function(const FunctionSamples &profile) const
    {
        const std::vector<Body> bodies = bodies_of(profile);
        Entries entries = samples(bodies.front());
        entries["head"] = number(profile.getHeadSamples());
        if (traits.contexts) {
            entries["context"] = array_of(key_of(profile), [this](const auto &frame) {
                const auto &[name, line, discriminator] = frame;
                return array({number(names.at(name)), number(line), number(discriminator)});
            });
        }
        if (bodies.size() > 1) {
            entries["inlinees"] =
                array_of(llvm::ArrayRef<Body>(bodies).drop_front(), [this](const Body &body) {
                    Entries inlinee = samples(body);
                    inlinee["depth"] = number(body.depth);
                    inlinee["line"] = number(body.location.LineOffset);
                    inlinee["discriminator"] = number(body.location.Discriminator);
                    return map(inlinee);
                });
        }
        return map(entries);
    }

    compat::Traits traits;
    Names names;
    std::map<Key, const FunctionSamples *> functions;
};

Item sample_flags(const compat::Traits &traits)
{
    const std::vector<std::pair<bool, const char *>> all = {
        {traits.hashed_names, "hashed-names"},
        {traits.contexts, "contexts"},
        {traits.probes, "probes"},
        {traits.pre_inlined, "pre-inlined"},
        {traits.fs_discriminators, "fs-discriminators"},
        {traits.partial, "partial"},
    };
    Items present;
    for (const auto &[is_set, name] : all) {
        if (is_set) {
            present.push_back(text(name));
        }
    }
    return array(present);
}

// Without a handler, an error ends the process. The reader also returns it.
struct Silence : llvm::DiagnosticHandler {
    bool handleDiagnostics(const llvm::DiagnosticInfo &) override { return true; }
};

llvm::Expected<std::unique_ptr<SampleProfileReader>>
load(llvm::StringRef bytes, llvm::LLVMContext &context, const llvm::Module *module)
{
    compat::set_traits({});
    auto reader = compat::open_samples(open_file(bytes, 1), context);
    if (!reader) {
        return llvm::errorCodeToError(reader.getError());
    }
    if (const std::error_code error = compat::read_samples(**reader, module)) {
        return llvm::errorCodeToError(error);
    }
    return std::move(*reader);
}

llvm::Error look_up(llvm::StringRef file, llvm::LLVMContext &context, const SampleContent &all)
{
    llvm::Module module("user", context);
    const auto spellings = all.spellings();
    for (const auto &[key, name] : spellings) {
        if (!module.getFunction(name)) {
            llvm::Function::Create(llvm::FunctionType::get(llvm::Type::getVoidTy(context), false),
                                   llvm::Function::ExternalLinkage, name, &module)
                ->addFnAttr("sample-profile-suffix-elision-policy", "none");
        }
    }
    auto reader = load(file, context, &module);
    if (!reader) {
        return failure("loading by name fails: " + llvm::toString(reader.takeError()));
    }
    compat::find_thresholds((*reader)->getSummary());
    const SampleContent wanted(**reader);
    for (const auto &[key, name] : spellings) {
        if (compat::can_ask_for(name) && !all.same_function(wanted, key)) {
            return failure("a lookup by name finds other samples");
        }
    }
    return llvm::Error::success();
}

} // namespace

static llvm::Expected<Item> read_sample(llvm::StringRef file)
{
    llvm::LLVMContext context;
    context.setDiagnosticHandler(std::make_unique<Silence>());
    auto loaded = load(file, context, nullptr);
    if (!loaded) {
        return loaded.takeError();
    }
    SampleProfileReader &reader = **loaded;
    Entries content = {{"family", text("sample")},
                       {"flags", sample_flags(compat::traits_of(reader))}};
    const SampleContent all(reader);
    all.add_to(content);
    if (auto symbols = compat::symbols_of(reader); !symbols.empty()) {
        std::sort(symbols.begin(), symbols.end());
        content["symbols"] = array_of(symbols, bytes);
    }

    auto merged = write_profiles(compat::profiles_to_write(reader), compat::USUAL_SAMPLE_FORMAT,
                                 [&](auto &writer) { compat::spare_hashed_names(reader, writer); });
    if (!merged) {
        return merged.takeError();
    }
    if (llvm::Error error = look_up(file, context, all)) {
        return error;
    }
    return map(content);
}

const Task read_sample_task("read-sample", read_sample);
