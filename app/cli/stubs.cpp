// danbi stubs: writes the missing kernel files, and what an outside editor needs for all of them.
#include "codegen/stubs.h"
#include "app/cli/commands.h"
#include "app/cli/loading.h"
#include "app/cli/messages.h"
#include "app/services/launch/clangd.h"

namespace danbi::cli {

int stubs(const std::string &graph)
{
    const graphs::Plan plan = load_graph_or_pack(graph);
    const codegen::StubResult result = codegen::write_stubs(plan);
    for (const std::filesystem::path &file : result.written)
        say("Wrote " + shown(file));
    for (const std::string &error : result.errors)
        say_error(error);
    if (!result.errors.empty())
        return bad_input;
    if (result.written.empty())
        say("Every kernel has its file.");
    if (const auto fault = launch::write_clangd_files(plan, graph))
        say_warning(*fault);
    return success;
}

} // namespace danbi::cli
