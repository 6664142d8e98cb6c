#include "app/studio/canvas/scene/diagnosis_marks.h"

#include "app/studio/canvas/live/units.h"
#include "app/studio/canvas/scene/drawing.h"
#include "app/studio/canvas/scene/overlay.h"
#include "app/studio/document/strings.h"

#include <unordered_set>

namespace danbi::studio {
namespace {

// Returns the lines of this scope along which the queues into these inputs run.
std::vector<RunMarks::Line> lines_of(const Drawing &drawing, const std::unordered_set<std::string> &inputs)
{
    std::vector<RunMarks::Line> lines;
    for (const auto &[key, item] : drawing.edges())
        if (item->state.figures && inputs.contains(item->state.figures->to))
            lines.push_back(key);
    return lines;
}

// Returns whether the queue has a line with a gauge here, and no tag yet.
bool tag_line(Drawing &drawing, const std::string &input, const QString &text, Tag::Tone tone)
{
    for (const RunMarks::Line &line : lines_of(drawing, {input}))
        if (drawing.edges().at(line)->request().has_gauge &&
            std::ranges::count(drawing.tags, line.first, &Tag::element) == 0) {
            drawing.tags.push_back({.element = line.first, .text = text, .tone = tone});
            return true;
        }
    return false;
}

void mark_card(const Overlay &overlay, Drawing &drawing, const std::string &kernel)
{
    CardItem *card = card_of(overlay, drawing, kernel);
    if (!card || std::ranges::count(drawing.marks.culprit_cards, card->card().id) > 0)
        return;
    drawing.marks.culprit_cards.push_back(card->card().id);
    if (card->state.overlay && overlay.measure == HeatMeasure::stall)
        card->state.overlay->heat = 1;
}

void mark_culprit(const Overlay &overlay, const runtime::Diagnosis &diagnosis, Drawing &drawing)
{
    const Tag::Tone tone = diagnosis.is_trouble ? Tag::Tone::trouble : Tag::Tone::limit;
    drawing.marks.is_trouble = diagnosis.is_trouble;
    if (diagnosis.queue.empty()) {
        mark_card(overlay, drawing, diagnosis.kernel);
        const bool takes_turns = diagnosis.cause == runtime::Diagnosis::Cause::turns;
        tag_kernel(overlay, drawing, diagnosis.kernel,
                   takes_turns ? LiveRun::tr("Most work") : LiveRun::tr("Bottleneck"), tone);
        return;
    }
    std::unordered_set inputs(diagnosis.loop.begin(), diagnosis.loop.end());
    inputs.insert(diagnosis.queue);
    drawing.marks.culprit_lines = lines_of(drawing, inputs);
    for (const std::string &input : diagnosis.loop)
        mark_card(overlay, drawing, std::string(kernel_of(input)));
    const QString text =
        diagnosis.loop.empty()
            ? LiveRun::tr("Bottleneck: too small")
            : (diagnosis.items == 1 ? LiveRun::tr("Bottleneck: %1 item, %2 a lap")
                                    : LiveRun::tr("Bottleneck: %1 items, %2 a lap"))
                  .arg(format_count(diagnosis.items), format_duration(diagnosis.lap_seconds));
    if (!tag_line(drawing, diagnosis.queue, text, tone)) {
        const std::string reader(kernel_of(diagnosis.queue));
        mark_card(overlay, drawing, reader);
        tag_kernel(overlay, drawing, reader, text, tone);
    }
}

void mark_path(const Overlay &overlay, const runtime::CriticalPath &path, Drawing &drawing)
{
    std::unordered_set<std::string> inputs;
    for (const runtime::CriticalPath::Step &step : path.steps)
        inputs.insert(step.to);
    drawing.marks.path_lines = lines_of(drawing, inputs);
    const QString text = LiveRun::tr("%1 from %2").arg(format_duration(path.seconds()), qt(path.source()));
    if (!tag_kernel(overlay, drawing, path.sink(), text, Tag::Tone::note))
        tag_line(drawing, path.steps.back().to, text, Tag::Tone::note);
}

} // namespace

void mark_diagnosis(const Overlay &overlay, Drawing &drawing)
{
    if (const runtime::Diagnosis &diagnosis = overlay.run->diagnosis(); diagnosis.has_culprit())
        mark_culprit(overlay, diagnosis, drawing);
    if (const runtime::CriticalPath &path = overlay.run->critical_path(); !path.steps.empty())
        mark_path(overlay, path, drawing);
}

} // namespace danbi::studio
