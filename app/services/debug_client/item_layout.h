// Where each number stands in an item's bytes, as the C compiler lays records out, and how it reads.
#pragma once

#include "graphs/model/types.h"

namespace danbi::debug_client {

using Records = std::span<const graphs::Record>;

// One real number of an item.
struct Column {
    std::string name; // "value" for a plain number; else such as "re", "x", "taps[2]" or "at.z.im"
    std::size_t offset = 0;
    const graphs::NumberType *type = nullptr; // never complex

    // `item` holds a whole item. The text is the shortest that reads back as the same number.
    std::string text_in(std::string_view item) const;
    double value_in(std::string_view item) const;
};

// The first `most` columns, in the order of memory.
std::vector<Column> columns_of(std::string_view type, Records records, std::size_t most = 256);

// By its name, which may start with "value.". Throws a CommandError if that names no single real number.
Column find_column(std::string_view type, Records records, std::string_view name);

// "7", or "{bits = 3, rest = 7}". A long record is cut short.
std::string item_text(std::string_view type, Records records, std::string_view item);

} // namespace danbi::debug_client
