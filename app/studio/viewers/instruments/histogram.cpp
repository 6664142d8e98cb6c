// Counts values whose range is not known beforehand. A bin's width is a power of two, so that when the range
// grows, bins merge exactly and no count is lost.
#include "app/studio/viewers/instruments/signal_instrument.h"

#include <cmath>

namespace danbi::studio {
namespace {

constexpr double samples_at_once = 1 << 14;
constexpr double finest_share = 0x1p-40; // of the largest value, so that bin numbers stay exact
constexpr double narrowest = 0x1p-1000;
constexpr double farthest = 0x1p1000; // a value beyond joins the outer bin, whose edge would overflow

class Histogram : public SignalInstrument {
public:
    explicit Histogram(const ViewSpec &spec)
        : SignalInstrument(spec, samples_at_once),
          of_integers_(std::ranges::all_of(window_.channels(), &Channel::is_integer)),
          width_(of_integers_ ? 1 : narrowest)
    {}

    QWidget &display() override { return plot_; }
    void write(Csv &csv) const override { csv.traces(counts_, Plot::tr("from"), Plot::tr("count")); }

private:
    void take() override
    {
        std::vector<Trace> signals_in;
        for (const Channel &part : window_.real_parts())
            signals_in.push_back(window_.trace(part, window_.first_fresh() * part.count, UINT64_MAX));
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
        counted_ += window_.end() - window_.first_fresh();
        passed_ = window_.end();
    }

    void redraw() override
    {
        plot_.present({.traces = counts_,
                       .x = {.is_whole = of_integers_},
                       .y = {.is_whole = true},
                       .style = TraceStyle::bars});
    }

    QString describe() const override
    {
        QString text =
            counted_ < passed_
                ? Plot::tr("A sample of %L1 of %L2 %3").arg(counted_).arg(passed_).arg(frames_word())
                : Plot::tr("All %L1 %2").arg(counted_).arg(frames_word());
        if (!seen_.is_empty())
            text += Plot::tr(" · from %1 to %2").arg(exact_text(seen_.low), exact_text(seen_.high));
        return text;
    }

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
               std::floor(range_.high / width_) - std::floor(range_.low / width_) >= settings_.bins)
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

    bool of_integers_;
    double width_;
    Interval seen_, range_;
    std::vector<Trace> counts_;
    std::uint64_t counted_ = 0, passed_ = 0;
    Plot plot_;
};

} // namespace

std::unique_ptr<Instrument> make_histogram(const ViewSpec &spec)
{
    return std::make_unique<Histogram>(spec);
}

} // namespace danbi::studio
