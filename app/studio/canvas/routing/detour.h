// Finds a path of horizontal and vertical runs around the cards, for an edge that no curve can serve.
#pragma once

#include <QLineF>
#include <QRectF>

#include <vector>

namespace danbi::studio {

struct DetourRequest {
    QPointF from; // left heading right
    QPointF to;   // reached heading right
    std::vector<QRectF> cards;
    std::vector<QLineF> taken; // runs of other detours, which this one should not lie on
};

// The corners of a short path with few bends, both ends included. Empty if the cards leave no way.
// Adds the steps that it took to `effort`.
std::vector<QPointF> find_detour(const DetourRequest &request, std::size_t &effort);

} // namespace danbi::studio
