// Turns a graph into boxes and arrows, and fits new boxes in among those that are placed.
#include "graphs/layout/layout.h"

#include "graphs/layout/boxes.h"
#include "graphs/model/lookup.h"

#include <unordered_map>

namespace danbi::graphs {

namespace {

// The nodes that take part in the flow, and their boxes in the same order.
struct Diagram {
    std::vector<Node *> nodes;
    Boxes boxes;
};

Diagram diagram_of(Graph &graph, const SizeOf &size_of)
{
    Diagram diagram;
    using Index = std::unordered_map<std::string_view, std::size_t>;
    const auto add = [&](auto &list) {
        Index index;
        for (Node &node : list) {
            index.emplace(node.name, diagram.nodes.size());
            diagram.nodes.push_back(&node);
            diagram.boxes.sizes.push_back(size_of(node));
        }
        return index;
    };
    const Index inputs = add(graph.inputs), kernels = add(graph.kernels), outputs = add(graph.outputs),
                buffers = add(graph.buffers);

    const auto join = [&](const Index &writers, const std::string &writer, const Index &readers,
                          const std::string &reader, bool is_feedback = false) {
        const auto from = writers.find(writer), to = readers.find(reader);
        if (from != writers.end() && to != readers.end() && from->second != to->second)
            (is_feedback ? diagram.boxes.feedback : diagram.boxes.arrows)
                .push_back({from->second, to->second});
    };
    for (const GraphInput &input : graph.inputs)
        for (const PortRef &end : input.to)
            join(inputs, input.name, kernels, end.kernel);
    for (const Queue &queue : graph.queues)
        join(kernels, queue.from.kernel, kernels, queue.to.kernel, queue.feedback);
    for (const GraphOutput &output : graph.outputs)
        join(kernels, output.from.kernel, outputs, output.name);
    for (const Kernel &kernel : graph.kernels)
        for (const BufferUse &use : kernel.buffers)
            join(buffers, use.buffer, kernels, kernel.name);
    return diagram;
}

// With the top left of the whole at the origin.
std::vector<Point> corners_for(const Boxes &boxes, const LayoutOptions &options)
{
    if (boxes.sizes.empty())
        return {};
    auto placed = place_with_graphviz(boxes, options);
    std::vector<Point> corners =
        shape_for_screen(boxes, placed ? *placed : place_in_layers(boxes, options), options);
    const Point least{std::ranges::min(corners, {}, &Point::x).x, std::ranges::min(corners, {}, &Point::y).y};
    for (Point &corner : corners)
        corner = snapped({corner.x - least.x, corner.y - least.y});
    return corners;
}

// What is on the canvas so far.
class Ground {
public:
    Ground(Graph &graph, const SizeOf &size_of, double gap) : gap_(gap)
    {
        for_each_node_list(graph, [&](const auto &nodes) {
            for (const Node &node : nodes)
                if (node.position)
                    take(*node.position, size_of(node));
        });
    }

    bool is_empty() const { return taken_.empty(); }
    Point top_left() const { return is_empty() ? Point{} : top_left_; }
    double right() const { return right_; }
    double bottom() const { return bottom_; }

    void take(Point corner, Size size)
    {
        top_left_ =
            is_empty() ? corner : Point{std::min(top_left_.x, corner.x), std::min(top_left_.y, corner.y)};
        right_ = is_empty() ? corner.x + size.width : std::max(right_, corner.x + size.width);
        bottom_ = is_empty() ? corner.y + size.height : std::max(bottom_, corner.y + size.height);
        taken_.insert(
            std::ranges::upper_bound(taken_, corner.y, {}, [](const Box &box) { return box.corner.y; }),
            {corner, size});
    }

    // The first free place at or below `wish`.
    Point settle(Point wish, Size size)
    {
        Point corner = snapped(wish);
        const double margin = gap_ / 2;
        for (const auto &[other, other_size] : taken_)
            if (corner.x < other.x + other_size.width + margin && other.x < corner.x + size.width + margin &&
                corner.y < other.y + other_size.height + margin && other.y < corner.y + size.height + margin)
                corner.y = snapped({0, other.y + other_size.height + gap_}).y;
        take(corner, size);
        return corner;
    }

private:
    struct Box {
        Point corner;
        Size size;
    };

