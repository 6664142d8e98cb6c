// Renaming, with every reference kept right.
#include "graphs/model/edits.h"

#include "graphs/model/lookup.h"
#include "graphs/model/names.h"
#include "graphs/model/reference.h"
#include "graphs/model/uses.h"

#include <fmt/core.h>

#include <unordered_set>

namespace danbi::graphs {

namespace {

struct Renaming {
    std::string from, to;

    void operator()(std::string &name) const
    {
        if (name == from)
            name = to;
    }
};

bool have_same_function(const Kernel &a, const Kernel &b)
{
    return a.id == b.id || (a.use.empty() && b.use.empty() && a.function_name() == b.function_name());
}

void rename_kernel(Graph &graph, Kernel &kernel, const Renaming &rename)
{
    if (kernel.function.empty() && std::ranges::count_if(graph.kernels, [&](const Kernel &other) {
                                       return have_same_function(kernel, other);
                                   }) > 1)
        kernel.function = kernel.name;
    // Of two kernels with one name, the first keeps the queues.
    const bool owns_the_name = find_name(graph.kernels, rename.from) == &kernel;
    kernel.name = rename.to;
    if (owns_the_name)
        for_each_port_use(graph, [&](PortRef &end) { rename(end.kernel); });
}

void rename_param(Graph &graph, const Renaming &rename)
{
    const bool count_is_implied = !find_name(graph.params, rename.from + "_count");
    const auto new_name = [&](const std::string &name) {
        if (count_is_implied && name == rename.from + "_count")
            return rename.to + "_count";
        return name == rename.from ? rename.to : name;
    };
    for_each_param_use(graph, [&](Value &value) { value = map_names(value, new_name); });
}

void rename_input_uses(Kernel &kernel, const Renaming &rename)
{
    const auto new_name = [&](const std::string &name) { return name == rename.from ? rename.to : name; };
    for_each_kernel_value(kernel, [&](Value &value) { value = map_ports(value, new_name); });
    for_each_port(kernel, [&](Port &port) {
        if (!port.like.empty())
            rename(port.like);
    });
}

// Kernels that share a function must keep agreeing, so a port, a parameter or a field changes in all.
void rename_part(Graph &graph, Kernel &owner, ElementId id, const std::string &name)
{
    std::unordered_set<std::string> sharers;
    const auto rename_in = [&](auto list, auto member) {
        auto *part = find_id(owner.*list, id);
        if (!part)
            return std::optional<Renaming>();
        const Renaming rename{part->*member, name};
        part->*member = name;
        for (Kernel &kernel : graph.kernels) {
            if (!have_same_function(kernel, owner))
                continue;
            sharers.insert(kernel.name);
            if (&kernel != &owner)
                for (auto &each : kernel.*list)
                    rename(each.*member);
        }
        return std::optional(rename);
    };
    rename_in(&Kernel::params, &Param::name);
    rename_in(&Kernel::buffers, &BufferUse::field);
    for (const auto ports : {&Kernel::inputs, &Kernel::outputs}) {
        const auto rename = rename_in(ports, &Port::name);
        if (!rename || has_field(owner, rename->from))
            continue;
        for_each_port_use(graph, [&](PortRef &end) {
            if (sharers.contains(end.kernel))
                (*rename)(end.port);
        });
        for (Kernel &kernel : graph.kernels)
            if (sharers.contains(kernel.name))
                rename_input_uses(kernel, *rename);
    }
}

// Renames a field of `renamed` wherever items are typed out as tables.
struct FieldRenaming {
    const Graph &graph;
    const Record &renamed;
    Renaming rename;

    Value in_items(const Value &items, const std::string &type) const
    {
        const Record *record = find_name(graph.records, type);
        if (!record || !items.is_array())
            return items;
        std::vector<Value> changed = items.items();
        for (Value &item : changed)
            item = in_item(item, *record).spelled(item.spelling());
        return Value::array(std::move(changed)).spelled(items.spelling());
    }

    Value in_field(const Value &value, const Field &field) const
    {
        const Record *record = find_name(graph.records, field.type);
        if (field.count || !record)
            return in_items(value, field.type);
        return in_item(value, *record).spelled(value.spelling());
    }

