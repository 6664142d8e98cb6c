// Ranges, ticks and their labels, for any numbers that a stream may hold.
#pragma once

#include <QString>

#include <limits>
#include <span>
#include <vector>

namespace danbi::studio {

// Halves are taken first, so that the ends of a double's range do not overflow.
struct Interval {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    bool is_empty() const { return !(low <= high); }
    double half() const { return high / 2 - low / 2; }
    double at(double share) const { return low + half() * share + half() * share; }
    double share_of(double value) const { return (value / 2 - low / 2) / half(); }
    Interval with(Interval other) const { return {std::min(low, other.low), std::max(high, other.high)}; }
    Interval drawable() const; // this, unless it is empty or too narrow to divide
};

Interval finite_span(std::span<const double> values);

// What an axis measures.
struct Quantity {
    QString unit;  // follows each number, such as "Hz"
    QString title; // stands once, such as "items"
    bool takes_prefixes = true;
    bool is_whole = false;

    // With the digits that tell values `resolution` apart. `largest` chooses the prefix for a whole axis.
    QString text(double value, double resolution, double largest = 0) const;
};

// Seven digits, or all those of an integer.
QString exact_text(double value);

struct Ticks {
    std::vector<double> values;
    double step = 1;
};

// At most `most` + 1 multiples of 1, 2 or 5 times a power of ten.
Ticks ticks_in(Interval span, double most, bool whole);

} // namespace danbi::studio
