// Items typed out in a file: a buffer's `values`, a queue's `initial` and array parameters.
//
// A complex item is a number or [re, im]. A record is { x = 1, y = 2 }, where a missing field is zero, or
// all its fields in order, [1, 2]. A field with a count is an array of that many.
#pragma once

#include "graphs/model/graph.h"

#include <span>

namespace danbi::graphs {

// Why `items` is not an array of `type`, such as "item 3: 300 does not fit in u8". Empty if it is one.
std::string items_fault(const Value &items, std::string_view type, std::span<const Record> records);

// A valid item in its one full form: an integer for an integer type, a real for a float, [re, im] for a
// complex type, and an array of every field in order for a record.
Value full_item(const Value &item, std::string_view type, std::span<const Record> records);

} // namespace danbi::graphs
