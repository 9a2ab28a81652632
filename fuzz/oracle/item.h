// Canonical CBOR, built from the inside out. It shares no code with profcheck's own.
#ifndef FUZZ_ORACLE_ITEM_H
#define FUZZ_ORACLE_ITEM_H

#include <cstdint>
#include <llvm/ADT/StringRef.h>
#include <map>
#include <string>
#include <vector>

// One encoded item.
using Item = std::string;
using Items = std::vector<Item>;
using Entries = std::map<std::string, Item>;

Item number(uint64_t value);
Item null();
Item hidden(); // stands for what LLVM does not show: any value, or none
Item boolean(bool value);
Item text(llvm::StringRef value);
Item bytes(llvm::StringRef value);
Item array(const Items &items);
Item map(const Entries &entries);

template <typename Range, typename Encode> Item array_of(const Range &range, Encode encode)
{
    Items items;
    for (const auto &element : range) {
        items.push_back(encode(element));
    }
    return array(items);
}

#endif
