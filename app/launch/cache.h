// The folder that keeps compiled kernels and programs. Each entry is named after its inputs, is made
// elsewhere and appears by one rename, so any number of processes share the folder without a lock.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>

namespace danbi::launch {

class Cache {
public:
    static constexpr std::uintmax_t default_bytes = std::uintmax_t{512} << 20;
    static constexpr std::chrono::minutes grace{30}; // a run that found an entry has this long to use it

    // $XDG_CACHE_HOME/danbi or ~/.cache/danbi, or if that cannot be written, a private temporary folder.
    static std::filesystem::path default_folder();

    explicit Cache(std::filesystem::path folder) : folder_(std::move(folder)) {}
    ~Cache();
    Cache(const Cache &) = delete;
    Cache &operator=(const Cache &) = delete;

    std::filesystem::path entry(const std::string &name) const { return folder_ / name; }

    // Whether the file, or the folder, is there and not empty. It then counts as just used.
    bool use(const std::string &name) const;

    // Where this process makes entries. It is created at the first call, and removed with this object.
    const std::filesystem::path &workshop();

    // Moves a finished file or folder into place. If another process was first, its equal copy stays.
    void publish(const std::filesystem::path &made, const std::string &name) const;

    // Removes the entries that were used longest ago, until the rest fit.
    void prune(std::uintmax_t bytes = default_bytes) const;

private:
    std::filesystem::path folder_;
    std::filesystem::path workshop_;
};

} // namespace danbi::launch
