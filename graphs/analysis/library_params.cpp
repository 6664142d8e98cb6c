// A library kernel's parameters: their limits, and the fixed ones that shape its ports and its code.
#include "graphs/analysis/draft.h"

#include "graphs/analysis/graph_params.h"
#include "graphs/analysis/records.h"
#include "graphs/file/pack_faults.h"
#include "graphs/model/bounds.h"
#include "graphs/model/limits.h"
#include "graphs/model/reference.h"
#include "graphs/model/types.h"

#include <fmt/core.h>

namespace danbi::graphs {

namespace {

// A parameter that names a type, and lists no choices, takes any.
std::vector<std::string> offered_choices(const Draft &draft, const PackParam &param)
{
    std::vector<std::string> choices = choice_texts(param);
    if (!param.names_a_type() || !choices.empty())
        return choices;
    for (const NumberType &number : number_types())
        choices.emplace_back(number.name);
    for (const Record &record : draft.scope().run.result.records)
        choices.push_back(record.name);
    return choices;
}

std::vector<Setting> offered_settings(const Draft &draft)
{
    std::vector<Setting> settings;
    for (const PackParam &param : draft.library->params) {
        std::string type = draft.specialised(param.value_type());
        if (!type.empty() && !is_param_type(type)) {
            draft.scope().error(draft.at("type"), fmt::format("the parameter '{}' of {} cannot be {}",
                                                              param.name, draft.kernel.use, type));
            type.clear();
        }
        const bool follows_type = param.names_a_type() && param.value.string() == generic_type;
        settings.push_back({param.name, std::move(type), param.note,
                            follows_type ? Value(draft.function.item_type) : param.value,
                            offered_choices(draft, param), param.fixed, param.follows, param.live,
                            param.devices, param.min, param.max, param.unit});
    }
    return settings;
}

void add_constant(Draft &draft, const PackParam &param, const Param *given, const Value &value)
{
    PlanConstant constant{param.name, param.type, value};
    if (param.names_a_type()) {
        const Site site{&draft.kernel, given, "params"};
        const bool is_reported = !given && value.string().empty();
        constant.value = is_reported ? ""
                                     : checked_type(draft.scope(), site, canonical_type(value.string()),
                                                    draft.kernel.name + '.' + param.name);
    } else if (param.type == "expression" && given) {
        const Source &source = draft.scope().source;
        constant.file = source.folder / std::filesystem::path(source.shown_path).filename();
        constant.position = given->where();
    }
    draft.function.constants.push_back(std::move(constant));
}

// The bindings of one of a group's ports, where a fixed array stands for that port's own item. Ports outside
// a group see its first item.
Bindings at_index(const Draft &draft, Bindings params, std::size_t index)
{
    const auto constant_of = [](const Value &value) { return Bound{{.value = value, .type = "i64"}, value}; };
    for (const PlanConstant &constant : draft.function.constants) {
        if (const auto &items = constant.value.items(); constant.type == "i64[]" && index < items.size()) {
            params[constant.name] = constant_of(items[index].integer());
            params.emplace(constant.name + "_count", constant_of(items.size()));
        }
    }
    return params;
}

// Rates may use NAME_sum of a fixed array.
void add_sums(const Draft &draft, Bindings &params)
{
    for (const PackParam &param : draft.library->params) {
        if (!param.fixed || param.type != "i64[]")
            continue;
        const Bound &array = params.at(param.name);
        std::int64_t sum = 0;
        for (const Value &item : array.value.items())
            if (__builtin_add_overflow(sum, item.integer(), &sum))
                draft.scope().error(draft.at("params"), fmt::format("the sum of '{}' overflows", param.name));
        params.emplace(param.name + "_sum",
                       array.type().empty() ? Bound() : Bound{{.value = sum, .type = "i64"}, sum});
    }
}

bool is_constant(const Draft &draft, const Expression &expression)
{
    const std::string prefix = draft.planned.name + '.';
    if (!expression.name.empty() && expression.operands.empty() &&
        !(expression.name.starts_with(prefix) &&
          find_name(draft.function.constants, std::string_view(expression.name).substr(prefix.size()))))
        return false;
    return std::ranges::all_of(expression.operands,
                               [&](const Expression &operand) { return is_constant(draft, operand); });
}

std::size_t size_of_group(const Draft &draft, const PackPort &group, const Bindings &params)
{
    const Subject subject{draft.at("params"),
                          fmt::format("the number of ports '{}' of '{}'", group.name, draft.kernel.name)};
    const Bound count = bind_count(draft.scope(), params, group.count, 1, subject);
    const auto size = static_cast<std::size_t>(known_count(count).value_or(0));
    if (!is_constant(draft, count.expression))
        draft.scope().error(subject.site, subject.name + " may depend only on fixed parameters");
    else if (size > limits::ports)
        draft.scope().error(subject.site, fmt::format("{} is more than {}", subject.name, limits::ports));
    else if (size > 0) {
        draft.scope().count_pins(size - 1);
        return size;
    }
    return 0;
}

std::set<PortRef> connected_ports(const Graph &graph)
{
    std::set<std::string_view> disabled;
    for (const Kernel &kernel : graph.kernels)
        if (!kernel.enabled)
            disabled.insert(kernel.name);
    std::set<PortRef> ports;
    for (const Queue &queue : graph.queues)
        if (!disabled.contains(queue.from.kernel) && !disabled.contains(queue.to.kernel))
            ports.insert({queue.from, queue.to});
    for (const GraphInput &input : graph.inputs)
        ports.insert(input.to.begin(), input.to.end());
    for (const GraphOutput &output : graph.outputs)
        ports.insert(output.from);
    return ports;
}

// The canvas still shows the port, so that a wire can reach it.
void add_unused_port(Draft &draft, const PackPort &port, bool is_input)
{
    Card &card = draft.card;
    (is_input ? card.interface.inputs : card.interface.outputs)
        .push_back({.name = port.name, .type = draft.specialised(port.type), .note = port.note});
    (is_input ? card.inputs : card.outputs).push_back({.is_unused = true});
}

void add_ports(Draft &draft, const std::vector<PackPort> &ports, const Bindings &params, bool are_inputs)
{
    for (const PackPort &port : ports) {
        const bool is_unused = draft.is_unused(port);
        if (port.optional)
            draft.function.constants.push_back({"has_" + port.name, "bool", Value(!is_unused)});
        if (port.count.is_none()) {
            if (is_unused)
                add_unused_port(draft, port, are_inputs);
            else if (std::ranges::count(draft.function.constants, "i64[]", &PlanConstant::type) > 0)
                check_port(draft, port, at_index(draft, params, 0), are_inputs);
            else
                check_port(draft, port, params, are_inputs);
            continue;
        }
        const std::size_t size = size_of_group(draft, port, params);
        draft.function.groups.push_back({port.name, size});
        for (std::size_t i = 0; i < size; ++i) {
            Port numbered = static_cast<const Port &>(port);
            numbered.name += std::to_string(i);
            draft.port_number = i;
            check_port(draft, numbered, at_index(draft, params, i), are_inputs);
        }
        draft.port_number = 0;
    }
}

// A buffer that has an array parameter's name is optional, and gives that parameter its items.
void take_from_buffer(Draft &draft, const PackParam &param, Bound &bound)
{
    const Kernel &kernel = draft.kernel;
    const auto use = std::ranges::find(kernel.buffers, param.name, &BufferUse::field);
    std::string type(element_type(bound.type()));
    if (use == kernel.buffers.end() || !find_name(draft.library->buffers, param.name) || type.empty())
        return;
    if (const Param *given = find_name(kernel.params, param.name))
        draft.scope().error(
            {&kernel, given, "params"},
            fmt::format("'{}' has '{}' both as a parameter and as a buffer", kernel.name, param.name),
            removal_of(given->id, "Remove the parameter"));
    if (const auto index = bind_buffer(draft.sheet, kernel, *use, type)) {
        const PlanBuffer &buffer = draft.scope().run.plan.buffers[*index];
        bound = {{.kind = Expression::Kind::buffer, .name = buffer.name, .type = bound.type()},
                 buffer.values};
    }
}

// A reference may get another value when the program starts, so it counts as set.
void check_needs(const Draft &draft)
{
    const Kernel &kernel = draft.kernel;
    std::string names;
    for (const std::string &name : draft.library->needs_one_of) {
        const Param *given = find_name(kernel.params, name);
        if ((given && given->value != find_name(draft.library->params, name)->value) ||
            std::ranges::count(kernel.buffers, name, &BufferUse::field) > 0)
            return;
        names += fmt::format("{}'{}'", names.empty() ? "" : " or ", name);
    }
    if (!names.empty())
        draft.scope().unfinished(draft.at("params"),
                                 fmt::format("'{}' needs a value for {}", kernel.name, names));
}

} // namespace

bool Draft::is_unused(const PackPort &port) const
{
    if (!port.optional || !port.count.is_none() || scope().run.is_aside)
        return false;
    if (!sheet.connected)
        sheet.connected = connected_ports(scope().graph());
    return !sheet.connected->contains({kernel.name, port.name});
}

Bindings bind_library_params(Draft &draft)
{
    const Scope &scope = draft.scope();
    std::vector<Setting> &settings = draft.card.interface.params = offered_settings(draft);
    Bindings params = bind_settings(scope, draft.sheet.params, draft.kernel, settings, scope, &draft);
    for (const PackParam &param : draft.library->params) {
        Bound &bound = params.at(param.name);
        take_from_buffer(draft, param, bound);
        const Param *given = find_name(draft.kernel.params, param.name);
        const std::string fault = !given ? ""
                                  : param.fixed && reference_in(given->value)
                                      ? "it shapes the kernel, so it must be written out and be no reference"
                                      : limit_fault(param, bound.value);
        if (!fault.empty()) {
            scope.error({&draft.kernel, given, "params"},
                        fmt::format("parameter '{}' of '{}': {}", param.name, draft.kernel.name, fault));
            bound = {};
        }
        if (param.fixed && !bound.type().empty())
            add_constant(draft, param, given, bound.value);
        else if (param.has_bounds())
            draft.function.limits.push_back({param, param.name});
        if (param.live && (given || param.follows.empty()))
            draft.declare(param, bound);
    }
    check_needs(draft);
    add_sums(draft, params);
    add_library_params(draft, params);
    for (Setting &setting : settings)
        setting.value = params.at(setting.name).value;
    return params;
}

void check_library_ports(Draft &draft, const Bindings &params)
{
    draft.function.form = draft.library->is_block() ? Form::block : Form::dynamic;
    add_ports(draft, draft.library->inputs, params, true);
    add_ports(draft, draft.library->outputs, params, false);
}

} // namespace danbi::graphs
