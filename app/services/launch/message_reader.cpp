// Cuts the bytes of a run's socket into lines, each of which is one message.
#include "app/services/launch/protocol.h"

#include <array>
#include <cerrno>

#include <sys/socket.h>

namespace danbi::launch {

std::vector<Message> MessageReader::feed(std::string_view bytes)
{
    std::vector<Message> messages;
    while (!bytes.empty()) {
        const std::size_t end = bytes.find('\n');
        const std::string_view piece = bytes.substr(0, end);
        skipping_ = skipping_ || line_.size() + piece.size() > longest_line;
        if (!skipping_)
            line_ += piece;
        if (end == std::string_view::npos)
            break;
        if (auto message = skipping_ ? std::nullopt : parse_message(line_))
            messages.push_back(std::move(*message));
        line_.clear();
        skipping_ = false;
        bytes.remove_prefix(end + 1);
    }
    return messages;
}

std::vector<Message> MessageReader::receive(int socket)
{
    // The amount is bounded, so that a run that never pauses cannot hold the caller. A socket holds far less.
    constexpr std::size_t most = 4 << 20;
    std::string bytes;
    std::array<char, 64 << 10> piece;
    ssize_t count = 0;
    while (bytes.size() < most && (count = recv(socket, piece.data(), piece.size(), MSG_DONTWAIT)) > 0)
        bytes.append(piece.data(), count);
    is_closed_ = count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR);
    return feed(bytes);
}

} // namespace danbi::launch
