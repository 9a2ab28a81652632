// Indexed and YAML MemProf profiles. The answer is the content's "memprof" part. LLVM reads a raw
// dump only together with its binary, so those are compared through llvm-profdata instead.
#include "families.h"

#include <llvm/ProfileData/InstrProfReader.h>
#include <llvm/ProfileData/MemProfReader.h>
#include <set>

namespace
{

namespace memprof = llvm::memprof;

using Records = std::map<uint64_t, memprof::MemProfRecord>;
using Frame = std::tuple<uint64_t, uint32_t, uint32_t, bool>;
using Stack = std::vector<Frame>; // root first

template <typename Set, typename Value> Item index_in(const Set &set, const Value &value)
{
    return number(static_cast<uint64_t>(std::distance(set.begin(), set.find(value))));
}

// Every stack and all of its callers, in the content's order.
class StackTree
{
public:
    void add(const std::vector<memprof::Frame> &leaf_first)
    {
        for (Stack stack = from(leaf_first); !stack.empty(); stack.pop_back()) {
            frames.insert(stack.back());
            stacks.emplace(stack.size(), stack);
        }
    }

    Item index_of(const std::vector<memprof::Frame> &leaf_first) const
    {
        return index_of(from(leaf_first));
    }

    void add_to(Entries &content) const
    {
        content["frames"] = array_of(frames, [](const Frame &frame) {
            const auto &[guid, line, column, is_inline] = frame;
            return array({number(guid), number(line), number(column), boolean(is_inline)});
        });
        content["stacks"] = array_of(stacks, [this](const auto &entry) {
            const Stack &stack = entry.second;
            return array(
                {index_in(frames, stack.back()), index_of(Stack(stack.begin(), stack.end() - 1))});
        });
    }

private:
    static Stack from(const std::vector<memprof::Frame> &leaf_first)
    {
        Stack stack;
        for (const memprof::Frame &frame : llvm::reverse(leaf_first)) {
            stack.emplace_back(frame.Function, frame.LineOffset, frame.Column, frame.IsInlineFrame);
        }
        return stack;
    }

    Item index_of(const Stack &stack) const
    {
        return stack.empty() ? null() : index_in(stacks, std::pair(stack.size(), stack));
    }

    std::set<Frame> frames;
    std::set<std::pair<size_t, Stack>> stacks;
};

// By tag: the name and value of each field that the block has.
std::map<int, std::pair<const char *, uint64_t>> fields_of(const memprof::PortableMemInfoBlock &mib)
{
    std::map<int, std::pair<const char *, uint64_t>> fields;
#define MIBEntryDef(Tag, Name, Type)                                              \
    if (mib.getSchema().test(static_cast<size_t>(memprof::Meta::Name))) {         \
        fields[static_cast<int>(memprof::Meta::Name)] = {#Name, mib.get##Name()}; \
    }
#include <llvm/ProfileData/MIBEntryDef.inc>
#undef MIBEntryDef
    return fields;
}

Item record(uint64_t guid, const memprof::MemProfRecord &sites, const StackTree &tree,
            const std::map<int, const char *> &schema)
{
    const Item allocs = array_of(sites.AllocSites, [&](const auto &site) {
        auto fields = fields_of(site.Info);
        const Item info =
            array_of(schema, [&](const auto &field) { return number(fields[field.first].second); });
        return map({{"stack", tree.index_of(site.CallStack)}, {"info", info}});
    });
    const Item calls = array_of(sites.CallSites, [&](const auto &site) {
        Entries entries = {{"stack", tree.index_of(site.Frames)}};
        if (!site.CalleeGuids.empty()) {
            entries["callees"] = array_of(site.CalleeGuids, number);
        }
        return map(entries);
    });
    return map({{"guid", number(guid)}, {"allocs", allocs}, {"calls", calls}});
}

Item data_access(const memprof::DataAccessProfData &data)
{
    std::set<llvm::StringRef> strings(data.getKnownColdSymbols().begin(),
                                      data.getKnownColdSymbols().end());
    const std::set<llvm::StringRef> cold = strings;
    std::map<memprof::SymbolHandleRef, memprof::internal::DataAccessProfRecordRef> records;
    for (const auto &[key, stored] : data.getRecords()) {
        records.emplace(key, stored);
        if (const auto *symbol = std::get_if<llvm::StringRef>(&key)) {
            strings.insert(*symbol);
        }
        for (const auto &location : stored.Locations) {
            strings.insert(location.FileName);
        }
    }
    const Item listed = array_of(records, [&](const auto &entry) {
        const auto *symbol = std::get_if<llvm::StringRef>(&entry.first);
        const Item locations = array_of(entry.second.Locations, [&](const auto &location) {
            return array({index_in(strings, location.FileName), number(location.Line)});
        });
        return map({{symbol ? "symbol" : "hash",
                     symbol ? index_in(strings, *symbol) : number(std::get<uint64_t>(entry.first))},
                    {"count", number(entry.second.AccessCount)},
                    {"locations", locations}});
    });
    const std::set<uint64_t> hashes(data.getKnownColdHashes().begin(),
                                    data.getKnownColdHashes().end());
    return map(
        {{"strings", array_of(strings, bytes)},
         {"records", listed},
         {"cold_symbols", array_of(cold, [&](auto name) { return index_in(strings, name); })},
         {"cold_hashes", array_of(hashes, number)}});
}

Item profile(const Records &records, const memprof::DataAccessProfData *data)
{
    StackTree tree;
    std::map<int, const char *> schema;
    for (const auto &[guid, sites] : records) {
        for (const auto &site : sites.AllocSites) {
            tree.add(site.CallStack);
            for (const auto &[tag, field] : fields_of(site.Info)) {
                schema[tag] = field.first;
            }
        }
        for (const auto &site : sites.CallSites) {
            tree.add(site.Frames);
        }
    }
    Entries content;
    tree.add_to(content);
    content["fields"] = array_of(schema, [](const auto &field) { return text(field.second); });
    content["records"] = array_of(records, [&](const auto &entry) {
        return record(entry.first, entry.second, tree, schema);
    });
    if (data && !data->empty()) {
        content["data_access"] = data_access(*data);
    }
    return map(content);
}

llvm::Expected<Item> yaml_content(std::unique_ptr<llvm::MemoryBuffer> file)
{
    auto reader = memprof::YAMLMemProfReader::create(std::move(file));
    if (!reader) {
        return reader.takeError();
    }
    Records records;
    for (const auto &[guid, sites] : **reader) {
        records.emplace(guid, sites);
    }
    const auto data = (*reader)->takeDataAccessProfData();
    if (records.empty() && (!data || data->empty())) {
        return llvm::createStringError("malformed or empty: LLVM's reader does not say which");
    }
    return profile(records, data.get());
}

llvm::Expected<Item> memprof_content(std::unique_ptr<llvm::MemoryBuffer> file)
{
    if (memprof::YAMLMemProfReader::hasFormat(*file)) {
        return yaml_content(std::move(file));
    }
    auto reader = llvm::IndexedInstrProfReader::create(std::move(file));
    if (!reader) {
        return reader.takeError();
    }
    if (!(*reader)->hasMemoryProfile()) {
        return llvm::createStringError("no MemProf section");
    }
    // This looks each record up by its key, as the compiler does.
    Records records;
    for (const auto &entry : (*reader)->getAllMemProfData().HeapProfileRecords) {
        records.emplace(entry.GUID, entry.Record);
    }
    return profile(records, (*reader)->getDataAccessProfileData());
}

const Family registration("memprof", memprof_content);

} // namespace
