// Types must agree, but a kernel that nothing has committed to a type yet takes the other end's.
#include "app/studio/document/wire_rules.h"

#include "app/studio/document/editing.h"
#include "app/studio/document/palette.h"
#include "graphs/model/edits.h"
#include "graphs/model/lookup.h"
#include "graphs/model/names.h"

namespace danbi::studio {
namespace {

using graphs::Graph;
using graphs::Kernel;
using graphs::PortRef;

std::string type_of(const WireEnd &end)
{
    return end.pin() ? end.pin()->type : std::string();
}

bool is_buffer(const WireEnd &end)
{
    return end.pin() && end.pin()->kind == Pin::Kind::buffer;
}

bool library_can_adopt(const Document &document, const WireEnd &end, const std::string &type)
{
    const auto manifest = find_library_kernel(document, end.card->use);
    if (!manifest || (!manifest->types.empty() && std::ranges::count(manifest->types, type) == 0))
        return false;
    const auto is_generic = [&](const Pin &pin) {
        const graphs::PackPort *port = manifest->find_port(pin.name);
        const graphs::PackBuffer *buffer = graphs::find_name(manifest->buffers, pin.name);
        return (port && port->type == graphs::generic_type) ||
               (buffer && buffer->type == graphs::generic_type);
    };
    const auto is_bound = [&](const Pin &pin) { return pin.connected && is_generic(pin); };
    return is_generic(*end.pin()) && std::ranges::none_of(end.card->inputs, is_bound) &&
           std::ranges::none_of(end.card->outputs, is_bound);
}

bool can_adopt(const Document &document, const WireEnd &end, const std::string &type)
{
    if (type.empty() || (end.pin() && end.pin()->connected))
        return false;
    if (end.card->kind == Card::Kind::library_kernel)
        return library_can_adopt(document, end, type);
    return end.card->kind == Card::Kind::own_kernel && (!end.pin() || !has_code(document, end.card->id));
}

// The end that gives up its type: one that has none, then one that nobody chose, then a library's.
const WireEnd *adopter(const Document &document, const WireEnd &from, const WireEnd &to)
{
    const auto willingness = [&](const WireEnd &end, const WireEnd &other) {
        if (!can_adopt(document, end, type_of(other)))
            return 0;
        return 1 + (end.card->kind == Card::Kind::library_kernel) + 2 * (type_of(end) == default_item_type) +
               4 * type_of(end).empty();
    };
    if (type_of(from) == type_of(to))
        return nullptr;
    const int writer = willingness(from, to), reader = willingness(to, from);
    if (writer > reader)
        return &from;
    return reader > 0 ? &to : nullptr;
}

void adopt(Graph &graph, const WireEnd &end, const std::string &type)
{
    Kernel &kernel = *graphs::find_id(graph.kernels, end.card->id);
    if (!kernel.use.empty())
        kernel.type = type;
    for (auto *ports : {&kernel.inputs, &kernel.outputs})
        for (graphs::Port &port : *ports)
            if (end.pin() &&
                (port.id == end.pin()->id || (end.card->is_loose() && port.type == end.pin()->type)))
                port.type = type;
}

// Adds the port if it is a new one.
PortRef port_at(Graph &graph, const WireEnd &end, const WireEnd &other)
{
    if (end.pin())
        return {end.card->name, end.pin()->name};
    graphs::Port &port = append_port(*graphs::find_id(graph.kernels, end.card->id), end.side);
    if (!type_of(other).empty())
        port.type = type_of(other);
    return {end.card->name, port.name};
}

void tie_buffer(Graph &graph, const WireEnd &buffer, const WireEnd &to)
{
    Kernel &kernel = *graphs::find_id(graph.kernels, to.card->id);
    graphs::BufferUse use;
    use.field = to.pin() ? to.pin()->name : graphs::unique_field_name(kernel, buffer.card->name);
    use.buffer = buffer.card->name;
    const auto old = std::ranges::find(kernel.buffers, use.field, &graphs::BufferUse::field);
    if (old == kernel.buffers.end())
        kernel.buffers.push_back(std::move(use));
    else
        old->buffer = use.buffer;
}

void lay_queue(Graph &graph, PortRef from, PortRef to, ElementId moved)
{
    const bool closes_cycle = graphs::would_close_cycle(graph, from.kernel, to.kernel, moved);
    graphs::Queue &queue = moved ? *graphs::find_id(graph.queues, moved) : graph.queues.emplace_back();
    queue.from = std::move(from);
    queue.to = std::move(to);
    queue.feedback = closes_cycle || (queue.feedback && !queue.initial.is_none());
}

std::string kind_fault(const WireEnd &from, const WireEnd &to)
{
    for (const WireEnd *end : {&from, &to}) {
        if (!end->pin() && end->card->kind != Card::Kind::own_kernel)
            return end->card->name +
                   (end->side == Side::input ? " has no input to spare" : " has no output to spare");
        if (end->pin() && end->pin()->kind == Pin::Kind::unknown)
            return end->card->name + " has no port '" + end->pin()->name + "'";
    }
    if (!from.card->is_kernel() && !to.card->is_kernel())
        return "one end must be on a kernel";
    if (is_buffer(from) && to.pin() && !is_buffer(to))
        return "a buffer is no stream; drop it on the kernel itself";
    if (is_buffer(to) && !is_buffer(from))
        return "'" + to.pin()->name + "' takes a read-only buffer";
    return {};
}

} // namespace

WireEnd end_at(const Document &document, const Socket &socket)
{
    return {document.diagram().card(socket.node), socket.side, socket.row};
}

std::string wire_fault(const Document &document, WireEnd a, WireEnd b, const Edge *moved)
{
    if (a.side == b.side)
        return a.side == Side::input ? "both ends are inputs" : "both ends are outputs";
    const auto &[from, to] = a.side == Side::output ? std::pair(a, b) : std::pair(b, a);
    if (std::string fault = kind_fault(from, to); !fault.empty())
        return fault;

    const bool makes_way = moved && moved->to == Socket{to.card->id, to.side, to.row};
    if (to.pin() && to.pin()->connected && !is_buffer(to) && !makes_way)
        return "an input takes one queue, and '" + (to.card->is_kernel() ? to.pin()->name : to.card->name) +
               "' has one";
    if (!type_of(from).empty() && !type_of(to).empty() && type_of(from) != type_of(to) &&
        !adopter(document, from, to))
        return from.card->name + " gives " + type_of(from) + ", but " + to.card->name + " takes " +
               type_of(to);
    return {};
}

std::optional<WireEnd> best_end(const Document &document, const Card &card, const WireEnd &other,
                                const Edge *moved)
{
    const Side side = opposite(other.side);
    const auto merit = [&](const WireEnd &end) {
        if (!wire_fault(document, end, other, moved).empty())
            return 0;
        if (!end.pin())
            return 2;
        return end.pin()->connected ? 1 : 3 + (type_of(end) == type_of(other));
    };
    std::optional<WireEnd> best;
    for (int row = 0, best_merit = 0; row <= std::ssize(card.pins(side)); ++row)
        if (const int found = merit({&card, side, row}); found > best_merit) {
            best = {&card, side, row};
            best_merit = found;
        }
    return best;
}

void lay_wire(Graph &graph, const Document &document, WireEnd a, WireEnd b, const Edge *moved)
{
    const auto &[from, to] = a.side == Side::output ? std::pair(a, b) : std::pair(b, a);
    const bool moves_a_queue = moved && moved->is_queue() && from.card->is_kernel() && to.card->is_kernel();
    if (moved && !moves_a_queue)
        cut_wire(graph, *moved);
    if (const WireEnd *end = adopter(document, from, to))
        adopt(graph, *end, type_of(end == &from ? to : from));

    if (from.card->kind == Card::Kind::buffer) {
        tie_buffer(graph, from, to);
    } else if (from.card->kind == Card::Kind::input) {
        graphs::find_id(graph.inputs, from.card->id)->to.push_back(port_at(graph, to, from));
    } else if (to.card->kind == Card::Kind::output) {
        graphs::find_id(graph.outputs, to.card->id)->from = port_at(graph, from, to);
    } else {
        PortRef writer = port_at(graph, from, to);
        lay_queue(graph, std::move(writer), port_at(graph, to, from), moves_a_queue ? moved->id : 0);
    }
}

void cut_wire(Graph &graph, const Edge &edge)
{
    if (graphs::GraphInput *input = graphs::find_id(graph.inputs, edge.id))
        std::erase(input->to, edge.input);
    else if (graphs::GraphOutput *output = graphs::find_id(graph.outputs, edge.id))
        output->from = {};
    else
        graphs::remove_elements(graph, std::span(&edge.id, 1));
}

} // namespace danbi::studio
