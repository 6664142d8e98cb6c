// Frame, heading, pins and footer. During a run the footer turns into the bar of where the time goes.
#include "app/studio/canvas/scene/card_painting.h"

#include "app/studio/canvas/live/units.h"
#include "app/studio/canvas/scene/brush.h"
#include "app/studio/canvas/scene/card_item.h"
#include "app/studio/canvas/scene/ticket_marks.h"

#include <array>

namespace danbi::studio {
namespace {

using namespace card_metrics;

constexpr double corner_radius = 9, pin_radius = 4.5;

struct TimeShare {
    double share;
    QColor colour;
    const char *word;
};

// Time spent waiting for a worker is no fault of the kernel's, and is left as the bar's empty end.
std::array<TimeShare, 5> time_shares(const KernelFigures &figures, const Theme &theme)
{
    return {{{figures.working, theme.working, "work "},
             {figures.input_empty, theme.input_empty, "empty "},
             {figures.output_full, theme.output_full, "full "},
             {figures.ticket_wait, theme.ticket, "ticket "},
             {figures.worker_wait, Qt::transparent, "ready "}}};
}

class CardPainter {
public:
    CardPainter(Brush &brush, const Card &card, const CardState &state)
        : brush_(brush),
          theme_(brush.theme),
          card_(card),
          state_(state),
          rect_({}, card.rect.size()),
          heat_(state.overlay ? state.overlay->heat : 0),
          fill_(card.kind == Card::Kind::note
                    ? theme_.note
                    : mix(theme_.card, heat_ < 0 ? theme_.cold : theme_.heat, std::abs(heat_))),
          muted_(mix(theme_.muted_text, theme_.text, 0.55 * std::abs(heat_)))
    {}

    void paint()
    {
        if (brush_.detail == Detail::shapes) {
            brush_.painter.fillRect(rect_, distant_colour(theme_, card_, state_));
            return;
        }
        frame();
        if (card_.kind == Card::Kind::note)
            note();
        else if (brush_.detail == Detail::titles)
            summary();
        else if (card_.is_kernel())
            kernel();
        else
            small_node();
    }

private:
    QPen outline() const
    {
        if (state_.selected || state_.alarmed)
            return {state_.selected ? theme_.accent : theme_.error, std::max(2.0, 1.2 / brush_.scale)};
        if (card_.kind == Card::Kind::missing_kernel)
            return {theme_.error, 1.2, Qt::DashLine};
        if (card_.kind == Card::Kind::buffer)
            return {mix(theme_.card, theme_.buffer, 0.55), 1};
        if (card_.kind == Card::Kind::note)
            return {mix(theme_.note, theme_.ticket, 0.25), 1};
        return {mix(theme_.card_border, theme_.output_full, 0.3 * heat_), 1};
    }

    void frame()
    {
        if (card_.parallel)
            for (const double depth : {1.0, 0.5})
                brush_.box(rect_.translated(QPointF(stack_offset, -stack_offset) * depth), corner_radius,
                           mix(theme_.card, theme_.canvas, 0.45 * depth),
                           QPen(mix(theme_.card_border, theme_.canvas, 0.3 * depth), 1));
        const bool is_graph_port = card_.kind == Card::Kind::input || card_.kind == Card::Kind::output;
        brush_.box(rect_,
                   card_.is_kernel() ? corner_radius
                   : is_graph_port   ? rect_.height() / 2
                                     : 4,
                   fill_, outline());
        if (card_.kind == Card::Kind::subgraph)
            brush_.box(rect_.adjusted(3.5, 3.5, -3.5, -3.5), corner_radius - 3, {},
                       QPen(theme_.card_border, 1));
    }

    // From afar, a title large enough to read and the bar.
    void summary()
    {
        const double baseline = card_.is_kernel() ? 36 : rect_.center().y() + 8;
        brush_.text(card_.title, theme_.distant_font, theme_.text, {padding, baseline}, Qt::AlignLeft,
                    inner_width());
        if (state_.overlay)
            bar(card_.footer_top() + 14, 18);
        if (has_ranks())
            brush_.text(format_ranks(state_.overlay->figures), theme_.distant_font, rank_colour(),
                        {padding, baseline + 28}, Qt::AlignLeft, inner_width());
    }

