// Labels that stand by a card or a gauge, and stay readable at any zoom.
#pragma once

#include "app/studio/document/change.h"

#include <QRectF>
#include <QString>

#include <functional>

namespace danbi::studio {

class Brush;
class Document;
class Drawing;

struct Tag {
    // Only trouble is red. A limit is what holds back a run that is sound.
    enum class Tone { trouble, limit, note };

    ElementId element = 0;
    QString text;
    std::function<void(Document &)> click; // makes it a button
    Tone tone = Tone::trouble;
};

inline constexpr double room_for_tag = 34; // above a card

// Where each of the drawing's tags stands in the scene at this zoom.
std::vector<QRectF> place_tags(const Drawing &drawing, double zoom);

void paint_tags(Brush &brush, const Drawing &drawing);

} // namespace danbi::studio
