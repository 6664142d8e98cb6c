// The lines of a script or a terminal, from bytes as they arrive, however the script was saved.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace danbi::debug_client {

class LineBuffer {
public:
    static constexpr std::size_t longest_line = 1 << 16;

    // No `bytes` mark the end. UTF-16 gives its lines only then. Throws a CommandError if that cannot be
    // decoded.
    void add(std::string_view bytes);

    // Without its end. A line that is longer than the longest comes before it is complete.
    std::optional<std::string> take();

private:
    void add_utf8(std::string_view text);

    std::string undecoded_; // until the encoding shows, and for as long as it is UTF-16
    bool is_utf8_ = false;
    std::string unread_; // with each line end as \n
    char last_byte_ = 0;
};

} // namespace danbi::debug_client
