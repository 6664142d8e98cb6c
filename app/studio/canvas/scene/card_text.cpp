// Sizes named in pixels here are those on the screen. All others are in the scene.
#include "app/studio/canvas/scene/card_text.h"

#include "app/studio/canvas/scene/brush.h"
#include "app/studio/document/card.h"

#include <cmath>

namespace danbi::studio {
namespace {

// A name that is a little too wide takes the card's margins before it is broken.
constexpr double least_name_pixels = 9, least_unbroken_name_pixels = 8.3, best_name_pixels = 12.5;
constexpr double least_note_pixels = 8, best_note_pixels = 10;

double widest_of(const QStringList &lines, const QFont &font)
{
    double widest = 0;
    for (const QString &line : lines)
        widest = std::max(widest, text_width(line, font));
    return widest;
}

// Breaks after the underscore or the space that is nearest to the middle.
QStringList in_two_lines(const QString &name)
{
    qsizetype best = 0;
    for (qsizetype at = 2; at + 1 < name.size(); ++at)
        if ((name[at - 1] == '_' || name[at - 1] == ' ') &&
            std::abs(2 * at - name.size()) < std::abs(2 * best - name.size()))
            best = at;
    return best == 0 ? QStringList{name} : QStringList{name.first(best).trimmed(), name.sliced(best)};
}

} // namespace

double line_pitch(const QFont &font)
{
    return 1.17 * font.pixelSize();
}

NameLines lay_out_name(const Card &card, const Theme &theme, double scale)
{
    const QFont &usual = theme.title_font;
    const double room = card.rect.width() - 2 * NameLines::margin;
    const auto fitting_size = [&](const QStringList &lines) {
        return usual.pixelSize() * (room - 1) / std::max(1.0, widest_of(lines, usual));
    };
    QStringList lines{qt(card.title)};
    double size = fitting_size(lines);
    if (card.is_kernel() && size * scale < least_unbroken_name_pixels) {
        lines = in_two_lines(lines.front());
        size = fitting_size(lines);
    }
    const double most =
        std::min(best_name_pixels / scale, card.is_kernel() && lines.size() == 1 ? 34.0 : 26.0);
    const QFont &font = resized(usual, static_cast<int>(std::max(std::floor(std::min(size, most)),
                                                                 std::ceil(least_name_pixels / scale))));
    const double width = widest_of(lines, font), most_width = room + 2 * NameLines::overhang;
    return {lines, &font, std::min(width, most_width), width <= most_width};
}

void paint_settings(Brush &brush, const Card &card, const QRectF &area, const QColor &muted)
{
    const QFont &font = brush.legible(brush.theme.small_font);
    const double size = font.pixelSize(), pitch = line_pitch(font), space = 0.35 * size;
    if (area.height() < size)
        return;
    QPointF at(area.left(), area.top() + 0.85 * size);
    for (std::size_t i = 0; i < card.lines.size(); ++i) {
        const QString setting = qt(card.lines[i]);
        const qsizetype split = setting.indexOf(QLatin1String(" = "));
        const QString name = setting.left(split), value = setting.mid(split + 3);
        const double name_width = text_width(name, font), value_width = text_width(value, font);
        if (i > 0 && at.x() + name_width + space + value_width > area.right()) {
            if (at.y() + pitch > area.bottom()) {
                const QString rest = '+' + QString::number(card.lines.size() - i);
                if (at.x() - size / 2 + text_width(rest, font) <= area.right())
                    brush.text(rest, font, muted, {area.right(), at.y()}, Qt::AlignRight);
                return;
            }
            at = {area.left(), at.y() + pitch};
        }
        // Only one of the two is cut short. If both are long, the value says more, and stands alone.
        const double name_room = std::max(area.width() - space - value_width, 0.0);
        if (name_width <= std::max(name_room, 0.55 * area.width()))
            at.rx() += brush.text(name, font, muted, at) + space;
        else if (name_room >= 0.4 * area.width())
            at.rx() += brush.text(name, font, muted, at, Qt::AlignLeft, name_room - 1) + space;
        at.rx() +=
            brush.text(value, font, brush.theme.text, at, Qt::AlignLeft, area.right() + 1 - at.x()) + size;
    }
}

NoteLines lay_out_note(const Card &card, double scale, double room_below)
{
    using card_metrics::note_font_size;
    NoteLines note{card.lines, note_font_size, card_metrics::note_line, card.rect.height()};
    const Detail detail = detail_at(scale);
    if (detail == Detail::full || detail == Detail::shapes)
        return note;
    if (detail == Detail::titles)
        room_below = 0;
    constexpr double margins = 16;
    const int least = std::max(note_font_size, static_cast<int>(std::ceil(least_note_pixels / scale)));
    for (note.size = std::max(least, qRound(best_note_pixels / scale));; --note.size) {
        note.lines = wrap_note(card.text,
                               (card.rect.width() - 2 * card_metrics::padding) * note_font_size / note.size);
        note.pitch = 1.22 * note.size;
        const auto most = static_cast<std::size_t>((card.rect.height() + room_below - margins) / note.pitch);
        if (note.lines.size() <= most)
            break;
        if (note.size == least) {
            note.lines.resize(std::max<std::size_t>(most, 1));
            note.lines.back() += " …";
            note.is_whole = false;
            break;
        }
    }
    if (detail == Detail::brief)
        note.height = std::max(note.height, note.pitch * double(note.lines.size()) + margins);
    return note;
}

} // namespace danbi::studio
