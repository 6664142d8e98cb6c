// The languages that kernels are written in. A file's ending tells which it is.
#pragma once

#include <filesystem>
#include <string_view>

namespace danbi::graphs {

struct Kernel;

enum class Language { c, cpp, python };

// A file with no ending, or with one that is not known, counts as C.
Language language_of(const std::filesystem::path &source);

// Whether the ending is that of a language, or there is none.
bool has_known_ending(const std::filesystem::path &source);

std::string_view language_name(Language language); // "C++"
std::string_view usual_ending(Language language);  // ".cpp"

// Gives the kernel's file this language's ending. It sets no `source` where the default says the same.
void set_language(Kernel &kernel, Language language);

// If the kernel's file is named after `old_function`, this names it after the kernel's function now.
void rename_source(Kernel &kernel, std::string_view old_function);

} // namespace danbi::graphs
