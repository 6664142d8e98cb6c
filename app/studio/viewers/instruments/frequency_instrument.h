// What the spectrum and the waterfall share: power spectra, scaled so that a tone reads its amplitude in
// decibels, and an axis of frequencies on which a click can tune.
#pragma once

#include "app/studio/viewers/instruments/signal_instrument.h"

#include <kissfft/kissfft.hh>

namespace danbi::studio {

class FrequencyInstrument : public SignalInstrument {
public:
    QWidget &display() override { return plot_; }

protected:
    // The window holds this many transforms, if they are not too many to make at each catch.
    FrequencyInstrument(const ViewSpec &spec, double transforms, std::size_t most_signals);

    static Quantity decibels() { return {.unit = "dB", .takes_prefixes = false}; }
    Quantity frequency() const;
    QString frequency_title() const;
    double rate(const Channel &channel) const; // It is 1 where the stream has none.

    // Gives each bin's power in the samples from `from` to `to`. Fewer than the points are padded with zeros.
    std::vector<double> power_of(const Channel &channel, std::uint64_t from, std::uint64_t to);
    // Gives decibels in the order of their frequencies.
    Trace trace_of(const Channel &channel, const std::vector<double> &power) const;
    // Adds the axis of frequencies and the marker.
    void present(Chart chart);

    const std::size_t points_;
    Plot plot_;

private:
    kissfft<double> fft_;
    std::vector<double> weights_;
};

} // namespace danbi::studio
