// The key to the drawing: its lines while editing, and its colours during and after a run.
#pragma once

#include <QSizeF>

class QPainter;

namespace danbi::studio {

struct Overlay;
struct Theme;

// It wraps to stay within `most_width`.
QSizeF legend_size(const Theme &theme, const Overlay &overlay, double most_width);
void paint_legend(QPainter &painter, const Theme &theme, const Overlay &overlay,
                  double most_width); // at the origin

} // namespace danbi::studio
