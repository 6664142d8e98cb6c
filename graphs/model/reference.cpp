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
    for (std::size_t i = 0; i + 1 < text.size();
         i += std::max<std::size_t>(quoted_length(text.substr(i)), 1)) {
        depth += (text[i] == '(') - (text[i] == ')');
        if (depth == 0)
            return false;
    }
    return true;
}

// Renames the names that stand before a dot, or else those of parameters: not functions, nor properties.
Value map_words(const Value &value, const NameMap &rename, bool maps_ports)
{
    if (!reference_in(value))
        return value;
    std::string mapped;
    bool follows_dot = false;
    for (std::string_view rest = value.string(); !rest.empty();) {
        const bool is_dot = rest.front() == '.' && (rest.size() == 1 || !is_digit(rest[1]));
        const std::size_t length =
            is_dot ? 1 : std::max({word_length(rest), quoted_length(rest), std::size_t{1}});
        const std::string word(rest.substr(0, length));
        rest.remove_prefix(length);
        const std::string_view next = is_identifier(word) && !follows_dot ? trimmed(rest) : "(";
        mapped += !next.starts_with('(') && next.starts_with('.') == maps_ports ? rename(word) : word;
        follows_dot = is_dot || (follows_dot && trimmed(word).empty());
    }
    return mapped;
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

std::size_t quoted_length(std::string_view text)
{
    const bool is_quoted = text.starts_with('"') || text.starts_with('\'');
    return is_quoted ? text.find(text.front(), 1) + 1 : 0;
}

Value map_names(const Value &value, const NameMap &rename)
{
    return map_words(value, rename, false);
}

Value map_ports(const Value &value, const NameMap &rename)
{
    return map_words(value, rename, true);
}

} // namespace danbi::graphs
