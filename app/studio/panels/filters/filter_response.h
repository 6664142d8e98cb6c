// How strongly a filter passes each frequency.
#pragma once

#include "app/studio/panels/filters/filter_settings.h"

#include <complex>

namespace danbi::studio {

class FilterResponse {
public:
    FilterResponse() = default;
    explicit FilterResponse(const FilterSettings &settings);

    // Why there is no response, in the kernel's own words if it refuses the design. Empty if there is one.
    const std::string &fault() const { return fault_; }
    bool is_refused() const { return is_refused_; } // Otherwise a fault only says what is still missing.
    bool is_unstable() const;

    std::size_t taps() const { return taps_; } // 0 for a recursive filter
    std::size_t order() const;                 // of a recursive one

    double decibels(double frequency) const;
    // The side lobes of a long filter are narrower than a pixel, so a plot shows the highest in each.
    double highest_decibels(double from, double to) const;

private:
    struct Section {
        std::vector<double> b, a;
    };

    void make_taps(const FilterSettings &settings);
    void make_sections(const FilterSettings &settings);
    void transform(std::vector<std::complex<double>> taps);
    double bin(std::int64_t index) const;

    std::string fault_;
    bool is_refused_ = false;
    double rate_ = 1;
    std::size_t taps_ = 0;
    std::vector<double> magnitudes_; // of the taps' transform
    std::vector<Section> sections_;
};

} // namespace danbi::studio
