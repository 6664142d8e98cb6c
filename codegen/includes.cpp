#include "codegen/includes.h"

#include "codegen/python_imports.h"
#include "graphs/model/language.h"

#include <fstream>
#include <map>
#include <set>

namespace danbi::codegen {
namespace {

namespace fs = std::filesystem;

// The quoted name in `#include "name"`, or in `#define MACRO "name.h"`, which `#include MACRO` may use.
std::string_view included_name(std::string_view line, std::string_view quotes = "\"\"")
{
    constexpr std::string_view blanks = " \t\xef\xbb\xbf"; // a byte-order mark too
    const auto skip_blanks = [&] {
        line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
    };
    skip_blanks();
    if (!line.starts_with('#'))
        return {};
    line.remove_prefix(1);
    skip_blanks();
    const std::size_t open = line.find(quotes[0]);
    const std::size_t close = line.find(quotes[1], open + 1);
    if (open == std::string_view::npos || close == std::string_view::npos)
        return {};
    const std::string_view name = line.substr(open + 1, close - open - 1);
    const bool looks_like_c =
        name.ends_with(".h") || name.ends_with(".hpp") || name.ends_with(".inc") || name.ends_with(".def");
    return line.starts_with("include") || (line.starts_with("define") && looks_like_c) ? name : "";
}

// To a compiler, a lone carriage return ends a line too.
std::vector<std::string> lines_of(const fs::path &file)
{
    std::vector<std::string> lines;
    std::ifstream stream(file);
    for (std::string text; std::getline(stream, text);)
        for (std::size_t start = 0; start < text.size(); start += lines.back().size() + 1)
            lines.push_back(text.substr(start, text.find('\r', start) - start));
    return lines;
}

// Empty if the line includes nothing, or a file that is not local.
fs::path included_file(const std::string &line, const fs::path &includer, std::span<const fs::path> folders)
{
    const std::string_view quoted = included_name(line);
    const fs::path name = quoted.empty() && !folders.empty() ? included_name(line, "<>") : quoted;
    if (name.empty() || name.is_absolute())
        return {};
    std::error_code ignored;
    if (fs::path beside = includer.parent_path() / name;
        !quoted.empty() && fs::is_regular_file(beside, ignored))
        return beside;
    for (const fs::path &folder : folders)
        if (fs::is_regular_file(folder / name, ignored))
            return folder / name;
    return {};
}

} // namespace

std::vector<fs::path> with_included_files(const fs::path &source, std::span<const fs::path> folders)
{
    if (graphs::language_of(source) == graphs::Language::python)
        return with_imported_files(source);
    constexpr int most_names = 8; // of one file: a link to its own folder gives it ever new ones
    std::vector<fs::path> files{source};
    std::set<fs::path> seen{source.lexically_normal()};
    std::map<fs::path, int> names;
    for (std::size_t i = 0; i < files.size(); ++i) {
        for (const std::string &line : lines_of(files[i])) {
            std::error_code ignored;
            fs::path file = included_file(line, files[i], folders);
            if (!file.empty() && seen.insert(file.lexically_normal()).second &&
                ++names[fs::canonical(file, ignored)] <= most_names)
                files.push_back(std::move(file));
        }
    }
    return files;
}

std::optional<std::string> with_renamed_includes(const fs::path &source,
                                                 const std::function<fs::path(const fs::path &)> &rename)
{
    std::string text;
    bool is_changed = false;
    std::ifstream stream(source);
    for (std::string line; std::getline(stream, line); text += line + '\n') {
        const std::string_view written = included_name(line);
        const fs::path name = written;
        if (name.empty() || name.is_absolute() || rename(name) == name)
            continue;
        line.replace(written.data() - line.data(), written.size(), rename(name));
        is_changed = true;
    }
    return is_changed ? std::optional(text) : std::nullopt;
}

} // namespace danbi::codegen
