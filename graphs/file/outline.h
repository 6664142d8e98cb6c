// What toml++ drops from a text: its comments, and how its numbers were typed.
#pragma once

#include "graphs/model/value.h"

#include <map>

namespace danbi::graphs {

// Everything is filed under the position where toml++ says that a value or a table header begins.
struct Outline {
    struct Word {
        Position position;
        std::string_view text;
    };

    std::vector<Word> numbers; // in order
    std::map<Position, Comments> comments;
    std::vector<std::string> last_comments; // those that stand apart at the end
    std::size_t values = 0;                 // as limits::file_values counts them
};

// Takes any text, TOML or not. Throws a Refusal if it is too deep or too full to be handed to a parser.
Outline outline_of(std::string_view text);

} // namespace danbi::graphs
