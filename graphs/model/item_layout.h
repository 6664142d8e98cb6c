// Where each number, text and time stands in an item's bytes, as the C compiler lays records out, and how
// to read it.
#pragma once

#include "graphs/model/types.h"

#include <cstring>

namespace danbi::graphs {

using Records = std::span<const Record>;

// Only a record's fields have these types. A text is an array of `count` bytes: UTF-8 that a zero ends. A
// time is as <danbi/time_text.h> says.
inline constexpr NumberType text_type{"text", "char", 1, NumberType::Kind::unsigned_integer};
inline constexpr NumberType time_type{"time", "int64_t", 8, NumberType::Kind::signed_integer};

// A number type, `text_type` or `time_type`. Null for a record, which may also be named "text" or "time".
const NumberType *find_field_type(std::string_view name, Records records);

// The time that a text in ISO 8601 names, in UTC unless it says otherwise.
std::optional<std::int64_t> parse_time(std::string_view text);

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

// One number or time of an item, a text of `count` bytes, or an array of `count` numbers that the Grain has
// left whole.
struct Column {
    std::string name; // "value" if the item is itself the number; else such as "re", "taps[2]" or "at.z.im"
    std::size_t offset = 0;
    const NumberType *type = nullptr;
    std::size_t count = 1;

    bool is_number() const { return type != &text_type && type != &time_type; }

    // `item` holds a whole item.
    std::string_view characters_in(std::string_view item) const; // of a text
    // The shortest that reads back as the same number, a time in ISO 8601, or a text in quotes with escapes.
    std::string text_in(std::string_view item) const;
    double value_in(std::string_view item) const;
};

// How far an item is split into columns. By default each column is one real number, time or text.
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
