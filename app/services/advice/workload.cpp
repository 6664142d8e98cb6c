#include "app/services/advice/workload.h"

#include "app/services/advice/structure.h"
#include "graphs/analysis/plan.h"
#include "policies/run_graph.h"
#include "policies/tuning.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace danbi::advice {
namespace {

std::size_t position_of(const std::vector<Stage> &stages, const std::string &kernel)
{
    const auto found = std::ranges::find(stages, kernel, &Stage::name);
    if (found == stages.end())
        throw Error("there is no kernel '" + kernel + "'");
    return static_cast<std::size_t>(found - stages.begin());
}

Stage stage_of(const graphs::Plan &plan, const graphs::PlanKernel &kernel, const launch::RunStats &stats)
{
    const auto measured = std::ranges::find(stats.kernels, kernel.name, &launch::KernelStats::name);
    if (measured == stats.kernels.end())
        throw Error("the statistics have no kernel '" + kernel.name + "'; run this graph again for them");
    const graphs::PlanFunction &function = plan.functions[kernel.function];
    // A pack's dynamic kernel that has run in parallel without being declared so has taken its block form.
    const bool in_block_form = function.form == graphs::Form::dynamic && !function.pack.empty() &&
                               measured->parallel && !kernel.parallel;
    const bool dynamic = function.form != graphs::Form::block && !in_block_form;
    // Only running alone keeps a dynamic source in order.
    const bool is_ordered_source = dynamic && kernel.ordered && kernel.inputs.empty();
    return {.name = kernel.name,
            .parallel = (kernel.parallel || in_block_form) && !is_ordered_source,
            .dynamic = dynamic,
            .blocking = kernel.blocking,
            .firings = measured->firings,
            .seconds = std::clamp(measured->own_seconds(), 0.0, 1e9),
            .histogram = measured->histogram};
}

bool peeks(const graphs::Plan &plan, const graphs::PlanKernel &kernel, const std::string &port)
{
    const std::vector<graphs::PlanField> &inputs = plan.functions[kernel.function].inputs;
    const auto input = std::ranges::find(inputs, port, &graphs::PlanField::name) - inputs.begin();
    const graphs::PlanRates &rates = kernel.inputs[static_cast<std::size_t>(input)];
    return rates.peek != rates.pop;
}

Link link_of(const graphs::Plan &plan, const std::vector<Stage> &stages, const graphs::PlanQueue &queue,
             const launch::RunStats &stats)
{
    const auto measured = std::ranges::find(stats.queues, queue.to.text(), &launch::QueueStats::to);
    if (measured == stats.queues.end() || measured->from != queue.from.text())
        throw Error("the statistics have no queue from " + queue.from.text() + " to " + queue.to.text() +
                    "; run this graph again for them");
    const std::uint64_t initial = queue.initial.is_array() ? queue.initial.items().size() : 0;
    const std::size_t reader = position_of(stages, queue.to.kernel);
    // The statistics hold no rates, but a reader that peeks leaves about its overlap unread when a run
    // finishes.
    const std::uint64_t unread = measured->pushed - std::min(measured->pushed, measured->popped);
    const std::uint64_t overlap = stats.status == launch::RunStatus::finished ? unread : 1;
    return {.writer = position_of(stages, queue.from.kernel),
            .reader = reader,
            .from = measured->from,
            .to = measured->to,
            .item_size = std::max<std::uint64_t>(measured->item_size, 1),
            .capacity = std::max<std::uint64_t>(measured->capacity, 1),
            .sized_by_runtime = !queue.capacity,
            .feedback = queue.feedback,
            .closes_fused_cycle = queue.feedback && measured->fused_items > measured->popped / 2,
            .overlap = peeks(plan, plan.kernels[reader], queue.to.port) ? overlap : 0,
            .initial = initial,
            .pushed = measured->pushed - std::min(measured->pushed, initial),
            .popped = std::min(measured->popped, measured->pushed)};
}

// A blocking kernel's sleep is left out, since it is simulated as that kernel's work.
bool is_paced_from_outside(const runtime::Diagnosis &diagnosis, const std::vector<Stage> &stages)
{
    using enum runtime::Diagnosis::Cause;
    const auto culprit = std::ranges::find(stages, diagnosis.kernel, &Stage::name);
    return diagnosis.cause == keeps_up || diagnosis.cause == latency ||
           (diagnosis.cause == outside && culprit != stages.end() && !culprit->blocking);
}

double per_firing(std::uint64_t items, const Stage &stage)
{
    return static_cast<double>(items) / static_cast<double>(std::max<std::uint64_t>(stage.firings, 1));
}

} // namespace

bool Stage::spreads() const
{
    return parallel && (!dynamic || firing_seconds() > runtime::to_seconds(runtime::Tuning().share_above));
}

