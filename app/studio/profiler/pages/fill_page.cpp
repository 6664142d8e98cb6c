// Each queue's fill over the whole run, or over the span that is chosen on the timeline.
#include "app/studio/canvas/live/figures.h"
#include "app/studio/canvas/live/units.h"
#include "app/studio/canvas/theme.h"
#include "app/studio/document/strings.h"
#include "app/studio/profiler/model/profile.h"
#include "app/studio/profiler/pages/chart_page.h"
#include "app/studio/profiler/pages/pages.h"
#include "app/studio/profiler/timeline/time_axis.h"
#include "app/studio/viewers/plot/drawing.h"

#include <QPainter>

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

    void paint_axis(QPainter &painter, const QRectF &area) const override
    {
        TimeAxis{span_, area.left(), area.width()}.paint(painter, area.top());
    }

    void paint_chart(QPainter &painter, const QRectF &area, std::size_t row) const override
    {
        const Theme &theme = Theme::current();
        painter.fillRect(area, theme.field);
        Trace fills;
        for (const Step &step : steps_of(row)) {
            fills.xs.insert(fills.xs.end(), {step.from, step.to});
            fills.values.insert(fills.values.end(), 2, step.fill);
        }
        draw_trace(painter, {area}, fills, TraceStyle::area, QPen(theme.output_full), 0.3);
    }

    QString describe(std::size_t row, double across) const override
    {
        const Nanos time = span_.from + qRound64(across * double(span_.length()));
        for (const Step &step : steps_of(row))
            if (across < step.to)
                return tr("%1 full at %2")
                    .arg(format_percent(step.fill), format_moment(time, span_.length() / 200));
        return {};
    }

    Span span_;
};

} // namespace

QWidget *make_fill_page(Profile &profile)
{
    return new FillPage(profile);
}

} // namespace danbi::studio
