// danbi fmt: rewrites graph files as the editor would save them, but in the format that they have.
// A graph need not be valid for that.
#include "app/cli/loading.h"
#include "app/cli/messages.h"
#include "graphs/file/disk.h"
#include "graphs/file/reader.h"
#include "graphs/file/writer.h"

#include <algorithm>

namespace danbi::cli {
namespace {

int format_one(const std::string &file, bool only_check)
{
    std::string cause;
    const auto bytes = unsaved_text ? unsaved_text : graphs::read_file(file, cause);
    const auto read = bytes ? graphs::read_unmigrated_graph(*bytes, file) : graphs::load_graph(file);
    if (!bytes || !read.graph) {
        say(graphs::to_string(read.problem));
        return bad_input;
    }
    const std::string formatted = graphs::write_graph(*read.graph);
    if (bytes == formatted && !unsaved_text)
        return success;
    if (only_check) {
        say(file + " is not formatted");
        return difference;
    }
    const auto fault = graphs::save_file(file, formatted);
    if (fault)
        say_error(*fault);
    return fault ? bad_input : success;
}

} // namespace

int format(const std::vector<std::string> &graphs, bool only_check)
{
    int worst = success;
    for (const std::string &file : graphs)
        worst = std::max(worst, format_one(file, only_check));
    return worst;
}

} // namespace danbi::cli
