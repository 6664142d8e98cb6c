// A folder of generated files. It may have come from someone else with links planted in it, so nothing here
// follows a link below the root, and a file is replaced and never written in place, which spares its hard
// links.
#pragma once

#include <filesystem>
#include <string_view>

namespace danbi::graphs {

// A `name` is relative to the root. Failures throw std::filesystem::filesystem_error.
class ConfinedFolder {
public:
    // The root is one that the user named, so it may be a link.
    explicit ConfinedFolder(std::filesystem::path root) : root_(std::move(root)) {}

    // The first symbolic link among the folders of `name` and `name` itself. Empty if there is none.
    std::filesystem::path link_at(const std::filesystem::path &name) const;

    // These make the folders that `name` needs, and replace any link in the way.
    void write(const std::filesystem::path &name, std::string_view bytes) const;
    void copy(const std::filesystem::path &name, const std::filesystem::path &original) const;

    void remove(const std::filesystem::path &name) const;

private:
    std::filesystem::path root_;
};

} // namespace danbi::graphs
