// A histogram of the time per firing for each kernel, on a logarithmic axis.
#include "app/studio/canvas/live/units.h"
#include "app/studio/document/strings.h"
#include "app/studio/profiler/model/profile.h"
#include "app/studio/profiler/pages/chart_page.h"
#include "app/studio/profiler/pages/pages.h"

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
            const double mean = kernel.firings > 0 ? kernel.own_seconds() / double(kernel.firings) : 0;
            rows.push_back({kernel.name,
                            qt(kernel.name),
                            {{format_duration(mean), mean}, bound(histogram, 0.5), bound(histogram, 0.99)}});
        }
        constexpr std::size_t fewest_bins = 12;
        const bool has_firings = end_bin_ > 0;
        first_bin_ = has_firings ? first_bin_ - std::min<std::size_t>(first_bin_, 1) : 0;
        end_bin_ = std::min(most_bins, std::max(end_bin_ + 1, first_bin_ + fewest_bins));
        show_rows(rows);
        if (!has_firings)
            return rows.empty() ? tr("Press F5 to see how long each kernel's firings take.")
                                : tr("The histograms come when the run ends, if a kernel has fired.");
        return {};
    }

    // The axis counts the decimal logarithm of nanoseconds.
    Chart chart_of(std::size_t row) const override
    {
        const double step = std::log10(2);
        const auto spell = [](double power, double) {
            return format_duration(std::pow(10, power - 9)).remove(".0");
        };
        const Histogram &counts = histograms_[row];
        return {.traces = {{.step = step, .values = {counts.begin(), counts.end()}}},
                .x = {.is_whole = true, .spell = spell},
                .y = {.title = tr("firings"), .is_whole = true},
                .style = TraceStyle::bars,
                .x_range = Interval{double(first_bin_) * step, double(end_bin_) * step},
                .y_range = Interval{0, std::max(1.0, double(std::ranges::max(counts)))}};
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
