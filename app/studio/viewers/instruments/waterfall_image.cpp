#include "app/studio/viewers/instruments/waterfall_image.h"

#include "app/studio/canvas/theme.h"

#include <QPainter>

#include <array>
#include <cmath>
#include <cstring>

namespace danbi::studio {
namespace {

using Shades = std::array<QRgb, 256>;

Shades shades_through(const std::array<QRgb, 6> &stops)
{
    Shades shades{};
    for (std::size_t i = 0; i < shades.size(); ++i) {
        const double place = static_cast<double>(i * (stops.size() - 1)) / static_cast<double>(shades.size());
        const auto stop = static_cast<std::size_t>(place);
        shades[i] = mix(stops[stop], stops[stop + 1], place - static_cast<double>(stop)).rgb();
    }
    return shades;
}

// Lightness moves steadily away from the background's, so the order can be read without telling hues apart.
const Shades &waterfall_shades()
{
    static const Shades dark = shades_through({0x0d1024, 0x1e2f7a, 0x1f78b4, 0x2fbfa0, 0xd3e35c, 0xfffce8});
    static const Shades light = shades_through({0xf6fafd, 0xbfe0f2, 0x52b0d8, 0x2c66c0, 0x4b2390, 0x1c0630});
    return Theme::current().is_dark ? dark : light;
}

} // namespace

void WaterfallImage::add(WaterfallRow row)
{
    rows_.push_front(std::move(row));
    rows_.resize(std::min(rows_.size(), most_rows_));
    ++added_;
}

// A pixel shows the strongest of its bins and rows, so that neither a narrow carrier nor a short burst is
// lost.
void WaterfallImage::colour_line(int line)
{
    constexpr float nothing = -std::numeric_limits<float>::infinity();
    std::vector<float> strongest(look_.columns, nothing);
    const std::size_t group = look_.rows_in_a_line, end = (added_ - 1) % group + 1 + line * group;
    for (std::size_t age = end - std::min(end, group); age < std::min(end, rows_.size()); ++age) {
        const WaterfallRow &row = rows_[age];
        const auto bins = static_cast<double>(row.decibels.size());
        const double left = (look_.x.low - row.start) / row.step + 0.5;
        const double pitch = look_.x.half() * 2 / row.step / look_.columns;
        for (int column = 0; column < look_.columns; ++column) {
            const double from = left + column * pitch, to = from + pitch;
            if (const bool overlaps = to > 0 && from < bins; !overlaps)
                continue;
            const auto last = static_cast<std::size_t>(std::min(to, bins));
            auto bin = static_cast<std::size_t>(std::max(from, 0.0));
            do
                strongest[column] = std::max(strongest[column], row.decibels[bin]);
            while (++bin < last);
        }
    }
    const Shades &shades = waterfall_shades();
    const QRgb background = Theme::current().field.rgb();
    auto *pixels = reinterpret_cast<QRgb *>(image_.scanLine(line));
    for (int column = 0; column < look_.columns; ++column)
        pixels[column] = strongest[column] == nothing
                             ? background
                             : shades[static_cast<std::size_t>(
                                   255 * std::clamp(look_.levels.share_of(strongest[column]), 0.0, 1.0))];
}

void WaterfallImage::draw(QPainter &painter, const PlotArea &area, Interval levels)
{
    if (rows_.empty())
        return;
    const double scale = painter.deviceTransform().m11();
    const auto height = static_cast<std::size_t>(std::max(area.rect.height() * scale, 1.0));
    const Look look{area.x, levels, std::max(qRound(area.rect.width() * scale), 1),
                    std::max<std::size_t>(most_rows_ / height, 1), Theme::current().is_dark};
    const std::size_t group = look.rows_in_a_line;
    const int lines = static_cast<int>((most_rows_ + group - 1) / group);
    int stale = lines;
    if (std::exchange(look_, look) != look) {
        image_ = QImage(look.columns, lines, QImage::Format_RGB32);
    } else {
        const auto shift =
            static_cast<int>(std::min<std::uint64_t>((added_ - 1) / group - (drawn_ - 1) / group, lines));
        std::memmove(image_.bits() + shift * image_.bytesPerLine(), image_.bits(),
                     (lines - shift) * image_.bytesPerLine());
        stale = std::min(shift + 1, lines);
    }
    for (int line = 0; line < stale; ++line)
        colour_line(line);
    drawn_ = added_;
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(area.rect, image_);
}

void WaterfallImage::draw_colours(QPainter &painter, const QRectF &bar)
{
    const Shades &shades = waterfall_shades();
    painter.drawImage(bar, QImage(reinterpret_cast<const uchar *>(shades.data()),
                                  static_cast<int>(shades.size()), 1, QImage::Format_RGB32));
}

} // namespace danbi::studio
