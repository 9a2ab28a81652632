// Raw MemProf dumps, as LLVM has them before it turns to the binary.
// Needs LLVM 14.
#include "compat/memprof_raw.h"

#include "instr.h"

#include <sys/mman.h>
#include <unistd.h>

namespace
{

enum HeaderWord : uint8_t { RAW_VERSION = 1, RAW_TOTAL_SIZE = 2, RAW_STACKS_OFFSET = 5 };

constexpr uint64_t RAW_HISTOGRAMS_SINCE = 4;

uint64_t word_of(llvm::StringRef file, uint64_t index)
{
    return llvm::support::endian::read64le(file.substr(8 * index, 8).data());
}

template <typename Block> auto stored_fields(const Block &block, uint64_t version)
{
    auto fields = compat::fields_of(block);
    llvm::erase_if(fields, [&](const auto &field) {
        return version < RAW_HISTOGRAMS_SINCE && field.first.contains("Histogram");
    });
    return fields;
}

template <typename Block> Item raw_allocation(uint64_t id, const Block &block, uint64_t version)
{
    // LLVM puts an address of its own in that field.
    const Item info = array_of(stored_fields(block, version), [](const auto &field) {
        return field.first == "AccessHistogram" ? hidden() : number(field.second);
    });
    Entries entries = {{"stack_id", number(id)}, {"info", info}};
    if (!compat::histogram_of(block).empty()) {
        entries["histogram"] = array_of(compat::histogram_of(block), number);
    }
    return map(entries);
}

// LLVM's map has no order, so the ids are taken from the file, where its stacks say they lie.
template <typename Stacks> Item raw_stacks(const Stacks &stacks, llvm::StringRef dump)
{
    llvm::StringRef rest = dump.substr(word_of(dump, RAW_STACKS_OFFSET) + 8);
    Items items;
    while (items.size() < stacks.size() && rest.size() >= 16) {
        const auto addresses = stacks.lookup(word_of(rest, 0));
        items.push_back(
            map({{"id", number(word_of(rest, 0))}, {"addresses", array_of(addresses, number)}}));
        rest = rest.substr(16 + 8 * addresses.size());
    }
    return array(items);
}

template <typename Reader> Item raw_dump(const Reader &reader, llvm::StringRef dump, Item &fields)
{
    const uint64_t version = word_of(dump, RAW_VERSION);
    using Block = decltype(reader.CallstackProfileData.front().second);
    fields = array_of(stored_fields(Block(), version),
                      [](const auto &field) { return text(field.first); });
    const Item segments = array_of(reader.SegmentInfo, [](const auto &segment) {
        return map({{"start", number(segment.Start)},
                    {"end", number(segment.End)},
                    {"offset", number(segment.Offset)},
                    {"build_id", compat::build_id_of(segment)}});
    });
    const Item allocs = array_of(reader.CallstackProfileData, [&](const auto &entry) {
        return raw_allocation(entry.first, entry.second, version);
    });
    return map({{"segments", segments},
                {"allocs", allocs},
                {"stacks", raw_stacks(reader.StackMap, dump)}});
}

Item counted_dump(llvm::StringRef summary)
{
    const auto as_many_as = [&](llvm::StringRef label) {
        size_t count = 0;
        summary.split(label).second.consumeInteger(10, count);
        return array(Items(count, hidden()));
    };
    return map({{"segments", as_many_as("NumSegments: ")},
                {"allocs", as_many_as("NumMIBInfo: ")},
                {"stacks", as_many_as("NumStackOffsets: ")}});
}

llvm::Error read_whole(llvm::StringRef file)
{
    static const int scratch = memfd_create("dump", 0);
    if (ftruncate(scratch, 0) != 0 ||
        pwrite(scratch, file.data(), file.size(), 0) != static_cast<ssize_t>(file.size())) {
        return failure("no scratch file");
    }
    if (llvm::Error error = compat::check_raw_headers("/proc/self/fd/" + llvm::Twine(scratch))) {
        return error;
    }
    const auto ignore = [](const auto &) { return hidden(); };
    return compat::with_raw_reader(open_file(file), ignore, ignore).takeError();
}

} // namespace

// LLVM adds up the dumps of a file. Once it has done so, each is read by itself.
llvm::Expected<Item> read_raw_memprof(llvm::StringRef file)
{
    if (llvm::Error error = read_whole(file)) {
        return error;
    }
    Item fields = hidden();
    Items dumps;
    while (!file.empty()) {
        const llvm::StringRef dump = file.take_front(word_of(file, RAW_TOTAL_SIZE));
        auto read = compat::with_raw_reader(
            open_file(dump), [&](const auto &reader) { return raw_dump(reader, dump, fields); },
            counted_dump);
        if (!read) {
            return read.takeError();
        }
        dumps.push_back(*read);
        file = file.substr(dump.size());
    }
    return map({{"family", text("memprof")}, {"fields", fields}, {"dumps", array(dumps)}});
}
