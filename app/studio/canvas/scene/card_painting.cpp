// Frame, heading, pins, settings, and a last line that a run turns into its bar and figures.
#include "app/studio/canvas/scene/card_painting.h"

#include "app/studio/canvas/live/units.h"
#include "app/studio/canvas/scene/brush.h"
#include "app/studio/canvas/scene/card_item.h"
#include "app/studio/canvas/scene/card_text.h"
#include "app/studio/canvas/scene/ticket_marks.h"
#include "app/studio/canvas/scene/time_bar.h"

namespace danbi::studio {
namespace {

using namespace card_metrics;

constexpr double corner_radius = 9, pin_radius = 4.5;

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
        if (card_.kind == Card::Kind::note) {
            note();
            return;
        }
        frame();
        if (brush_.detail == Detail::titles || (brush_.detail == Detail::brief && !card_.is_kernel()))
            name_alone();
        else if (brush_.detail == Detail::brief)
            brief_kernel();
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
        return {mix(theme_.card_border, theme_.output_full, 0.3 * std::max(0.0, heat_)),
                std::max(1.0, 0.8 / brush_.scale)};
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

    // Gives the bottom of the name.
    double name(const NameLines &name, double top, Qt::Alignment align)
    {
        const double size = name.font->pixelSize(), pitch = 1.1 * size;
        const bool overhangs = name.width > rect_.width() - NameLines::margin;
        const double height = pitch * double(name.lines.size());
        if (overhangs)
            brush_.box({rect_.center().x() - name.width / 2 - 2, top, name.width + 4, height}, 4, fill_);
        if (name.width > rect_.width() - 2 * NameLines::margin)
            align = Qt::AlignHCenter;
        QPointF at(align == Qt::AlignLeft ? NameLines::margin : rect_.center().x(), top + 0.88 * size);
        for (const QString &line : name.lines) {
            brush_.text(line, *name.font, theme_.text, at, align, name.width + 1);
            at.ry() += pitch;
        }
        return top + height;
    }

    void name_alone()
    {
        const NameLines lines = lay_out_name(card_, theme_, brush_.scale);
        const QFont &small = brush_.legible(theme_.small_font);
        const double below = (state_.overlay ? 26 : 0) + (has_ranks() ? line_pitch(small) : 0);
        const double height = 1.1 * lines.font->pixelSize() * double(lines.lines.size());
        const double bottom = name(lines, (rect_.height() - below - height) / 2, Qt::AlignHCenter);
        if (has_ranks())
            brush_.text(format_ranks(state_.overlay->figures), small, rank_colour(),
                        {rect_.center().x(), bottom + 0.85 * small.pixelSize()}, Qt::AlignHCenter,
                        rect_.width());
        if (state_.overlay)
            paint_time_bar(brush_, {padding, rect_.bottom() - 28, inner_width(), 18}, *state_.overlay, fill_);
        if (brush_.detail == Detail::brief)
            pins();
    }

    // Lines are added from the top and from the bottom, and the settings get the room that is left.
    void brief_kernel()
    {
        const QFont &font = brush_.legible(theme_.small_font);
        const double size = font.pixelSize();
        QRectF free = rect_.adjusted(NameLines::margin, 0, -NameLines::margin, -4);
        const NameLines lines = lay_out_name(card_, theme_, brush_.scale);
        free.setTop(name(lines, 5, Qt::AlignLeft));
        if (lines.lines.size() == 1 && (!names_ports() || free.top() + size <= first_row - size / 2)) {
            brush_.text(brief_subtitle(font, free.width()), font,
                        has_ranks() ? rank_colour() : trait_colour(),
                        free.topLeft() + QPointF(0, 0.85 * size), Qt::AlignLeft, free.width() + 4);
            free.setTop(free.top() + line_pitch(font) + 3);
        }
        pins();
        if (has_drawn_links())
            paint_ticket_links(brush_, card_, fill_, state_.selected_links);
        if (names_ports())
            free.setTop(card_.footer_top() - 2);
        if (state_.overlay) {
            paint_time_bar(brush_, {free.left(), free.bottom() - 13, free.width(), 10}, *state_.overlay,
                           fill_);
            free.setBottom(free.bottom() - 16);
            // The bar says much the same, so its words give way to the first line of the settings.
            if (free.height() >= (card_.lines.empty() ? size : 2 * size)) {
                brush_.text(state_text(), font, muted_, free.bottomRight() - QPointF(0, 2), Qt::AlignRight,
                            free.width());
                free.setBottom(free.bottom() - size);
            }
        }
        paint_settings(brush_, card_, free, muted_);
    }

    // The only port on a side needs no name, which leaves its room to the settings.
    bool names_ports() const
    {
        return card_.inputs.size() > 1 || card_.outputs.size() > 1 || has_drawn_links();
    }

