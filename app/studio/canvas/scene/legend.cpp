// A row of small samples, each with its word.
#include "app/studio/canvas/scene/legend.h"

#include "app/studio/canvas/scene/brush.h"
#include "app/studio/canvas/scene/overlay.h"
#include "app/studio/canvas/scene/run_marks.h"
#include "app/studio/canvas/scene/time_bar.h"

#include <QLinearGradient>

namespace danbi::studio {
namespace {

constexpr double legend_margin = 12, gap = 14, legend_row_height = 18;

struct Key {
    QString before;
    double width; // of the sample
    std::function<void(Brush &, QPointF left)> sample;
    QString after;
    QPointF at; // the middle of its left side
};

Key swatch(TimeShare share, const QString &word)
{
    const auto sample = [share](Brush &brush, QPointF left) {
        paint_time_share(brush, {left - QPointF(0, 4), QSizeF(14, 8)}, share, brush.theme.window);
    };
    return {{}, 14, sample, word};
}

void gauge_sample(Brush &brush, QPointF left)
{
    brush.box({left - QPointF(0, 5), QSizeF(26, 10)}, 5, brush.theme.canvas, QPen(brush.theme.queue, 1));
    brush.box({left + QPointF(2, -3), QSizeF(13, 6)}, 3, brush.theme.accent);
}

Key line(const QColor &colour, const QList<qreal> &dashes, const QString &word)
{
    QPen pen(colour, 2, Qt::SolidLine, Qt::FlatCap);
    pen.setDashPattern(dashes);
    const auto sample = [pen](Brush &brush, QPointF left) {
        brush.painter.setPen(pen);
        brush.painter.drawLine(left, left + QPointF(22, 0));
    };
    return {{}, 22, sample, word};
}

void ticket_sample(Brush &brush, QPointF left)
{
    const Theme &theme = brush.theme;
    brush.painter.setPen(QPen(theme.ticket, 1.2, Qt::DotLine));
    brush.painter.drawLine(left + QPointF(4, 0), left + QPointF(24, 0));
    brush.diamond(left + QPointF(4, 0), 4.5, theme.ticket, Qt::NoPen);
    brush.diamond(left + QPointF(24, 0), 3.8, theme.window, QPen(theme.ticket, 1.2));
}

void stack_sample(Brush &brush, QPointF left)
{
    for (const double depth : {4, 2, 0})
        brush.box({left + QPointF(depth, -3 - depth), QSizeF(13, 10)}, 2, brush.theme.card,
                  QPen(brush.theme.queue, 1));
}

template <bool IsTwoSided>
void heat_sample(Brush &brush, QPointF left)
{
    QLinearGradient scale(left, left + QPointF(64, 0));
    scale.setColorAt(0, brush.theme.cold);
    scale.setColorAt(IsTwoSided ? 0.5 : 0, brush.theme.card);
    scale.setColorAt(1, brush.theme.heat);
    brush.painter.setPen(QPen(brush.theme.card_border, 1));
    brush.painter.setBrush(scale);
    brush.painter.drawRoundedRect(QRectF(left - QPointF(0, 5), QSizeF(64, 10)), 2, 2);
}

void stall_sample(Brush &brush, QPointF left)
{
    const Theme &theme = brush.theme;
    brush.box({left - QPointF(0, 5), QSizeF(16, 10)}, 2, mix(theme.card, theme.cold, Overlay::coolest_stall),
              QPen(theme.card_border, 1));
}

Key mark(const QPen &pen, const QColor &line_colour, const QString &word)
{
    const auto sample = [pen, line_colour](Brush &brush, QPointF left) {
        for (const QPen &each : {pen, QPen(line_colour, 1.4)}) {
            brush.painter.setPen(each);
            brush.painter.drawLine(left + QPointF(4, 0), left + QPointF(20, 0));
        }
    };
    return {{}, 24, sample, word};
}

void wait_sample(Brush &brush, QPointF left)
{
    brush.chevron(left + QPointF(16, 0), 0, brush.theme.error);
    brush.painter.drawLine(left, left + QPointF(22, 0));
}

Key heat_key(const Overlay &overlay)
{
    if (overlay.run->baseline())
        return {LiveRun::tr("less work"), 64, heat_sample<true>, LiveRun::tr("more")};
    if (overlay.measure == HeatMeasure::workers)
        return {LiveRun::tr("workers 0"), 64, heat_sample<false>, QString::number(overlay.top_of_scale())};
    if (overlay.measure == HeatMeasure::stall)
        return {{}, 16, stall_sample, LiveRun::tr("held up")};
    return {LiveRun::tr("CPU share 0"), 64, heat_sample<false>, "100%"};
}

std::vector<Key> usual_keys(const Theme &theme, const Overlay &overlay)
{
    if (overlay.is_shown())
        return {swatch(TimeShare::working, LiveRun::tr("working")),
                swatch(TimeShare::input_empty, LiveRun::tr("input empty")),
                swatch(TimeShare::output_full, LiveRun::tr("output full")),
                swatch(TimeShare::ticket_wait, LiveRun::tr("ticket wait")),
                swatch(TimeShare::ready, LiveRun::tr("ready")),
                {{}, 26, gauge_sample, LiveRun::tr("queue's fill")},
                heat_key(overlay)};
    return {line(theme.queue, {}, LiveRun::tr("queue")),
            line(theme.feedback, {4, 3}, LiveRun::tr("feedback")),
            line(theme.buffer, {1, 1.5}, LiveRun::tr("buffer")),
            {{}, 28, ticket_sample, LiveRun::tr("ticket link")},
            {{}, 17, stack_sample, LiveRun::tr("parallel")}};
}

std::vector<Key> keys_for(const Theme &theme, const Overlay &overlay)
{
    std::vector<Key> keys = usual_keys(theme, overlay);
    if (overlay.run && overlay.run->diagnosis().has_culprit())
        keys.push_back(mark(RunMarks::culprit_pen(theme, overlay.run->diagnosis().is_trouble), theme.queue,
                            LiveRun::tr("bottleneck")));
    if (overlay.run && !overlay.run->critical_path().steps.empty())
        keys.push_back(mark(RunMarks::path_pen(theme), theme.queue, LiveRun::tr("critical path")));
    if (overlay.run && overlay.run->deadlock())
        keys.push_back({{}, 22, wait_sample, LiveRun::tr("waits for")});
    return keys;
}

double room_for(const QString &text, const Theme &theme)
{
    return text.isEmpty() ? 0 : text_width(text, theme.label_font) + 6;
}

QSizeF lay_out(std::vector<Key> &keys, const Theme &theme, double most_width)
{
    QPointF at(legend_margin, 4 + legend_row_height / 2);
    double widest = 0;
    for (Key &key : keys) {
        const double width = room_for(key.before, theme) + key.width + room_for(key.after, theme);
        if (at.x() > legend_margin && at.x() + width + legend_margin > most_width)
            at = {legend_margin, at.y() + legend_row_height};
        key.at = at;
        widest = std::max(widest, at.x() + width + legend_margin);
        at.rx() += width + gap;
    }
    return {std::ceil(widest), at.y() + legend_row_height / 2 + 4};
}

} // namespace

QSizeF legend_size(const Theme &theme, const Overlay &overlay, double most_width)
{
    std::vector<Key> keys = keys_for(theme, overlay);
    return lay_out(keys, theme, most_width);
}

void paint_legend(QPainter &painter, const Theme &theme, const Overlay &overlay, double most_width)
{
    Brush brush(painter, theme);
    std::vector<Key> keys = keys_for(theme, overlay);
    brush.box(QRectF({}, lay_out(keys, theme, most_width)).adjusted(0.5, 0.5, -0.5, -0.5), 7, theme.window,
              QPen(theme.border, 1));
    for (const Key &key : keys) {
        const QPointF sample = key.at + QPointF(room_for(key.before, theme), 0);
        brush.text(key.before, theme.label_font, theme.muted_text, key.at + QPointF(0, 4));
        key.sample(brush, sample);
        brush.text(key.after, theme.label_font, theme.muted_text, sample + QPointF(key.width + 6, 4));
    }
}

} // namespace danbi::studio
