// danbi draw: writes DOT itself, and leaves pictures to the editor, so that they look like its canvas.
#include "app/cli/commands.h"
#include "app/cli/loading.h"
#include "app/cli/messages.h"
#include "app/services/launch/resources.h"
#include "app/services/launch/run_stats.h"
#include "app/services/launch/toolchain.h"
#include "graphs/file/disk.h"
#include "graphs/layout/dot_text.h"
#include "runtime/src/base/param_value.h"

#include <algorithm>

namespace danbi::cli {
namespace {

// The share of its life that each kernel spent waiting. A subgraph's card shows its busiest kernel.
std::unordered_map<std::string, double> stall_shares(const launch::RunStats &stats)
{
    std::unordered_map<std::string, double> shares;
    for (const launch::KernelStats &kernel : stats.kernels) {
        const double waiting = kernel.empty_seconds + kernel.full_seconds + kernel.ticket_seconds;
        const double share = waiting > 0 ? waiting / kernel.life_seconds() : 0;
        double &card = shares.try_emplace(kernel.name.substr(0, kernel.name.find('/')), share).first->second;
        card = std::min(card, share);
    }
    return shares;
}

int draw_with_editor(const DrawArguments &arguments)
{
    const std::filesystem::path &studio = launch::resources().studio;
    if (!std::filesystem::exists(studio))
        throw Refusal("pictures are drawn by " + studio.string() +
                      ", which is missing; a .dot file needs no editor");
    launch::CommandLine command{studio, "--draw", arguments.graph, "-o", arguments.output};
    if (!arguments.stats.empty())
        launch::append(command, {"--stats", arguments.stats});
    if (!arguments.theme.empty())
        launch::append(command, {"--theme", arguments.theme});
    setenv("QT_QPA_PLATFORM", "offscreen", 1);
    launch::become(command);
}

} // namespace

int draw(const DrawArguments &arguments)
{
    const std::string extension =
        param_value::lower_case(std::filesystem::path(arguments.output).extension().string());
    const bool is_picture = extension == ".svg" || extension == ".png" || extension == ".pdf";
    if (!is_picture && extension != ".dot" && extension != ".gv")
        throw Refusal("cannot tell what to draw from the name " + arguments.output +
                      "; end it in .svg, .png, .pdf or .dot");
    const launch::RunStats stats = load_stats(arguments.stats);
    const auto [graph, checked, _] = load_checked(arguments.graph);
    guard_output({runtime::FileUse::Kind::report, arguments.output, "the drawing"}, *checked.plan, {},
                 arguments.stats);
    if (is_picture)
        return draw_with_editor(arguments);
    if (const auto fault =
            graphs::save_file(arguments.output, graphs::dot_text(graph, checked, stall_shares(stats))))
        throw Refusal(*fault);
    return success;
}

} // namespace danbi::cli
