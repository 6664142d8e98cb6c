// Averaged power spectra.
#include "app/studio/viewers/instruments/frequency_instrument.h"

namespace danbi::studio {
namespace {

class Spectrum : public FrequencyInstrument {
public:
    explicit Spectrum(const ViewSpec &spec)
        : FrequencyInstrument(spec, spec.settings.average, Plot::most_traces),
          averages_(window_.channels().size())
    {}

    // What was averaged before a retune lay at other frequencies.
    void adjust(const ViewSettings &settings) override
    {
        if (settings.centre_frequency != settings_.centre_frequency)
            for (Average &average : averages_)
                average.transforms = 0;
        FrequencyInstrument::adjust(settings);
    }

    void write(Csv &csv) const override { csv.traces(plot_.chart().traces, frequency_title(), "dB"); }

private:
    struct Average {
        std::vector<double> power;
        std::size_t transforms = 0; // whole ones, up to the setting
    };

    void take() override
    {
        for (std::size_t i = 0; i < averages_.size(); ++i)
            take_into(averages_[i], window_.channels()[i]);
    }

    // The mean of the first transforms, and from then on an exponential one.
    void take_into(Average &average, const Channel &channel)
    {
        const std::uint64_t end = window_.end() * channel.count, held = window_.size() * channel.count;
        if (held < points_) {
            if (average.transforms == 0)
                average.power = power_of(channel, end - held, end);
            return;
        }
        average.power.resize(points_);
        const std::size_t fresh = end - window_.first_fresh() * channel.count;
        for (std::size_t block = std::max<std::size_t>(fresh / points_, 1); block > 0; --block) {
            const std::vector<double> power =
                power_of(channel, end - block * points_, end - (block - 1) * points_);
            average.transforms =
                std::min(average.transforms + 1, static_cast<std::size_t>(settings_.average));
            const double share = 1 / static_cast<double>(average.transforms);
            for (std::size_t i = 0; i < points_; ++i)
                average.power[i] = average.power[i] * (1 - share) + power[i] * share;
        }
    }

    void redraw() override
    {
        constexpr double shown_decibels = 140; // rounding noise below that would flatten the rest
        std::vector<Trace> traces;
        for (std::size_t i = 0; i < averages_.size() && !averages_[i].power.empty(); ++i)
            traces.push_back(trace_of(window_.channels()[i], averages_[i].power));
        present({.traces = std::move(traces),
                 .y = decibels(),
                 .greatest_depth = shown_decibels,
                 .y_range = fixed_range()});
    }

    QString describe() const override
    {
        const Trace &lead = plot_.chart().traces.at(0);
        const auto peak = std::ranges::max_element(lead.values);
        return Plot::tr("Peak %1 at %2 · bins of %3 · %L4 averaged")
            .arg(decibels().text(*peak, 0.1), frequency().text(lead.x(peak - lead.values.begin()), lead.step),
                 frequency().text(lead.step, lead.step / 100))
            .arg(std::max<std::size_t>(averages_[0].transforms, 1));
    }

    std::vector<Average> averages_;
};

} // namespace

std::unique_ptr<Instrument> make_spectrum(const ViewSpec &spec)
{
    return std::make_unique<Spectrum>(spec);
}

} // namespace danbi::studio
