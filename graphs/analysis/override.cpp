// Numbers are read with from_chars, which no locale changes.
#include "graphs/analysis/override.h"

#include "graphs/model/characters.h"
#include "graphs/model/items.h"
#include "graphs/model/types.h"

#include <fmt/core.h>

#include <charconv>

namespace danbi::graphs {

namespace {

Value parse_number(std::string_view text, bool is_real, std::string &fault)
{
    std::string digits(trimmed(text));
    std::erase(digits, '_'); // as TOML groups digits
    if (digits.starts_with('+') && !digits.starts_with("+-"))
        digits.erase(0, 1);
    const std::size_t sign = digits.starts_with('-') ? 1 : 0;
    const bool is_hex = lower_case(digits.substr(sign, 2)) == "0x";
    if (is_hex)
        digits.erase(sign, 2);

    const char *end = digits.data() + digits.size();
    double real = 0;
    std::int64_t integer = 0;
    const auto [stop, error] =
        is_real ? std::from_chars(digits.data(), end, real,
                                  is_hex ? std::chars_format::hex : std::chars_format::general)
                : std::from_chars(digits.data(), end, integer, is_hex ? 16 : 10);
    if (error == std::errc::result_out_of_range)
        fault = fmt::format("{} is out of range", text);
    else if (error != std::errc() || stop != end)
        fault = fmt::format("'{}' is not {}", text, is_real ? "a number" : "an integer");
    return is_real ? Value(real) : Value(integer);
}

Value parse_array(std::string list, const NumberType &type, std::string &fault)
{
    using Kind = NumberType::Kind;
    std::erase_if(list, [](char c) { return c == '[' || c == ']'; }); // as the file would have it
    std::string_view text = trimmed(list);

    std::vector<Value> numbers;
    while (!text.empty() && fault.empty()) {
        const std::string_view word = text.substr(0, text.find(','));
        numbers.push_back(parse_number(word, type.kind == Kind::real || type.kind == Kind::complex, fault));
        text.remove_prefix(std::min(word.size() + 1, text.size()));
    }
    if (type.kind == Kind::complex) {
        if (numbers.size() % 2 && fault.empty())
            fault = "a complex item is two numbers";
        for (std::size_t i = 0; i < numbers.size() / 2; ++i)
            numbers[i] = Value::array({numbers[2 * i], numbers[2 * i + 1]});
        numbers.resize(numbers.size() / 2);
    }
    Value items = Value::array(std::move(numbers));
    if (fault.empty())
        fault = items_fault(items, type.name, {});
    return items;
}

} // namespace

Value parse_override(std::string_view text, const std::string &type, std::string &fault)
{
    if (type == "string")
        return std::string(text);
    if (const NumberType *item = find_number_type(element_type(type)))
        return parse_array(std::string(text), *item, fault);
    if (type != "bool")
        return parse_number(text, type == "f64", fault);
    const std::string word = lower_case(trimmed(text));
    if (word != "true" && word != "false" && word != "1" && word != "0")
        fault = fmt::format("'{}' is neither true nor false", text);
    return word == "true" || word == "1";
}

} // namespace danbi::graphs
