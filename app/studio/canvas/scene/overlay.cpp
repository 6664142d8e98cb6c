// Matches the run's flat names with the cards and lines of one scope.
#include "app/studio/canvas/scene/overlay.h"

#include "app/studio/canvas/live/units.h"
#include "app/studio/canvas/scene/diagnosis_marks.h"
#include "app/studio/canvas/scene/drawing.h"
#include "app/studio/document/adding.h"
#include "app/studio/document/editing.h"

#include <QLocale>

#include <cmath>

namespace danbi::studio {
namespace {

constexpr double thickness_decades = 4; // between the thinnest line and the thickest

double heat_of(const KernelFigures &figures, const Overlay &overlay)
{
    // Only the culprit is hot, and those that it holds up are cool. Waiting for a clock is neither.
    if (overlay.measure == HeatMeasure::stall)
        return overlay.run->diagnosis().has_culprit() || !overlay.run->figures().has_clock
                   ? -Overlay::coolest_stall * std::min(figures.stall(), 1.0)
                   : 0;
    const double value = overlay.measure == HeatMeasure::cpu_share ? figures.work_share : figures.workers;
    return std::clamp(value / overlay.top_of_scale(), 0.0, 1.0);
}

void show_figures(const Overlay &overlay, Drawing &drawing)
{
    for (const auto &[id, item] : drawing.cards())
        if (item->card().is_kernel())
            if (const auto figures = overlay.run->kernel(scoped_name(overlay.scope, item->card().name)))
                item->state.overlay = {*figures, heat_of(*figures, overlay),
                                       overlay.measure == HeatMeasure::cpu_share};

    double busiest = 1;
    for (const QueueFigures &queue : overlay.run->figures().queues)
        busiest = std::max(busiest, queue.bytes_per_second);
    for (const auto &[key, item] : drawing.edges())
        if (const QueueFigures *figures =
                overlay.run->queue_into(overlay.run->input_behind(overlay.scope, item->edge.input))) {
            item->state.figures = *figures;
            item->state.is_running = overlay.run->is_running();
            item->state.weight =
                std::max(0.0, 1 + std::log10(figures->bytes_per_second / busiest + 1e-9) / thickness_decades);
        }
}

// A card is as hot or cold as its change in work, next to the work of the busiest kernel.
void show_comparison(const Overlay &overlay, const LiveRun &baseline, Drawing &drawing)
{
    double most_work = 1e-9;
    for (const LiveRun *run : {overlay.run, &baseline})
        for (const KernelFigures &kernel : run->figures().kernels)
            most_work = std::max(most_work, kernel.work_seconds());
    for (const auto &[id, item] : drawing.cards())
        if (auto &shown = item->state.overlay) {
            shown->baseline = baseline.kernel(shown->figures.name).value_or(KernelFigures());
            const double change = shown->figures.work_seconds() - shown->baseline->work_seconds();
            shown->heat = std::clamp(change / most_work, -1.0, 1.0);
        }
    for (const auto &[key, item] : drawing.edges())
        if (auto &figures = item->state.figures) {
            const QueueFigures *before = baseline.queue_into(figures->to);
            figures->baseline_rate = before ? before->items_per_second : 0;
        }
}

void tag_queue(const Overlay &overlay, const Replay &replay, Drawing &drawing)
{
    for (const auto &[key, item] : drawing.edges())
        if (overlay.run->input_behind(overlay.scope, item->edge.input) == replay.tagged_input)
            drawing.tags.push_back({item->edge.id, replay.tag});
}

void raise_alarm(const Overlay &overlay, Drawing &drawing, const std::string &kernel, const QString &text)
{
    if (tag_kernel(overlay, drawing, kernel, text, Tag::Tone::trouble))
        card_of(overlay, drawing, kernel)->state.alarmed = true;
}

QString wait_text(launch::Wants wants)
{
    if (wants == launch::Wants::ticket)
        return LiveRun::tr("Waits for a ticket");
    return wants == launch::Wants::room ? LiveRun::tr("Waits for room") : LiveRun::tr("Waits for items");
}

void offer_fix(Drawing &drawing, const Edge &edge, std::uint64_t capacity)
{
    const auto &queues = drawing.document().graph().queues;
    const auto queue = std::ranges::find(queues, edge.id, &graphs::Queue::id);
    if (queue == queues.end() || std::cmp_greater_equal(queue->capacity.integer(), capacity))
        return;
    drawing.tags.push_back(
        {edge.id, LiveRun::tr("Set capacity to %1").arg(QLocale().toString(qulonglong{capacity})),
         [to = edge.input.text(), capacity](Document &document) { apply_capacity(document, to, capacity); }});
}

// Placing a tag looks at every card, so a large graph with many mismatches offers only its first ones.
void offer_insertions(Drawing &drawing)
{
    constexpr std::size_t most_tags = 8;
    for (const graphs::Problem &problem : drawing.document().checked().problems)
        if (const auto &insertion = problem.insertion;
            insertion && drawing.tags.size() < most_tags && drawing.edge(insertion->queue) &&
            std::ranges::count(drawing.tags, insertion->queue, &Tag::element) == 0)
            drawing.tags.push_back(
                {insertion->queue, qt(insertion->fix().title),
                 [copy = *insertion](Document &document) { apply_insertion(document, copy); }});
}

void show_contents(Drawing &drawing)
{
    for (const auto &[key, item] : drawing.edges())
        if (auto &figures = item->state.figures; figures && figures->capacity > 0) {
            figures->fill = std::min(1.0, double(figures->left) / double(figures->capacity));
            figures->fused = false;
            item->state.weight = 0;
            item->state.is_stuck = true;
        }
}

void show_deadlock(const Overlay &overlay, const launch::Deadlock &deadlock, Drawing &drawing)
{
    for (const launch::Wait &wait : deadlock.waits)
        raise_alarm(overlay, drawing, wait.kernel, wait_text(wait.wants));
    for (const auto &[key, item] : drawing.edges()) {
        const std::string input = overlay.run->input_behind(overlay.scope, item->edge.input);
        for (const launch::Wait &wait : deadlock.waits)
            if (wait.to == input && wait.wants != launch::Wants::ticket)
                item->state.wait =
                    wait.wants == launch::Wants::room ? EdgeState::Wait::along : EdgeState::Wait::against;
        if (deadlock.fix && deadlock.fix->to == input)
            offer_fix(drawing, item->edge, deadlock.fix->capacity);
    }
}

void clear_overlay(Drawing &drawing)
{
    drawing.tags.clear();
    drawing.marks.clear();
    for (const auto &[id, item] : drawing.cards()) {
        item->state.overlay.reset();
        item->state.alarmed = false;
    }
    for (const auto &[key, item] : drawing.edges()) {
        item->state.figures.reset();
        item->state.is_stuck = false;
        item->state.wait = EdgeState::Wait::none;
    }
}

} // namespace

double Overlay::top_of_scale() const
{
    return measure == HeatMeasure::workers && run ? std::max(1, run->figures().workers) : 1;
}

void apply_overlay(const Overlay &overlay, Drawing &drawing)
{
    clear_overlay(drawing);
    offer_insertions(drawing);
    drawing.update();
    if (!overlay.run)
        return;
    show_figures(overlay, drawing);
    if (overlay.run->deadlock() || (overlay.run->is_paused() && !overlay.run->replay()))
        show_contents(drawing);
    if (const LiveRun *baseline = overlay.run->baseline())
        show_comparison(overlay, *baseline, drawing);
    if (const auto &replay = overlay.run->replay(); replay && !replay->tag.isEmpty())
        tag_queue(overlay, *replay, drawing);
    if (const auto &failure = overlay.run->failure())
        raise_alarm(overlay, drawing, failure->kernel,
                    failure->message.find("crashed") == std::string::npos ? LiveRun::tr("Failed")
                                                                          : LiveRun::tr("Crashed"));
    if (const auto &deadlock = overlay.run->deadlock())
        show_deadlock(overlay, *deadlock, drawing);
    for (const KernelFigures &kernel : overlay.run->figures().kernels)
        if (const QString losses = format_losses(kernel); !losses.isEmpty())
            tag_kernel(overlay, drawing, kernel.name, losses.left(1).toUpper() + losses.mid(1),
                       Tag::Tone::trouble);
    mark_diagnosis(overlay, drawing);
}

CardItem *card_of(const Overlay &overlay, const Drawing &drawing, const std::string &kernel)
{
    const std::string prefix = scoped_name(overlay.scope, "");
    if (!kernel.starts_with(prefix))
        return nullptr;
    const std::string name = kernel.substr(prefix.size(), kernel.find('/', prefix.size()) - prefix.size());
    for (const Card &card : drawing.document().diagram().cards)
        if (card.is_kernel() && card.name == name)
            return drawing.card(card.id);
    return nullptr;
}

bool tag_kernel(const Overlay &overlay, Drawing &drawing, const std::string &kernel, const QString &text,
                Tag::Tone tone)
{
    const CardItem *item = card_of(overlay, drawing, kernel);
    if (!item || std::ranges::count(drawing.tags, item->card().id, &Tag::element) > 0)
        return false;
    const std::string inside = kernel.substr(scoped_name(overlay.scope, item->card().name).size());
    drawing.tags.push_back({.element = item->card().id,
                            .text = inside.empty() ? text : qt(inside.substr(1)) + ": " + text,
                            .tone = tone});
    return true;
}

} // namespace danbi::studio