    bool has_drawn_links() const { return std::ranges::any_of(card_.links, &graphs::TicketLink::id); }

    QString brief_subtitle(const QFont &font, double room) const
    {
        if (has_ranks())
            return format_ranks(state_.overlay->figures);
        if (!card_.enabled || card_.bypass || card_.kind == Card::Kind::missing_kernel)
            return qt(card_.text);
        QString whole = qt(card_.subtitle);
        if (text_width(whole, font) <= room + 4 || card_.use.empty())
            return whole;
        // The pack, or the file's folder and ending, go first.
        return card_.kind == Card::Kind::subgraph ? qt(card_.use).section('/', -1).section('.', 0, 0)
                                                  : qt(card_.use).section('.', -1);
    }

    QColor trait_colour() const { return card_.kind == Card::Kind::missing_kernel ? theme_.error : muted_; }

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
        const NoteLines note = lay_out_note(card_, brush_.scale, state_.room_below);
        rect_.setHeight(note.height);
        frame();
        QPointF at(padding,
                   (note.height - note.pitch * (double(note.lines.size()) - 1)) / 2 + 0.35 * note.size);
        for (const std::string &line : note.lines) {
            brush_.text(line, resized(theme_.body_font, note.size), mix(theme_.text, fill_, 0.15), at,
                        Qt::AlignLeft, inner_width() + padding / 2);
            at.ry() += note.pitch;
        }
    }

    void kernel()
    {
        heading(padding, 23, 38);
        pins();
        paint_ticket_links(brush_, card_, fill_, state_.selected_links);
        const double top = card_.footer_top();
        brush_.painter.fillRect(QRectF(padding, top + 3, inner_width(), 1),
                                mix(fill_, theme_.card_border, 0.6));
        paint_settings(brush_, card_, {padding, top + 7, inner_width(), 23}, muted_);
        if (state_.overlay) {
            paint_time_bar(brush_, {padding, top + 32, inner_width(), 6}, *state_.overlay, fill_);
            figures(top + 49);
        } else {
            small(card_.text, mix(trait_colour(), fill_, 0.15), {padding, top + 46}, Qt::AlignLeft,
                  inner_width());
        }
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
                const QPointF at = card_.pin_offset(side, row);
                socket(pin, at);
                if (card_.is_kernel() && brush_.detail == Detail::full)
                    pin_text(pin, side, at);
                else if (card_.is_kernel() && names_ports())
                    brief_pin_text(pin, side, row, at);
                ++row;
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

    // It may take whatever room the name across the card leaves.
    void brief_pin_text(const Pin &pin, Side side, std::size_t row, QPointF at)
    {
        const QFont &font = brush_.legible(theme_.small_font);
        const std::vector<Pin> &across = card_.pins(opposite(side));
        const bool is_input = side == Side::input;
        const double inset = NameLines::margin + 1, whole = rect_.width() - 2 * inset - 4;
        const double taken = row < across.size() ? text_width(qt(across[row].name), font) : 0;
        const double to_lane =
            (is_input ? card_.ticket_lane : rect_.width() - card_.ticket_lane) - inset - 18;
        brush_.text(pin.name, font, muted_, at + QPointF(is_input ? inset : -inset, 0.3 * font.pixelSize()),
                    is_input ? Qt::AlignLeft : Qt::AlignRight,
                    has_drawn_links() ? to_lane : std::max(whole / 2, whole - taken));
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

    QString state_text() const
    {
        const KernelFigures &figures = state_.overlay->figures;
        if (const auto &earlier = state_.overlay->baseline)
            return format_change(earlier->work_seconds(), figures.work_seconds());
        if (figures.standing_by)
            return "standing by";
        const QString largest = largest_share_text(figures);
        return largest.isEmpty() && figures.ended && !state_.alarmed ? "ended" : largest;
    }

    QString load_text() const
    {
        const KernelFigures &figures = state_.overlay->figures;
        if (const auto &earlier = state_.overlay->baseline)
            return format_duration(earlier->work_seconds()) + " → " + format_duration(figures.work_seconds());
        return state_.overlay->shows_work_share ? format_percent(figures.work_share) + " CPU"
                                                : format_workers(figures.workers);
    }

    void figures(double baseline)
    {
        const double used =
            brush_.text(state_text(), theme_.small_font, state_.overlay->baseline ? theme_.text : muted_,
                        {rect_.width() - padding, baseline}, Qt::AlignRight);
        brush_.text(load_text(), theme_.small_font, muted_, {padding, baseline}, Qt::AlignLeft,
                    inner_width() - used - 4);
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
    const double heat = state.overlay ? state.overlay->heat : 0;
    const QColor plain = mix(theme.card_border, theme.muted_text, state.overlay ? 0 : 0.35);
    return heat < 0 ? mix(plain, theme.accent, -0.4 * heat) : mix(plain, theme.output_full, heat);
}

} // namespace danbi::studio
