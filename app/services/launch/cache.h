// The folder that keeps compiled kernels and programs. Each file is made elsewhere and appears by one rename,
// so any number of processes share the folder without a lock. Each is checked against a hash whenever it is
// used, and one that is damaged counts as missing. Only the files in folders named *.program are executable.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>

namespace danbi::launch {

class Cache {
public:
    static constexpr std::uintmax_t default_bytes = std::uintmax_t{512} << 20;
    static constexpr std::chrono::minutes grace{30}; // a run that found an entry has this long to use it

    // $XDG_CACHE_HOME/danbi or ~/.cache/danbi, or if that cannot be written, a temporary folder. It is
    // private.
    static std::filesystem::path default_folder();

    explicit Cache(std::filesystem::path folder) : folder_(std::move(folder)) {}
    ~Cache();
    Cache(const Cache &) = delete;
    Cache &operator=(const Cache &) = delete;

    const std::filesystem::path &folder() const { return folder_; }

    // Whether the file `name`, which lies in a folder of the cache, has contents of this hash. That folder
    // then counts as just used.
    bool holds(const std::filesystem::path &name, const std::string &hash) const;

    // Moves a finished file into place, unless a sound copy is there already.
    void publish(const std::filesystem::path &made, const std::filesystem::path &name,
                 const std::string &hash);
    void publish_text(std::string_view text, const std::filesystem::path &name);

    // A note is a text that carries its own hash. One that cannot be written is lost, which costs only time.
    void write_note(const std::string &name, std::string_view text);
    std::optional<std::string> read_note(const std::string &name) const;

    // Where this process makes files. It is created at the first call, and removed with this object.
    const std::filesystem::path &workshop();

    // Removes the entries that were used longest ago, until the rest fit.
    void prune(std::uintmax_t bytes = default_bytes) const;

private:
    std::filesystem::path draft(std::string_view text);
    void move_in(const std::filesystem::path &made, const std::filesystem::path &name);

    std::filesystem::path folder_;
    std::filesystem::path workshop_;
};

} // namespace danbi::launch
