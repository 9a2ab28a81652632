// Indexed and YAML MemProf profiles.
// Needs LLVM 15.
#include "compat/memprof.h"
#include "instr.h"

#include <set>
#include <variant>

namespace
{

using Records = std::map<uint64_t, memprof::MemProfRecord>;
using FrameKey = std::tuple<uint64_t, uint32_t, uint32_t, bool>;
using Stack = std::vector<FrameKey>; // root first

template <typename Set, typename Value> Item index_in(const Set &set, const Value &value)
{
    return number(static_cast<uint64_t>(std::distance(set.begin(), set.find(value))));
}

// Every stack and all of its callers, in the content's order.
class StackTree
{
public:
    void add(llvm::ArrayRef<memprof::Frame> leaf_first)
    {
        for (Stack stack = from(leaf_first); !stack.empty(); stack.pop_back()) {
            frames.insert(stack.back());
            stacks.emplace(stack.size(), stack);
        }
    }

    Item index_of(llvm::ArrayRef<memprof::Frame> leaf_first) const
    {
        return index_of(from(leaf_first));
    }

    void add_to(Entries &content) const
    {
        content["frames"] = array_of(frames, [](const FrameKey &frame) {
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
    static Stack from(llvm::ArrayRef<memprof::Frame> leaf_first)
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

    std::set<FrameKey> frames;
    std::set<std::pair<size_t, Stack>> stacks;
};

// By tag: the name and value of each field that the block has.
std::map<int, std::pair<const char *, uint64_t>> fields_of(const memprof::PortableMemInfoBlock &mib,
                                                           const memprof::MemProfSchema &of_file)
{
    std::map<int, std::pair<const char *, uint64_t>> fields;
#define MIBEntryDef(Tag, Name, Type)                                              \
    if (compat::has_field(mib, of_file, memprof::Meta::Name)) {                   \
        fields[static_cast<int>(memprof::Meta::Name)] = {#Name, mib.get##Name()}; \
    }
#include <llvm/ProfileData/MIBEntryDef.inc>
#undef MIBEntryDef
    return fields;
}

Item record(uint64_t guid, const memprof::MemProfRecord &sites, const StackTree &tree,
            const std::map<int, const char *> &schema, const memprof::MemProfSchema &of_file)
{
    const Item allocs = array_of(sites.AllocSites, [&](const auto &site) {
        auto fields = fields_of(site.Info, of_file);
        const Item info =
            array_of(schema, [&](const auto &field) { return number(fields[field.first].second); });
        return map({{"stack", tree.index_of(site.CallStack)}, {"info", info}});
    });
    const Item calls = array_of(sites.CallSites, [&](const auto &site) {
        Entries entries = {{"stack", tree.index_of(compat::stack_of(site))}};
        if (!compat::callees_of(site).empty()) {
            entries["callees"] = array_of(compat::callees_of(site), number);
        }
        return map(entries);
    });
    return map({{"guid", number(guid)}, {"allocs", allocs}, {"calls", calls}});
}

Entries heap_profile(const Records &records, const memprof::MemProfSchema &of_file)
{
    StackTree tree;
    std::map<int, const char *> schema;
    for (const auto &[guid, sites] : records) {
        for (const auto &site : sites.AllocSites) {
            tree.add(site.CallStack);
            for (const auto &[tag, field] : fields_of(site.Info, of_file)) {
                schema[tag] = field.first;
            }
        }
        for (const auto &site : sites.CallSites) {
            tree.add(compat::stack_of(site));
        }
    }
    Entries content;
    tree.add_to(content);
    content["fields"] = array_of(schema, [](const auto &field) { return text(field.second); });
    content["records"] = array_of(records, [&](const auto &entry) {
        return record(entry.first, entry.second, tree, schema, of_file);
    });
    return content;
}

template <typename Data> Item data_access(const Data &data)
{
    std::set<llvm::StringRef> strings(data.getKnownColdSymbols().begin(),
                                      data.getKnownColdSymbols().end());
    const std::set<llvm::StringRef> cold = strings;
    std::map<std::variant<llvm::StringRef, uint64_t>, decltype(data.getRecords().front().second)>
        records;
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

template <typename Reader> llvm::Error add_data_access(Entries &profile, Reader &reader)
{
    return compat::with_data_access(reader, [&](const auto &data) -> llvm::Error {
        for (const auto &[key, stored] : data.getRecords()) {
            const auto found = data.getProfileRecord(key);
            if (!found || found->AccessCount != stored.AccessCount) {
                return failure("a lookup of a data symbol fails");
            }
        }
        profile["data_access"] = data_access(data);
        return llvm::Error::success();
    });
}

template <typename YamlReader> llvm::Expected<Item> yaml_content(YamlReader &reader)
{
    Records records;
    for (const auto &[guid, sites] : reader) {
        records.emplace(guid, sites);
    }
    Entries profile = heap_profile(records, {});
    if (llvm::Error error = add_data_access(profile, reader)) {
        return error;
    }
    if (records.empty() && (compat::YAML_NEEDS_HEAP_RECORDS || profile.count("data_access") == 0)) {
        return failure("malformed or empty: LLVM's reader does not say which");
    }

    llvm::InstrProfWriter writer;
    llvm::cantFail(compat::set_kind(writer, compat::MEMPROF));
    compat::move_yaml(reader, writer);
    if (auto merged = capture([&](Stream stream) { return writer.write(*stream); }); !merged) {
        return merged.takeError();
    }
    return map({{"family", text("memprof")}, {"memprof", map(profile)}});
}

} // namespace

llvm::Error add_memprof(Entries &content, llvm::IndexedInstrProfReader &reader)
{
    auto &section = compat::section_of(reader);
    if (!section.MemProfRecordTable) {
        return llvm::Error::success();
    }
    // LLVM 19 has no public list of the keys, and the list of 22 omits records that fail.
    Records records;
    for (const uint64_t guid : section.MemProfRecordTable->keys()) {
        auto found = reader.getMemProfRecord(guid);
        if (!found) {
            return failure("a lookup by GUID fails: " + llvm::toString(found.takeError()));
        }
        records.emplace(guid, std::move(*found));
    }
    Entries profile = heap_profile(records, section.Schema);
    compat::pair_callers_and_callees(reader);
    if (llvm::Error error = add_data_access(profile, section)) {
        return error;
    }
    content["memprof"] = map(profile);
    return llvm::Error::success();
}

bool is_memprof_yaml(llvm::StringRef file)
{
    return compat::is_memprof_yaml(*open_file(file));
}

llvm::Expected<Item> read_memprof_yaml(llvm::StringRef file)
{
    return compat::with_yaml_reader(open_file(file, 1),
                                    [](auto &reader) { return yaml_content(reader); });
}
