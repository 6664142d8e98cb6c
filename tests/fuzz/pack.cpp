// Any bytes as a pack's manifest, as `danbi check pack.toml` takes it.
#include "graphs/analysis/pack_graph.h"
#include "tests/fuzz/checking.h"
#include "tests/fuzz/target.h"
#include "tests/support/temp_folder.h"

void danbi::fuzz::try_input(std::string_view bytes)
{
    static const test::TempFolder folder;
    const graphs::Pack pack = graphs::load_pack(folder.write("fuzzed/pack.toml", bytes).parent_path());
    if (!pack.problems.empty())
        return require(pack.kernels.empty(), "a broken pack offers no kernel");
    graphs::CheckContext context(folder / "graph.danbi", folder / "none");
    check_and_generate(graphs::graph_of_pack(pack, context), context);
}
