// The latest frames of one queue that came in a row, and the signals in them. A frame has an item for each
// channel of the stream.
#pragma once

#include "app/studio/panels/plot/chart.h"
#include "app/studio/viewers/instruments/instrument.h"

namespace danbi::studio {

class SignalWindow {
public:
    // Keeps enough frames for `samples` values of the longest signal, and at most `most_signals` real ones.
    SignalWindow(const ViewSpec &spec, std::size_t samples, std::size_t most_signals);

    Catch wanted() const;
    // Keeps all of these items, however many they are. They may start and end inside a frame.
    void add(std::uint64_t first, std::string_view items);
    void clear();

    // Offsets count from the start of a frame.
    const std::vector<Channel> &channels() const { return channels_; }
    const std::vector<Channel> &real_parts() const { return real_parts_; }
    std::size_t left_out() const { return left_out_; } // So many real signals are beyond the most.
    std::size_t frame_items() const { return frame_items_; }
    std::size_t item_size() const { return item_size_; }
    std::size_t samples_per_frame() const { return per_frame_; }

    // These number frames from the start of the stream.
    std::uint64_t first() const { return std::min((first_item_ + frame_items_ - 1) / frame_items_, end()); }
    std::uint64_t end() const { return (first_item_ + bytes_.size() / item_size_) / frame_items_; }
    std::uint64_t first_fresh() const { return std::clamp(last_end_, first(), end()); } // from the last add
    std::size_t size() const { return end() - first(); }

    // A signal's samples are numbered from the start of the stream too, `count` to a frame.
    std::complex<double> sample(const Channel &channel, std::uint64_t number) const;
    QString text(const Channel &channel, std::uint64_t number) const;
    std::vector<std::complex<double>> samples(const Channel &channel, std::uint64_t from,
                                              std::uint64_t to) const;
    // Gives those of these samples that are here, with x in frames. Its exact values last until the next add.
    Trace trace(const Channel &real_part, std::uint64_t from, std::uint64_t to) const;

private:
    const char *frame(std::uint64_t number) const;

    std::size_t item_size_, frame_items_;
    std::vector<Channel> channels_, real_parts_;
    std::size_t left_out_ = 0, per_frame_ = 1, capacity_ = 1;
    std::string bytes_;
    std::uint64_t first_item_ = 0, last_end_ = 0;
};

} // namespace danbi::studio
