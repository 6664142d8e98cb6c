#include "base/json_object.h"

#include <array>

namespace danbi::runtime {

namespace {

// Returns the length of the UTF-8 sequence that `text` starts with, or 0 if it is not a valid one.
std::size_t character_length(std::string_view text)
{
    const auto lead = static_cast<unsigned char>(text[0]);
    const std::size_t length = lead < 0x80   ? 1
                               : lead < 0xC2 ? 0
                               : lead < 0xE0 ? 2
                               : lead < 0xF0 ? 3
                               : lead < 0xF5 ? 4
                                             : 0;
    if (length <= 1 || length > text.size())
        return length == 1 ? 1 : 0;
    std::uint32_t code = lead & (0xFFU >> (length + 1));
    for (std::size_t i = 1; i < length; ++i) {
        const auto byte = static_cast<unsigned char>(text[i]);
        if (byte >> 6 != 2)
            return 0;
        code = code << 6 | (byte & 0x3FU);
    }
    constexpr std::array<std::uint32_t, 5> shortest{0, 0, 0x80, 0x800, 0x10000};
    return code >= shortest[length] && code <= 0x10FFFF && code >> 11 != 0x1B ? length : 0;
}

} // namespace

std::string json_text(std::string_view text)
{
    std::string json = "\"";
    while (!text.empty()) {
        const std::size_t length = character_length(text);
        const auto first = static_cast<unsigned char>(text[0]);
        if (length == 0)
            json += "\\ufffd";
        else if (first < ' ')
            json += {'\\', 'u', '0', '0', first < 16 ? '0' : '1', "0123456789abcdef"[first % 16]};
        else if (first == '"' || first == '\\')
            json += {'\\', text[0]};
        else
            json += text.substr(0, length);
        text.remove_prefix(length == 0 ? 1 : length);
    }
    return json + '"';
}

JsonObject &JsonObject::base64(std::string_view key, std::string_view bytes)
{
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const std::size_t start = field(key).size() + 1;
    json_.resize(start + (bytes.size() + 2) / 3 * 4 + 1, '"');
    char *out = json_.data() + start;
    for (std::size_t i = 0; i < bytes.size(); i += 3) {
        const std::size_t length = std::min<std::size_t>(3, bytes.size() - i);
        std::uint32_t group = 0;
        for (std::size_t j = 0; j < 3; ++j)
            group = group << 8 | (j < length ? static_cast<unsigned char>(bytes[i + j]) : 0U);
        for (std::size_t j = 0; j < 4; ++j)
            *out++ = j <= length ? digits[group >> (18 - 6 * j) & 63] : '=';
    }
    return *this;
}

std::string &JsonObject::field(std::string_view key)
{
    json_.append(json_.empty() ? "{\"" : ", \"").append(key);
    return json_ += "\": ";
}

} // namespace danbi::runtime
