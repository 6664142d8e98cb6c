// Chooses round numbers, and writes them briefly.
#include "app/studio/panels/plot/axis.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace danbi::studio {

Interval Interval::drawable() const
{
    constexpr double limit = std::numeric_limits<double>::max();
    if (is_empty())
        return {0, 1};
    const double largest = std::max(std::abs(low), std::abs(high));
    if (half() > std::max(largest * 1e-13, 1e-300))
        return {std::max(low, -limit), std::min(high, limit)};
    const double margin = largest > 1e-290 ? largest / 10 : 1;
    return {std::max(low - margin, -limit), std::min(high + margin, limit)};
}

Interval finite_span(std::span<const double> values)
{
    Interval span;
    for (const double value : values)
        if (std::isfinite(value))
            span = span.with({value, value});
    return span;
}

QString Quantity::text(double value, double resolution, double largest) const
{
    static constexpr std::array prefixes{"p", "n", "µ", "m", "", "k", "M", "G", "T"};
    constexpr int no_prefix = 4;
    const auto exponent = [](double number) {
        return static_cast<int>(std::floor(std::log10(number) + 1e-9));
    };
    if (spell)
        return spell(value, resolution);
    largest = std::max(largest, std::abs(value));
    if (!std::isfinite(largest) || !(resolution > 0))
        return QString::number(value);
    if (std::abs(value) < resolution / (takes_prefixes ? 1000 : 2))
        return ("0 " + (takes_prefixes && title.isEmpty() && largest > 0 ? QString() : unit)).trimmed();

    // A bare number reads better as 0.05 or 2000 than as 50 m or 2 k.
    const bool is_plain = !takes_prefixes || (unit.isEmpty() && largest >= 1e-3 && largest < 1e4);
    const int thousands = is_plain ? 0 : static_cast<int>(std::floor(exponent(largest) / 3.0));
    if (std::abs(thousands) > no_prefix || (unit.isEmpty() && thousands < 0)) {
        const int digits = std::clamp(exponent(std::abs(value)) - exponent(resolution) + 1, 1, 17);
        return (QString::number(value, 'g', digits) + ' ' + unit).trimmed();
    }
    const int decimals = std::clamp(3 * thousands - exponent(resolution), 0, 15);
    return (QString::number(value / std::pow(1000, thousands), 'f', decimals) + ' ' +
            QString::fromUtf8(prefixes[no_prefix + thousands]) + unit)
        .trimmed();
}

std::vector<Tick> Quantity::ticks(Interval span, double most) const
{
    if (own_ticks)
        return own_ticks(most);
    const Ticks round = ticks_in(span, most, is_whole);
    std::vector<Tick> labelled;
    labelled.reserve(round.values.size());
    for (const double value : round.values)
        labelled.push_back(
            {value, text(value, round.step, std::max(std::abs(span.low), std::abs(span.high)))});
    return labelled;
}

double rounded_to(double value, double resolution)
{
    // Dividing by a whole power of ten gives the double that is nearest to the decimal.
    const double exponent = std::floor(std::log10(resolution)), power = std::pow(10, std::abs(exponent));
    const double rounded =
        exponent < 0 ? std::round(value * power) / power : std::round(value / power) * power;
    return std::isfinite(rounded) ? rounded + 0.0 : value; // Adding zero turns -0 into 0.
}

QString exact_text(double value)
{
    const bool is_integer = value == std::round(value) && std::abs(value) < 1e15;
    return is_integer ? QString::number(value, 'f', 0) : QString::number(value, 'g', 7);
}

Ticks ticks_in(Interval span, double most, bool whole)
{
    const double least_step = std::max(span.half() / std::max(most, 2.0) * 2, whole ? 1.0 : 0.0);
    const double power = std::pow(10, std::floor(std::log10(least_step)));
    Ticks ticks;
    for (const double factor : {10, 5, 2, 1})
        if (factor * power >= least_step)
            ticks.step = factor * power;
    const double first = std::ceil(span.low / ticks.step - 1e-9);
    for (int i = 0; i <= most + 2 && (first + i - 1e-9) * ticks.step <= span.high; ++i)
        ticks.values.push_back((first + i) * ticks.step);
    return ticks;
}

} // namespace danbi::studio
