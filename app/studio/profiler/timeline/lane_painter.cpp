// Walks the tree only as deep as the pixels can show, and writes them straight into an image.
#include "app/studio/profiler/timeline/lane_painter.h"

#include "app/studio/canvas/scene/brush.h"
#include "app/studio/profiler/model/profile.h"

#include <algorithm>

namespace danbi::studio {
namespace {

constexpr double outlined_width = 4, labelled_width = 36; // of a call, in pixels
constexpr int labelled_height = 13;

} // namespace

LanePainter::LanePainter(QPainter &painter, const Profile &profile, const TimeAxis &axis)
    : painter_(painter),
      profile_(profile),
      axis_(axis),
      device_ratio_(painter.device()->devicePixelRatioF()),
      columns_per_nano_(axis.pixels_per_nano() * device_ratio_),
      columns_(std::max(1, qRound(axis.width * device_ratio_)))
{
    const auto &kernels = profile.totals().kernels;
    const auto is_selected = [&](const launch::KernelStats &kernel) {
        return profile.is_selected(kernel.name);
    };
    const bool fades = std::ranges::any_of(kernels, is_selected);
    for (std::size_t i = 0; i < kernels.size(); ++i)
        layers_.push_back(profile.colours().of(i) + (fades && !is_selected(kernels[i]) ? plain_layers : 0));

    const Theme &theme = Theme::current();
    for (std::uint32_t i = 0; i < plain_layers; ++i) {
        colours_[i] = kernel_colour(theme, i).rgb();
        colours_[i + plain_layers] = mix(idle_colour(theme), kernel_colour(theme, i), 0.25).rgb();
    }
    colours_.back() = stall_colour(theme).rgb();
}

void LanePainter::paint(std::size_t thread, int top, int height)
{
    std::ranges::fill(columns_, Column{});
    wide_calls_.clear();
    gather(profile_.calls().groups(thread));

    QImage image(int(columns_.size()), std::max(1, qRound(height * device_ratio_)), QImage::Format_RGB32);
    image.setDevicePixelRatio(device_ratio_);
    image.fill(idle_colour(Theme::current()));
    paint_columns(image);
    painter_.drawImage(QPointF(axis_.left, top), image);
    mark_wide_calls(top, height);
}

std::size_t LanePainter::layer_of(std::uint32_t kernel) const
{
    if (kernel < layers_.size())
        return layers_[kernel];
    return kernel == launch::Call::stall ? layer_count - 1 : KernelColours::others;
}

void LanePainter::gather(const std::vector<CallGroup> &groups)
{
    const double outlined_nanos = outlined_width / axis_.pixels_per_nano();
    // In columns. Many lanes are each drawn more coarsely, so that a frame costs about the same.
    const double widest_sum = std::max(1.0, double(profile_.threads().size()) / 4);
    for (const CallGroup &group : groups) {
        if (!group.span.overlaps(axis_.span))
            continue;
        const auto length = double(group.span.length());
        if (length * columns_per_nano_ <= widest_sum || group.is_summary()) {
            spread(group.span, [&](Column &column, double width) {
                const auto factor = float(width / length);
                for (const auto &[kernel, time] : group.shares)
                    column[layer_of(kernel)] += factor * float(time);
            });
            continue;
        }
        for (const launch::Call &call : group.calls) {
            spread(span_of(call), [layer = layer_of(call.kernel)](Column &column, double width) {
                column[layer] += float(width);
            });
            if (call.duration >= outlined_nanos && span_of(call).overlaps(axis_.span))
                wide_calls_.push_back(call);
        }
        gather(group.groups);
    }
}

template <typename Add>
void LanePainter::spread(Span span, const Add &add)
{
    double from = std::max(0.0, double(span.from - axis_.span.from) * columns_per_nano_);
    const double to =
        std::min(double(columns_.size()), double(span.to - axis_.span.from) * columns_per_nano_);
    while (from < to) {
        const auto column = std::ptrdiff_t(from);
        const double next = std::min(to, double(column + 1));
        add(columns_[column], next - from);
        from = next;
    }
}

void LanePainter::paint_columns(QImage &image) const
{
    auto *pixels = reinterpret_cast<QRgb *>(image.bits());
    const int height = image.height();
    const qsizetype stride = image.bytesPerLine() / qsizetype(sizeof(QRgb));
    for (std::size_t x = 0; x < columns_.size(); ++x) {
        float filled = 0;
        int painted = 0;
        for (std::size_t layer = 0; layer < layer_count; ++layer) {
            if (columns_[x][layer] == 0)
                continue;
            filled += columns_[x][layer];
            // At least a pixel for the lowest layer, so that a rare call can still be found.
            for (const int until = std::clamp(qRound(filled * float(height)), 1, height); painted < until;
                 ++painted)
                pixels[(height - 1 - painted) * stride + qsizetype(x)] = colours_[layer];
        }
    }
}

void LanePainter::mark_wide_calls(int top, int height)
{
    const Theme &theme = Theme::current();
    const QFontMetrics metrics(theme.small_font);
    painter_.setFont(theme.small_font);
    for (const launch::Call &call : wide_calls_) {
        const double start = axis_.x_of(span_of(call).from);
        const double left = std::max(start, axis_.left);
        const double width = std::min(axis_.x_of(span_of(call).to), axis_.left + axis_.width) - left;
        if (start >= axis_.left)
            painter_.fillRect(int(start), top, 1, height, theme.window);
        if (width < labelled_width || height < labelled_height)
            continue;
        const bool is_faded = layer_of(call.kernel) >= plain_layers;
        painter_.setPen(call.kernel == launch::Call::stall ? Theme::dark().text
                        : is_faded                         ? theme.muted_text
                                                           : Theme::light().text);
        painter_.drawText(
            QPointF(left + 5, top + height / 2.0 + 3.5),
            metrics.elidedText(profile_.kernel_name(call.kernel), Qt::ElideRight, int(width) - 8));
    }
}

} // namespace danbi::studio
