// A folder that lives as long as one test, with short ways to write and read its files.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace danbi::test {

// The whole file. Throws if it cannot be read.
std::string read_file(const std::filesystem::path &file);

class TempFolder {
public:
    TempFolder();
    ~TempFolder();
    TempFolder(const TempFolder &) = delete;
    TempFolder &operator=(const TempFolder &) = delete;

    const std::filesystem::path &path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path &name) const { return path_ / name; }

    // Makes the folders that `name` needs, and returns the file's full path.
    std::filesystem::path write(const std::filesystem::path &name, std::string_view contents) const;
    std::string read(const std::filesystem::path &name) const { return read_file(path_ / name); }
    bool has(const std::filesystem::path &name) const { return std::filesystem::exists(path_ / name); }

private:
    std::filesystem::path path_;
};

} // namespace danbi::test
