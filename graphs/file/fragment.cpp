// A fragment is a small graph file.
#include "graphs/file/fragment.h"

#include "graphs/file/migration.h"
#include "graphs/file/reader.h"
#include "graphs/file/writer.h"
#include "graphs/model/edits.h"
#include "graphs/model/lookup.h"

namespace danbi::graphs {

std::string copy_fragment(const Graph &graph, std::span<const ElementId> ids)
{
    return write_graph(select_elements(graph, ids));
}

std::optional<Graph> read_fragment(std::string_view text, const std::filesystem::path &folder)
{
    std::optional<Graph> graph = read_unmigrated_graph(text).graph;
    if (!graph)
        return {};
    // A piece that names no format is taken for today's, as the snippets in the manual are.
    if (!graph->written["format"].is_none())
        migrate(*graph, folder);
    std::vector<ElementId> nodes;
    for_each_node_list(*graph, [&](const auto &list) {
        for (const Node &node : list)
            nodes.push_back(node.id);
    });
    if (nodes.empty())
        return {};
    // Drops the queues that lead out of the piece, which would seize ports of the graph that takes it.
    return select_elements(*graph, nodes);
}

} // namespace danbi::graphs
