// Takes text as editors on any system save it.
#pragma once

#include <string>
#include <string_view>

namespace danbi::graphs {

// UTF-8 with no byte-order mark, and with "\n" at each line's end. Throws a Refusal if `bytes` is neither
// UTF-8 nor UTF-16.
std::string clean_text(std::string_view bytes);

} // namespace danbi::graphs
