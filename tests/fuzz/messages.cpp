// The viewer's end of the protocol: any bytes from a socket, and as a file of statistics.
#include "app/services/launch/protocol.h"
#include "tests/fuzz/target.h"

#include <algorithm>

void danbi::fuzz::try_input(std::string_view bytes)
{
    using namespace launch;
    const std::vector<Message> whole = MessageReader().feed(bytes);

    MessageReader reader;
    std::vector<Message> pieced;
    const std::size_t piece = bytes.size() % 61 + 1;
    for (std::size_t start = 0; start < bytes.size(); start += piece)
        std::ranges::move(reader.feed(bytes.substr(start, piece)), std::back_inserter(pieced));
    require(std::ranges::equal(whole, pieced, {}, &Message::index, &Message::index),
            "where the bytes are cut changes no message");

    std::string error;
    const bool is_read = parse_stats(bytes, error).has_value();
    require(is_read == error.empty(), "statistics, or else an error");
}
