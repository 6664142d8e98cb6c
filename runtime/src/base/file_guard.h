// Decides what a command may write: no file that it also reads, is built from, or writes for another purpose.
// Files are compared by identity, so no link or other spelling of a path gets past. Devices and pipes have
// nothing to lose, and may be named any number of times.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace danbi::runtime {

struct FileUse {
    enum class Kind {
        source, // The command is built from this file or set up by it, as with a header or the hostfile.
        input,
        output,
        printed, // The file is standard output, whether or not anything is printed there.
        report,  // The file is for --stats, --trace or a drawing.
    };

    bool writes() const { return kind != Kind::source && kind != Kind::input; }
    bool repeats(const FileUse &other) const
    {
        return kind == other.kind && path == other.path && user == other.user;
    }

    Kind kind;
    std::string path; // "" means no file, and "-" standard input or output.
    // Messages name the user so, as in "'read'", "--stats" or, for a source, "the hostfile".
    std::string user;

    // A data file holds items that the runtime or the io pack moves. A clash between two such files is a
    // failed run, and any other is a bad argument.
    bool is_data = false;
};

class FileGuard {
public:
    // Notes the use. Throws Error if it clashes with an earlier one; a use that is repeated does not.
    void add(const FileUse &use);
    void remove(const FileUse &use);

    bool is_used(const std::string &path) const { return is_read(path) || is_written(path); }
    bool is_read(const std::string &path) const { return has(path, false); }
    bool is_written(const std::string &path) const { return has(path, true); }

private:
    // A file is known by its own device and inode, or by those of its folder together with its name. A file
    // that is yet to be made has only the second key.
    using Key = std::tuple<std::uint64_t, std::uint64_t, std::string>;

    struct Entry {
        FileUse use;
        bool is_descriptor;
    };

    static std::vector<Key> keys_of(const std::string &path, const struct FileLocation &location);
    static bool clash(const Entry &one, const Entry &other);
    bool has(const std::string &path, bool writes) const;

    std::map<Key, std::vector<Entry>> entries_;
};

} // namespace danbi::runtime
