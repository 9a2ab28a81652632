#include "item.h"

#include <array>
#include <cbor.h>

namespace
{

template <typename Encode, typename Value> Item head(Encode encode, Value value)
{
    std::array<unsigned char, 9> buffer{};
    const size_t size = encode(value, buffer.data(), buffer.size());
    return {buffer.data(), buffer.data() + size};
}

} // namespace

Item number(uint64_t value)
{
    return head(cbor_encode_uint, value);
}

Item null()
{
    return head(cbor_encode_ctrl, uint8_t{CBOR_CTRL_NULL});
}

Item hidden()
{
    return head(cbor_encode_ctrl, uint8_t{CBOR_CTRL_UNDEF});
}

Item boolean(bool value)
{
    return head(cbor_encode_bool, value);
}

Item text(llvm::StringRef value)
{
    return head(cbor_encode_string_start, value.size()).append(value.data(), value.size());
}

Item bytes(llvm::StringRef value)
{
    return head(cbor_encode_bytestring_start, value.size()).append(value.data(), value.size());
}

Item array(const Items &items)
{
    Item encoded = head(cbor_encode_array_start, items.size());
    for (const Item &item : items) {
        encoded += item;
    }
    return encoded;
}

Item map(const Entries &entries)
{
    std::map<Item, Item> by_encoded_key;
    for (const auto &[key, value] : entries) {
        by_encoded_key[text(key)] = value;
    }
    Item encoded = head(cbor_encode_map_start, entries.size());
    for (const auto &[key, value] : by_encoded_key) {
        encoded += key + value;
    }
    return encoded;
}
