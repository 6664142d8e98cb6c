#include "app/services/debug_client/line_buffer.h"

#include <utility>

namespace danbi::debug_client {

void LineBuffer::add(std::string_view bytes)
{
    for (const char byte : decoder_.decode(bytes, bytes.empty()))
        if (const char before = std::exchange(last_byte_, byte); before != '\r' || byte != '\n')
            unread_ += byte == '\r' ? '\n' : byte;
    if (bytes.empty() && !unread_.empty() && !unread_.ends_with('\n'))
        unread_ += '\n';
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
