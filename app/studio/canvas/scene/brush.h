// The few marks that the whole drawing is made of, in a theme's colours.
#pragma once

#include "app/studio/canvas/theme.h"

#include <QPainter>

namespace danbi::studio {

struct Badge;

// How much is worth drawing at the painter's scale. Below `full`, text keeps its size on the screen, so less
// of it fits: `brief` leaves out types and traits, `titles` all but the names, and `shapes` those too.
enum class Detail { shapes, titles, brief, full };

Detail detail_at(double scale);

class Brush {
public:
    static constexpr double left_out_opacity = 0.45; // Disabled and bypassed elements are this faint.

    Brush(QPainter &painter, const Theme &theme);

    // One line of plain text whose baseline passes through `at`, cut short to fit. Returns its width.
    double text(const QString &text, const QFont &font, const QColor &colour, QPointF at,
                Qt::Alignment align = Qt::AlignLeft, double most_width = 600);
    double text(const std::string &text, const QFont &font, const QColor &colour, QPointF at,
                Qt::Alignment align = Qt::AlignLeft, double most_width = 600);

    // One of the theme's fonts, enlarged if it would be too small to read at this scale.
    const QFont &legible(const QFont &font) const;

    void box(const QRectF &rect, double radius, const QColor &fill, const QPen &outline = Qt::NoPen);
    void dot(QPointF centre, double radius, const QColor &fill, const QPen &outline = Qt::NoPen);
    void diamond(QPointF centre, double radius, const QColor &fill, const QPen &outline);
    void chevron(QPointF tip, double degrees, const QColor &colour); // 0 points right, 90 up
    void pill(const QString &label, QPointF centre, const QColor &fill);
    // Draws a disc for errors, a triangle for warnings, and three dots for what is only unfinished.
    void badge(const Badge &badge, QPointF centre);

    QPainter &painter;
    const Theme &theme;
    const double scale;
    const Detail detail;
};

inline constexpr double badge_radius = 9;

// `font` is one of a theme's, or one that `resized` gave.
const QFont &resized(const QFont &font, int pixels);
double text_width(const QString &text, const QFont &font);
QRectF pill_rect(const QString &label, QPointF centre, const Theme &theme);

} // namespace danbi::studio
