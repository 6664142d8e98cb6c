#include "app/studio/viewers/instruments/frequency_instrument.h"

#include <bit>
#include <numbers>

namespace danbi::studio {
namespace {

constexpr double most_transformed_at_once = 1 << 13; // More would only make the window slow.

std::size_t transform_size(const ViewSettings &settings)
{
    return std::bit_ceil(static_cast<std::size_t>(settings.points));
}

double samples_for(const ViewSettings &settings, double transforms)
{
    const auto points = static_cast<double>(transform_size(settings));
    return std::max(points, std::min(points * transforms, most_transformed_at_once));
}

// Gives a Hann window whose weights add up to 1.
std::vector<double> hann_weights(std::size_t count)
{
    std::vector<double> weights(count, 1);
    const auto length = static_cast<double>(count);
    for (std::size_t i = 0; i < count && count > 1; ++i)
        weights[i] = (1 - std::cos(2 * std::numbers::pi * (static_cast<double>(i) + 0.5) / length)) / length;
    return weights;
}

} // namespace

FrequencyInstrument::FrequencyInstrument(const ViewSpec &spec, double transforms, std::size_t most_signals)
    : SignalInstrument(spec, samples_for(spec.settings, transforms), most_signals),
      points_(transform_size(spec.settings)),
      fft_(points_, false)
{}

Quantity FrequencyInstrument::frequency() const
{
    return settings_.sample_rate > 0 ? Quantity{.unit = "Hz"} : Quantity{.title = frequency_title()};
}

QString FrequencyInstrument::frequency_title() const
{
    return settings_.sample_rate > 0 ? Plot::tr("hertz") : Plot::tr("cycles per sample");
}

double FrequencyInstrument::rate(const Channel &channel) const
{
    return settings_.sample_rate > 0 ? settings_.sample_rate * static_cast<double>(channel.count) : 1;
}

std::vector<double> FrequencyInstrument::power_of(const Channel &channel, std::uint64_t from,
                                                  std::uint64_t to)
{
    // A sample that is not finite, or whose square is not, would spoil every bin.
    constexpr double largest = 1e140;
    if (weights_.size() != to - from)
        weights_ = hann_weights(to - from);
    std::vector<std::complex<double>> windowed(points_), bins(points_);
    for (std::size_t i = 0; i < weights_.size(); ++i) {
        const std::complex<double> sample = window_.sample(channel, from + i);
        if (std::abs(sample.real()) < largest && std::abs(sample.imag()) < largest)
            windowed[i] = sample * weights_[i];
        else
            ++not_finite_;
    }
    fft_.transform(windowed.data(), bins.data());
    std::vector<double> power(points_);
    for (std::size_t i = 0; i < points_; ++i)
        power[i] = bins[i].real() * bins[i].real() + bins[i].imag() * bins[i].imag();
    return power;
}

// A real signal has no negative frequencies of its own: their half of the amplitude joins the positive.
Trace FrequencyInstrument::trace_of(const Channel &channel, const std::vector<double> &power) const
{
    constexpr double least_power = 1e-30;
    const std::size_t half = points_ / 2;
    const bool two_sided = channel.is_complex();
    Trace trace{.name = channel.name,
                .start = (settings_.sample_rate > 0 ? settings_.centre_frequency : 0) -
                         (two_sided ? rate(channel) / 2 : 0),
                .step = rate(channel) / static_cast<double>(points_),
                .values = std::vector<double>(two_sided ? points_ : half + 1)};
    for (std::size_t i = 0; i < trace.values.size(); ++i) {
        const double bin = two_sided ? power[i ^ half] : power[i] * (i == 0 || i == half ? 1 : 4);
        trace.values[i] = 10 * std::log10(std::max(bin, least_power));
    }
    return trace;
}

void FrequencyInstrument::present(Chart chart)
{
    chart.x = frequency();
    chart.is_pickable = !settings_.click_sets.isEmpty();
    if (const std::optional<double> value = settings_.marked)
        chart.marker = {*value + settings_.click_origin(),
                        settings_.click_sets + ' ' +
                            (settings_.sample_rate > 0
                                 ? QString::fromStdString(streams::frequency_text(*value, 9))
                                 : exact_text(*value))};
    plot_.present(std::move(chart));
}

} // namespace danbi::studio
