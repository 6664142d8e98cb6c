// Where each number stands in an item's bytes, as the C compiler lays records out, and how to read it.
#pragma once

#include "graphs/model/types.h"

#include <cstring>

namespace danbi::graphs {

using Records = std::span<const Record>;

// sizeof an item. Nothing for an unknown type, or a record that is invalid or too large.
std::optional<std::size_t> item_size(std::string_view type, Records records);

// A field of a record, or the part `re` or `im` of a complex number.
struct ItemMember {
    std::string_view name, type;
    std::size_t offset = 0;
    std::size_t size = 0; // of one element
    std::optional<std::int64_t> count;

    // "at.taps[2]" for element 2 of the member `taps` inside "at".
    std::string path_in(const std::string &outer, std::size_t element) const;
};

// None for a real number or an invalid type. The names point into `records`.
std::vector<ItemMember> members_of(std::string_view type, Records records);

// One number of an item, or an array of `count` numbers that the Grain has left whole.
struct Column {
    std::string name; // "value" if the item is itself the number; else such as "re", "taps[2]" or "at.z.im"
    std::size_t offset = 0;
    const NumberType *type = nullptr;
    std::size_t count = 1;

    // `item` holds a whole item. The text is the shortest that reads back as the same number.
    std::string text_in(std::string_view item) const;
    double value_in(std::string_view item) const;
};

// How far an item is split into columns. By default each column is one real number.
struct Grain {
    bool splits_complex = true;
    std::int64_t longest_split_array = INT64_MAX;
};

// The columns in the order of memory. Splitting stops once there are `most`.
std::vector<Column> columns_of(std::string_view type, Records records, std::size_t most = 256,
                               Grain grain = {});

// "7", or "{bits = 3, rest = 7}". A long record is cut short.
std::string item_text(std::string_view type, Records records, std::string_view item);

// Calls `use` with the number at `bytes`, which need no alignment, in a type that holds it exactly. Of a
// complex number it reads one part.
auto with_number(const NumberType &type, const char *bytes, auto use)
{
    using enum NumberType::Kind;
    const auto load = [bytes](auto number) {
        std::memcpy(&number, bytes, sizeof number);
        return number;
    };
    const auto integer = [&]<class Signed>(Signed) {
        return type.kind == signed_integer ? use(std::int64_t{load(Signed{})})
                                           : use(std::uint64_t{load(std::make_unsigned_t<Signed>{})});
    };
    if (type.kind == real || type.kind == complex)
        return type.size == (type.kind == real ? 4 : 8) ? use(load(0.0F)) : use(load(0.0));
    return type.size == 1   ? integer(std::int8_t{})
           : type.size == 2 ? integer(std::int16_t{})
           : type.size == 4 ? integer(std::int32_t{})
                            : integer(std::int64_t{});
}

} // namespace danbi::graphs
