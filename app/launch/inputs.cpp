#include "app/launch/inputs.h"

#include "app/launch/children.h"
#include "codegen/content_hash.h"

#include <algorithm>

#include <sys/stat.h>

namespace danbi::launch {

InputNames parse_depfile(std::string_view text, const std::filesystem::path &generated)
{
    const std::string folder = generated.string() + '/';
    InputNames names = split_words(text.substr(text.find(':') + 1));
    for (std::string &name : names) {
        for (std::size_t at = name.find("$$"); at != std::string::npos; at = name.find("$$", at + 1))
            name.erase(at, 1);
        name =
            name.starts_with(folder) ? name.substr(folder.size()) : std::filesystem::absolute(name).string();
    }
    return names;
}

InputHasher::InputHasher(const std::vector<codegen::GeneratedFile> &generated)
{
    for (const codegen::GeneratedFile &file : generated)
        hashes_[file.name] = codegen::hash_bytes(file.text);
}

std::optional<std::string> InputHasher::hash(const InputNames &names)
{
    std::string all;
    for (const std::string &name : names) {
        const auto [known, is_new] = hashes_.try_emplace(name);
        if (is_new && name.starts_with('/'))
            known->second = codegen::hash_file(name);
        if (!known->second)
            return std::nullopt;
        all += name + '\0' + *known->second;
    }
    return codegen::hash_bytes(all);
}

bool any_changed_since(const InputNames &names, std::chrono::system_clock::time_point time)
{
    return std::ranges::any_of(names, [&](const std::string &name) {
        struct stat status{};
        if (!name.starts_with('/') || stat(name.c_str(), &status) != 0)
            return false;
        const std::chrono::system_clock::time_point changed(std::chrono::seconds(status.st_ctim.tv_sec) +
                                                            std::chrono::nanoseconds(status.st_ctim.tv_nsec));
        return changed > time && changed <= std::chrono::system_clock::now(); // not a server's fast clock
    });
}

} // namespace danbi::launch
