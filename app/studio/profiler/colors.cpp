// Neighbours differ in lightness as well as hue, and all are light enough for dark text.
#include "app/studio/profiler/colors.h"

#include "app/services/launch/protocol.h"
#include "app/studio/canvas/theme.h"

#include <QPainter>

#include <array>

namespace danbi::studio {

QColor kernel_colour(const Theme &theme, std::uint32_t index)
{
    static constexpr std::array<QRgb, kernel_colour_count> colours{
        0x93a1b8, 0x4f9cf0, 0xf0d264, 0x35ab82, 0xf09ab6, 0xe5803f, 0x8fdde6, 0xab82e0, 0xb9d37c, 0xc99a7a};
    if (index == launch::Call::stall)
        return theme.is_dark ? Qt::black : theme.text;
    return colours[index % kernel_colour_count];
}

QColor idle_colour(const Theme &theme)
{
    return theme.button;
}

QIcon swatch(const QColor &colour)
{
    constexpr int sharpness = 4;
    QPixmap pixmap(swatch_size * sharpness);
    pixmap.setDevicePixelRatio(sharpness);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(mix(colour, Theme::current().text, 0.25));
    painter.setBrush(colour);
    painter.drawRoundedRect(QRectF({}, swatch_size).adjusted(0.5, 0.5, -0.5, -0.5), 2, 2);
    painter.end();
    QIcon icon(pixmap);
    icon.addPixmap(pixmap, QIcon::Selected); // which Qt would tint
    return icon;
}

} // namespace danbi::studio
