// What the instruments that read a stream as signals have in common.
#pragma once

#include "app/studio/panels/plot/plot.h"
#include "app/studio/viewers/instruments/signal_window.h"

namespace danbi::studio {

class SignalInstrument : public Instrument {
public:
    Catch wanted() const override { return window_.wanted(); }
    void feed(std::uint64_t first, std::string_view items) override;
    void adjust(const ViewSettings &settings) override;
    QString summary() const override;

protected:
    SignalInstrument(const ViewSpec &spec, double samples, std::size_t most_signals = Plot::most_traces);

    virtual void take() {}     // This gathers from the fresh frames, of which there is at least one.
    virtual void redraw() = 0; // The window may be empty.
    virtual QString describe() const = 0;

    std::optional<Interval> fixed_range() const;
    QString frames_word() const; // It is "items" where a frame has only one.
    QString span_text(std::uint64_t first, std::uint64_t last) const;

    ViewSettings settings_;
    SignalWindow window_;
    std::uint64_t not_finite_ = 0; // The summary counts these values, which cannot be drawn.
};

std::size_t count_not_finite(std::span<const Trace> traces);

// An instrument that lays several queues on the first one's time.
class TimedInstrument : public SignalInstrument {
public:
    QWidget &display() override { return plot_; }
    void feed_sweep(const Sweep &sweep) override;

protected:
    struct Stretch {
        std::vector<Trace> traces; // Their x counts frames of the first queue from the start of the stretch.
        std::size_t own = 0;       // So many of them are the first queue's.
        QString note;              // This says which queues could not be aligned in time.
    };

    TimedInstrument(const ViewSpec &spec, double samples);

    Stretch stretch(double from, double length) const;
    double full_length() const { return settings_.points / static_cast<double>(window_.samples_per_frame()); }
    double held_length() const { return std::min(static_cast<double>(window_.size()), full_length()); }

    std::optional<std::uint64_t> edge_;
    Plot plot_;

private:
    struct Other {
        QString name;
        double sample_rate;
        SignalWindow window;
    };

    QString name_;
    std::vector<Other> others_;
};

} // namespace danbi::studio
