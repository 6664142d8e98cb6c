// Turns bytes into text for the graph library, the command and the editor. ICU reads the byte-order mark, and
// bytes with no mark are UTF-8: nothing is guessed.
#pragma once

#include <memory>
#include <string>
#include <string_view>

struct UConverter;

namespace danbi::graphs {

constexpr std::string_view byte_order_mark = "\ufeff";
constexpr const char *not_text =
    "this is neither UTF-8 nor UTF-16 with a byte-order mark; save the file as UTF-8";

// Returns the encoding that the byte-order mark at the start of `bytes` names, such as "UTF-16LE", or null.
const char *marked_encoding(std::string_view bytes);

// Decodes bytes that may arrive in any cuts.
class TextDecoder {
public:
    // Returns UTF-8 that keeps the mark and the line ends. Each invalid sequence becomes a zero byte, which
    // no text holds, so the same check also finds UTF-16 that has no mark.
    std::string decode(std::string_view bytes, bool is_last);

private:
    std::string start_; // holds the first bytes, until they show whether there is a mark
    std::shared_ptr<UConverter> converter_;
};

// Returns UTF-8 with no byte-order mark, and with "\n" at each line's end. Throws a Refusal at the first
// character that is not text.
std::string clean_text(std::string_view bytes);

// Returns UTF-8 `text` in an encoding that marked_encoding has named, with the mark in front.
std::string with_mark(std::string_view text, const char *encoding);

} // namespace danbi::graphs
