// The syntax of references, short of their arithmetic.
#include "graphs/model/reference.h"

#include "graphs/model/characters.h"
#include "graphs/model/names.h"

namespace danbi::graphs {

namespace {

// Whether the first parenthesis closes at the very end: "(a) or (b)" is plain text.
bool is_one_group(std::string_view text)
{
    if (!text.starts_with('(') || !text.ends_with(')'))
        return false;
    int depth = 0;
    for (const char c : text.substr(0, text.size() - 1)) {
        depth += (c == '(') - (c == ')');
        if (depth == 0)
            return false;
    }
    return true;
}

} // namespace

std::optional<std::string_view> reference_in(const Value &value)
{
    if (!value.is_string() || !value.string().starts_with('$'))
        return {};
    const std::string_view rest = std::string_view(value.string()).substr(1);
    if (is_identifier(rest))
        return rest;
    if (is_one_group(rest))
        return rest.substr(1, rest.size() - 2);
    return {};
}

Value literal_in(const Value &value)
{
    return value.string().starts_with("$$") ? Value(value.string().substr(1)) : value;
}

std::size_t word_length(std::string_view text)
{
    const bool is_number = !text.empty() && (is_digit(text.front()) || text.front() == '.');
    const std::string_view exponents = text.starts_with("0x") || text.starts_with("0X") ? "pP" : "eE";
    std::size_t length = 0;
    for (; length < text.size(); ++length) {
        const char c = text[length];
        const bool signs_exponent =
            (c == '+' || c == '-') && length && exponents.find(text[length - 1]) != std::string_view::npos;
        const bool goes_on = is_name_character(c) || (is_number && (c == '.' || signs_exponent));
        if (!goes_on)
            break;
    }
    return length;
}

Value map_names(const Value &value, const std::function<std::string(const std::string &)> &rename)
{
    if (!reference_in(value))
        return value;
    std::string mapped;
    for (std::string_view rest = value.string(); !rest.empty();) {
        const std::string word(rest.substr(0, std::max<std::size_t>(word_length(rest), 1)));
        mapped += is_identifier(word) ? rename(word) : word;
        rest.remove_prefix(word.size());
    }
    return mapped;
}

} // namespace danbi::graphs