    double gap_;
    std::vector<Box> taken_; // from top to bottom
    Point top_left_;
    double right_ = 0, bottom_ = 0;
};

// Spreads out from the placed nodes: a reader goes to the right of its writer, a writer to the left.
void place_neighbours(const Diagram &diagram, Ground &ground, const LayoutOptions &options)
{
    const std::vector<Size> &sizes = diagram.boxes.sizes;
    const Digraph forward(sizes.size(), diagram.boxes.arrows);
    const Digraph backward = forward.reversed();
    std::vector<std::size_t> placed;
    for (std::size_t i = 0; i < sizes.size(); ++i)
        if (diagram.nodes[i]->position)
            placed.push_back(i);

    const auto spread = [&](const Digraph &graph, std::size_t from) {
        const Point anchor = *diagram.nodes[from]->position;
        for (const std::size_t arc : graph.arcs_from(from)) {
            const std::size_t next = graph.arcs()[arc].to;
            if (diagram.nodes[next]->position)
                continue;
            const double x = &graph == &forward ? anchor.x + sizes[from].width + options.column_gap
                                                : anchor.x - options.column_gap - sizes[next].width;
            diagram.nodes[next]->position = ground.settle({x, anchor.y}, sizes[next]);
            placed.push_back(next);
        }
    };
    for (std::size_t ahead = 0, behind = 0; behind < placed.size();) {
        if (ahead < placed.size())
            spread(forward, placed[ahead++]);
        else
            spread(backward, placed[behind++]);
    }
}

// What touches no placed node is laid out on its own, below the rest.
void place_rest(const Diagram &diagram, Ground &ground, const LayoutOptions &options)
{
    Diagram rest;
    std::vector<std::size_t> index(diagram.nodes.size());
    for (std::size_t i = 0; i < diagram.nodes.size(); ++i) {
        index[i] = rest.nodes.size();
        if (!diagram.nodes[i]->position) {
            rest.nodes.push_back(diagram.nodes[i]);
            rest.boxes.sizes.push_back(diagram.boxes.sizes[i]);
        }
    }
    for (const Digraph::Arc &arrow : diagram.boxes.arrows)
        if (!diagram.nodes[arrow.from]->position)
            rest.boxes.arrows.push_back({index[arrow.from], index[arrow.to]});
    for (const Digraph::Arc &arrow : diagram.boxes.feedback)
        if (!diagram.nodes[arrow.from]->position && !diagram.nodes[arrow.to]->position)
            rest.boxes.feedback.push_back({index[arrow.from], index[arrow.to]});

    const Point origin =
        ground.is_empty() ? Point{} : snapped({ground.top_left().x, ground.bottom() + 2 * options.row_gap});
    const std::vector<Point> corners = corners_for(rest.boxes, options);
    for (std::size_t i = 0; i < corners.size(); ++i) {
        rest.nodes[i]->position = Point{origin.x + corners[i].x, origin.y + corners[i].y};
        ground.take(*rest.nodes[i]->position, rest.boxes.sizes[i]);
    }
}

void place_stickies(Graph &graph, const SizeOf &size_of, const Ground &ground, const LayoutOptions &options)
{
    constexpr double least_row_width = 1000;
    const double left = ground.top_left().x, right = std::max(ground.right(), left + least_row_width);
    Point next = ground.top_left();
    double top = next.y;
    for (Sticky &sticky : graph.stickies) {
        if (sticky.position)
            continue;
        const Size size = size_of(sticky);
        if (next.x > left && next.x + size.width > right)
            next = {left, top};
        sticky.position = snapped({next.x, next.y - options.row_gap - size.height});
        top = std::min(top, sticky.position->y);
        next.x += size.width + options.row_gap;
    }
}

} // namespace

bool place_missing(Graph &graph, const SizeOf &size_of, const LayoutOptions &options)
{
    bool is_complete = true;
    for_each_node_list(graph, [&](const auto &nodes) {
        is_complete &= std::ranges::all_of(nodes, [](const Node &node) { return node.position.has_value(); });
    });
    if (is_complete)
        return false;

    const Diagram diagram = diagram_of(graph, size_of);
    Ground ground(graph, size_of, options.row_gap);
    place_neighbours(diagram, ground, options);
    place_rest(diagram, ground, options);
    place_stickies(graph, size_of, ground, options);
    return true;
}

void tidy(Graph &graph, const SizeOf &size_of, const LayoutOptions &options)
{
    for_each_node_list(graph, [](auto &nodes) {
        for (Node &node : nodes)
            node.position.reset();
    });
    place_missing(graph, size_of, options);
}

} // namespace danbi::graphs