Workload::Workload(std::vector<Stage> stages, std::vector<Link> links)
    : stages(std::move(stages)), links(std::move(links))
{}

Workload::Workload(const graphs::Plan &plan, const launch::RunStats &stats)
{
    for (const graphs::PlanKernel &kernel : plan.kernels)
        stages.push_back(stage_of(plan, kernel, stats));
    for (const graphs::PlanQueue &queue : plan.queues)
        links.push_back(link_of(plan, stages, queue, stats));
    if (std::ranges::none_of(stages,
                             [](const Stage &stage) { return stage.firings > 0 && stage.seconds > 0; }))
        throw Error("the run did no work, so there is nothing to predict from");

    is_whole = stats.status == launch::RunStatus::finished;
    const launch::Breakdown &time = stats.breakdown;
    const double busy =
        time.kernel_seconds + time.queue_seconds + time.scheduler_seconds - stats.core_wait_seconds;
    const double work = work_seconds();
    for (Stage &stage : stages)
        if (!stage.blocking && work > 0)
            stage.seconds *= std::clamp(busy / work, 1.0, 1e3);

    const launch::RunStats whole = Structure(plan).added_to(stats);
    const runtime::RunGraph graph(whole);
    diagnosis = runtime::diagnose(graph, whole, whole);
    critical_path = runtime::find_critical_path(graph, whole, whole);
    if (is_paced_from_outside(diagnosis, stages))
        outside_seconds = stats.seconds;
    // Mean rates lose the items that a kernel puts into a loop at its start.
    for (Link &link : links)
        if (!diagnosis.loop.empty() && link.to == diagnosis.queue)
            link.initial =
                static_cast<std::uint64_t>(std::fmin(diagnosis.items, static_cast<double>(link.capacity)));
}

std::size_t Workload::index_of(const std::string &kernel) const
{
    return position_of(stages, kernel);
}

void Workload::speed_up(const std::string &kernel, double factor)
{
    stages[index_of(kernel)].seconds /= factor;
}

void Workload::make_parallel(const std::string &kernel)
{
    stages[index_of(kernel)].parallel = true;
}

void Workload::collapse(const std::vector<std::string> &kernels)
{
    std::vector<bool> is_part(stages.size());
    for (const std::string &kernel : kernels)
        is_part[index_of(kernel)] = true;
    if (std::ranges::count(is_part, true) < 2)
        throw Error("it takes at least two kernels to collapse them into one");
    for (const std::string &kernel : kernels) {
        const auto joins = [&, part = index_of(kernel)](const Link &link) {
            return link.writer != link.reader && is_part[link.writer] && is_part[link.reader] &&
                   (link.writer == part || link.reader == part);
        };
        if (std::ranges::none_of(links, joins))
            throw Error("no queue joins '" + kernel + "' to the other kernels that are to be collapsed");
    }

    // One firing of the whole is one of its coarsest part.
    Stage whole{.parallel = true, .firings = UINT64_MAX};
    std::vector<Stage> kept;
    std::vector<std::size_t> moved_to(stages.size());
    const auto position = static_cast<std::size_t>(std::ranges::find(is_part, true) - is_part.begin());
    for (std::size_t i = 0; i < stages.size(); ++i) {
        const Stage &stage = stages[i];
        moved_to[i] = is_part[i] ? position : kept.size();
        if (!is_part[i] || i == position)
            kept.push_back(stage);
        if (is_part[i])
            whole = {.name = whole.name + (whole.name.empty() ? "" : "+") + stage.name,
                     .parallel = whole.parallel && stage.parallel,
                     .dynamic = whole.dynamic || stage.dynamic,
                     .blocking = whole.blocking || stage.blocking,
                     .firings = std::min(whole.firings, std::max<std::uint64_t>(stage.firings, 1)),
                     .seconds = whole.seconds + stage.seconds};
    }
    kept[position] = whole;
    stages = std::move(kept);
    std::erase_if(links, [&](const Link &link) { return is_part[link.writer] && is_part[link.reader]; });
    for (Link &link : links) {
        link.writer = moved_to[link.writer];
        link.reader = moved_to[link.reader];
    }
}

double Workload::work_seconds() const
{
    return std::accumulate(stages.begin(), stages.end(), 0.0, [](double sum, const Stage &stage) {
        return sum + (stage.blocking ? 0 : stage.seconds);
    });
}

double Workload::items_pushed_per_firing(const Link &link) const
{
    return per_firing(link.pushed, stages[link.writer]);
}

double Workload::items_popped_per_firing(const Link &link) const
{
    return per_firing(link.popped, stages[link.reader]);
}

} // namespace danbi::advice
