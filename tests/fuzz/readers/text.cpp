// Any bytes as the file of io.read_text and io.read_lines, which must agree.
#include "tests/fuzz/readers/reading.h"
#include "tests/fuzz/target.h"

#include <cstring>

void danbi::fuzz::try_input(std::string_view bytes)
{
    const Reading text = read_every_way(read_text_u8, bytes), lines = read_every_way(read_lines_u8, bytes);
    require(text.items.find('\r') == std::string::npos, "every line ends in a line feed");
    std::string joined;
    std::string_view rest = lines.items;
    for (std::size_t at = 0; at < lines.sizes.size(); at += sizeof(std::uint32_t)) {
        std::uint32_t size = 0;
        std::memcpy(&size, &lines.sizes[at], sizeof size);
        (joined += rest.substr(0, size)) += '\n';
        rest = rest.substr(size);
    }
    require(rest.empty() && joined == text.items, "the lines make up the text");
}
