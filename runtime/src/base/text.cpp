#include "base/text.h"

#include <array>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <system_error>

namespace danbi::runtime {

std::string concat_parts(std::initializer_list<TextPart> parts)
{
    std::string text;
    for (const TextPart &part : parts)
        if (!part.is_number)
            text += part.text;
        else
            text += part.is_signed ? std::to_string(static_cast<std::int64_t>(part.number))
                                   : std::to_string(part.number);
    return text;
}

std::string fixed(double value, int decimals)
{
    std::array<char, 400> digits{};
    return {digits.data(),
            std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed, decimals).ptr};
}

std::string scaled(double value)
{
    constexpr std::array prefixes{" ", " k", " M", " G", " T"};
    std::size_t step = 0;
    for (; value >= 999.5 && step + 1 < prefixes.size(); ++step)
        value /= 1000;
    return fixed(value, value < 99.95 ? 1 : 0) + prefixes[step];
}

std::string byte_size(std::uint64_t bytes)
{
    constexpr std::array units{" bytes", " KiB", " MiB", " GiB", " TiB"};
    std::size_t step = 0;
    std::uint64_t unit = 1;
    for (; bytes / unit >= 1024 && step + 1 < units.size(); ++step)
        unit *= 1024;
    return fixed(static_cast<double>(bytes) / static_cast<double>(unit), bytes % unit == 0 ? 0 : 1) +
           units[step];
}

std::string formatted(const char *format, va_list arguments)
{
    char *text = nullptr;
    if (vasprintf(&text, format, arguments) < 0)
        return format;
    std::string message = text;
    std::free(text);
    while (message.ends_with('\n'))
        message.pop_back();
    return message;
}

std::string last_system_error()
{
    return std::generic_category().message(errno);
}

} // namespace danbi::runtime
