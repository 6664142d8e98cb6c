#include "app/studio/viewers/instruments/signal_instrument.h"

#include <cmath>

namespace danbi::studio {
namespace {

// Gives a queue's traces from `from` to `to` of its frames. `pace` of these pass in a unit of the traces' x.
std::vector<Trace> traces_between(const SignalWindow &window, double from, double to, double pace,
                                  const QString &prefix, const QString &suffix = {})
{
    constexpr double slack = 1e-6; // Rounding must not bring in a neighbour.
    const auto number = [](double sample) {
        return static_cast<std::uint64_t>(std::clamp(sample, 0.0, 0x1p62));
    };
    std::vector<Trace> traces;
    for (const Channel &part : window.real_parts()) {
        const auto count = static_cast<double>(part.count);
        Trace &trace = traces.emplace_back(
            window.trace(part, number(from * count + slack), number(std::ceil(to * count - slack))));
        trace.start = (trace.start - from) / pace;
        trace.step /= pace;
        trace.name = (prefix + ' ' + trace.name).trimmed() + suffix;
    }
    return traces;
}

} // namespace

SignalInstrument::SignalInstrument(const ViewSpec &spec, double samples, std::size_t most_signals)
    : settings_(spec.settings), window_(spec, static_cast<std::size_t>(std::ceil(samples)), most_signals)
{}

void SignalInstrument::feed(std::uint64_t first, std::string_view items)
{
    window_.add(first, items);
    if (window_.first_fresh() < window_.end())
        take();
    redraw();
}

void SignalInstrument::adjust(const ViewSettings &settings)
{
    settings_ = settings;
    redraw();
}

QString SignalInstrument::summary() const
{
    QString text =
        window_.size() == 0 && !settings_.waits_for_edge() ? Plot::tr("No whole frame yet") : describe();
    if (not_finite_ > 0)
        text += Plot::tr(" · %L1 not finite").arg(not_finite_);
    if (window_.left_out() > 0)
        text += Plot::tr(" · signals not shown: %L1").arg(window_.left_out());
    return text;
}

std::optional<Interval> SignalInstrument::fixed_range() const
{
    const auto [low, high] = std::minmax(settings_.minimum, settings_.maximum);
    return low == 0 && high == 0 ? std::nullopt : std::optional(Interval{low, high}.drawable());
}

QString SignalInstrument::frames_word() const
{
    return window_.frame_items() > 1 ? Plot::tr("frames") : Plot::tr("items");
}

QString SignalInstrument::span_text(std::uint64_t first, std::uint64_t last) const
{
    return (window_.frame_items() > 1 ? Plot::tr("Frames %L1 to %L2") : Plot::tr("Items %L1 to %L2"))
        .arg(first)
        .arg(last);
}

std::size_t count_not_finite(std::span<const Trace> traces)
{
    std::size_t count = 0;
    for (const Trace &trace : traces)
        count += std::ranges::count_if(trace.values, [](double value) { return !std::isfinite(value); });
    return count;
}

TimedInstrument::TimedInstrument(const ViewSpec &spec, double samples)
    : SignalInstrument(spec, samples, Plot::most_traces / (1 + spec.others.size())),
      name_(spec.others.empty() ? QString() : spec.short_title())
{
    for (const ViewSpec &other : spec.others)
        others_.push_back({other.short_title(), other.settings.sample_rate,
                           SignalWindow(other, 1, Plot::most_traces / (1 + spec.others.size()))});
}

void TimedInstrument::feed_sweep(const Sweep &sweep)
{
    for (std::size_t i = 0; i < others_.size(); ++i) {
        others_[i].window.clear();
        if (i + 1 < sweep.parts.size())
            others_[i].window.add(sweep.parts[i + 1].first, sweep.parts[i + 1].items);
    }
    edge_ = sweep.edge;
    window_.clear();
    feed(sweep.parts[0].first, sweep.parts[0].items);
}

TimedInstrument::Stretch TimedInstrument::stretch(double from, double length) const
{
    Stretch whole{traces_between(window_, from, from + length, 1, name_)};
    whole.own = whole.traces.size();
    for (const auto &[name, sample_rate, window] : others_) {
        const bool has_rates = settings_.sample_rate > 0 && sample_rate > 0;
        const double pace = has_rates ? std::clamp(sample_rate / settings_.sample_rate, 1e-30, 1e30) : 1;
        double start = from * pace;
        QString fault;
        if (window.size() == 0) {
            fault = Plot::tr("no items");
        } else if (static_cast<double>(window.first()) >= start + length * pace ||
                   static_cast<double>(window.end()) <= start) {
            start = static_cast<double>(window.first());
            fault = Plot::tr("not aligned");
        } else if (!has_rates && (settings_.sample_rate > 0 || sample_rate > 0)) {
            fault = Plot::tr("aligned by item number");
        }
        std::ranges::move(traces_between(window, start, start + length * pace, pace, name,
                                         fault.isEmpty() ? fault : " (" + fault + ')'),
                          std::back_inserter(whole.traces));
        if (!fault.isEmpty())
            whole.note += " · " + name + ": " + fault;
    }
    return whole;
}

} // namespace danbi::studio
