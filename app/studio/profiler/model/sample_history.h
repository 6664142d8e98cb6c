// The samples of a whole run in bounded memory, and from them the counters of any span.
#pragma once

#include "app/services/launch/run_stats.h"

namespace danbi::studio {

class SampleHistory {
public:
    static constexpr std::size_t usual_limit = std::size_t{32} << 20;

    explicit SampleHistory(std::size_t byte_limit = usual_limit) : byte_limit_(byte_limit) {}

    // A sample of another graph starts afresh.
    void add(const launch::RunStats &stats);

    // In time order, and at even steps but for the last, which is the newest.
    const std::vector<launch::RunStats> &samples() const { return samples_; }
    const launch::RunStats &latest() const;        // empty if there is none
    std::size_t stride() const { return stride_; } // one sample in this many is kept

    // The statistics of a run that was only these seconds of this one. Between two samples, each counter is
    // taken to grow evenly. There are no histograms.
    launch::RunStats between(double from, double to) const;

private:
    launch::RunStats at(double seconds) const;

    std::size_t byte_limit_;
    std::vector<launch::RunStats> samples_;
    std::size_t stride_ = 1;
    std::size_t since_kept_ = 0;
};

} // namespace danbi::studio
