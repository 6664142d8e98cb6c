#include "codegen/includes.h"

#include <fstream>
#include <map>
#include <set>

namespace danbi::codegen {
namespace {

namespace fs = std::filesystem;

// The quoted name in `#include "name"`, or in `#define MACRO "name.h"`, which `#include MACRO` may use.
std::string_view included_name(std::string_view line)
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
    const std::size_t open = line.find('"');
    const std::size_t close = line.find('"', open + 1);
    if (open == std::string_view::npos || close == std::string_view::npos)
        return {};
    const std::string_view name = line.substr(open + 1, close - open - 1);
    const bool looks_like_c = name.ends_with(".h") || name.ends_with(".inc") || name.ends_with(".def");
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

} // namespace

std::vector<fs::path> with_included_files(const fs::path &source)
{
    constexpr int most_names = 8; // of one file: a link to its own folder gives it ever new ones
    std::vector<fs::path> files{source};
    std::set<fs::path> seen{source.lexically_normal()};
    std::map<fs::path, int> names;
    for (std::size_t i = 0; i < files.size(); ++i) {
        for (const std::string &line : lines_of(files[i])) {
            const fs::path name = included_name(line);
            if (name.empty() || name.is_absolute())
                continue;
            std::error_code ignored;
            fs::path file = files[i].parent_path() / name;
            if (fs::is_regular_file(file, ignored) && seen.insert(file.lexically_normal()).second &&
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
