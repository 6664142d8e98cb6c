// The bar on a card that says where its kernel's time goes. Each share has a shape as well as a colour.
#pragma once

#include <QRectF>
#include <QString>

class QColor;

namespace danbi::studio {

class Brush;
struct CardOverlay;
struct KernelFigures;

enum class TimeShare { working, input_empty, output_full, ticket_wait, ready };

// `ground` is the colour that it is painted on.
void paint_time_share(Brush &brush, const QRectF &rect, TimeShare share, const QColor &ground);
void paint_time_bar(Brush &brush, QRectF rect, const CardOverlay &overlay, const QColor &ground);

// The largest share in words, such as "full 62%". It is empty for a kernel that has ended.
QString largest_share_text(const KernelFigures &figures);

} // namespace danbi::studio
