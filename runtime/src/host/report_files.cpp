#include "host/report_files.h"

#include <sys/stat.h>

namespace danbi::runtime {

namespace {

// Devices and pipes lose nothing by being named twice.
bool is_same_file(const std::string &path, const std::string &other_path)
{
    struct stat file{}, other{};
    if (stat(path.c_str(), &file) != 0)
        return path == other_path;
    return S_ISREG(file.st_mode) && stat(other_path.c_str(), &other) == 0 && file.st_dev == other.st_dev &&
           file.st_ino == other.st_ino;
}

void check(const char *flag, const std::string &path, const std::vector<std::string> &used)
{
    if (path == "-")
        throw Error(exit_invalid, flag, " takes a file's name, since standard output belongs to the graph");
    for (const std::string &other : used)
        if (!path.empty() && is_same_file(path, other))
            throw Error(exit_invalid, flag, " would overwrite ", path,
                        ", which this run uses; name another file");
}

} // namespace

void check_report_files(const Options &options, const danbi_graph &graph)
{
    std::vector<std::string> used(graph.parameters.paths().begin(), graph.parameters.paths().end());
    for (const auto &[path, buffer] : graph.files)
        used.push_back(path);
    used.emplace_back("/dev/stdin");
    check("--stats", options.stats_path, used);
    used.push_back(options.stats_path);
    check("--trace", options.trace_path, used);
}

} // namespace danbi::runtime
