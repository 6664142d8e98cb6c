// From text to a Graph.
#include "graphs/file/reader.h"

#include "graphs/file/decode.h"
#include "graphs/file/disk.h"
#include "graphs/file/migration.h"
#include "graphs/file/refusal.h"
#include "graphs/file/toml_in.h"
#include "graphs/model/limits.h"
#include "graphs/model/lookup.h"
#include "graphs/model/uses.h"

#include <cmath>
#include <unordered_map>
#include <unordered_set>

namespace danbi::graphs {

namespace {

std::optional<Point> point_in(const Value &value)
{
    const std::vector<Value> &pair = value.items();
    const auto is_coordinate = [](const Value &each) {
        return each.is_number() && std::abs(each.real()) <= limits::coordinate;
    };
    if (pair.size() != 2 || !std::ranges::all_of(pair, is_coordinate))
        return {};
    return Point{pair[0].real(), pair[1].real()};
}

// A node that is no kernel may go by its bare name, where that is free and it has no line of its own.
std::unordered_map<std::string, Node *> nodes_by_layout_key(Graph &graph, const Value &layout)
{
    std::unordered_set<std::string_view> keys;
    for (const Entry &entry : layout.entries())
        keys.insert(entry.key);
    std::unordered_map<std::string, Node *> nodes;
    for_each_node_list(graph, [&]<class T>(std::vector<T> &list) {
        for (T &node : list)
            nodes.emplace(std::string(layout_prefix<T>) + node.name, &node);
    });
    for_each_node_list(graph, [&]<class T>(std::vector<T> &list) {
        for (T &node : list)
            if (!keys.contains(std::string(layout_prefix<T>) + node.name))
                nodes.emplace(node.name, &node);
    });
    return nodes;
}

void read_layout(Graph &graph)
{
    const Value &layout = graph.written["layout"];
    if (!layout.is_table())
        return;
    mark_read(graph, "layout");
    graph.layout.written = layout;

    const auto nodes = nodes_by_layout_key(graph, layout);
    for (const Entry &entry : layout.entries()) {
        const auto found = nodes.find(entry.key);
        const auto point = point_in(entry.value);
        if (found == nodes.end() || !point || found->second->position) {
            graph.layout.unread.push_back(entry);
            continue;
        }
        found->second->position = point;
        found->second->written_position = entry.value;
    }
}

void respell_types(Graph &graph)
{
    for_each_type_use(graph, [&](std::string &type) { respell_type(type, graph.records); });
    for (Param &param : graph.params)
        respell_type(param.type, {});
    for (Kernel &kernel : graph.kernels)
        for (Param &param : kernel.params)
            respell_type(param.type, {});
}

} // namespace

ReadResult read_unmigrated_graph(std::string_view bytes, const std::string &file)
{
    try {
        Graph graph;
        decode(parse_document(bytes), graph);
        mark_read(graph, "format");
        // Saving puts unknown tables after the plain keys, which must not make the graph a different one.
        std::ranges::stable_sort(graph.unread, {}, &Entry::key);
        read_layout(graph);
        respell_types(graph);
        return {.graph = std::move(graph)};
    } catch (const Refusal &refusal) {
        return {.problem = refusal.in(file)};
    }
}

ReadResult read_graph(std::string_view bytes, const std::string &file)
{
    ReadResult read = read_unmigrated_graph(bytes, file);
    read.is_migrated = read.graph && format_of(read.graph->written) != file_format;
    if (std::error_code ignored; read.is_migrated)
        migrate(*read.graph, std::filesystem::absolute(file, ignored).parent_path());
    return read;
}

ReadResult load_graph(const std::filesystem::path &path)
{
    std::string cause;
    if (const auto bytes = read_file(path, cause))
        return read_graph(*bytes, path.string());
    return {.problem = {.message = "cannot read the graph: " + cause, .file = path.string()}};
}

std::optional<Value> read_value(std::string_view text)
{
    try {
        const Value table = parse_toml("value = " + std::string(text));
        if (table.entries().size() != 1)
            return {};
        return table["value"].spelled({.text = table["value"].spelling().text});
    } catch (const Refusal &) {
        return {};
    }
}

} // namespace danbi::graphs
