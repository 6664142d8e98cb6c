// Queues, a subgraph's own ports, and ports that nothing reaches.
#include "graphs/analysis/check_cache.h"
#include "graphs/analysis/left_out.h"
#include "graphs/model/types.h"

#include <fmt/core.h>

#include <unordered_set>

namespace danbi::graphs {

namespace {

// False if the input has a queue already.
bool tie_input(const Scope &scope, Pin &pin, const PortRef &name, const Site &site, bool is_queue)
{
    if (!pin.tied_to) {
        pin.tied_to = site.element;
        return true;
    }
    const int line = pin.tied_to->where().line;
    scope.error(site,
                fmt::format("'{}' already has a queue{}, and an input has exactly one", name.text(),
                            line ? fmt::format(" (line {})", line) : ""),
                is_queue ? std::optional(removal_of(site.element->id, "Remove this queue")) : std::nullopt);
    return false;
}

std::optional<Fix> retyping(const Card &card, const ResolvedPort &port, const std::string &type)
{
    const auto &types = card.interface.types;
    if (!port.id && (!card.interface.generic || port.type != card.kernel->type ||
                     !(types.empty() || std::ranges::count(types, type))))
        return {};
    return fix_in(&Graph::kernels, card.kernel->id,
                  fmt::format("Make '{}.{}' {}", card.kernel->name, port.name, type),
                  [id = port.id, type](Kernel &edited) {
                      if (Port *input = find_id(edited.inputs, id))
                          input->type = type;
                      else if (!id)
                          edited.type = type;
                  });
}

std::optional<Insertion> conversion(const Queue &queue, const std::string &given, const std::string &taken)
{
    const NumberType *from = find_number_type(given), *to = find_number_type(taken);
    if (!from || !to || (from->kind == NumberType::Kind::complex && to->kind != from->kind))
        return {};
    return Insertion{queue.id, "flow.convert", given, {{"to", taken}}};
}

void check_initial(const Scope &scope, const Queue &queue, const std::string &type)
{
    if (queue.initial.is_none() || type.empty())
        return;
    const std::string fault =
        scope.run.context.cache().items_fault(queue.initial, type, scope.run.result.records);
    if (!fault.empty())
        scope.error({&queue, nullptr, "initial"},
                    fmt::format("initial items of the queue to '{}': {}", queue.to.text(), fault));
}

void check_queue(Sheet &sheet, const Queue &queue)
{
    const Scope &scope = sheet.scope;
    const Site site{&queue};
    Bound capacity;
    if (!queue.capacity.is_none())
        capacity = bind_count(scope, sheet.params, queue.capacity, 1,
                              {site.at("capacity"), "capacity of the queue to '" + queue.to.text() + "'"});

    const End from = find_end(sheet, queue.from, Side::output, site.at("from"));
    if (from)
        from.pin->tied_to = &queue;
    const End to = find_end(sheet, queue.to, Side::input, site.at("to"));
    if (!to || !tie_input(scope, *to.pin, queue.to, site.at("to"), true) || !from)
        return;

    const std::string &type = from.port->type;
    if (!type.empty() && !to.port->type.empty() && type != to.port->type) {
        Problem problem = problem_at(site.at("to"), Severity::error,
                                     fmt::format("'{}' gives {}, but '{}' takes {}", queue.from.text(), type,
                                                 queue.to.text(), to.port->type),
                                     retyping(*to.card, *to.port, type));
        problem.insertion = conversion(queue, type, to.port->type);
        if (problem.insertion && !problem.fix)
            problem.fix = problem.insertion->fix();
        scope.report(std::move(problem));
    }
    check_initial(scope, queue, type);
    for (const Route &writer : from.pin->routes)
        for (const Route &reader : to.pin->routes)
            plan_queue(scope, queue, type, capacity, writer, reader);
}

void add_own_input(Sheet &sheet, const GraphInput &input, Card &card)
{
    const Scope &scope = sheet.scope;
    const Site site{&input, nullptr, "to"};
    ResolvedPort &port =
        card.interface.inputs.emplace_back(ResolvedPort{.name = input.name, .note = input.note});
    Pin &pin = card.inputs.emplace_back();
    if (input.to.empty())
        scope.unfinished(site, fmt::format("the input '{}' leads nowhere: 'to' lists the ports that it feeds",
                                           input.name));
    else if (std::ranges::all_of(input.to, [&](const PortRef &name) { return disabled_card(sheet, name); }))
        refuse_cut_off(scope, site, fmt::format("the input '{}' leads nowhere", input.name),
                       *disabled_card(sheet, input.to.front()));
    for (const PortRef &name : input.to) {
        if (disabled_card(sheet, name))
            continue;
        const End end = find_end(sheet, name, Side::input, site);
        if (!end || !tie_input(scope, *end.pin, name, site, false))
            continue;
        if (port.type.empty())
            port.type = end.port->type;
        else if (!end.port->type.empty() && end.port->type != port.type)
            scope.error(site, fmt::format("the input '{}' carries {}, but '{}' takes {}", input.name,
                                          port.type, name.text(), end.port->type));
        for (Route route : end.pin->routes) {
            route.legs.insert(route.legs.begin(), {scope.path, {"", input.name}, name});
            pin.routes.push_back(std::move(route));
        }
    }
    claim_for_input(sheet, input, pin);
}

void add_own_output(Sheet &sheet, const GraphOutput &output, Card &card)
{
    const End end = find_end(sheet, output.from, Side::output, {&output, nullptr, "from"});
    card.interface.outputs.push_back(
        {.name = output.name, .type = end ? end.port->type : "", .note = output.note});
    Pin &pin = card.outputs.emplace_back();
    if (!end)
        return;
    end.pin->tied_to = &output;
    if (!end.card->kernel->enabled)
        return refuse_cut_off(sheet.scope, {&output, nullptr, "from"},
                              fmt::format("nothing feeds the output '{}'", output.name), *end.card);
    pin.routes = end.pin->routes;
    for (Route &route : pin.routes)
        route.legs.push_back({sheet.scope.path, output.from, {"", output.name}});
}

void check_loose(const Scope &scope, const Card &card, bool is_input)
{
    const Kernel &kernel = *card.kernel;
    const std::vector<ResolvedPort> &ports = is_input ? card.interface.inputs : card.interface.outputs;
    for (std::size_t i = 0; i < ports.size(); ++i) {
        const Pin &pin = (is_input ? card.inputs : card.outputs)[i];
        if (pin.tied_to || pin.is_unused)
            continue;
        const Port *own = find_id(is_input ? kernel.inputs : kernel.outputs, ports[i].id);
        const Site site{&kernel, own, {}, ports[i].name};
        const std::string fault =
            is_input ? fmt::format("no queue feeds the input '{}.{}'", kernel.name, ports[i].name)
                     : fmt::format("no queue reads the output '{}.{}'", kernel.name, ports[i].name);
        if (pin.cut_off_by)
            refuse_cut_off(scope, site, fault, *pin.cut_off_by, is_input ? nullptr : &kernel);
        else
            scope.unfinished(site, fault);
    }
}

} // namespace

void plan_queue(const Scope &scope, const Queue &queue, const std::string &type, const Bound &capacity,
                const Route &from, const Route &to)
{
    if (from.is_junction || to.is_junction)
        return hold_queue(scope, queue, type, capacity, from, to);
    Plan &plan = scope.run.plan;
    PlanQueue &planned =
        plan.queues.emplace_back(PlanQueue{.from = {plan.kernels[from.kernel].name, from.port},
                                           .to = {plan.kernels[to.kernel].name, to.port},
                                           .type = type,
                                           .feedback = queue.feedback,
                                           .initial = queue.initial,
                                           .legs = from.legs});
    if (!queue.capacity.is_none())
        planned.capacity = capacity.expression;
    planned.legs.push_back({scope.path, queue.from, queue.to});
    planned.legs.insert(planned.legs.end(), to.legs.begin(), to.legs.end());
    scope.run.edges.push_back({&scope, &queue, from.kernel, to.kernel, from.push, to.pop, to.peek,
                               known_count(capacity), find_number_type(type) != nullptr, from.index,
                               to.index});
    plan_claims(plan, to);
}

void check_queues(Sheet &sheet)
{
    for (const Queue &queue : sheet.scope.graph().queues)
        if (!leave_out_queue(sheet, queue))
            check_queue(sheet, queue);
}

Card check_own_ports(Sheet &sheet)
{
    Card card;
    std::unordered_set<std::string_view> names;
    for (const GraphInput &input : sheet.scope.graph().inputs) {
        check_name(sheet.scope, input, "port", names.insert(input.name).second);
        add_own_input(sheet, input, card);
    }
    for (const GraphOutput &output : sheet.scope.graph().outputs) {
        check_name(sheet.scope, output, "port", names.insert(output.name).second);
        add_own_output(sheet, output, card);
    }
    return card;
}

void check_loose_ports(const Sheet &sheet)
{
    for (const Card &card : sheet.cards) {
        // No queue can name the second kernel of a name.
        if (sheet.card_named.at(card.kernel->name) != &card || !card.kernel->enabled)
            continue;
        check_loose(sheet.scope, card, true);
        check_loose(sheet.scope, card, false);
    }
}

} // namespace danbi::graphs
