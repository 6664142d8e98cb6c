// The latest items against time. With the trigger on, an edge stays at time 0.
#include "app/studio/viewers/instruments/signal_instrument.h"

#include <cmath>

namespace danbi::studio {
namespace {

// The last index within `allowed` where the values rise through `level`. They must have been `hysteresis`
// below it first, so that noise on a falling edge does not count.
std::optional<std::size_t> last_rise(const std::vector<double> &values, Interval allowed, double level,
                                     double hysteresis)
{
    std::optional<std::size_t> edge;
    bool is_armed = false;
    for (std::size_t i = 0; i < values.size() && static_cast<double>(i) <= allowed.high; ++i) {
        if (is_armed && values[i] >= level && static_cast<double>(i) >= allowed.low)
            edge = i;
        is_armed = values[i] < level - hysteresis || (is_armed && !(values[i] >= level));
    }
    return edge;
}

// Gives the x at which the trace meets `level`, just before this index.
double crossing(const Trace &trace, std::size_t index, double level)
{
    const double now = trace.values[index], before = trace.values[index == 0 ? 0 : index - 1];
    const double back = (now - level) / (now - before);
    return trace.x(index) - (back > 0 && back <= 1 ? back * trace.step : 0);
}

class Scope : public TimedInstrument {
public:
    explicit Scope(const ViewSpec &spec)
        : TimedInstrument(spec, spec.settings.points * (spec.settings.is_triggered() ? 2 : 1))
    {
        Scope::redraw();
    }

    void write(Csv &csv) const override
    {
        csv.traces(plot_.chart().traces, has_rate() ? Plot::tr("seconds") : frames_word(), Plot::tr("value"));
    }

private:
    bool has_rate() const { return settings_.sample_rate > 0; }
    double sign() const { return settings_.slope == "rising" ? 1 : -1; }

    // Gives the trigger's signal, turned over for a falling slope so that every edge rises.
    Trace watched() const
    {
        const std::size_t channel =
            std::min(static_cast<std::size_t>(settings_.trigger_channel), window_.frame_items() - 1);
        Channel part = window_.real_parts()[0];
        part.offset += channel * window_.item_size();
        Trace trace = window_.trace(part, 0, UINT64_MAX);
        for (double &value : trace.values)
            value *= sign();
        return trace;
    }

    // The run names the item, which may hold many samples.
    std::optional<double> given_edge()
    {
        const std::uint64_t frame = edge_.value_or(0) / window_.frame_items();
        if (!edge_ || frame < window_.first() || frame >= window_.end()) {
            state_ = Plot::tr("Armed: no %1 edge through %2 so far")
                         .arg(settings_.slope, exact_text(settings_.level));
            return std::nullopt;
        }
        state_ = (settings_.mode == "single" ? Plot::tr("Single shot at %L1") : Plot::tr("Edge at %L1"))
                     .arg(frame);
        const Trace trace = watched();
        const std::size_t count = window_.real_parts()[0].count, first = (frame - window_.first()) * count;
        const double level = sign() * settings_.level;
        for (std::size_t i = std::max<std::size_t>(first, 1); i < first + count; ++i)
            if (trace.values[i] >= level && !(trace.values[i - 1] >= level))
                return crossing(trace, i, level);
        return trace.x(first);
    }

    // A signal that never meets the level stands still by its middle.
    std::optional<double> found_edge()
    {
        const Trace trace = watched();
        const Interval span = finite_span(trace.values);
        const bool meets_level = span.low < sign() * settings_.level && sign() * settings_.level <= span.high;
        const double level = meets_level ? sign() * settings_.level : span.at(0.5);
        const double hysteresis = settings_.hysteresis > 0
                                      ? settings_.hysteresis
                                      : std::min(0.4 * span.half(), (level - span.low) / 2);
        const double samples = held_length() / trace.step, before = settings_.pre_trigger * samples;
        const std::optional<std::size_t> edge =
            last_rise(trace.values, {before, static_cast<double>(trace.values.size()) - (samples - before)},
                      level, hysteresis);
        state_ = !edge         ? Plot::tr("No edge")
                 : meets_level ? Plot::tr("Triggered")
                               : Plot::tr("Triggered at its middle, since it never meets the level");
        return edge ? std::optional(crossing(trace, *edge, level)) : std::nullopt;
    }

    void redraw() override
    {
        state_.clear();
        const bool is_triggered = settings_.is_triggered();
        const std::optional<double> edge = settings_.waits_for_edge() ? given_edge()
                                           : is_triggered             ? found_edge()
                                                                      : std::nullopt;
        const double length = settings_.waits_for_edge() ? full_length() : held_length();
        const double before = is_triggered ? settings_.pre_trigger * length : 0;
        const double from = edge ? *edge - before
                                 : std::max(static_cast<double>(window_.end()) - length,
                                            static_cast<double>(window_.first()));
        Stretch shown = stretch(from, length);
        not_finite_ = count_not_finite(shown.traces);
        if (window_.size() > 0) {
            const auto first = std::max(window_.first(), static_cast<std::uint64_t>(std::max(from, 0.0)));
            const auto end = std::min(window_.end(), static_cast<std::uint64_t>(std::ceil(from + length)));
            state_ +=
                (state_.isEmpty() ? "" : " · ") + span_text(first, std::max(end, first + 1) - 1) + shown.note;
        }

        const double rate = has_rate() ? settings_.sample_rate : 1;
        for (Trace &trace : shown.traces) {
            trace.start = (trace.start - before) / rate;
            trace.step /= rate;
        }
        Chart chart{.traces = std::move(shown.traces),
                    .x = {.unit = has_rate() ? "s" : "", .title = has_rate() ? "" : frames_word()},
                    .y_range = fixed_range()};
        if (is_triggered) {
            chart.x_range = {-before / rate, (length - before) / rate};
            chart.level = {settings_.level, (sign() > 0 ? "↗ " : "↘ ") + exact_text(settings_.level)};
        }
        if (edge)
            chart.marker = Marker{};
        plot_.present(std::move(chart));
    }

    QString describe() const override { return state_; }

    QString state_;
};

} // namespace

std::unique_ptr<Instrument> make_scope(const ViewSpec &spec)
{
    return std::make_unique<Scope>(spec);
}

} // namespace danbi::studio
