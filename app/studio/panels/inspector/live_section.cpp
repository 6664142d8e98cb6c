// Picks the few figures that explain a kernel or a queue.
#include "app/studio/panels/inspector/live_section.h"

#include "app/studio/canvas/live/live_run.h"
#include "app/studio/canvas/live/units.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/inspector/form.h"
#include "graphs/analysis/interface.h"

#include <QLocale>

namespace danbi::studio {
namespace {

QString whole(std::uint64_t count)
{
    return QLocale().toString(static_cast<qulonglong>(count));
}

void describe_heading(Form &form, const LiveRun &run)
{
    if (run.replay() && run.replay()->is_prediction)
        form.heading(Form::tr("Prediction"));
    else if (run.replay() && run.replay()->stats)
        form.heading(Form::tr("Replayed span"));
    else
        form.heading(run.is_running() ? Form::tr("This run") : Form::tr("Last run"));
}

void describe_fill(Form &form, const QString &title, const std::vector<float> &history)
{
    if (history.size() < 2)
        return;
    form.heading(title);
    form.sparkline(history);
}

// Plots the same queue throughout, since a plot that jumps between queues cannot be read.
void describe_main_fill(Form &form, const LiveRun &run, const std::string &scope,
                        const graphs::Kernel &kernel, const graphs::Interface &interface)
{
    const QueueFigures *busiest = nullptr;
    std::string port_name;
    for (const graphs::ResolvedPort &port : interface.inputs) {
        const QueueFigures *queue = run.queue_into(run.input_behind(scope, {kernel.name, port.name}));
        if (queue && (!busiest || queue->pushed > busiest->pushed)) {
            busiest = queue;
            port_name = port.name;
        }
    }
    if (busiest)
        describe_fill(form, Form::tr("Fill of %1").arg(qt(port_name)), run.fill_history(busiest->to));
}

} // namespace

bool describe_live_kernel(Form &form, const LiveRun &run, const std::string &scope,
                          const graphs::Kernel &kernel, const graphs::Interface &interface,
                          bool has_room_for_plot)
{
    const auto figures = run.kernel(scoped_name(scope, kernel.name));
    if (!figures)
        return false;
    describe_heading(form, run);
    form.figure(Form::tr("Firings"), whole(figures->firings));
    form.figure(Form::tr("Per firing"), format_duration(figures->seconds_per_firing));
    form.figure(Form::tr("Share of all work"), format_percent(figures->work_share));
    if (!interface.inputs.empty())
        form.figure(Form::tr("Input empty"), format_percent(figures->input_empty));
    if (!interface.outputs.empty())
        form.figure(Form::tr("Output full"), format_percent(figures->output_full));
    if (figures->parallel)
        form.figure(Form::tr("Ticket wait"), format_percent(figures->ticket_wait));
    form.figure(Form::tr("Waiting for a worker"), format_percent(figures->worker_wait));
    if (figures->dropped > 0)
        form.figure(Form::tr("Dropped items"), whole(figures->dropped));
    if (figures->filled > 0)
        form.figure(Form::tr("Filled with silence"), whole(figures->filled));
    if (has_room_for_plot)
        describe_main_fill(form, run, scope, kernel, interface);
    return true;
}

bool describe_live_queue(Form &form, const LiveRun &run, const std::string &scope, const graphs::Queue &queue)
{
    const QueueFigures *figures = run.queue_into(run.input_behind(scope, queue.to));
    if (!figures)
        return false;
    describe_heading(form, run);
    form.figure(Form::tr("Rate"),
                format_rate(figures->items_per_second) + " · " + format_byte_rate(figures->bytes_per_second));
    form.figure(Form::tr("Pushed"), whole(figures->pushed));
    form.figure(Form::tr("Holds"), Form::tr("%1 of %2").arg(whole(figures->left), whole(figures->capacity)));
    form.figure(Form::tr("Mean fill"), figures->fused ? Form::tr("fused") : format_percent(figures->fill));
    describe_fill(form, Form::tr("Fill"), run.fill_history(figures->to));
    return true;
}

} // namespace danbi::studio
