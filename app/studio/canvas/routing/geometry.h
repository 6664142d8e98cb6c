// Small sums on rectangles and lines that Qt lacks, or does too slowly to try on every card.
#pragma once

#include <QLineF>
#include <QRectF>

#include <algorithm>

namespace danbi::studio {

inline QRectF grown(const QRectF &rect, double margin)
{
    return rect.adjusted(-margin, -margin, margin, margin);
}

// Unlike QRectF::intersects, also true for a rectangle with no height or no width.
inline bool overlap(const QRectF &a, const QRectF &b)
{
    return a.left() < b.right() && b.left() < a.right() && a.top() < b.bottom() && b.top() < a.bottom();
}

// Moves `rect` as little as brings it inside `area`. If it is too large, its top left corner shows.
inline QRectF moved_into(QRectF rect, const QRectF &area)
{
    rect.moveLeft(std::max(area.left(), std::min(rect.left(), area.right() - rect.width())));
    rect.moveTop(std::max(area.top(), std::min(rect.top(), area.bottom() - rect.height())));
    return rect;
}

inline QRectF span(QPointF a, QPointF b)
{
    return QRectF(a, b).normalized();
}

inline double distance(QPointF point, const QLineF &line)
{
    const QPointF along = line.p2() - line.p1();
    const double share =
        QPointF::dotProduct(point - line.p1(), along) / std::max(1e-9, QPointF::dotProduct(along, along));
    return QLineF(point, line.pointAt(std::clamp(share, 0.0, 1.0))).length();
}

} // namespace danbi::studio
