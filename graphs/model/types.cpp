// The table of number types, and their other spellings.
#include "graphs/model/types.h"

#include "graphs/model/characters.h"

#include <algorithm>

namespace danbi::graphs {

namespace {

using enum NumberType::Kind;

constexpr NumberType numbers[] = {
    {"i8", "int8_t", 1, signed_integer},
    {"u8", "uint8_t", 1, unsigned_integer},
    {"i16", "int16_t", 2, signed_integer},
    {"u16", "uint16_t", 2, unsigned_integer},
    {"i32", "int32_t", 4, signed_integer},
    {"u32", "uint32_t", 4, unsigned_integer},
    {"i64", "int64_t", 8, signed_integer},
    {"u64", "uint64_t", 8, unsigned_integer},
    {"f32", "float", 4, real},
    {"f64", "double", 8, real},
    {"cf32", "float _Complex", 8, complex},
    {"cf64", "double _Complex", 16, complex},
};

// Plain `char` is left out: whether it has a sign depends on the machine.
constexpr std::pair<std::string_view, std::string_view> other_spellings[] = {
    {"signed char", "i8"},
    {"unsigned char", "u8"},
    {"short", "i16"},
    {"unsigned short", "u16"},
    {"int", "i32"},
    {"unsigned", "u32"},
    {"unsigned int", "u32"},
    {"long", "i64"},
    {"long long", "i64"},
    {"unsigned long", "u64"},
    {"unsigned long long", "u64"},
    {"float32", "f32"},
    {"float64", "f64"},
    {"float complex", "cf32"},
    {"complex float", "cf32"},
    {"_complex float", "cf32"},
    {"double complex", "cf64"},
    {"complex double", "cf64"},
    {"_complex double", "cf64"},
    {"bool", "bool"},
    {"_bool", "bool"},
    {"string", "string"},
    {"const char *", "string"},
    {"const char*", "string"},
};

} // namespace

std::span<const NumberType> number_types()
{
    return numbers;
}

const NumberType *find_number_type(std::string_view name)
{
    for (const NumberType &number : numbers)
        if (number.name == name)
            return &number;
    return nullptr;
}

std::string canonical_type(std::string_view name)
{
    if (find_number_type(name))
        return std::string(name);
    const bool is_array = name.ends_with("[]");
    const std::string spelled = lower_case(trimmed(is_array ? element_type(name) : name));
    const auto answer = [&](std::string_view type) { return std::string(type) + (is_array ? "[]" : ""); };

    for (const NumberType &number : numbers)
        if (spelled == number.name || spelled == lower_case(number.c_name) || spelled + "_t" == number.c_name)
            return answer(number.name);
    for (const auto &[spelling, type] : other_spellings)
        if (spelled == spelling)
            return answer(type);
    return std::string(name);
}

std::string c_type(std::string_view item_type)
{
    const NumberType *number = find_number_type(item_type);
    return std::string(number ? number->c_name : item_type);
}

bool is_param_type(std::string_view type)
{
    return type == "i64" || type == "f64" || type == "bool" || type == "string" ||
           find_number_type(element_type(type));
}

std::string_view element_type(std::string_view type)
{
    return type.ends_with("[]") ? type.substr(0, type.size() - 2) : std::string_view();
}

std::string literal_type(const Value &value)
{
    if (value.is_array())
        return std::ranges::all_of(value.items(), &Value::is_integer) ? "i64[]" : "f64[]";
    if (value.is_number())
        return value.is_integer() ? "i64" : "f64";
    return value.is_bool() ? "bool" : value.is_string() ? "string" : "";
}

bool is_path_param(std::string_view name)
{
    return name == "path" || name.ends_with("_path");
}

} // namespace danbi::graphs
