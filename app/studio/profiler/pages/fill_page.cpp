// Each queue's fill over the whole run, or over the span that is chosen on the timeline.
#include "app/studio/canvas/live/figures.h"
#include "app/studio/canvas/live/units.h"
#include "app/studio/document/strings.h"
#include "app/studio/profiler/model/profile.h"
#include "app/studio/profiler/pages/chart_page.h"
#include "app/studio/profiler/pages/pages.h"
#include "app/studio/profiler/timeline/time_axis.h"

namespace danbi::studio {
namespace {

class FillPage : public ChartPage {
public:
    explicit FillPage(Profile &profile)
        : ChartPage(profile, tr("Fill"), {tr("Queue"), tr("Mean"), tr("Peak")})
    {}

private:
    // The mean between two samples.
    struct Step {
        double from = 0, to = 0; // across the chart, from 0 to 1
        double fill = 0;
    };

    std::vector<Step> steps_of(std::size_t queue) const
    {
        std::vector<Step> steps;
        const double start = in_seconds(span_.from), length = in_seconds(span_.length());
        double seconds = 0, filled = 0;
        for (const launch::RunStats &sample : profile_.history().samples()) {
            if (queue >= sample.queues.size())
                break;
            const double since = std::exchange(seconds, sample.seconds);
            const double before = std::exchange(filled, sample.queues[queue].fill_seconds);
            const double from = std::max(0.0, (since - start) / length);
            const double to = std::min(1.0, (seconds - start) / length);
            if (from < to)
                steps.push_back({from, to, std::clamp((filled - before) / (seconds - since), 0.0, 1.0)});
        }
        return steps;
    }

    QString refresh() override
    {
        span_ = profile_.span().value_or(Span{0, std::max<Nanos>(1, profile_.length())});
        std::vector<Row> rows;
        for (const QueueFigures &queue : measure({}, profile_.stats()).queues) {
            double peak = 0;
            for (const Step &step : steps_of(rows.size()))
                peak = std::max(peak, step.fill);
            rows.push_back({queue.to,
                            qt(queue.from + " → " + queue.to),
                            {{queue.fused ? tr("fused") : format_percent(queue.fill), queue.fill},
                             {format_percent(peak), peak}}});
        }
        show_rows(rows);
        if (rows.empty())
            return tr("Press F5 to see when each queue is full, and when it is empty.");
        return profile_.threads().empty()
                   ? tr("A recorded run keeps only the mean fills, which are under Queues.")
                   : QString();
    }

    Chart chart_of(std::size_t row) const override
    {
        Trace fills;
        const Interval times{double(span_.from), double(span_.to)};
        for (const Step &step : steps_of(row)) {
            fills.xs.insert(fills.xs.end(), {times.at(step.from), times.at(step.to)});
            fills.values.insert(fills.values.end(), 2, 100 * step.fill);
        }
        return {.traces = {std::move(fills)},
                .x = run_time(),
                .y = {.unit = "%", .takes_prefixes = false},
                .style = TraceStyle::area,
                .x_range = times,
                .y_range = Interval{0, 100}};
    }

    Span span_;
};

} // namespace

QWidget *make_fill_page(Profile &profile)
{
    return new FillPage(profile);
}

} // namespace danbi::studio
