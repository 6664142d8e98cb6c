#include "host/parameters.h"

#include "base/error.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <span>

namespace danbi::runtime {

namespace {

std::string_view trimmed(std::string_view text, std::string_view unwanted = " \t\r\n")
{
    const std::size_t first = text.find_first_not_of(unwanted);
    return first == text.npos ? "" : text.substr(first, text.find_last_not_of(unwanted) - first + 1);
}

template <typename Number>
Number number(const std::string &name, std::string_view written)
{
    std::string text(trimmed(written));
    std::erase(text, '_'); // as TOML groups digits
    if (text.starts_with('+') && !text.starts_with("+-"))
        text.erase(0, 1);

    Number value{};
    const char *end = text.data() + text.size();
    std::from_chars_result result{};
    if constexpr (std::is_integral_v<Number>)
        result = text.starts_with("0x") ? std::from_chars(text.data() + 2, end, value, 16)
                                        : std::from_chars(text.data(), end, value);
    else
        result = std::from_chars(text.data(), end, value);

    if (result.ec == std::errc::result_out_of_range)
        throw Error(exit_invalid, "parameter '", name, "': ", trimmed(written), " is out of range");
    if (result.ec != std::errc() || result.ptr != end)
        throw Error(exit_invalid, "parameter '", name, "' takes ",
                    std::is_unsigned_v<Number>   ? "whole numbers from 0"
                    : std::is_integral_v<Number> ? "a whole number"
                                                 : "a number, such as 0.5",
                    ", not '", written, "'");
    return value;
}

// g++ 12 calls a float that is too small for a normal number out of range; a filter's tail may hold one.
template <typename Number>
void store(const std::string &name, std::string_view text, char *place)
{
    Number value{};
    if constexpr (std::is_same_v<Number, float>)
        value = static_cast<float>(number<double>(name, text));
    else
        value = number<Number>(name, text);
    std::memcpy(place, &value, sizeof value);
}

struct ArrayType {
    std::string_view name;
    std::size_t part_size, parts;
    void (*store)(const std::string &name, std::string_view text, char *place);
};

template <typename Number>
constexpr ArrayType array_of(std::string_view name, std::size_t parts = 1)
{
    return {name, sizeof(Number), parts, store<Number>};
}

constexpr std::array array_types{
    array_of<std::int8_t>("i8[]"),    array_of<std::uint8_t>("u8[]"),   array_of<std::int16_t>("i16[]"),
    array_of<std::uint16_t>("u16[]"), array_of<std::int32_t>("i32[]"),  array_of<std::uint32_t>("u32[]"),
    array_of<std::int64_t>("i64[]"),  array_of<std::uint64_t>("u64[]"), array_of<float>("f32[]"),
    array_of<double>("f64[]"),        array_of<float>("cf32[]", 2),     array_of<double>("cf64[]", 2),
};

// Brackets are allowed, so that an array can be given as the graph file has it.
std::vector<std::string_view> elements(std::string_view text)
{
    constexpr std::string_view padding = " \t\r\n[]";
    std::vector<std::string_view> parts;
    for (text = trimmed(text, padding); !text.empty();) {
        const std::size_t comma = std::min(text.find(','), text.size());
        parts.push_back(trimmed(text.substr(0, comma), padding));
        text.remove_prefix(std::min(comma + 1, text.size()));
    }
    return parts;
}

bool is_settable(std::string_view name)
{
    return name.find('.') == name.npos;
}

std::string settable_names(const danbi_program &program)
{
    std::string names;
    for (const danbi_param_info &param : std::span(program.params, program.param_count))
        if (is_settable(param.name))
            names += concat(names.empty() ? "" : ", ", param.name);
    return names.empty() ? "none" : names;
}

} // namespace

Parameters::Parameters(const danbi_program &program, const std::vector<std::string> &defaults,
                       const std::vector<std::string> &overrides, std::string base)
    : base_(std::move(base))
{
    for (const danbi_param_info &param : std::span(program.params, program.param_count))
        values_[param.name].type = param.type;
    for (const std::string &assignment : defaults)
        assign(assignment, false, program);
    for (const std::string &assignment : overrides)
        assign(assignment, true, program);
    for (const danbi_param_info &param : std::span(program.params, program.param_count))
        if (!values_[param.name].given)
            throw Error(exit_invalid, "parameter '", param.name, "' has no default; give it with --param ",
                        param.name, "=VALUE");
}

void Parameters::assign(const std::string &assignment, bool overrides, const danbi_program &program)
{
    const std::size_t equals = assignment.find('=');
    const std::string name = assignment.substr(0, equals);
    if (equals == assignment.npos)
        throw Error(exit_invalid, "--param takes NAME=VALUE, not '", assignment, "'");
    const auto found = values_.find(name);
    if (found == values_.end() || (overrides && !is_settable(name)))
        throw Error(exit_invalid, "there is no parameter '", name, "'; this graph has ",
                    settable_names(program));

    Value &value = found->second;
    value.text = assignment.substr(equals + 1);
    value.given = true;
    value.overridden = overrides;
    if (!overrides)
        return;
    // Refuse a bad value even if no kernel uses it.
    std::size_t count = 0;
    if (value.type == "i64")
        integer(name);
    else if (value.type == "f64")
        real(name);
    else if (value.type == "bool")
        flag(name);
    else if (value.type != "string")
        array(name, value.type, count);
}

const Parameters::Value &Parameters::find(const std::string &name) const
{
    const auto found = values_.find(name);
    if (found == values_.end())
        throw Error(exit_invalid, "the wiring reads a parameter '", name, "' that it does not declare");
    return found->second;
}

std::int64_t Parameters::integer(const std::string &name) const
{
    return number<std::int64_t>(name, find(name).text);
}

double Parameters::real(const std::string &name) const
{
    return find(name).type == "i64" ? static_cast<double>(integer(name))
                                    : number<double>(name, find(name).text);
}

bool Parameters::flag(const std::string &name) const
{
    const std::string_view text = trimmed(find(name).text);
    if (text != "true" && text != "false")
        throw Error(exit_invalid, "parameter '", name, "' takes true or false, not '", text, "'");
    return text == "true";
}

const char *Parameters::text(const std::string &name) const
{
    return find(name).text.c_str();
}

const char *Parameters::path(const std::string &name)
{
    const Value &value = find(name);
    names_standard_stream_ = names_standard_stream_ || value.text == "-";
    return paths_.emplace_back(value.overridden ? value.text : from_base(value.text)).c_str();
}

std::string Parameters::from_base(const std::string &path) const
{
    return base_.empty() || base_ == "." || path.empty() || path == "-" || path[0] == '/'
               ? path
               : base_ + "/" + path;
}

const void *Parameters::array(const std::string &name, std::string_view type_name, std::size_t &count)
{
    const auto *type = std::ranges::find(array_types, type_name, &ArrayType::name);
    if (type == array_types.end())
        throw Error(exit_invalid, "parameter '", name, "' has the unknown type ", type_name);
    const Value &value = find(name);
    const std::vector<std::string_view> parts = elements(value.text);
    // A real array may stand for a complex one: its imaginary parts stay zero.
    const std::size_t parts_given = value.type.starts_with('c') ? type->parts : 1;
    if (parts.size() % parts_given != 0)
        throw Error(exit_invalid, "parameter '", name, "' takes pairs of a real and an imaginary part, not ",
                    counted(parts.size(), "number"));

    count = parts.size() / parts_given;
    const std::size_t stride = type->part_size * type->parts / parts_given;
    char *items = arrays_.emplace_back().at_least(parts.size() * stride);
    for (std::size_t i = 0; i < parts.size(); ++i)
        type->store(name, parts[i], items + i * stride);
    return items;
}

} // namespace danbi::runtime
