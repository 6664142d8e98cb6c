// Decodes through iconv, which also finds the first byte that is not text.
#include "graphs/file/encoding.h"

#include "graphs/file/refusal.h"
#include "graphs/model/characters.h"

#include <algorithm>
#include <iconv.h>
#include <utility>

namespace danbi::graphs {

namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

// Without a mark, UTF-16 shows in its first character, which TOML makes ASCII.
const char *encoding_of(std::string_view bytes)
{
    if (bytes.size() < 2)
        return "UTF-8";
    if (bytes.starts_with("\xff\xfe") || (bytes[0] && !bytes[1]))
        return "UTF-16LE";
    if (bytes.starts_with("\xfe\xff") || (!bytes[0] && bytes[1]))
        return "UTF-16BE";
    return "UTF-8";
}

// Leaves in `bytes` what could not be decoded.
std::string decode(std::string_view &bytes)
{
    if (std::ranges::all_of(bytes, [](unsigned char c) { return c && c < 0x80; }))
        return std::string(std::exchange(bytes, {}));

    iconv_t converter = iconv_open("UTF-8", encoding_of(bytes));
    if (reinterpret_cast<std::intptr_t>(converter) == -1)
        throw Refusal{"this system cannot decode the file; save it as UTF-8"};
    std::string text(bytes.size() / 2 * 3 + 1, '\0');
    char *in = const_cast<char *>(bytes.data());
    char *out = text.data();
    std::size_t unread = bytes.size();
    std::size_t room = text.size();
    iconv(converter, &in, &unread, &out, &room);
    iconv_close(converter);
    bytes.remove_prefix(bytes.size() - unread);
    text.resize(text.size() - room);
    return text;
}

void unify_line_ends(std::string &text)
{
    std::size_t kept = 0;
    for (std::size_t i = 0; i < text.size(); ++i)
        if (text[i] != '\r' || text[i + 1] != '\n')
            text[kept++] = text[i] == '\r' ? '\n' : text[i];
    text.resize(kept);
}

Position end_of(std::string_view text)
{
    const std::string_view last_line = text.substr(text.rfind('\n') + 1);
    return {static_cast<int>(std::ranges::count(text, '\n')) + 1,
            static_cast<int>(std::ssize(last_line) - std::ranges::count_if(last_line, is_continuation)) + 1};
}

} // namespace

std::string clean_text(std::string_view bytes)
{
    std::string text = decode(bytes);
    std::string_view unmarked = text;
    while (unmarked.starts_with(byte_order_mark))
        unmarked.remove_prefix(byte_order_mark.size());
    text.erase(0, text.size() - unmarked.size());
    unify_line_ends(text);
    if (!bytes.empty())
        throw Refusal{"this is neither UTF-8 nor UTF-16 text; save the file as UTF-8", end_of(text)};
    return text;
}

} // namespace danbi::graphs
