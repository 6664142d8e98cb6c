// danbi fmt: rewrites graph files as the editor would save them. A graph need not be valid for that.
#include "app/cli/commands.h"
#include "app/cli/loading.h"
#include "app/cli/messages.h"
#include "graphs/file/disk.h"
#include "graphs/file/writer.h"

#include <algorithm>

namespace danbi::cli {
namespace {

int format_one(const std::string &file, bool only_check)
{
    const auto graph = read_graph_file(file);
    if (!graph)
        return bad_input;
    const std::string formatted = graphs::write_graph(*graph);
    if (std::string cause; graphs::read_file(file, cause) == formatted)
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
