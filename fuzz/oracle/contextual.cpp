// Contextual profiles, through PGOCtxProfileReader and PGOCtxProfileWriter.
// Needs LLVM 19.
#include "compat/contextual.h"
#include "choices.h"

#include <list>
#include <set>

namespace contextual
{

template <typename Counters> static Entries function_of(uint64_t guid, const Counters &counters)
{
    return {{"guid", number(guid)}, {"counters", array_of(counters, number)}};
}

template <typename Context>
// NOLINTNEXTLINE(misc-no-recursion): LLVM has just recursed as deep
static void add_context(const Context &context, Entries entries, Items &contexts)
{
    const size_t index = contexts.size();
    entries.merge(function_of(context.guid(), context.counters()));
    contexts.push_back(map(entries));
    std::set<uint32_t> sites;
    for (const auto &site : context.callsites()) {
        sites.insert(site.first);
    }
    for (const uint32_t site : sites) {
        for (const auto &target : context.callsite(site)) {
            add_context(target.second, {{"caller", number(index)}, {"call_site", number(site)}},
                        contexts);
        }
    }
}

using llvm::ctx_profile::ContextNode;

// Makes what the runtime would. A GUID has the same number of counters everywhere.
class Generator
{
public:
    explicit Generator(llvm::StringRef input) : choices(input) {}

    // A list of different functions.
    // NOLINTNEXTLINE(misc-no-recursion): the depth is bounded
    ContextNode *functions(unsigned levels)
    {
        ContextNode *list = nullptr;
        std::set<uint64_t> seen;
        for (uint32_t left = choices.below(3); left > 0; left--) {
            const uint64_t guid = choices.key();
            if (!seen.insert(guid).second) {
                continue;
            }
            const auto counters = static_cast<uint32_t>(1 + (guid % 5));
            const uint32_t sites = levels > 0 ? choices.below(4) : 0;
            memory.emplace_back((ContextNode::getAllocSize(counters, sites) / 8) + 1);
            list = new (memory.back().data()) ContextNode(guid, counters, sites, list);
            std::generate_n(list->counters(), counters, [&] { return choices.count(); });
            for (uint32_t site = 0; site < sites; site++) {
                list->subContexts()[site] = functions(levels - 1);
            }
        }
        return list;
    }

    Choices &choose() { return choices; }

private:
    Choices choices;
    std::list<std::vector<uint64_t>> memory;
};

constexpr unsigned LEVELS = 5;

template <typename Flats> static Item flats_of(const Flats &flats)
{
    return array_of(flats,
                    [](const auto &flat) { return map(function_of(flat.first, flat.second)); });
}

static llvm::Expected<Item> read(llvm::StringRef file)
{
    std::string bitstream(file);
    if (compat::is_context_yaml(file)) {
        bitstream.clear();
        llvm::raw_string_ostream stream(bitstream);
        if (llvm::Error error =
                compat::contexts_from_yaml(open_file(file, 1)->getBuffer(), stream)) {
            return error;
        }
    }
    auto profile = compat::load_contexts(open_file(bitstream, 1)->getBuffer());
    if (!profile) {
        return profile.takeError();
    }
    Items contexts;
    for (const auto &[guid, root] : profile->Contexts) {
        const std::optional<uint64_t> total = compat::total_entry_count_of(root);
        add_context(root,
                    {{"total_entry_count", total ? number(*total) : hidden()},
                     {"unhandled", flats_of(compat::unhandled_of(root))}},
                    contexts);
    }
    return map({{"family", text("contextual")},
                {"contexts", array(contexts)},
                {"flat", flats_of(profile->FlatProfiles)}});
}

static void generate(Generator &generator, llvm::raw_ostream &stream)
{
    compat::ContextWriter writer(stream, std::nullopt, generator.choose().one_in(2));
    if (!generator.choose().one_in(8)) {
        writer.startContextSection();
        for (const ContextNode *root = generator.functions(LEVELS); root; root = root->next()) {
            writer.writeContextual(*root, generator.functions(0), generator.choose().count());
        }
        writer.endContextSection();
    }
    if (generator.choose().one_in(2)) {
        writer.startFlatSection();
        for (const ContextNode *flat = generator.functions(0); flat; flat = flat->next()) {
            writer.writeFlat(flat->guid(), flat->counters(), flat->counters_size());
        }
        writer.endFlatSection();
    }
}

static llvm::Expected<Item> write(llvm::StringRef input)
{
    Generator generator(input);
    std::string file;
    llvm::raw_string_ostream stream(file);
    generate(generator, stream);
    return bytes(file);
}

const Task read_task("read-contextual", read);
const Task write_task("write-contextual", write);

} // namespace contextual
