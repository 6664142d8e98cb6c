// The constellation and the eye diagram. Both count symbols from the start of the stream, so that their
// pictures stand still however many items pass unseen.
#include "app/studio/viewers/instruments/signal_instrument.h"

#include <cmath>

namespace danbi::studio {
namespace {

constexpr double most_symbol_samples = 1 << 18;

// Symbol number n lies at sample `offset + n * length`.
struct SymbolClock {
    double length, offset;

    double sample_of(double symbol) const { return offset + symbol * length; }

    // Gives the last `most` symbols that lie in the window, with `reach` more samples after each.
    Interval latest(const SignalWindow &window, const Channel &channel, double most, double reach = 0) const
    {
        const double last =
            std::floor((static_cast<double>(window.end() * channel.count) - 1 - reach - offset) / length);
        const double first =
            std::ceil((static_cast<double>(window.first() * channel.count) - offset) / length);
        return {std::max({first, last - most + 1, 0.0}), last};
    }
};

class SymbolInstrument : public SignalInstrument {
public:
    QWidget &display() override { return plot_; }

    void write(Csv &csv) const override { csv.traces(signals_, Plot::tr("sample"), Plot::tr("value")); }

protected:
    SymbolInstrument(const ViewSpec &spec, double symbols)
        : SignalInstrument(spec,
                           std::min(symbols * spec.settings.samples_per_symbol + 2, most_symbol_samples)),
          clock_{spec.settings.samples_per_symbol, spec.settings.offset}
    {}

    SymbolClock clock_;
    std::vector<Trace> signals_; // These are the samples that are shown, by their numbers in the stream.
    std::size_t shown_ = 0;
    Plot plot_;
};

class Constellation : public SymbolInstrument {
public:
    explicit Constellation(const ViewSpec &spec) : SymbolInstrument(spec, spec.settings.points) {}

private:
    // A symbol that falls between two samples takes the nearer.
    Trace symbols_of(const Channel &part) const
    {
        const Interval symbols = clock_.latest(window_, part, settings_.points);
        Trace trace{.name = part.name};
        for (std::size_t i = 0; symbols.low + static_cast<double>(i) <= symbols.high; ++i) {
            trace.xs.push_back(std::round(clock_.sample_of(symbols.low + static_cast<double>(i))));
            trace.values.push_back(window_.sample(part, static_cast<std::uint64_t>(trace.xs.back())).real());
        }
        return trace;
    }

    void redraw() override
    {
        std::vector<Trace> clouds;
        signals_.clear();
        for (const Channel &channel : window_.channels()) {
            for (const Channel &part : channel.real_parts()) {
                const std::size_t index = signals_.size();
                signals_.push_back(symbols_of(part));
                signals_.back().exact = [this, part, index](std::size_t i) {
                    return window_.text(part, static_cast<std::uint64_t>(signals_[index].xs[i]));
                };
            }
            const std::vector<double> &last = signals_.back().values;
            if (channel.is_complex())
                clouds.push_back({.name = channel.name, .values = last, .xs = signals_.end()[-2].values});
            else
                clouds.push_back(
                    {.name = channel.name, .values = std::vector<double>(last.size()), .xs = last});
        }
        shown_ = signals_[0].values.size();
        not_finite_ = count_not_finite(signals_);
        plot_.present({.traces = std::move(clouds),
                       .x = {.title = Plot::tr("re")},
                       .y = {.title = Plot::tr("im")},
                       .style = TraceStyle::dots,
                       .y_range = fixed_range(),
                       .is_square = true});
    }

    QString describe() const override
    {
        return clock_.length == 1 ? Plot::tr("The latest %L1 %2").arg(shown_).arg(frames_word())
                                  : Plot::tr("The latest %L1 symbols, one in %2 samples")
                                        .arg(shown_)
                                        .arg(exact_text(clock_.length));
    }
};

class EyeDiagram : public SymbolInstrument {
public:
    explicit EyeDiagram(const ViewSpec &spec)
        : SymbolInstrument(spec, spec.settings.sweeps + symbols_across + 1)
    {}

private:
    static constexpr double symbols_across = 2;

    // Each symbol starts a sweep. Of very long ones, only some samples are drawn.
    Trace sweeps_of(const Channel &part)
    {
        constexpr double most_in_a_sweep = 256;
        const double reach = symbols_across * clock_.length;
        const Interval sweeps = clock_.latest(window_, part, settings_.sweeps, reach);
        const auto stride = static_cast<std::uint64_t>(std::ceil(reach / most_in_a_sweep));
        const auto first_of = [&](double sweep) {
            return static_cast<std::uint64_t>(clock_.sample_of(sweep));
        };
        const auto last_of = [&](double sweep) {
            return std::min(static_cast<std::uint64_t>(std::ceil(clock_.sample_of(sweep) + reach)),
                            window_.end() * part.count - 1);
        };
        Trace trace{.name = part.name};
        const std::size_t count =
            sweeps.is_empty() ? 0 : static_cast<std::size_t>(sweeps.high - sweeps.low) + 1;
        for (std::size_t i = 0; i < count; ++i) {
            const double sweep = sweeps.low + static_cast<double>(i);
            for (std::uint64_t sample = std::max(first_of(sweep), window_.first() * part.count);
                 sample <= last_of(sweep); sample += stride) {
                trace.xs.push_back((static_cast<double>(sample) - clock_.sample_of(sweep)) / clock_.length);
                trace.values.push_back(window_.sample(part, sample).real());
            }
            trace.xs.push_back(NAN);
            trace.values.push_back(NAN);
        }
        Trace &signal = signals_.emplace_back(
            count == 0 ? window_.trace(part, 0, 0)
                       : window_.trace(part, first_of(sweeps.low), last_of(sweeps.high) + 1));
        signal.start = std::round(signal.start / signal.step);
        signal.step = 1;
        shown_ = std::max(shown_, count);
        return trace;
    }

    void redraw() override
    {
        std::vector<Trace> traces;
        signals_.clear();
        shown_ = 0;
        for (const Channel &part : window_.real_parts())
            traces.push_back(sweeps_of(part));
        not_finite_ = count_not_finite(signals_);
        plot_.present({.traces = std::move(traces),
                       .x = {.title = Plot::tr("symbols")},
                       .style = TraceStyle::overlay,
                       .x_range = Interval{0, symbols_across},
                       .y_range = fixed_range()});
    }

    QString describe() const override
    {
        return Plot::tr("%L1 sweeps · %2 samples in a symbol").arg(shown_).arg(exact_text(clock_.length));
    }
};

} // namespace

std::unique_ptr<Instrument> make_constellation(const ViewSpec &spec)
{
    return std::make_unique<Constellation>(spec);
}

std::unique_ptr<Instrument> make_eye(const ViewSpec &spec)
{
    return std::make_unique<EyeDiagram>(spec);
}

} // namespace danbi::studio
