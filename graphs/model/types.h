// The types of items and of parameters.
#pragma once

#include "graphs/model/graph.h"

#include <span>

namespace danbi::graphs {

struct NumberType {
    enum class Kind { signed_integer, unsigned_integer, real, complex };

    std::string_view name;   // "f32"
    std::string_view c_name; // "float"
    std::size_t size;
    Kind kind;
};

// i8 to cf64, in the manual's order.
std::span<const NumberType> number_types();

// By its own name only. Null for anything else.
const NumberType *find_number_type(std::string_view name);

// "f32" for "F32" or "float", "i16[]" for "int16_t[]", "bool" for "Bool". Other text comes back as it is.
std::string canonical_type(std::string_view name);

// "float" for "f32". A record's C name is its own.
std::string c_type(std::string_view item_type);

// Whether `type` is "i64", "f64", "bool", "string", or an array of a number type.
bool is_param_type(std::string_view type);

// "f32" for "f32[]". Empty if `type` is no array.
std::string_view element_type(std::string_view type);

// The type of a bare value: an array is "i64[]" if it holds only integers, else "f64[]". Empty if it has
// none.
std::string literal_type(const Value &value);

// Whether a kernel's parameter of this name is a path: `path` or `*_path`.
bool is_path_param(std::string_view name);

} // namespace danbi::graphs
