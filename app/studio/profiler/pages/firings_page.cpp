// A histogram of the time per firing for each kernel, on a logarithmic axis.
#include "app/studio/canvas/live/units.h"
#include "app/studio/canvas/theme.h"
#include "app/studio/document/strings.h"
#include "app/studio/profiler/colors.h"
#include "app/studio/profiler/model/profile.h"
#include "app/studio/profiler/pages/chart_page.h"
#include "app/studio/profiler/pages/pages.h"
#include "app/studio/viewers/plot/drawing.h"

#include <QPainter>

#include <cmath>
#include <numeric>

namespace danbi::studio {
namespace {

using Histogram = std::vector<std::uint64_t>;

constexpr std::size_t most_bins = 48; // three days

double start_of_bin(std::size_t bin)
{
    return std::ldexp(1e-9, int(bin));
}

double total_of(const Histogram &histogram)
{
    return std::accumulate(histogram.begin(), histogram.end(), 0.0);
}

class FiringsPage : public ChartPage {
public:
    explicit FiringsPage(Profile &profile)
        : ChartPage(profile, tr("Firings"), {tr("Kernel"), tr("Mean"), tr("Half take"), tr("99% take")})
    {}

private:
    // The end of the bin by which this share of the firings is in.
    static Figure bound(const Histogram &histogram, double share)
    {
        double missing = share * total_of(histogram);
        if (missing == 0)
            return {};
        std::size_t bins = 0;
        while (missing > 0 && bins < histogram.size())
            missing -= double(histogram[bins++]);
        return {"< " + format_duration(start_of_bin(bins)), start_of_bin(bins)};
    }

    QString refresh() override
    {
        std::vector<Row> rows;
        histograms_.clear();
        first_bin_ = most_bins;
        end_bin_ = 0;
        for (const launch::KernelStats &kernel : profile_.totals().kernels) {
            Histogram &histogram = histograms_.emplace_back(kernel.histogram);
            histogram.resize(most_bins);
            for (std::size_t bin = 0; bin < most_bins; ++bin)
                if (histogram[bin] > 0) {
                    first_bin_ = std::min(first_bin_, bin);
                    end_bin_ = std::max(end_bin_, bin + 1);
                }
            const double mean = kernel.firings > 0 ? kernel.work_seconds / double(kernel.firings) : 0;
            rows.push_back({kernel.name,
                            qt(kernel.name),
                            {{format_duration(mean), mean}, bound(histogram, 0.5), bound(histogram, 0.99)}});
        }
        show_rows(rows);
        if (end_bin_ == 0)
            return rows.empty() ? tr("Press F5 to see how long each kernel's firings take.")
                                : tr("The histograms come when the run ends, if a kernel has fired.");
        constexpr std::size_t fewest_bins = 12;
        first_bin_ -= std::min<std::size_t>(first_bin_, 1);
        end_bin_ = std::min(most_bins, std::max(end_bin_ + 1, first_bin_ + fewest_bins));
        return {};
    }

    // Both the axis and the bars are placed by the decimal logarithm of nanoseconds.
    PlotArea area_in(const QRectF &rect, double tallest = 1) const
    {
        return {rect, {double(first_bin_) * std::log10(2), double(end_bin_) * std::log10(2)}, {0, tallest}};
    }

    void paint_axis(QPainter &painter, const QRectF &area) const override
    {
        const auto spell = [](double power, double) {
            return format_duration(std::pow(10, power - 9)).remove(".0");
        };
        if (first_bin_ < end_bin_)
            draw_ruler(painter, area_in(area), {.is_whole = true, .spell = spell});
    }

    void paint_chart(QPainter &painter, const QRectF &area, std::size_t row) const override
    {
        const Theme &theme = Theme::current();
        const Trace counts{.step = std::log10(2),
                           .values = {histograms_[row].begin(), histograms_[row].end()}};
        painter.fillRect(QRectF(area.left(), area.bottom(), area.width(), 1), theme.border);
        if (const double tallest = std::ranges::max(counts.values); tallest > 0)
            draw_trace(painter, area_in(area, tallest), counts, TraceStyle::bars,
                       QPen(kernel_colour(theme, row)), 1);
    }

    QString describe(std::size_t row, double across) const override
    {
        const std::size_t bin = first_bin_ + std::size_t(across * double(end_bin_ - first_bin_));
        const std::uint64_t count = histograms_[row][bin];
        return tr("%1 to %2: %L3 firings (%4)")
            .arg(format_duration(start_of_bin(bin)), format_duration(start_of_bin(bin + 1)))
            .arg(count)
            .arg(format_percent(double(count) / std::max(1.0, total_of(histograms_[row]))));
    }

    std::vector<Histogram> histograms_;
    std::size_t first_bin_ = 0, end_bin_ = 0;
};

} // namespace

QWidget *make_firings_page(Profile &profile)
{
    return new FiringsPage(profile);
}

} // namespace danbi::studio
