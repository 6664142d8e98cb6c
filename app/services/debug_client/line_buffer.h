// The lines of a script or a terminal, from bytes as they arrive, however the script was saved.
#pragma once

#include "graphs/file/encoding.h"

#include <optional>
#include <string>
#include <string_view>

namespace danbi::debug_client {

class LineBuffer {
public:
    static constexpr std::size_t longest_line = 1 << 16;

    // No `bytes` mark the end. A line that is not valid text comes out with a zero byte in it.
    void add(std::string_view bytes);

    // Without its end. A line that is longer than the longest comes before it is complete.
    std::optional<std::string> take();

private:
    graphs::TextDecoder decoder_;
    std::string unread_; // with each line end as \n
    char last_byte_ = 0;
};

} // namespace danbi::debug_client
