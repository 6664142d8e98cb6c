// Where a path leads, once its symbolic links have been followed.
#pragma once

#include <optional>
#include <string>

namespace danbi::runtime {

struct FileLocation {
    // Unlike realpath, this also follows a link to a file that does not exist yet.
    static FileLocation of(const std::string &path);

    std::string path() const { return folder + name; }

    std::string folder; // This is empty, or ends in a slash.
    std::string name;

    // A path may name an open descriptor, as /dev/stdout does. Its number is known if it is this process's.
    bool is_descriptor = false;
    std::optional<int> own_descriptor;
};

} // namespace danbi::runtime
