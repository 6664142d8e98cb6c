// Shaping text costs more than drawing it, so shaped lines are kept between frames.
#include "app/studio/canvas/scene/brush.h"

#include "app/studio/document/card.h"

#include <QHash>
#include <QPaintEngine>
#include <QStaticText>

#include <array>
#include <cmath>
#include <map>

namespace danbi::studio {
namespace {

constexpr double smallest_full_scale = 0.8, smallest_brief_scale = 0.42, smallest_title_scale = 0.24;
constexpr double legible_pixels = 9;
constexpr qsizetype most_kept_lines = 8000;
constexpr qsizetype longest_line = 400; // characters; more would never fit

struct LineKey {
    QString text;
    const QFont *font;
    int most_width;

    bool operator==(const LineKey &) const = default;
};

std::size_t qHash(const LineKey &key, std::size_t seed)
{
    return qHashMulti(seed, key.text, key.font, key.most_width);
}

struct Line {
    QStaticText glyphs;
    double width, ascent;
};

const Line &shaped(const QString &text, const QFont &font, double most_width)
{
    // Never destroyed: its fonts must not be released after the application is.
    static auto &lines = *new QHash<LineKey, Line>;
    const LineKey key{text.left(longest_line), &font, qRound(most_width)};
    if (const auto found = lines.constFind(key); found != lines.cend())
        return *found;
    if (lines.size() >= most_kept_lines)
        lines.clear();

    QString printable = key.text;
    for (QChar &character : printable)
        if (character.category() == QChar::Other_Control || character.category() == QChar::Separator_Line ||
            character.isNonCharacter())
            character = ' ';
    const QFontMetricsF metrics(font);
    QStaticText glyphs(metrics.elidedText(printable, Qt::ElideRight, most_width));
    glyphs.setTextFormat(Qt::PlainText);
    return *lines.insert(key, {glyphs, metrics.horizontalAdvance(glyphs.text()), metrics.ascent()});
}

// A vector picture can be enlarged, so it leaves nothing out.
double scale_of(const QPainter &painter)
{
    const double scale = painter.worldTransform().m11();
    const QPaintEngine::Type engine = painter.paintEngine()->type();
    return engine == QPaintEngine::SVG || engine == QPaintEngine::Pdf ? std::max(scale, 1.0) : scale;
}

} // namespace

Detail detail_at(double scale)
{
    if (scale >= smallest_brief_scale)
        return scale >= smallest_full_scale ? Detail::full : Detail::brief;
    return scale >= smallest_title_scale ? Detail::titles : Detail::shapes;
}

Brush::Brush(QPainter &painter, const Theme &theme)
    : painter(painter), theme(theme), scale(scale_of(painter)), detail(detail_at(scale))
{}

double Brush::text(const QString &text, const QFont &font, const QColor &colour, QPointF at,
                   Qt::Alignment align, double most_width)
{
    if (text.isEmpty())
        return 0;
    const Line &line = shaped(text, font, most_width);
    const double before = align == Qt::AlignLeft ? 0 : align == Qt::AlignRight ? line.width : line.width / 2;
    painter.setFont(font);
    painter.setPen(colour);
    painter.drawStaticText(at - QPointF(before, line.ascent), line.glyphs);
    return line.width;
}

double Brush::text(const std::string &text, const QFont &font, const QColor &colour, QPointF at,
                   Qt::Alignment align, double most_width)
{
    return this->text(qt(text), font, colour, at, align, most_width);
}

const QFont &Brush::legible(const QFont &font) const
{
    return detail == Detail::full ? font
                                  : resized(font, std::max(font.pixelSize(), qRound(legible_pixels / scale)));
}

void Brush::box(const QRectF &rect, double radius, const QColor &fill, const QPen &outline)
{
    painter.setPen(outline);
    painter.setBrush(fill.isValid() ? QBrush(fill) : Qt::NoBrush);
    if (detail >= Detail::brief) {
        painter.drawRoundedRect(rect, radius, radius);
        return;
    }
    // From afar there are many, and their corners cannot be seen.
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.drawRect(rect);
    painter.setRenderHint(QPainter::Antialiasing);
}

void Brush::dot(QPointF centre, double radius, const QColor &fill, const QPen &outline)
{
    painter.setPen(outline);
    painter.setBrush(fill.isValid() ? QBrush(fill) : Qt::NoBrush);
    painter.drawEllipse(centre, radius, radius);
}

void Brush::diamond(QPointF centre, double radius, const QColor &fill, const QPen &outline)
{
    const std::array corners{centre + QPointF(radius, 0), centre + QPointF(0, radius),
                             centre - QPointF(radius, 0), centre - QPointF(0, radius)};
    painter.setPen(outline);
    painter.setBrush(fill);
    painter.drawConvexPolygon(corners.data(), corners.size());
}

void Brush::chevron(QPointF tip, double degrees, const QColor &colour)
{
    const auto barb = [&](double turn) { return tip + QLineF::fromPolar(11, degrees + turn).p2(); };
    const std::array points{barb(145), tip, barb(-145)};
    painter.setPen(QPen(colour, 2.2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(points.data(), points.size());
}

void Brush::pill(const QString &label, QPointF centre, const QColor &fill)
{
    const QRectF rect = pill_rect(label, centre, theme);
    box(rect, rect.height() / 2, fill);
    text(label, theme.tag_font, theme.text_on_signal, centre + QPointF(0, 4), Qt::AlignHCenter);
}

void Brush::badge(const Badge &badge, QPointF centre)
{
    if (badge.count == 0)
        return;
    if (!badge.has_error && !badge.has_warning) {
        dot(centre, badge_radius - 1, theme.card, QPen(theme.muted_text, 1.2));
        for (const double x : {-3.6, 0.0, 3.6})
            dot(centre + QPointF(x, 0), 1.1, theme.muted_text, Qt::NoPen);
        return;
    }
    if (badge.has_error) {
        dot(centre, badge_radius, theme.error, QPen(theme.canvas, 2));
    } else {
        const std::array corners{centre + QPointF(0, -8), centre + QPointF(8, 6), centre + QPointF(-8, 6)};
        painter.setPen(QPen(theme.warning, 3, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.setBrush(theme.warning);
        painter.drawConvexPolygon(corners.data(), corners.size());
    }
    const QString label = badge.count > 1 && badge.count < 10 ? QString::number(badge.count) : "!";
    if (detail >= Detail::brief)
        text(label, theme.tag_font, theme.text_on_signal, centre + QPointF(0, badge.has_error ? 4 : 5),
             Qt::AlignHCenter);
}

const QFont &resized(const QFont &font, int pixels)
{
    // It is never destroyed, since shaped lines are found by the addresses of these fonts.
    static auto &fonts = *new std::map<std::pair<const QFont *, int>, QFont>;
    if (pixels == font.pixelSize())
        return font; // NOLINT(bugprone-return-const-ref-from-parameter): a theme's fonts last for ever
    const auto [entry, is_new] = fonts.try_emplace({&font, pixels}, font);
    if (is_new)
        entry->second.setPixelSize(pixels);
    return entry->second;
}

double text_width(const QString &text, const QFont &font)
{
    return shaped(text, font, 600).width;
}

QRectF pill_rect(const QString &label, QPointF centre, const Theme &theme)
{
    const QSizeF size(text_width(label, theme.tag_font) + 24, 21);
    return {centre - QPointF(size.width(), size.height()) / 2, size};
}

} // namespace danbi::studio
