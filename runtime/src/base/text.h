// Builds messages. The runtime has no formatting library, because every export would need it too, and it
// avoids printf, whose numbers follow whatever locale a kernel has set.
#pragma once

#include <concepts>
#include <cstdarg>
#include <cstdint>
#include <string>
#include <string_view>

namespace danbi::runtime {

// One argument of concat: a text, or a whole number. The digits are made out of line, since inlining them
// into every message would slow the build.
struct TextPart {
    explicit TextPart(std::string_view text) : text(text) {}
    template <std::integral Number>
    explicit TextPart(Number number)
        : number(static_cast<std::uint64_t>(number)), is_number(true), is_signed(std::is_signed_v<Number>)
    {}

    std::string_view text;
    std::uint64_t number = 0;
    bool is_number = false, is_signed = false;
};

std::string concat_parts(std::initializer_list<TextPart> parts);

template <typename... Parts>
std::string concat(const Parts &...parts)
{
    return concat_parts({TextPart(parts)...});
}

std::string fixed(double value, int decimals);
std::string scaled(double value);           // 41.2 M
std::string byte_size(std::uint64_t bytes); // 16 MiB
std::string last_system_error();

// Formats a message that C code has passed, and drops its final line breaks.
__attribute__((format(printf, 1, 0))) std::string formatted(const char *format, va_list arguments);

// Gives "1,234,567". This and the next are inline, since tools that link no runtime use them too.
inline std::string grouped(std::uint64_t count)
{
    std::string digits = std::to_string(count);
    for (std::size_t end = digits.size(); end > 3; end -= 3)
        digits.insert(end - 3, 1, ',');
    return digits;
}

// Gives "1 item" or "1,200 items".
inline std::string counted(std::uint64_t count, std::string_view noun)
{
    return grouped(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

} // namespace danbi::runtime
