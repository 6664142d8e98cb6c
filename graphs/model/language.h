// The languages that kernels are written in. A file's ending tells which it is.
#pragma once

#include <filesystem>
#include <string_view>

namespace danbi::graphs {

enum class Language { c, cpp, python };

// A file with no ending, or with one that is not known, counts as C.
Language language_of(const std::filesystem::path &source);

// Whether the ending is that of a language, or there is none.
bool has_known_ending(const std::filesystem::path &source);

std::string_view language_name(Language language); // "C++"
std::string_view usual_ending(Language language);  // ".cpp"

} // namespace danbi::graphs
