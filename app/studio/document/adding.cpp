// A new node is first made in a graph of its own, where its card shows which pins it has.
#include "app/studio/document/adding.h"

#include "app/studio/document/editing.h"
#include "app/studio/document/fitting.h"
#include "app/studio/document/wire_rules.h"
#include "graphs/model/lookup.h"
#include "graphs/model/names.h"

namespace danbi::studio {
namespace {

using graphs::Graph;

constexpr double room_for_gauge = 100;

// Avoids the C files of other graphs in the folder, unless the user asked for that very name.
std::string kernel_name(const Document &document, const NewNode &node, const std::string &usual, bool is_own)
{
    return graphs::unique_name(node.name.empty() ? usual : node.name, [&](const std::string &name) {
        std::error_code error;
        return graphs::find_name(document.graph().kernels, name) ||
               (is_own && name != node.name && !document.path().empty() &&
                std::filesystem::exists(document.folder() / (name + ".c"), error));
    });
}

graphs::Kernel own_kernel(const Document &document, const NewNode &node)
{
    const bool is_block = node.key == palette_key::block_kernel;
    graphs::Kernel kernel;
    kernel.name = kernel_name(document, node, is_block ? "block" : "dynamic", true);
    append_port(kernel, Side::input).pop = is_block ? graphs::Value(1) : graphs::Value();
    append_port(kernel, Side::output);
    graphs::set_language(kernel, node.language);
    return kernel;
}

graphs::Kernel used_kernel(const Document &document, const NewNode &node, const WireTypes &wires)
{
    graphs::Kernel kernel;
    const std::size_t colon = node.key.find(':');
    const auto manifest = find_library_kernel(document, node.key.substr(0, colon));
    if (!manifest) {
        kernel.use = node.key;
        kernel.name = kernel_name(document, node, std::filesystem::path(node.key).stem().string(), false);
        return kernel;
    }
    const graphs::PackPreset *preset = colon == std::string::npos
                                           ? nullptr
                                           : graphs::find_name(manifest->presets, node.key.substr(colon + 1));
    kernel.use = node.key.substr(0, colon);
    kernel.name = kernel_name(document, node, preset ? preset->name : manifest->name, false);
    set_up_kernel(kernel, *manifest, preset, wires);
    return kernel;
}

std::string type_at(const Document &document, const Socket &socket)
{
    const Pin *pin = document.diagram().pin(socket);
    return pin ? pin->type : "";
}

WireTypes types_on_wire(const Document &document, const Socket &anchor)
{
    const std::string type = type_at(document, anchor);
    return anchor.side == Side::output ? WireTypes{.input = type} : WireTypes{.output = type};
}

WireTypes types_in_queue(const Document &document, ElementId queue)
{
    const Edge *edge = document.diagram().edge(queue);
    return edge ? WireTypes{type_at(document, edge->from), type_at(document, edge->to)} : WireTypes();
}

// Inputs and outputs share their names, like the ports of any kernel.
std::string graph_port_name(const Graph &graph, const std::string &wanted)
{
    return graphs::unique_name(wanted, [&](const std::string &name) {
        return graphs::find_name(graph.inputs, name) || graphs::find_name(graph.outputs, name);
    });
}

Graph graph_with(const Document &document, const NewNode &node, const WireTypes &wires)
{
    const Graph &graph = document.graph();
    const auto wanted = [&](const char *usual) { return node.name.empty() ? usual : node.name; };
    Graph part;
    if (node.key == palette_key::block_kernel || node.key == palette_key::dynamic_kernel) {
        part.kernels.push_back(own_kernel(document, node));
    } else if (node.key == palette_key::buffer) {
        graphs::Buffer &buffer = part.buffers.emplace_back();
        buffer.name = graphs::unique_name(graph.buffers, wanted("table"));
        buffer.type = default_item_type;
        buffer.values = graphs::Value::array({0});
    } else if (node.key == palette_key::note) {
        graphs::Sticky &note = part.stickies.emplace_back();
        note.name = graphs::unique_name(graph.stickies, wanted("note"));
        note.text = "Double-click to write here.";
    } else if (node.key == palette_key::graph_input) {
        part.inputs.emplace_back().name = graph_port_name(graph, wanted("in"));
    } else if (node.key == palette_key::graph_output) {
        part.outputs.emplace_back().name = graph_port_name(graph, wanted("out"));
    } else {
        part.kernels.push_back(used_kernel(document, node, wires));
    }
    return part;
}

struct Candidate {
    Graph part;
    Card card;

    Candidate(const Document &document, const NewNode &node, const WireTypes &wires = {})
        : part(graph_with(document, node, wires)), card(document.diagram_of(part).cards.front())
    {}

