// A kernel that is left out is checked aside, in a plan that is thrown away along with its problems.
#include "graphs/analysis/left_out.h"

#include "graphs/model/kernel_state.h"
#include "graphs/model/names.h"

#include <fmt/core.h>

namespace danbi::graphs {

namespace {

Unfolding &run_aside(Unfolding &run)
{
    if (run.is_aside)
        return run;
    if (!run.aside) {
        run.aside = std::make_unique<Unfolding>(Unfolding{run.context});
        run.aside->is_aside = true;
        run.aside->result.records = run.result.records;
        run.aside->record_sizes = run.record_sizes;
        run.aside->suggestions_left = 0;
    }
    return *run.aside;
}

Card card_checked_aside(Sheet &sheet, const Kernel &kernel)
{
    const Scope &scope = sheet.scope;
    Unfolding &run = run_aside(scope.run);
    run.result.problems.clear();
    Sheet aside{run.scopes.emplace_back(Scope{run, scope.source, scope.path, scope.card})};
    const auto exchange_names = [&] {
        std::swap(aside.params, sheet.params);
        std::swap(aside.buffers, sheet.buffers);
    };
    Card card;
    exchange_names();
    try {
        card = check_kernel(aside, kernel);
    } catch (const TooLarge &) {
        scope.refuse({&kernel}, run.result.problems.front().message);
    }
    exchange_names();
    card.planned.reset();
    for (std::vector<Pin> *pins : {&card.inputs, &card.outputs})
        for (Pin &pin : *pins)
            pin = {};
    return card;
}

Fix state_fix(const Kernel &kernel, std::string_view verb, KernelState state)
{
    return fix_in(&Graph::kernels, kernel.id, fmt::format("{} '{}'", verb, kernel.name),
                  [state](Kernel &edited) { set_state(edited, state); });
}

bool has_a_header(const PlanFunction &function)
{
    const auto is_whole = [](const PlanField &field) {
        return !field.type.empty() && name_fault(field.name, NameUse::member).empty();
    };
    return is_identifier(function.name) && std::ranges::all_of(function.inputs, is_whole) &&
           std::ranges::all_of(function.outputs, is_whole) &&
           std::ranges::all_of(function.params, is_whole) && std::ranges::all_of(function.buffers, is_whole);
}

} // namespace

std::string bypass_fault(const Interface &interface)
{
    if (interface.origin == Interface::Origin::missing)
        return "its ports are unknown";
    const std::size_t inputs = interface.inputs.size(), outputs = interface.outputs.size();
    if (inputs != 1 || outputs != 1)
        return fmt::format("it has {} input{} and {} output{}, not one of each", inputs,
                           inputs == 1 ? "" : "s", outputs, outputs == 1 ? "" : "s");
    const std::string &taken = interface.inputs.front().type, &given = interface.outputs.front().type;
    if (taken.empty() || given.empty())
        return "the types of its ports are unknown";
    return taken == given ? "" : fmt::format("it takes {}, but gives {}", taken, given);
}

Card left_out_card(Sheet &sheet, const Kernel &kernel)
{
    Card card = card_checked_aside(sheet, kernel);
    if (state_of(kernel) == KernelState::disabled)
        return card;
    if (card.interface.origin == Interface::Origin::missing) // Its own error says best what is wrong.
        return check_kernel(sheet, kernel);
    if (const std::string fault = bypass_fault(card.interface); !fault.empty()) {
        sheet.scope.error({&kernel, nullptr, "bypass"},
                          fmt::format("'{}' cannot be bypassed: {}", kernel.name, fault),
                          state_fix(kernel, "Stop bypassing", KernelState::enabled));
        return card;
    }
    const Route junction{.kernel = sheet.scope.run.junctions++, .is_junction = true};
    card.inputs.front().routes = card.outputs.front().routes = {junction};
    return card;
}

const Card *disabled_card(const Sheet &sheet, const PortRef &end)
{
    const auto found = sheet.card_named.find(end.kernel);
    return found != sheet.card_named.end() && !found->second->kernel->enabled ? found->second : nullptr;
}

bool leave_out_queue(Sheet &sheet, const Queue &queue)
{
    const Card *writer = disabled_card(sheet, queue.from), *reader = disabled_card(sheet, queue.to);
    if (!writer && !reader)
        return false;
    if (const End from = find_end_quietly(sheet, queue.from, Side::output)) {
        if (reader)
            from.pin->cut_off_by = reader;
        else
            from.pin->tied_to = &queue;
    }
    if (const End to = find_end_quietly(sheet, queue.to, Side::input))
        to.pin->cut_off_by = writer;
    return true;
}

void refuse_cut_off(const Scope &scope, const Site &site, const std::string &fault, const Card &disabled,
                    const Kernel *unread)
{
    const Kernel &cause = *disabled.kernel;
    const std::string message = fmt::format("{}, since '{}' is disabled", fault, cause.name);
    const bool is_read = std::ranges::any_of(disabled.outputs, [](const Pin &pin) { return pin.tied_to; });
    if (is_read && bypass_fault(disabled.interface).empty())
        scope.error(site, message + "; to pass its items on, bypass it instead",
                    state_fix(cause, "Bypass", KernelState::bypassed));
    else if (unread)
        scope.error(
            site,
            fmt::format("{}; disable '{}' too, or give the output to a flow.discard", message, unread->name),
            state_fix(*unread, "Disable", KernelState::disabled));
    else
        scope.error(site, message, state_fix(cause, "Enable", KernelState::enabled));
}

void add_left_out_functions(Unfolding &run)
{
    if (!run.aside)
        return;
    std::map<std::filesystem::path, std::set<std::string>> names_in_file;
    for (const PlanFunction &function : run.plan.functions)
        if (function.pack.empty())
            names_in_file[function.source].insert(function.name);
    for (PlanFunction &function : run.aside->plan.functions) {
        const auto file = names_in_file.find(function.source);
        if (file != names_in_file.end() && function.pack.empty() && has_a_header(function) &&
            file->second.insert(function.name).second)
            run.plan.functions.emplace_back(std::move(function)).is_left_out = true;
    }
}

} // namespace danbi::graphs
