// Which number each position of a slider stands for. The numbers are round, so that they can be read.
#pragma once

#include <optional>

namespace danbi::studio {

struct SliderRange {
    double low = 0;
    double high = 1;
    bool is_whole = false;

    bool operator==(const SliderRange &) const = default;
};

// Takes the bounds that are known. For one that is not, it chooses a round number well beyond `value`.
SliderRange range_around(double value, std::optional<double> min, std::optional<double> max, bool is_whole);

class SliderScale {
public:
    explicit SliderScale(SliderRange range = {});

    const SliderRange &range() const { return range_; }
    // A range of positive numbers that spans a decade or more is divided by ratios.
    bool is_logarithmic() const;
    int last_position() const { return last_position_; } // The first position is 0.
    double value_at(int position) const;
    int position_of(double value) const; // Gives the nearest position.

private:
    SliderRange range_;
    double step_ = 1;
    int last_position_ = 0;
};

} // namespace danbi::studio