    bool has_ranks() const { return state_.overlay && !state_.overlay->figures.ranks.empty(); }

    // Neighbouring ranks get hues that are far apart.
    QColor rank_colour() const
    {
        const std::vector<int> &ranks = state_.overlay->figures.ranks;
        const QColor hue = QColor::fromHsl((210 + 137 * ranks.front()) % 360, 200, 120);
        return ranks.size() == 1 ? mix(hue, theme_.text, 0.4) : theme_.text;
    }

    // Gives the width that it takes from the subtitle.
    double rank_label(double baseline)
    {
        if (!has_ranks())
            return 0;
        const QString label = format_ranks(state_.overlay->figures);
        const double width = text_width(label, theme_.small_font) + 10;
        const QRectF ground(rect_.width() - padding + 4 - width, baseline - 10.5, width, 14);
        brush_.box(ground, 4, mix(fill_, rank_colour(), 0.2));
        brush_.text(label, theme_.small_font, rank_colour(), {ground.center().x(), baseline},
                    Qt::AlignHCenter);
        return width;
    }

    void note()
    {
        double baseline = padding + 10;
        for (const std::string &line : card_.lines) {
            brush_.text(line, theme_.body_font, mix(theme_.text, fill_, 0.15), {padding, baseline},
                        Qt::AlignLeft, inner_width() + padding / 2);
            baseline += note_line;
        }
    }

    void kernel()
    {
        heading(padding, 23, 38);
        pins();
        paint_ticket_links(brush_, card_, fill_, state_.selected_links);
        if (state_.overlay) {
            bar(card_.footer_top() + 11, 7);
            figures(card_.footer_top() + 33);
            return;
        }
        brush_.painter.fillRect(QRectF(padding, card_.footer_top() + 6, inner_width(), 1),
                                mix(fill_, theme_.card_border, 0.6));
        const bool is_missing = card_.kind == Card::Kind::missing_kernel;
        small(card_.lines[0], muted_, {padding, card_.footer_top() + 22}, Qt::AlignLeft, inner_width());
        small(card_.lines[1], is_missing ? theme_.error : mix(muted_, fill_, 0.2),
              {padding, card_.footer_top() + (card_.lines[0].empty() ? 29 : 35)}, Qt::AlignLeft,
              inner_width());
    }

    void small_node()
    {
        heading(card_.kind == Card::Kind::buffer ? padding : 2 * padding - 4, 19, 32);
        const double cell = rect_.width() / double(std::max<std::size_t>(card_.lines.size(), 1));
        for (std::size_t i = 0; i < card_.lines.size(); ++i) {
            const double left = cell * double(i);
            brush_.painter.setPen(QPen(mix(theme_.card, theme_.buffer, 0.35), 1));
            brush_.painter.drawLine(i == 0 ? QLineF(0, buffer_header, rect_.right(), buffer_header)
                                           : QLineF(left, buffer_header, left, rect_.bottom()));
            small(card_.lines[i], muted_, {left + cell / 2, buffer_header + 14}, Qt::AlignHCenter, cell - 6);
        }
        pins();
    }

    void heading(double left, double title_baseline, double subtitle_baseline)
    {
        brush_.text(card_.title, theme_.title_font, theme_.text, {left, title_baseline}, Qt::AlignLeft,
                    inner_width());
        small(card_.subtitle, muted_, {left, subtitle_baseline}, Qt::AlignLeft,
              inner_width() - rank_label(subtitle_baseline));
    }

    void pins()
    {
        for (const Side side : {Side::input, Side::output})
            for (int row = 0; const Pin &pin : card_.pins(side)) {
                const QPointF at = card_.pin_offset(side, row++);
                socket(pin, at);
                if (card_.is_kernel())
                    pin_text(pin, side, at);
            }
    }

    // Hollow until something is connected.
    void socket(const Pin &pin, QPointF at)
    {
        const bool is_buffer = pin.kind == Pin::Kind::buffer;
        const QColor colour = pin.has_problem ? theme_.error : is_buffer ? theme_.buffer : theme_.accent;
        const QColor inside = pin.connected ? colour : theme_.canvas;
        const QPen rim = pin.connected ? QPen(Qt::NoPen) : QPen(colour, 1.6);
        if (is_buffer)
            brush_.box({at - QPointF(4, 4), QSizeF(8, 8)}, 1, inside, rim);
        else
            brush_.dot(at, pin_radius, inside, rim);
    }

