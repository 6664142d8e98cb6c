// Neighbours differ in lightness as well as hue, and all are light enough for dark text.
#include "app/studio/profiler/colors.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/profiler/model/kernel_colours.h"

#include <QPainter>

#include <array>

namespace danbi::studio {

QColor kernel_colour(const Theme &theme, std::uint32_t number)
{
    static constexpr std::array<QRgb, KernelColours::count> colours{
        0x4f9cf0, 0xf0d264, 0x35ab82, 0xf09ab6, 0xe5803f, 0x8fdde6, 0xab82e0, 0xb9d37c,
        0xc99a7a, 0xc4c8ff, 0xd965c0, 0x6fe39f, 0xa39a2c, 0xffc9a0, 0x22a8bd, 0xe8676a};
    return number < colours.size() ? QColor(colours[number]) : QColor(theme.is_dark ? 0x8a93a3 : 0x9aa3b2);
}

QColor stall_colour(const Theme &theme)
{
    return theme.is_dark ? Qt::black : theme.text;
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
