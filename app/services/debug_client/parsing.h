// Taking apart what a user has typed, whatever the locale.
#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace danbi::debug_client {

// What the user asked for cannot be done. The message says why, in words for them.
class CommandError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

std::string_view trimmed(std::string_view text);

// A message of the run or a CommandError, fit to stand alone.
std::string capitalised(std::string text);

// Removes the first word from `text`, and the blanks after it.
std::string_view take_word(std::string_view &text);

// Nothing unless all of `text` is a number that fits.
template <class Number, class... Base>
std::optional<Number> to_number(std::string_view text, Base... base)
{
    Number value{};
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
    return fault == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

// Throws a CommandError that says it expected `what`, such as "a firing's number".
std::uint64_t to_count(std::string_view text, std::string_view what);

// Throws a CommandError if `rest` holds anything.
void expect_end(std::string_view rest);

} // namespace danbi::debug_client
