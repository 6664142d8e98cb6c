#include "codegen/export_names.h"

#include "graphs/model/characters.h"

#include <algorithm>
#include <set>

namespace danbi::codegen {
namespace {

namespace fs = std::filesystem;

bool is_odd(char each)
{
    const bool is_ascii = static_cast<unsigned char>(each) < 0x80;
    return is_ascii && !graphs::is_name_character(each) &&
           std::string_view("+-./").find(each) == std::string_view::npos;
}

} // namespace

bool is_plain(std::string_view text)
{
    return !text.empty() && std::ranges::none_of(text, is_odd);
}

std::string made_plain(std::string text)
{
    std::ranges::replace_if(text, is_odd, '_');
    return text;
}

PlainNames::PlainNames(std::span<const fs::path> paths)
{
    std::set<std::string> names;
    for (const fs::path &path : paths)
        names.insert(path.begin(), path.end());
    std::set<std::string> taken = names;
    for (const std::string &name : names) {
        if (is_plain(name))
            continue;
        std::string plain = made_plain(name);
        for (int number = 2; !taken.insert(plain).second; ++number)
            plain = std::to_string(number) + '_' + made_plain(name);
        replacements_[name] = plain;
    }
}

fs::path PlainNames::of(const fs::path &path) const
{
    fs::path plain;
    for (const fs::path &name : path) {
        const auto replacement = replacements_.find(name);
        plain /= replacement == replacements_.end() ? name.string() : replacement->second;
    }
    return plain;
}

} // namespace danbi::codegen
