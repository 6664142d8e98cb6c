// Takes a part out of a graph, and puts one in.
#include "graphs/model/edits.h"

#include "graphs/model/lookup.h"
#include "graphs/model/names.h"
#include "graphs/model/reference.h"
#include "graphs/model/uses.h"

#include <unordered_map>
#include <unordered_set>

namespace danbi::graphs {

namespace {

using NameSet = std::unordered_set<std::string>;

template <class T, class Wanted>
std::vector<T> those(const std::vector<T> &list, const Wanted &is_wanted)
{
    std::vector<T> chosen;
    std::ranges::copy_if(list, std::back_inserter(chosen), is_wanted);
    return chosen;
}

template <class Named>
NameSet names_of(const std::vector<Named> &list)
{
    NameSet names;
    for (const Named &each : list)
        names.insert(each.name);
    return names;
}

void add_needed_params(Graph &part, const Graph &graph)
{
    part.params = those(graph.params, refers_to_param(part));
}

void add_needed_records(Graph &part, const Graph &graph)
{
    // Each round adds the records that those of the last round contain.
    for (std::size_t before = graph.records.size() + 1; before != part.records.size();) {
        before = part.records.size();
        NameSet used;
        for_each_record_use(part, [&](const std::string &type) { used.insert(type); });
        part.records = those(graph.records, [&](const Record &record) { return used.contains(record.name); });
    }
}

// Its place in another file would mislead both the writer and the list of problems.
Value without_position(const Value &value)
{
    std::vector<Entry> entries = value.entries();
    for (Entry &entry : entries)
        entry.value = without_position(entry.value);
    Spelling spelling = value.spelling();
    spelling.position = {};
    return (value.is_table() ? Value::table(std::move(entries)) : value).spelled(std::move(spelling));
}

void make_new(Graph &part, Point offset)
{
    const auto renew = [](auto &list) {
        for (Element &element : list) {
            element.id = new_id();
            element.written = without_position(element.written);
        }
    };
    for_each_list(part, renew);
    for_each_part_list(part, [&](auto &list, const Element &) { renew(list); });
    for_each_node_list(part, [&](auto &nodes) {
        for (Node &node : nodes) {
            node.written_position = without_position(node.written_position);
            if (node.position)
                node.position = Point{node.position->x + offset.x, node.position->y + offset.y};
        }
    });
}

using NewNames = std::unordered_map<std::string, std::string>;

// Renames those of `added` whose names are `taken`.
template <class Named>
NewNames rename_clashes(std::vector<Named> &added, const NameSet &taken)
{
    NewNames renamed, last_of_stem;
    NameSet all = names_of(added);
    all.insert(taken.begin(), taken.end());
    for (Named &each : added) {
        if (!taken.contains(each.name))
            continue;
        // Counting on from the last name of this stem keeps a large paste linear.
        const std::string stem = each.name.substr(0, each.name.find_last_not_of("0123456789") + 1);
        std::string &name = last_of_stem.try_emplace(stem, each.name).first->second;
        name = unique_name(name, [&](const std::string &tried) { return all.contains(tried); });
        renamed.emplace(each.name, name);
        all.insert(name);
        each.name = name;
    }
    return renamed;
}

auto applying(const NewNames &renamed)
{
    return [&renamed](std::string &name) {
        if (const auto found = renamed.find(name); found != renamed.end())
            name = found->second;
    };
}

void settle_records(Graph &part, const Graph &graph)
{
    // A renamed record changes those that contain it, which may then clash in their turn.
    const auto clashes = [&](const Record &record) {
        const Record *present = find_name(graph.records, record.name);
        return present && present->fields != record.fields;
    };
    for (auto clash = part.records.begin();
         (clash = std::ranges::find_if(part.records, clashes)) != part.records.end();) {
        const NewNames renamed{{clash->name, unique_name(clash->name, [&](const std::string &name) {
                                    return find_name(graph.records, name) || find_name(part.records, name);
                                })}};
        applying(renamed)(clash->name);
        for_each_record_use(part, applying(renamed));
    }
    std::erase_if(part.records, [&](const Record &record) { return find_name(graph.records, record.name); });
}

void settle_buffers(Graph &part, const Graph &graph)
{
    NameSet used;
    for_each_buffer_use(part, [&](const std::string &name) { used.insert(name); });
    std::erase_if(part.buffers, [&](const Buffer &buffer) {
        const Buffer *present = find_name(graph.buffers, buffer.name);
        return present && used.contains(buffer.name) && present->type == buffer.type &&
               present->file == buffer.file && present->values == buffer.values;
    });
    const NewNames renamed = rename_clashes(part.buffers, names_of(graph.buffers));
    for_each_buffer_use(part, applying(renamed));
}

void settle_kernels(Graph &part, const Graph &graph)
{
    const NameSet taken = names_of(graph.kernels);
    for (Kernel &kernel : part.kernels)
        if (kernel.use.empty() && taken.contains(kernel.name))
            kernel.function = kernel.function_name();
    const NewNames renamed = rename_clashes(part.kernels, taken);
    for_each_port_use(part, [&](PortRef &end) { applying(renamed)(end.kernel); });
}

void settle_own_ports(Graph &part, const Graph &graph)
{
    NameSet taken = names_of(graph.inputs);
    taken.merge(names_of(graph.outputs));
    rename_clashes(part.inputs, taken);
    rename_clashes(part.outputs, taken);
}

template <class T>
void append(std::vector<T> &list, std::vector<T> &added)
{
    std::ranges::move(added, std::back_inserter(list));
}

} // namespace

Graph select_elements(const Graph &graph, std::span<const ElementId> ids)
{
    const std::unordered_set<ElementId> selected(ids.begin(), ids.end());
    const auto is_selected = [&](const Element &element) { return selected.contains(element.id); };
    Graph part;
    part.kernels = those(graph.kernels, is_selected);
    part.inputs = those(graph.inputs, is_selected);
    part.outputs = those(graph.outputs, is_selected);
    part.stickies = those(graph.stickies, is_selected);

    const NameSet kernels = names_of(part.kernels);
    const auto is_inside = [&](const PortRef &end) { return kernels.contains(end.kernel); };
    part.queues =
        those(graph.queues, [&](const Queue &queue) { return is_inside(queue.from) && is_inside(queue.to); });
    part.tickets = those(graph.tickets, [&](const Ticket &ticket) { return is_inside(ticket.issuer); });
    for (GraphInput &input : part.inputs)
        input.to = those(input.to, is_inside);
    for (GraphOutput &output : part.outputs)
        if (!is_inside(output.from))
            output.from = {};

    NameSet buffers;
    for_each_buffer_use(part, [&](const std::string &name) { buffers.insert(name); });
    part.buffers = those(
        graph.buffers, [&](const Buffer &each) { return is_selected(each) || buffers.contains(each.name); });
    add_needed_params(part, graph);
    add_needed_records(part, graph);
    if (std::ranges::any_of(part.kernels, [](const Kernel &kernel) { return kernel.use.empty(); }))
        part.libraries = graph.libraries;
    return part;
}

std::vector<ElementId> insert_elements(Graph &graph, Graph part, Point offset)
{
    make_new(part, offset);
    settle_records(part, graph);
    settle_buffers(part, graph);
    settle_kernels(part, graph);
    settle_own_ports(part, graph);
    rename_clashes(part.stickies, names_of(graph.stickies));
    std::erase_if(part.params, [&](const Param &param) { return find_name(graph.params, param.name); });
    std::erase_if(part.libraries,
                  [&](const std::string &name) { return std::ranges::count(graph.libraries, name); });

    std::vector<ElementId> added;
    const auto note_ids = [&](const auto &list) {
        for (const Element &element : list)
            added.push_back(element.id);
    };
    for_each_node_list(part, note_ids);
    note_ids(part.queues);

    append(graph.libraries, part.libraries);
    append(graph.params, part.params);
    append(graph.records, part.records);
    append(graph.buffers, part.buffers);
    append(graph.inputs, part.inputs);
    append(graph.outputs, part.outputs);
    append(graph.kernels, part.kernels);
    append(graph.queues, part.queues);
    append(graph.tickets, part.tickets);
    append(graph.stickies, part.stickies);
    return added;
}

} // namespace danbi::graphs
