// Ranges, ticks and their labels, for any numbers that a stream may hold.
#pragma once

#include <QString>

#include <functional>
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
    bool holds(double value) const { return value >= low && value <= high; }
    Interval drawable() const; // this, unless it is empty or too narrow to divide
    bool operator==(const Interval &) const = default;
};

Interval finite_span(std::span<const double> values);

struct Tick {
    double value = 0;
    QString label;
};

// What an axis measures.
struct Quantity {
    QString unit;  // follows each number, such as "Hz"
    QString title; // stands once, such as "items"
    bool takes_prefixes = true;
    bool is_whole = false;
    // This words the values of an axis that is not linear in what it measures, such as one of logarithms.
    std::function<QString(double value, double resolution)> spell;
    // This gives at most so many ticks, for an axis whose round numbers are not evenly spaced.
    std::function<std::vector<Tick>(double most)> own_ticks;

    // With the digits that tell values `resolution` apart. `largest` chooses the prefix for a whole axis.
    QString text(double value, double resolution, double largest = 0) const;
    std::vector<Tick> ticks(Interval span, double most) const;
};

// Seven digits, or all those of an integer.
QString exact_text(double value);

// Rounds to the power of ten at or below `resolution`, so that what a pointer chooses has no idle digits.
double rounded_to(double value, double resolution);

struct Ticks {
    std::vector<double> values;
    double step = 1;
};

// At most `most` + 1 multiples of 1, 2 or 5 times a power of ten.
Ticks ticks_in(Interval span, double most, bool whole);

} // namespace danbi::studio
