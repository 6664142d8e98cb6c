// Typed-out items, of a buffer or a feedback queue, as C arrays.
#pragma once

#include "graphs/model/graph.h"

#include <span>

namespace danbi::codegen {

// "float", or "struct orbit": unlike the typedef, no local variable can hide it.
std::string c_item_type(std::string_view type);

// "float x[3];" for a field whose type, unless it is a text or a time, is `c_type` in C.
std::string c_field(const graphs::Field &field, const std::string &c_type,
                    std::span<const graphs::Record> records);

// "{ITEM, ITEM, ...}", broken into lines if it is long. `items` is a valid array of `type`.
std::string c_initializer(const graphs::Value &items, std::string_view type,
                          std::span<const graphs::Record> records);

} // namespace danbi::codegen
