// Paints one thread's calls. Where many share a column of pixels, the column is split from the bottom up by
// their shares of its time, so a far view shows the true mix and not just the kernel that has most.
#pragma once

#include "app/studio/profiler/colors.h"
#include "app/studio/profiler/model/kernel_colours.h"
#include "app/studio/profiler/timeline/time_axis.h"

#include <QImage>

#include <array>

namespace danbi::studio {

class Profile;

class LanePainter {
public:
    // Kernels that are not selected fade, if any kernel is.
    LanePainter(QPainter &painter, const Profile &profile, const TimeAxis &axis);

    void paint(std::size_t thread, int top, int height);

private:
    // A layer for each colour and the grey, the same again faded, and the stall.
    static constexpr std::size_t plain_layers = KernelColours::count + 1, layer_count = 2 * plain_layers + 1;
    using Column = std::array<float, layer_count>;

    std::size_t layer_of(std::uint32_t kernel) const;
    void gather(const std::vector<CallGroup> &groups);
    template <typename Add>
    void spread(Span span, const Add &add); // to each column under it, with the width that it covers there
    void paint_columns(QImage &image) const;
    void mark_wide_calls(int top, int height);

    QPainter &painter_;
    const Profile &profile_;
    TimeAxis axis_;
    double device_ratio_;
    double columns_per_nano_;
    std::vector<std::uint8_t> layers_; // by kernel
    std::array<QRgb, layer_count> colours_{};
    std::vector<Column> columns_;
    std::vector<launch::Call> wide_calls_;
};

} // namespace danbi::studio
