// The three kinds of kernel: the user's own, a pack's, and a subgraph.
#include "graphs/analysis/draft.h"

#include "graphs/analysis/graph_params.h"
#include "graphs/model/limits.h"

#include <fmt/core.h>

namespace danbi::graphs {

namespace {

// Gives the kernel's `rank` to those of the plan, from `first` on, that have none of their own.
void set_rank(const Scope &scope, const Kernel &kernel, std::size_t first)
{
    if (kernel.rank.is_none())
        return;
    if (!kernel.rank.is_integer() || static_cast<std::size_t>(kernel.rank.integer()) >= limits::ranks)
        return scope.error({&kernel, nullptr, "rank"},
                           fmt::format("the rank of '{}' must be a whole number from 0 to {}", kernel.name,
                                       limits::ranks - 1));
    for (PlanKernel &planned : std::span(scope.run.plan.kernels).subspan(first))
        if (!planned.rank)
            planned.rank = static_cast<std::size_t>(kernel.rank.integer());
}

Card plan_kernel(Sheet &sheet, const Kernel &kernel, const Use *use)
{
    const Scope &scope = sheet.scope;
    Draft draft{sheet, kernel, use ? use->kernel : nullptr};
    draft.card.planned = scope.run.plan.kernels.size();
    draft.planned = {.name = scope.flat_name(kernel.name),
                     .element = scope.card ? scope.card : kernel.id,
                     .parallel = kernel.parallel,
                     .ordered = kernel.ordered,
                     .blocking = kernel.blocking,
                     .clock = kernel.clock};
    if (use)
        draft_library(draft, *use);
    else
        draft_own(draft);
    set_stack(draft, kernel.stack);
    set_firings(draft, kernel.firings, sheet.params);
    tie_to_inputs(draft);

    Interface &interface = draft.card.interface;
    interface.form = draft.function.form;
    interface.function = draft.function.name;
    interface.parallel = draft.function.parallel = draft.planned.parallel;
    interface.blocking = draft.planned.blocking;
    interface.clock = draft.planned.clock;
    draft.card.ordered = draft.planned.ordered || interface.form == Form::block;
    if (!kernel.ordered && (draft.card.ordered || !interface.parallel))
        scope.warning(draft.at("ordered"),
                      fmt::format("'ordered = false' changes nothing: a {} kernel is always ordered",
                                  interface.parallel ? "block" : "sequential"),
                      fix_in(&Graph::kernels, kernel.id, "Remove 'ordered'",
                             [](Kernel &edited) { edited.ordered = true; }));
    check_language(draft);
    share_function(draft);
    scope.run.plan.kernels.push_back(std::move(draft.planned));
    scope.run.homes.push_back({&scope, &kernel, draft.library});
    return std::move(draft.card);
}

Card subgraph_card(const Sheet &sheet, const Kernel &kernel, const Use &use)
{
    const Scope &scope = sheet.scope;
    constexpr std::string_view whose = "a subgraph";
    forbid_own_keys(scope, kernel, whose);
    forbid(scope, kernel, "type", &Kernel::type, whose);
    forbid(scope, kernel, "parallel", &Kernel::parallel, whose);
    forbid(scope, kernel, "ordered", &Kernel::ordered, whose);
    forbid(scope, kernel, "blocking", &Kernel::blocking, whose);
    forbid(scope, kernel, "clock", &Kernel::clock, whose);
    forbid(scope, kernel, "stack", &Kernel::stack, whose);
    forbid(scope, kernel, "firings", &Kernel::firings, whose);
    forbid(scope, kernel, "mismatch", &Kernel::mismatch, whose);
    forbid(scope, kernel, "buffers", &Kernel::buffers, whose);

    const Scope &inner = scope.run.scopes.emplace_back(
        Scope{scope.run, *use.subgraph, scope.flat_name(kernel.name), scope.card ? scope.card : kernel.id});
    std::vector<Setting> settings = declared_settings(inner);
    Card card = unfold(inner, bind_card_params(scope, sheet.params, kernel, settings, inner));
    card.interface.origin = Interface::Origin::subgraph;
    card.interface.params = std::move(settings);
    card.interface.note = inner.graph().note;
    card.interface.file = use.file;
    return card;
}

Card placeholder()
{
    return {.interface = {.origin = Interface::Origin::missing}};
}

Card missing_card(const Scope &scope, const Kernel &kernel, const Use &use)
{
    std::optional<Fix> fix;
    if (!use.meant.empty())
        fix = fix_in(&Graph::kernels, kernel.id, fmt::format("Use '{}'", use.meant),
                     [meant = use.meant](Kernel &edited) { edited.use = meant; });
    scope.error({&kernel, nullptr, "use"}, use.fault, std::move(fix));
    for (Problem cause : use.causes) {
        cause.element = kernel.id;
        if (scope.run.reported_inside.insert(to_string(cause)).second)
            scope.report(std::move(cause));
    }
    Card card = placeholder();
    card.interface.file = use.file;
    return card;
}

} // namespace

Card check_kernel(Sheet &sheet, const Kernel &kernel)
{
    const Scope &scope = sheet.scope;
    const Use *use = kernel.use.empty() ? nullptr : &scope.source.uses.at(kernel.use);
    const Graph *inner = use && use->subgraph ? use->subgraph->graph : nullptr;
    if (pins_of(kernel) > limits::ports ||
        (inner && inner->inputs.size() + inner->outputs.size() > limits::ports)) {
        scope.error({&kernel}, fmt::format("'{}' has more than {} ports, parameters and buffers", kernel.name,
                                           limits::ports));
        return placeholder();
    }
    // Nothing more would be reported, however long the rest took.
    const Unfolding &run = scope.run;
    if (inner && run.has_errors && run.result.problems.size() >= limits::problems)
        return placeholder();
    const std::size_t first = scope.run.plan.kernels.size();
    Card card = !use || use->kernel ? plan_kernel(sheet, kernel, use)
                : use->subgraph     ? subgraph_card(sheet, kernel, *use)
                                    : missing_card(scope, kernel, *use);
    set_rank(scope, kernel, first);
    return card;
}

} // namespace danbi::graphs