    void pin_text(const Pin &pin, Side side, QPointF at)
    {
        const bool is_input = side == Side::input;
        const double gap = (card_.links.empty() ? padding : ticket_lane) / 2 - 4;
        const double room =
            (is_input ? card_.ticket_lane : rect_.width() - card_.ticket_lane) - padding - gap;
        const QPointF start = at + QPointF(is_input ? padding : -padding, 0);
        const Qt::Alignment align = is_input ? Qt::AlignLeft : Qt::AlignRight;
        brush_.text(pin.name, theme_.body_font, theme_.text, start, align, room);
        small(pin.detail, muted_, start + QPointF(0, 11.5), align, room);
    }

    // A gap parts the shares, so that they can be told apart without colour.
    // In a comparison there are two, the earlier run's above.
    void bar(double top, double height)
    {
        if (const auto &baseline = state_.overlay->baseline) {
            shares(*baseline, top - height / 4, height / 2);
            top += height / 2;
            height *= 0.75;
        }
        shares(state_.overlay->figures, top, height);
    }

    void shares(const KernelFigures &figures, double top, double height)
    {
        QRectF part(padding, top, inner_width(), height);
        brush_.painter.fillRect(part, mix(fill_, theme_.text, 0.08));
        for (const TimeShare &time : time_shares(figures, theme_)) {
            part.setWidth(time.share * inner_width());
            if (part.width() >= 1.5)
                brush_.painter.fillRect(part.adjusted(0, 0, -1, 0), time.colour);
            part.moveLeft(part.right());
        }
    }

    void figures(double baseline)
    {
        const KernelFigures &figures = state_.overlay->figures;
        if (const auto &earlier = state_.overlay->baseline)
            return change(earlier->work_seconds(), figures.work_seconds(), baseline);
        const TimeShare most = std::ranges::max(time_shares(figures, theme_), {}, &TimeShare::share);
        QString state = figures.ended && !state_.alarmed ? "ended" : "";
        if (most.share > 0) // a third digit would crowd out the load, and the bar shows as much
            state =
                most.share < 0.995 ? most.word + format_percent(most.share) : QString(most.word).trimmed();
        const double used = brush_.text(state, theme_.small_font, muted_, {rect_.width() - padding, baseline},
                                        Qt::AlignRight);
        const QString load = state_.overlay->shows_work_share ? format_percent(figures.work_share) + " CPU"
                                                              : format_workers(figures.workers);
        brush_.text(load, theme_.small_font, muted_, {padding, baseline}, Qt::AlignLeft,
                    inner_width() - used - 4);
    }

    void change(double before, double after, double baseline)
    {
        const double used = brush_.text(format_change(before, after), theme_.small_font, theme_.text,
                                        {rect_.width() - padding, baseline}, Qt::AlignRight);
        brush_.text(format_duration(before) + " → " + format_duration(after), theme_.small_font, muted_,
                    {padding, baseline}, Qt::AlignLeft, inner_width() - used - 4);
    }

    void small(const std::string &text, const QColor &colour, QPointF at, Qt::Alignment align,
               double most_width)
    {
        brush_.text(text, theme_.small_font, colour, at, align, most_width);
    }

    double inner_width() const { return rect_.width() - 2 * padding; }

    Brush &brush_;
    const Theme &theme_;
    const Card &card_;
    const CardState &state_;
    QRectF rect_;
    double heat_;
    QColor fill_, muted_;
};

} // namespace

void paint_card(Brush &brush, const Card &card, const CardState &state)
{
    CardPainter(brush, card, state).paint();
}

QColor distant_colour(const Theme &theme, const Card &card, const CardState &state)
{
    if (state.selected || state.alarmed || card.badge.has_error)
        return state.selected ? theme.accent : theme.error;
    if (card.kind == Card::Kind::note)
        return mix(theme.note, theme.ticket, 0.15);
    return mix(theme.card_border, theme.output_full,
               state.overlay ? 0.8 * std::max(0.0, state.overlay->heat) : 0);
}

} // namespace danbi::studio
