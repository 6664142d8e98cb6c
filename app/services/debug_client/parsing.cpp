#include "app/services/debug_client/parsing.h"

#include <fmt/core.h>

namespace danbi::debug_client {
namespace {

constexpr std::string_view blanks = " \t\r\n";

} // namespace

std::string capitalised(std::string text)
{
    const bool starts_with_port = text.find('.') < text.find(' '); // whose name must stay as it is
    if (!starts_with_port && !text.empty() && text.front() >= 'a' && text.front() <= 'z')
        text.front() += 'A' - 'a';
    return text;
}

std::string_view take_word(std::string_view &text)
{
    text = trimmed(text);
    const std::string_view word = text.substr(0, text.find_first_of(blanks));
    text = trimmed(text.substr(word.size()));
    return word;
}

std::uint64_t to_count(std::string_view text, std::string_view what)
{
    if (const auto count = parse_number<std::uint64_t>(text))
        return *count;
    throw CommandError(text.empty() ? fmt::format("expected {}", what)
                                    : fmt::format("expected {}, not '{}'", what, text));
}

void expect_end(std::string_view rest)
{
    if (!trimmed(rest).empty())
        throw CommandError(fmt::format("did not expect '{}' here", trimmed(rest)));
}

} // namespace danbi::debug_client
