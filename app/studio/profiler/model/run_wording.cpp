// What was set comes before what was measured, since it explains it.
#include "app/studio/profiler/model/run_wording.h"

#include "app/services/history/comparison.h"
#include "app/studio/canvas/live/units.h"
#include "app/studio/document/strings.h"

#include <cmath>

namespace danbi::studio {
namespace {

using history::RecordedRun;

QString change_of_time(double before, double after)
{
    return QString("%1 → %2 (%3)")
        .arg(format_duration(before), format_duration(after), format_change(before, after));
}

// A run in which a knob was dragged has thousands, so the middle of the list is left out.
QStringList changes_of(const RecordedRun &run)
{
    constexpr qsizetype shown_at_each_end = 100;
    QStringList changes = qt(run.setup.changes).split('\n', Qt::SkipEmptyParts);
    changes.removeIf([](const QString &line) { return line.startsWith('#'); });
    const qsizetype count = changes.size();
    if (count > 2 * shown_at_each_end)
        changes = changes.first(shown_at_each_end) + QStringList{"…"} + changes.last(shown_at_each_end);
    if (count > 0)
        changes.prepend(QObject::tr("%1, by kernel and item:").arg(qt(runtime::counted(count, "change"))));
    return changes;
}

} // namespace

QString describe_run(const RecordedRun &run)
{
    QStringList lines{qt(run.setup.graph), QObject::tr("scheduler %1").arg(qt(run.summary.scheduler))};
    for (const std::string &flag : run.setup.flags)
        lines.back() += ' ' + qt(flag);
    for (const history::Parameter &parameter : run.setup.parameters)
        if (parameter.given || parameter.name.find('.') == std::string::npos)
            lines << qt(parameter.name + " = " + parameter.value);
    lines += changes_of(run);
    const history::Machine &machine = run.machine;
    lines << QObject::tr("%1: %2 × %3, %4")
                 .arg(qt(machine.host), QString::number(machine.cpus), qt(machine.cpu), qt(machine.system));
    return lines.join('\n');
}

QString describe_changes(const RecordedRun &before, const RecordedRun &after)
{
    const history::Comparison comparison = history::compare(before, after);
    QStringList lines{QObject::tr("time: %1").arg(change_of_time(before.stats.seconds, after.stats.seconds))};
    for (const auto &setting : comparison.settings)
        lines << (setting.name.starts_with("file ") ? QObject::tr("%1 differs").arg(qt(setting.name))
                                                    : qt(setting.name + ": " + setting.before.value_or("–") +
                                                         " → " + setting.after.value_or("–")));
    if (comparison.settings.empty())
        lines << QObject::tr("The graph, its settings and the machine are the same.");
    lines += qt_list(comparison.caveats);
    for (const auto &kernel : comparison.kernels)
        if (!kernel.before || !kernel.after)
            lines << QObject::tr("%1 is only in run %2")
                         .arg(qt(kernel.name), QString::number((kernel.after ? after : before).summary.id));
    return lines.join('\n');
}

QString run_caption(const RecordedRun &run)
{
    return QObject::tr("Run %1 of %2 took %3.")
        .arg(QString::number(run.summary.id), qt(history::time_text(run.summary.started)),
             format_duration(run.stats.seconds));
}

QString comparison_caption(const RecordedRun &before, const RecordedRun &after)
{
    QString caption = QObject::tr("From run %1 to run %2: %3.")
                          .arg(before.summary.id)
                          .arg(after.summary.id)
                          .arg(change_of_time(before.stats.seconds, after.stats.seconds));
    const history::Comparison comparison = history::compare(before, after);
    const auto &kernels = comparison.kernels;
    const auto work = [](const std::optional<launch::KernelStats> &side) {
        return side ? side->own_seconds() : 0;
    };
    const auto most = std::ranges::max_element(
        kernels, {}, [&](const auto &kernel) { return std::abs(work(kernel.after) - work(kernel.before)); });
    // The same code differs by this much from run to run.
    constexpr double noise = 0.15;
    if (most == kernels.end())
        return caption;
    if (std::abs(work(most->after) - work(most->before)) <= noise * work(most->before))
        caption += QObject::tr(" The kernels did about the same work.");
    else
        caption += QObject::tr(" The work of %1 changed most: %2.")
                       .arg(qt(most->name), change_of_time(work(most->before), work(most->after)));
    return comparison.caveats.empty() ? caption : caption + ' ' + qt(comparison.caveats.front());
}

QString workers_text(int workers)
{
    return qt(runtime::counted(workers, "worker"));
}

} // namespace danbi::studio