    Value in_item(const Value &item, const Record &record) const
    {
        if (item.is_array()) {
            std::vector<Value> values = item.items();
            for (std::size_t i = 0; i < std::min(values.size(), record.fields.size()); ++i)
                values[i] = in_field(values[i], record.fields[i]);
            return Value::array(std::move(values));
        }
        std::vector<Entry> entries = item.entries();
        for (Entry &entry : entries) {
            if (const Field *field = find_name(record.fields, entry.key))
                entry.value = in_field(entry.value, *field);
            if (&record == &renamed)
                rename(entry.key);
        }
        return item.is_table() ? Value::table(std::move(entries)) : item;
    }
};

// The item type as far as this file tells it.
std::string type_carried(const Graph &graph, const Queue &queue)
{
    std::string generic;
    for (const PortRef *end : {&queue.from, &queue.to}) {
        const Kernel *kernel = find_name(graph.kernels, end->kernel);
        if (!kernel)
            continue;
        if (const Port *port = find_name(end == &queue.from ? kernel->outputs : kernel->inputs, end->port))
            return port->type;
        if (generic.empty())
            generic = kernel->type;
    }
    return generic;
}

void rename_field(Graph &graph, const Record &record, Field &field, const std::string &name)
{
    const FieldRenaming renaming{graph, record, {field.name, name}};
    for (Buffer &buffer : graph.buffers)
        buffer.values = renaming.in_items(buffer.values, buffer.type);
    for (Queue &queue : graph.queues)
        if (queue.initial.is_array())
            queue.initial = renaming.in_items(queue.initial, type_carried(graph, queue));
    field.name = name;
}

// Nothing if `id` is not in the list.
template <class Named>
std::optional<std::string> fault_among(const std::vector<Named> &list, ElementId id, const std::string &name,
                                       std::string_view noun, std::optional<NameUse> use = {})
{
    if (!find_id(list, id))
        return {};
    if (std::ranges::any_of(list, [&](const Named &each) { return each.name == name && each.id != id; }))
        return fmt::format("another {} is named '{}'", noun, name);
    return use ? name_fault(name, *use) : identifier_fault(name);
}

std::string part_fault(Kernel kernel, ElementId id, const std::string &name)
{
    if (const auto fault = fault_among(kernel.params, id, name, "parameter", NameUse::member))
        return *fault;
    const auto is_renamed = [&](const Element &part) { return part.id == id; };
    std::erase_if(kernel.inputs, is_renamed);
    std::erase_if(kernel.outputs, is_renamed);
    std::erase_if(kernel.buffers, is_renamed);
    if (has_field(kernel, name))
        return fmt::format("'{}' already has a port or a buffer named '{}'", kernel.name, name);
    return name_fault(name, NameUse::kernel_field);
}

} // namespace

std::string rename_fault(const Graph &graph, ElementId id, const std::string &name)
{
    if ((find_id(graph.inputs, id) && find_name(graph.outputs, name)) ||
        (find_id(graph.outputs, id) && find_name(graph.inputs, name)))
        return fmt::format("another port is named '{}'", name);
    for (const auto &fault : {
             fault_among(graph.kernels, id, name, "kernel"),
             fault_among(graph.params, id, name, "parameter"),
             fault_among(graph.records, id, name, "type", NameUse::record),
             fault_among(graph.buffers, id, name, "buffer"),
             fault_among(graph.inputs, id, name, "port"),
             fault_among(graph.outputs, id, name, "port"),
             fault_among(graph.stickies, id, name, "sticky"),
         })
        if (fault)
            return *fault;

    const ElementId owner = owner_of(graph, id);
    if (const Kernel *kernel = find_id(graph.kernels, owner))
        return part_fault(*kernel, id, name);
    if (const Record *record = find_id(graph.records, owner))
        return *fault_among(record->fields, id, name, "field", NameUse::member);
    return "this has no name";
}

bool rename_element(Graph &graph, ElementId id, const std::string &name)
{
    if (!rename_fault(graph, id, name).empty())
        return false;

    const ElementId owner = owner_of(graph, id);
    if (Kernel *kernel = find_id(graph.kernels, owner)) {
        if (owner != id)
            rename_part(graph, *kernel, id, name);
        else if (kernel->name != name)
            rename_kernel(graph, *kernel, {kernel->name, name});
    } else if (Record *record = find_id(graph.records, owner)) {
        if (Field *field = find_id(record->fields, id)) {
            rename_field(graph, *record, *field, name);
        } else {
            if (const Renaming rename{record->name, name}; !rename.from.empty())
                for_each_record_use(graph, std::cref(rename));
            record->name = name;
        }
    } else if (Param *param = find_id(graph.params, id)) {
        rename_param(graph, {param->name, name});
        param->name = name;
    } else if (Node *node = find_node(graph, id)) {
        if (const Renaming rename{node->name, name}; find_id(graph.buffers, id))
            for_each_buffer_use(graph, std::cref(rename));
        node->name = name;
    }
    return true;
}

} // namespace danbi::graphs
