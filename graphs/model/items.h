// Items typed out in a file: a buffer's `values`, a queue's `initial` and array parameters.
//
// A complex item is a number or [re, im]. A record is { x = 1, y = 2 }, where a missing field is zero, or
// all its fields in order, [1, 2]. A field with a count is an array of that many.
#pragma once

#include "graphs/model/types.h"

#include <span>

namespace danbi::graphs {

// Why `items` is not an array of `type`, such as "item 3: 300 does not fit in u8". Empty if it is one.
std::string items_fault(const Value &items, std::string_view type, std::span<const Record> records);

// A valid item in its one full form: an integer for an integer type, a real for a float, and [re, im] for a
// complex type. None gives zero.
Value full_number(const Value &item, const NumberType &type);

// None if the item leaves that field out.
const Value &field_of(const Value &item, const Record &record, std::size_t index);

} // namespace danbi::graphs
