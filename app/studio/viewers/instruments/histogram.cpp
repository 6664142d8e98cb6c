// Counts values whose range is not known beforehand. A bin's width is a power of two, so that when the range
// grows, bins merge exactly and no count is lost.
#include "app/studio/viewers/instruments/signal_window.h"

#include <cmath>

namespace danbi::studio {
namespace {

constexpr std::size_t samples_at_once = 1 << 14;
constexpr double finest_share = 0x1p-40; // of the largest value, so that bin numbers stay exact
constexpr double narrowest = 0x1p-1000;
constexpr double farthest = 0x1p1000; // a value beyond joins the outer bin, whose edge would overflow

class Histogram : public Instrument {
public:
    explicit Histogram(const ViewSpec &spec)
        : shape_(spec.shape),
          unit_(spec.settings.channels > 1 ? Plot::tr("frames") : Plot::tr("items")),
          bins_(spec.settings.bins),
          window_(spec, samples_at_once),
          of_integers_(std::ranges::all_of(window_.channels(), &Channel::is_integer)),
          width_(of_integers_ ? 1 : narrowest)
    {}

    QWidget &display() override { return plot_; }
    Catch wanted() const override { return {window_.capacity()}; }

    void feed(std::uint64_t first, std::string_view items) override
    {
        std::vector<Trace> signals_in;
        for (const Channel &channel : window_.channels())
            std::ranges::move(parts_of(channel, shape_.samples(channel, items)),
                              std::back_inserter(signals_in));
        counts_.resize(signals_in.size());
        for (const Trace &signal : signals_in)
            seen_ = seen_.with(finite_span(signal.values));
        widen();
        for (std::size_t i = 0; i < signals_in.size(); ++i) {
            counts_[i].name = signals_in[i].name;
            for (const double value : signals_in[i].values)
                if (std::isfinite(value))
                    ++counts_[i].values[bin_of(value)];
                else
                    ++not_finite_;
        }
        counted_ += items.size() / shape_.size;
        passed_ = first + items.size() / shape_.size;
        plot_.present(
            {.traces = counts_, .x = {.is_whole = of_integers_}, .y = {.is_whole = true}, .has_bars = true});
    }

    QString summary() const override
    {
        QString text = counted_ < passed_
                           ? Plot::tr("A sample of %L1 of %L2 %3").arg(counted_).arg(passed_).arg(unit_)
                           : Plot::tr("All %L1 %2").arg(counted_).arg(unit_);
        if (!seen_.is_empty())
            text += Plot::tr(" · from %1 to %2").arg(exact_text(seen_.low), exact_text(seen_.high));
        return not_finite_ == 0 ? text : text + Plot::tr(" · %L1 not finite").arg(not_finite_);
    }

private:
    std::size_t bin_of(double value) const
    {
        value = std::clamp(value, range_.low, range_.high);
        return static_cast<std::size_t>(std::floor(value / width_) - std::floor(range_.low / width_));
    }

    void widen()
    {
        if (seen_.is_empty())
            return;
        range_ = {std::clamp(seen_.low, -farthest, farthest), std::clamp(seen_.high, -farthest, farthest)};
        const double largest = std::max(-range_.low, range_.high);
        while (width_ < largest * finest_share ||
               std::floor(range_.high / width_) - std::floor(range_.low / width_) >= bins_)
            width_ *= 2;
        for (Trace &counts : counts_) {
            std::vector<double> merged(bin_of(range_.high) + 1);
            for (std::size_t i = 0; i < counts.values.size(); ++i)
                merged[bin_of(counts.x(i))] += counts.values[i];
            counts.values = std::move(merged);
            counts.start = std::floor(range_.low / width_) * width_;
            counts.step = width_;
        }
    }

    ItemShape shape_;
    QString unit_;
    double bins_;
    SignalWindow window_; // only chooses the channels and the size of a catch
    bool of_integers_;
    double width_;
    Interval seen_, range_;
    std::vector<Trace> counts_;
    std::uint64_t counted_ = 0, passed_ = 0, not_finite_ = 0;
    Plot plot_;
};

} // namespace

std::unique_ptr<Instrument> make_histogram(const ViewSpec &spec)
{
    return std::make_unique<Histogram>(spec);
}

} // namespace danbi::studio
