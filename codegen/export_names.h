// Names that build tools take as they are. Compilers copy every included path into make's syntax, with
// hardly any quoting, so no escape in our own files could make a source such as "a;b.c" safe.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>

namespace danbi::codegen {

// Whether make, Ninja, CMake and a shell all take `text` as one literal word.
bool is_plain(std::string_view text);

// `text` with `_` for each character that is not plain.
std::string made_plain(std::string text);

// Gives each file and folder name in some paths a plain name of its own. A plain name stays.
class PlainNames {
public:
    explicit PlainNames(std::span<const std::filesystem::path> paths);

    std::filesystem::path of(const std::filesystem::path &path) const;

private:
    std::map<std::string, std::string> replacements_;
};

} // namespace danbi::codegen