    void add_to(Graph &graph) const
    {
        const auto append = [](auto &to, const auto &from) { to.insert(to.end(), from.begin(), from.end()); };
        append(graph.kernels, part.kernels);
        append(graph.buffers, part.buffers);
        append(graph.stickies, part.stickies);
        append(graph.inputs, part.inputs);
        append(graph.outputs, part.outputs);
    }
};

graphs::Point on_grid(QPointF corner)
{
    return {snap_to_grid(corner.x()), snap_to_grid(corner.y())};
}

QPointF half_of(const Card &card)
{
    return {card.rect.width() / 2, card.rect.height() / 2};
}

graphs::Point clear_place(const Diagram &diagram, const Card &card, QPointF corner)
{
    return on_grid(diagram.clear_place({corner, card.rect.size()}).topLeft());
}

struct Splice {
    const Edge *queue;
    WireEnd input, output;
};

std::optional<Splice> plan_splice(const Document &document, const Card &card, ElementId queue)
{
    const Edge *edge = document.diagram().edge(queue);
    if (!edge || !edge->is_queue() || edge->from.node == 0 || edge->to.node == 0 || !card.is_kernel())
        return std::nullopt;
    const auto input = best_end(document, card, end_at(document, edge->from));
    const auto output = best_end(document, card, end_at(document, edge->to), edge);
    return input && output ? std::optional(Splice{edge, *input, *output}) : std::nullopt;
}

// Puts a card in line with the writer, and moves the cards after it right if there is no room.
void place_between(Graph &graph, const WireEnd &writer, const WireEnd &reader, const Card &card,
                   int input_row, QPointF centre)
{
    QPointF corner = centre - half_of(card);
    if (const double first = writer.card->rect.right(), last = reader.card->rect.left(); first <= last) {
        const double spare = last - first - card.rect.width() - 2 * room_for_gauge;
        corner = {first + room_for_gauge +
                      std::clamp(corner.x() - first - room_for_gauge, 0.0, std::max(spare, 0.0)),
                  writer.card->rect.top() + writer.card->pin_offset(Side::output, writer.row).y() -
                      card.pin_offset(Side::input, input_row).y()};
        graphs::for_each_node_list(graph, [&](auto &nodes) {
            for (graphs::Node &node : nodes)
                if (spare < 0 && node.position && node.position->x >= last)
                    node.position->x += snap_to_grid(-spare);
        });
    }
    graphs::find_node(graph, card.id)->position = on_grid(corner);
}

// The queue itself becomes the second half, so that its initial items still reach their reader first.
void splice(Graph &graph, const Document &document, const Splice &plan, QPointF centre)
{
    const WireEnd writer = end_at(document, plan.queue->from), reader = end_at(document, plan.queue->to);
    lay_wire(graph, document, plan.output, reader, plan.queue);
    graphs::find_id(graph.queues, plan.queue->id)->feedback = plan.queue->kind == Edge::Kind::feedback;
    lay_wire(graph, document, writer, plan.input);
    place_between(graph, writer, reader, *plan.input.card, plan.input.row, centre);
}

ElementId add(Document &document, const Candidate &candidate, const std::function<void(Graph &)> &place)
{
    const bool added = document.edit(Document::tr("Add %1").arg(qt(candidate.card.name)), [&](Graph &graph) {
        candidate.add_to(graph);
        place(graph);
    });
    document.select({candidate.card.id});
    return added ? candidate.card.id : 0;
}

} // namespace

ElementId add_node(Document &document, const NewNode &node, QPointF centre)
{
    const Candidate candidate(document, node);
    const Card &card = candidate.card;
    return add(document, candidate, [&](Graph &graph) {
        graphs::find_node(graph, card.id)->position =
            clear_place(document.diagram(), card, centre - half_of(card));
    });
}

bool fits_on_wire(const Document &document, const std::string &key, const Socket &anchor)
{
    const Candidate candidate(document, {key}, types_on_wire(document, anchor));
    return best_end(document, candidate.card, end_at(document, anchor)).has_value();
}

ElementId add_on_wire(Document &document, const NewNode &node, const Socket &anchor, QPointF pin)
{
    const Candidate candidate(document, node, types_on_wire(document, anchor));
    const Card &card = candidate.card;
    const auto end = best_end(document, card, end_at(document, anchor));
    if (!end)
        return 0;
    return add(document, candidate, [&](Graph &graph) {
        graphs::find_node(graph, card.id)->position =
            clear_place(document.diagram(), card, pin - card.pin_offset(end->side, end->row));
        lay_wire(graph, document, end_at(document, anchor), *end);
    });
}

bool fits_into_queue(const Document &document, const std::string &key, ElementId queue)
{
    return plan_splice(document, Candidate(document, {key}, types_in_queue(document, queue)).card, queue)
        .has_value();
}

ElementId add_into_queue(Document &document, const NewNode &node, ElementId queue, QPointF centre)
{
    const Candidate candidate(document, node, types_in_queue(document, queue));
    const auto plan = plan_splice(document, candidate.card, queue);
    return plan ? add(document, candidate, [&](Graph &graph) { splice(graph, document, *plan, centre); }) : 0;
}

void apply_insertion(Document &document, const graphs::Insertion &insertion)
{
    document.edit(qt(insertion.fix().title), [&](Graph &graph) {
        const ElementId kernel = insertion.apply(graph);
        const Edge *queue = document.diagram().edge(insertion.queue);
        if (kernel == 0 || !queue || queue->from.node == 0 || queue->to.node == 0)
            return;
        const Card card = *document.diagram_of(graph).card(kernel);
        place_between(graph, end_at(document, queue->from), end_at(document, queue->to), card, 0,
                      card.rect.center());
    });
}

bool can_insert(const Document &document, ElementId kernel, ElementId queue)
{
    const Card &card = *document.diagram().card(kernel);
    const auto has_queue = [](const Pin &pin) { return pin.connected && pin.kind != Pin::Kind::buffer; };
    if (std::ranges::any_of(card.inputs, has_queue) || std::ranges::any_of(card.outputs, has_queue))
        return false;
    // A kernel that is dragged over a queue by chance must not grow ports.
    const auto plan = plan_splice(document, card, queue);
    return plan && plan->input.pin() && plan->output.pin();
}

void insert_into_queue(Document &document, ElementId kernel, ElementId queue, QPointF centre)
{
    if (const auto plan = plan_splice(document, *document.diagram().card(kernel), queue))
        document.edit(Document::tr("Insert into queue"),
                      [&](Graph &graph) { splice(graph, document, *plan, centre); });
}

} // namespace danbi::studio
