// danbi check: reports a graph's problems, and compiles and runs nothing.
#include "app/cli/commands.h"
#include "app/cli/loading.h"

namespace danbi::cli {

int check(const std::string &graph, const std::vector<std::string> &params)
{
    return load_graph_or_pack(graph, params) ? success : bad_input;
}

} // namespace danbi::cli
