#include "execution/item_numbers.h"

#include "base/error.h"
#include "base/sizes.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <sstream>

namespace danbi::runtime {

namespace {

// This type holds every 64-bit integer and every double exactly, so `value > 2.5` is right for integers too.
using Wide = long double;

template <typename Number>
Wide load(const char *bytes)
{
    Number number;
    std::memcpy(&number, bytes, sizeof(number));
    return static_cast<Wide>(number);
}

// Gives the shortest text that reads back as the same number.
template <typename Number>
std::string shortest_text(const char *bytes)
{
    Number number;
    std::memcpy(&number, bytes, sizeof(number));
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

struct NumberType {
    std::string_view name;
    std::size_t size;
    Wide (*load)(const char *);
    std::string (*text)(const char *);
};

template <typename Number>
constexpr NumberType number_type(std::string_view name)
{
    return {name, sizeof(Number), load<Number>, shortest_text<Number>};
}

constexpr std::array number_types{number_type<std::int8_t>("i8"),   number_type<std::uint8_t>("u8"),
                                  number_type<std::int16_t>("i16"), number_type<std::uint16_t>("u16"),
                                  number_type<std::int32_t>("i32"), number_type<std::uint32_t>("u32"),
                                  number_type<std::int64_t>("i64"), number_type<std::uint64_t>("u64"),
                                  number_type<float>("f32"),        number_type<double>("f64")};

struct Comparison {
    std::string_view sign;
    bool below, equal, above, unordered;
};

constexpr std::array<Comparison, 6> comparisons{{{"<", true, false, false, false},
                                                 {"<=", true, true, false, false},
                                                 {"==", false, true, false, false},
                                                 {"!=", true, false, true, true},
                                                 {">=", false, true, true, false},
                                                 {">", false, false, true, false}}};

template <typename Number>
std::optional<Wide> parsed(std::string_view text)
{
    Number number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() ? std::optional<Wide>(number) : std::nullopt;
}

// The threshold is rounded as the item is, so that `value == 0.1` finds an f32.
Wide threshold_for(std::string_view type, std::string_view text)
{
    for (const std::optional<Wide> number :
         {type == "f32" ? parsed<float>(text) : std::nullopt,
          type == "f64" ? parsed<double>(text) : std::nullopt, parsed<std::int64_t>(text),
          parsed<std::uint64_t>(text), parsed<double>(text)})
        if (number)
            return *number;
    throw Error(exit_invalid, "'", text, "' is not a number");
}

} // namespace

ItemTest item_test(std::size_t item_size, std::size_t offset, std::string_view type,
                   std::string_view comparison, std::string_view value)
{
    const auto *number = std::ranges::find(number_types, type, &NumberType::name);
    const auto *wanted = std::ranges::find(comparisons, comparison, &Comparison::sign);
    if (number == number_types.end())
        throw Error(exit_invalid, "'", type, "' is not a number type such as i32 or f64");
    if (wanted == comparisons.end())
        throw Error(exit_invalid, "'", comparison, "' is not one of <, <=, ==, !=, >= and >");
    if (offset > item_size || number->size > item_size - offset)
        throw Error(exit_invalid, "an item of ", counted(item_size, "byte"), " has no ", type, " at byte ",
                    offset);
    return [=, threshold = threshold_for(type, value)](const char *item) {
        const Wide actual = number->load(item + offset);
        if (std::isunordered(actual, threshold))
            return wanted->unordered;
        if (actual == threshold)
            return wanted->equal;
        return actual < threshold ? wanted->below : wanted->above;
    };
}

ItemTest item_condition(std::size_t item_size, const std::string &postfix)
{
    std::vector<ItemTest> tests;
    std::istringstream words(postfix);
    for (std::string word, type, comparison, value; words >> word;) {
        if (word == "&&" || word == "||") {
            if (tests.size() < 2)
                throw Error(exit_invalid, "'", word, "' must follow two comparisons");
            ItemTest right = std::move(tests.back());
            tests.pop_back();
            tests.back() = [needs_both = word == "&&", left = std::move(tests.back()),
                            right = std::move(right)](const char *item) {
                return needs_both ? left(item) && right(item) : left(item) || right(item);
            };
            continue;
        }
        const auto offset = parse_number<std::uint64_t>(word);
        if (!offset)
            throw Error(exit_invalid, "an offset is a whole number, not '", word, "'");
        if (!(words >> type >> comparison >> value))
            throw Error(exit_invalid, "a comparison lacks its type, its sign or its value");
        tests.push_back(item_test(item_size, *offset, type, comparison, value));
    }
    if (tests.size() != 1)
        throw Error(exit_invalid, tests.empty()
                                      ? "the command lacks an offset"
                                      : "a condition lacks the && or || that joins its comparisons");
    return std::move(tests.front());
}

std::string item_text(const char *layout, std::string_view item)
{
    std::string text;
    std::istringstream words(layout ? layout : "");
    for (std::string name, type, offset; words >> name;) {
        if (!(words >> type >> offset))
            type.clear();
        const auto *number = std::ranges::find(number_types, type, &NumberType::name);
        const std::size_t start =
            std::min(parse_number<std::size_t>(offset).value_or(item.size()), item.size());
        const bool fits = number != number_types.end() && number->size <= item.size() - start;
        std::string value = fits ? number->text(&item[start]) : "";
        if (fits && name == "value" && number->size == item.size())
            return value;
        text += concat(text.empty() ? "{" : ", ", name, fits ? " = " : "", value);
    }
    if (!text.empty())
        return text + '}';
    constexpr std::string_view digits = "0123456789abcdef";
    for (const unsigned char byte : item.substr(0, 16))
        text += {digits[byte >> 4], digits[byte & 15]};
    return concat("<", text, item.size() > 16 ? "...>" : ">");
}

} // namespace danbi::runtime
