// Gives values that are about to be written the order, comments and spelling of those that were read.
#pragma once

#include "graphs/model/graph.h"

namespace danbi::graphs {

// `value` in the place of `old`, with all the comments that `old` had.
Value restyled(const Value &value, const Value &old);

// What one of an element's fields holds.
struct FieldValue {
    std::string_view key;
    Value value;
    bool is_default = false;  // then it is written only if the file spelled it out
    bool holds_parts = false; // elements, which bring their own comments
};

// The table of an element: its keys as they were read, and new ones where `fields` has them.
Value restyled_table(const std::vector<FieldValue> &fields, const Element &element);

} // namespace danbi::graphs
