// Averaged power spectra, scaled so that a tone reads its amplitude in decibels.
#include "app/studio/viewers/instruments/signal_window.h"

#include <kissfft/kissfft.hh>

#include <bit>
#include <numbers>

namespace danbi::studio {
namespace {

using Samples = std::span<const std::complex<double>>;

constexpr std::size_t most_samples_at_once = 1 << 14; // more would only make the window slow
constexpr double least_power = 1e-30;
constexpr double shown_decibels = 140; // rounding noise below that would flatten the rest

const Quantity decibels{.unit = "dB", .takes_prefixes = false};

class Spectrum : public Instrument {
public:
    explicit Spectrum(const ViewSpec &spec)
        : settings_(spec.settings),
          points_(std::bit_ceil(static_cast<std::size_t>(settings_.points))),
          fft_(points_, false),
          window_(spec, std::max(points_, std::min(points_ * static_cast<std::size_t>(settings_.average),
                                                   most_samples_at_once))),
          averages_(window_.channels().size())
    {}

    QWidget &display() override { return plot_; }
    Catch wanted() const override { return {window_.capacity()}; }

    void feed(std::uint64_t first, std::string_view items) override
    {
        const std::uint64_t seen = window_.first() + window_.size();
        window_.add(first, items);
        const std::size_t fresh = window_.first() + window_.size() - std::max(seen, window_.first());
        std::vector<Trace> traces;
        for (std::size_t i = 0; i < averages_.size(); ++i) {
            const Channel &channel = window_.channels()[i];
            take(averages_[i], window_.samples(channel), fresh * channel.count);
            traces.push_back(trace_of(channel, averages_[i].power));
        }
        const Trace &lead = traces[0];
        const auto peak = std::ranges::max_element(lead.values);
        peak_ = {lead.x(peak - lead.values.begin()), *peak};
        plot_.present(
            {.traces = std::move(traces), .x = frequency(), .y = decibels, .greatest_depth = shown_decibels});
    }

    QString summary() const override
    {
        const double bin = rate(window_.channels()[0]) / static_cast<double>(points_);
        return Plot::tr("Peak %1 at %2 · bins of %3 · %L4 averaged")
            .arg(decibels.text(peak_.y(), 0.1), frequency().text(peak_.x(), bin),
                 frequency().text(bin, bin / 100))
            .arg(std::max<std::size_t>(averages_[0].transforms, 1));
    }

private:
    struct Average {
        std::vector<double> power;
        std::size_t transforms = 0; // whole ones, up to the setting
    };

    Quantity frequency() const
    {
        return settings_.sample_rate > 0 ? Quantity{.unit = "Hz"}
                                         : Quantity{.title = Plot::tr("cycles per sample")};
    }

    double rate(const Channel &channel) const
    {
        return settings_.sample_rate > 0 ? settings_.sample_rate * static_cast<double>(channel.count) : 1;
    }

    // Fewer samples than points are padded with zeros. One that is not finite would spoil every bin.
    std::vector<double> power_of(Samples samples) const
    {
        std::vector<std::complex<double>> windowed(points_), bins(points_);
        double gain = 0;
        for (std::size_t i = 0; i < samples.size(); ++i) {
            const double place = (static_cast<double>(i) + 0.5) / static_cast<double>(samples.size());
            const double weight = 1 - std::cos(2 * std::numbers::pi * place);
            gain += weight;
            windowed[i] = std::abs(samples[i]) < 1e140 ? samples[i] * weight : 0;
        }
        fft_.transform(windowed.data(), bins.data());
        std::vector<double> power;
        power.reserve(points_);
        for (const std::complex<double> &bin : bins)
            power.push_back(std::norm(bin / gain));
        return power;
    }

    // The mean of the first transforms, and from then on an exponential one.
    void take(Average &average, Samples samples, std::size_t fresh) const
    {
        if (samples.size() < points_) {
            if (average.transforms == 0)
                average.power = power_of(samples);
            return;
        }
        average.power.resize(points_);
        const std::size_t blocks = std::clamp<std::size_t>(fresh / points_, 1, samples.size() / points_);
        for (std::size_t block = blocks; block > 0; --block) {
            const std::vector<double> power = power_of(samples.last(block * points_).first(points_));
            average.transforms =
                std::min(average.transforms + 1, static_cast<std::size_t>(settings_.average));
            for (std::size_t i = 0; i < points_; ++i)
                average.power[i] =
                    std::lerp(average.power[i], power[i], 1.0 / static_cast<double>(average.transforms));
        }
    }

    // A real signal has no negative frequencies of its own: their half of the amplitude joins the positive.
    Trace trace_of(const Channel &channel, const std::vector<double> &power) const
    {
        const std::size_t half = points_ / 2;
        const bool two_sided = channel.is_complex();
        Trace trace{.name = channel.name,
                    .start = (settings_.sample_rate > 0 ? settings_.centre_frequency : 0) -
                             (two_sided ? rate(channel) / 2 : 0),
                    .step = rate(channel) / static_cast<double>(points_)};
        for (std::size_t i = 0; i < (two_sided ? points_ : half + 1); ++i) {
            const double bin = two_sided ? power[(i + half) % points_] : power[i] * (i % half == 0 ? 1 : 4);
            trace.values.push_back(10 * std::log10(std::max(bin, least_power)));
        }
        return trace;
    }

    ViewSettings settings_;
    std::size_t points_;
    kissfft<double> fft_;
    SignalWindow window_;
    std::vector<Average> averages_;
    QPointF peak_;
    Plot plot_;
};

} // namespace

std::unique_ptr<Instrument> make_spectrum(const ViewSpec &spec)
{
    return std::make_unique<Spectrum>(spec);
}

} // namespace danbi::studio
