#include "app/services/debug_client/line_buffer.h"

#include "app/services/debug_client/parsing.h"
#include "graphs/file/encoding.h"
#include "graphs/file/refusal.h"

#include <utility>

namespace danbi::debug_client {
namespace {

constexpr std::size_t longest_utf16_script = 16 << 20;

// A lone line end is taken for UTF-8, since a terminal sends nothing after it.
bool may_be_utf16(std::string_view start)
{
    if (start.size() < 2)
        return start != "\n" && start != "\r";
    return start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff") || !start[0] != !start[1];
}

std::string decoded(std::string_view bytes)
{
    try {
        return graphs::clean_text(bytes);
    } catch (const graphs::Refusal &) {
        throw CommandError("the commands are neither UTF-8 nor UTF-16 text");
    }
}

} // namespace

void LineBuffer::add(std::string_view bytes)
{
    undecoded_ += bytes;
    is_utf8_ = is_utf8_ || !may_be_utf16(undecoded_);
    if (is_utf8_)
        add_utf8(std::exchange(undecoded_, {}));
    else if (bytes.empty())
        add_utf8(decoded(std::exchange(undecoded_, {})));
    else if (undecoded_.size() > longest_utf16_script)
        throw CommandError("the commands are more than 16 MiB of UTF-16; save them as UTF-8");
    if (bytes.empty() && !unread_.empty() && !unread_.ends_with('\n'))
        unread_ += '\n';
}

void LineBuffer::add_utf8(std::string_view text)
{
    for (const char byte : text)
        if (const char before = std::exchange(last_byte_, byte); before != '\r' || byte != '\n')
            unread_ += byte == '\r' ? '\n' : byte;
}

std::optional<std::string> LineBuffer::take()
{
    const std::size_t end = unread_.find('\n');
    if (end == std::string::npos && unread_.size() <= longest_line)
        return std::nullopt;
    std::string line = unread_.substr(0, end);
    unread_.erase(0, line.size() + 1);
    for (const std::string_view unseen : {"\xef\xbb\xbf", "\xc2\xa0"}) // a byte order mark, a no-break space
        for (std::size_t at = 0; (at = line.find(unseen, at)) != std::string::npos;)
            line.replace(at, unseen.size(), " ");
    return line;
}

} // namespace danbi::debug_client
