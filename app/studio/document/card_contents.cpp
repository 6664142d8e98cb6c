// Every text here is short whatever the graph holds: an array of a million values is told by its length.
#include "app/studio/document/card_contents.h"

#include "graphs/file/writer.h"
#include "graphs/model/lookup.h"

#include <fmt/core.h>

namespace danbi::studio {
namespace {

using graphs::Interface;
using graphs::Value;

constexpr std::size_t most_listed = 3;
constexpr std::int64_t default_note_width = 240, narrowest_note = 80, widest_note = 2000;
// Further out, painting and routing lose their precision.
constexpr double furthest = 1e7;

void append(std::string &text, const std::string &part, const char *separator = " · ")
{
    if (!text.empty() && !part.empty())
        text += separator;
    text += part;
}

std::string brief(const Value &value)
{
    if (value.is_array())
        return "[" + std::to_string(value.items().size()) + "]";
    if (value.is_string())
        return value.string().empty() ? "\"\"" : value.string();
    return value.is_table() ? "{…}" : graphs::write_value(value);
}

std::string first_items(const Value &array)
{
    std::string text;
    for (std::size_t i = 0; i < std::min(array.items().size(), most_listed); ++i) {
        const Value &item = array.items()[i];
        const bool is_complex = item.items().size() == 2;
        append(text, is_complex ? '[' + first_items(item) + ']' : brief(item), ", ");
    }
    return text;
}

// A short array is written out. A large round number gets the prefix with which it can also be typed, so
// 108_000_000 reads 108M.
std::string brief_setting(const Value &value)
{
    if (value.is_array())
        return value.items().size() <= most_listed ? '[' + first_items(value) + ']'
                                                   : std::to_string(value.items().size()) + " values";
    const double number = value.real();
    for (const auto &[unit, prefix] : {std::pair{1e9, 'G'}, {1e6, 'M'}, {1e3, 'k'}})
        if (std::abs(number) >= std::max(unit, 1e4) && std::abs(number) < 1e3 * unit &&
            std::fmod(number, unit / 100) == 0)
            return fmt::format("{:g}{}", number / unit, prefix);
    return brief(value);
}

Card card_of(const graphs::Node &node, Card::Kind kind, std::string subtitle)
{
    const auto in_reach = [](double at) { return at == at ? std::clamp(at, -furthest, furthest) : 0; };
    const graphs::Point at = node.position.value_or(graphs::Point());
    return {.kind = kind,
            .id = node.id,
            .name = node.name,
            .title = node.name,
            .subtitle = std::move(subtitle),
            .rect = {in_reach(at.x), in_reach(at.y), 0, 0}};
}

Card::Kind kind_of(Interface::Origin origin)
{
    switch (origin) {
    case Interface::Origin::own:
        return Card::Kind::own_kernel;
    case Interface::Origin::library:
        return Card::Kind::library_kernel;
    case Interface::Origin::subgraph:
        return Card::Kind::subgraph;
    case Interface::Origin::missing:
        break;
    }
    return Card::Kind::missing_kernel;
}

std::vector<Pin> port_pins(const std::vector<graphs::ResolvedPort> &ports)
{
    std::vector<Pin> pins;
    pins.reserve(ports.size());
    for (const graphs::ResolvedPort &port : ports) {
        std::string detail = port.type.empty() ? "?" : port.type;
        if (const auto rate = port.pop ? port.pop : port.push)
            detail += " ×" + std::to_string(*rate);
        if (port.peek && port.peek != port.pop)
            detail += " peek " + std::to_string(*port.peek);
        pins.push_back({.id = port.id, .name = port.name, .type = port.type, .detail = std::move(detail)});
    }
    return pins;
}

void add_buffer_pins(Card &card, const graphs::Kernel &kernel, const Interface &interface)
{
    for (const graphs::Setting &offered : interface.buffers) {
        // One that may stand in for a parameter takes no room until it does.
        if (std::ranges::count(interface.params, offered.name, &graphs::Setting::name) == 0 ||
            std::ranges::count(kernel.buffers, offered.name, &graphs::BufferUse::field) > 0)
            card.inputs.push_back(
                {.kind = Pin::Kind::buffer, .name = offered.name, .type = offered.type, .detail = "buffer"});
    }
    for (const graphs::BufferUse &use : kernel.buffers) {
        const auto is_offered = [&](const Pin &pin) {
            return pin.kind == Pin::Kind::buffer && pin.name == use.field;
        };
        if (const auto pin = std::ranges::find_if(card.inputs, is_offered); pin != card.inputs.end())
            pin->id = use.id;
        else
            card.inputs.push_back(
                {.kind = Pin::Kind::buffer, .id = use.id, .name = use.field, .detail = "buffer"});
    }
}

std::string traits(const Interface &interface)
{
    if (interface.origin == Interface::Origin::missing)
        return "not found";
    if (interface.origin == Interface::Origin::subgraph)
        return "subgraph";
    std::string text = interface.form == graphs::Form::block ? "block" : "dynamic";
    append(text, interface.blocking ? "blocking" : interface.parallel ? "parallel" : "sequential");
    return text;
}

} // namespace

Card make_card(const graphs::Kernel &kernel, const Interface &interface)
{
    Card card =
        card_of(kernel, kind_of(interface.origin), kernel.use.empty() ? kernel.source_name() : kernel.use);
    if (!kernel.label.empty()) {
        card.title = kernel.label;
        card.subtitle = kernel.name + " · " + card.subtitle;
    }
    card.lines.reserve(kernel.params.size());
    for (const auto &setting : kernel.params)
        card.lines.push_back(setting.name + " = " + brief_setting(setting.value));
    card.text = !kernel.enabled ? "disabled" : kernel.bypass ? "bypassed" : traits(interface);
    card.enabled = kernel.enabled;
    card.bypass = kernel.bypass;
    card.use = kernel.use;
    card.parallel = interface.parallel;
    card.inputs = port_pins(interface.inputs);
    card.outputs = port_pins(interface.outputs);
    card.links = interface.links;
    add_buffer_pins(card, kernel, interface);
    return card;
}

Card make_card(const graphs::Buffer &buffer)
{
    const std::vector<Value> &values = buffer.values.items();
    const std::string contents =
        buffer.file.empty() ? " ×" + std::to_string(values.size()) : " · " + buffer.file;
    Card card = card_of(buffer, Card::Kind::buffer, buffer.type + contents);
    for (std::size_t i = 0; i < most_listed; ++i)
        card.lines.push_back(i < values.size() ? brief(values[i]) : buffer.file.empty() ? "" : "…");
    card.outputs = {{.kind = Pin::Kind::buffer, .type = buffer.type}};
    return card;
}

Card make_card(const graphs::Sticky &sticky)
{
    Card card = card_of(sticky, Card::Kind::note, {});
    card.rect.setWidth(
        double(std::clamp(sticky.width.value_or(default_note_width), narrowest_note, widest_note)));
    card.text = sticky.text;
    card.lines = wrap_note(sticky.text, card.rect.width() - 2 * card_metrics::padding);
    return card;
}

Card make_card(const graphs::GraphInput &input)
{
    Card card = card_of(input, Card::Kind::input, "graph input");
    card.outputs.emplace_back();
    return card;
}

Card make_card(const graphs::GraphOutput &output)
{
    Card card = card_of(output, Card::Kind::output, "graph output");
    card.inputs.emplace_back();
    return card;
}

std::string queue_caption(const graphs::Queue &queue)
{
    std::string text;
    if (const std::size_t count = queue.initial.items().size(); count > most_listed)
        text = std::to_string(count) + " initial items";
    else if (count > 0)
        text = "starts with " + first_items(queue.initial);
    if (!queue.capacity.is_none())
        append(text, queue.feedback || queue.capacity.is_integer() ? "holds " + brief(queue.capacity)
                                                                   : brief(queue.capacity));
    return text;
}

} // namespace danbi::studio
