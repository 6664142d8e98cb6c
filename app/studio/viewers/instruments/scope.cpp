// The latest items against time. With the trigger on, a periodic signal stands still.
#include "app/studio/viewers/instruments/signal_window.h"

#include <cmath>

namespace danbi::studio {
namespace {

// The last place up to `latest` where the signal rises through its middle. It must have been well below
// first, so that noise on a falling edge does not count.
std::optional<std::size_t> rising_edge(const std::vector<double> &values, std::size_t latest)
{
    const Interval span = finite_span(values);
    const double middle = span.at(0.5), low = span.at(0.3);
    std::optional<std::size_t> edge;
    bool is_armed = false;
    for (std::size_t i = 0; i <= latest && i < values.size(); ++i) {
        if (is_armed && values[i] >= middle)
            edge = i;
        is_armed = values[i] < low || (is_armed && values[i] < middle);
    }
    return edge;
}

class Scope : public Instrument {
public:
    explicit Scope(const ViewSpec &spec)
        : settings_(spec.settings),
          window_(spec, static_cast<std::size_t>(settings_.points) * (settings_.trigger ? 2 : 1))
    {}

    QWidget &display() override { return plot_; }
    Catch wanted() const override { return {window_.capacity()}; }

    void feed(std::uint64_t first, std::string_view items) override
    {
        window_.add(first, items);
        std::vector<Trace> traces;
        for (const Channel &channel : window_.channels())
            for (Trace &trace : parts_of(channel, window_.samples(channel))) {
                trace.step = 1.0 / static_cast<double>(channel.count);
                traces.push_back(std::move(trace));
            }

        // In items from the start of the window.
        const auto held = static_cast<double>(window_.size());
        const double length =
            std::min(held, settings_.points / static_cast<double>(window_.samples_per_item()));
        double start = held - length;
        if (settings_.trigger)
            if (const auto edge = rising_edge(traces[0].values, std::lround(start / traces[0].step)))
                start = static_cast<double>(*edge) * traces[0].step;
        first_ = window_.first() + static_cast<std::uint64_t>(start);
        last_ = window_.first() + static_cast<std::uint64_t>(std::ceil(start + length)) - 1;

        const bool has_rate = settings_.sample_rate > 0;
        for (Trace &trace : traces) {
            trace.values.erase(trace.values.begin(),
                               trace.values.begin() + static_cast<long>(start / trace.step + 1e-6));
            trace.values.resize(std::min<std::size_t>(trace.values.size(), std::ceil(length / trace.step)));
            trace.step /= has_rate ? settings_.sample_rate : 1;
        }
        plot_.present({.traces = std::move(traces),
                       .x = {.unit = has_rate ? "s" : "",
                             .title = has_rate                 ? ""
                                      : settings_.channels > 1 ? Plot::tr("frames")
                                                               : Plot::tr("items")}});
    }

    QString summary() const override
    {
        return (settings_.channels > 1 ? Plot::tr("Frames %L1 to %L2") : Plot::tr("Items %L1 to %L2"))
            .arg(first_)
            .arg(last_);
    }

private:
    ViewSettings settings_;
    SignalWindow window_;
    Plot plot_;
    std::uint64_t first_ = 0, last_ = 0;
};

} // namespace

std::unique_ptr<Instrument> make_scope(const ViewSpec &spec)
{
    return std::make_unique<Scope>(spec);
}

} // namespace danbi::studio
