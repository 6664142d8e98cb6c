// Any bytes as a graph file: read, saved, read again, checked, mended and turned into C.
#include "graphs/file/reader.h"
#include "graphs/file/writer.h"
#include "tests/fuzz/checking.h"
#include "tests/fuzz/target.h"
#include "tests/support/command.h"

void danbi::fuzz::try_input(std::string_view bytes)
{
    using namespace graphs;
    // Among the seeds, so that it can use them as subgraphs.
    static CheckContext context(test::source_folder() / "tests/fuzz/seeds/graph/fuzzed.danbi",
                                test::source_folder() / "plugins");

    const ReadResult read = read_graph(bytes);
    if (!read.graph)
        return require(!read.problem.message.empty(), "a refusal has a message");

    const std::string saved = write_graph(*read.graph);
    const ReadResult again = read_graph(saved);
    require(again.graph.has_value(), "a saved graph can be read", again.problem.message + " in\n" + saved);
    require(*again.graph == *read.graph, "saving loses nothing", saved);
    require(write_graph(*again.graph) == saved, "saving again changes nothing", saved);

    Graph mended = *read.graph;
    for (const Problem &problem : check_and_generate(*read.graph, context).problems)
        if (problem.fix)
            problem.fix->apply(mended);
    if (mended != *read.graph) {
        const std::string text = write_graph(mended);
        require(read_graph(text).graph.has_value(), "a mended graph can be saved and read", text);
    }
}
