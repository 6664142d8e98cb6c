#include "app/studio/debugger/subject.h"

#include "app/studio/canvas/live/live_run.h"
#include "app/studio/document/diagram.h"
#include "graphs/analysis/plan.h"
#include "graphs/model/lookup.h"

namespace danbi::studio {
namespace {

bool runs_along(const graphs::PlanQueue &queue, const std::string &scope, const Edge &edge)
{
    return edge.kind != Edge::Kind::buffer_tie &&
           std::ranges::any_of(queue.legs, [&](const graphs::QueueLeg &leg) {
               return leg.scope == scope && leg.to == edge.input;
           });
}

} // namespace

Subject subject_of(const graphs::Plan &plan, const std::string &scope, const Diagram &diagram, ElementId id)
{
    if (const Card *card = diagram.card(id)) {
        const std::string name = scoped_name(scope, card->name);
        const bool fires = card->is_kernel() && graphs::find_name(plan.kernels, name);
        return fires ? Subject{Subject::Kind::kernel, name} : Subject{};
    }
    if (const Edge *edge = diagram.edge(id))
        for (const graphs::PlanQueue &queue : plan.queues)
            if (runs_along(queue, scope, *edge))
                return {Subject::Kind::queue, queue.to.text()};
    return {};
}

ElementId card_of(const std::string &scope, const Diagram &diagram, std::string_view kernel)
{
    const std::string prefix = scoped_name(scope, "");
    if (!kernel.starts_with(prefix))
        return 0;
    kernel.remove_prefix(prefix.size());
    for (const Card &card : diagram.cards)
        if (card.is_kernel() && card.name == kernel.substr(0, kernel.find('/')))
            return card.id;
    return 0;
}

const Edge *line_of(const graphs::Plan &plan, const std::string &scope, const Diagram &diagram,
                    std::string_view input)
{
    const graphs::PortRef port = graphs::PortRef::parse(input);
    const auto queue = std::ranges::find(plan.queues, port, &graphs::PlanQueue::to);
    if (queue != plan.queues.end())
        for (const Edge &edge : diagram.edges)
            if (runs_along(*queue, scope, edge))
                return &edge;
    return nullptr;
}

} // namespace danbi::studio
