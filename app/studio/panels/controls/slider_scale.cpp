#include "app/studio/panels/controls/slider_scale.h"

#include <QString>

#include <algorithm>
#include <cmath>

namespace danbi::studio {
namespace {

// A slider has about as many steps as pixels, so an arrow key moves it visibly.
constexpr int fewest_steps = 200;

double with_digits(double value, int digits)
{
    return QString::number(value, 'g', digits).toDouble();
}

// Gives 1, 2 or 5 times a power of ten: the least that is not below `value`, or else the greatest not above.
double round_number(double value, bool upwards)
{
    const double decade = std::pow(10, std::floor(std::log10(value)));
    double below = decade;
    for (const double factor : {1, 2, 5, 10}) {
        const double number = with_digits(factor * decade, 1);
        if (upwards ? number >= value : number > value)
            return upwards ? number : below;
        below = number;
    }
    return below;
}

} // namespace

SliderRange range_around(double value, std::optional<double> min, std::optional<double> max, bool is_whole)
{
    // A bound near the largest number is no help to a slider, and its span would overflow.
    const double largest = is_whole ? 0x1p53 : 1e300;
    for (std::optional<double> *bound : {&min, &max})
        if (*bound && !(std::abs(**bound) < largest))
            bound->reset();
    value = std::isnan(value) ? 0 : std::clamp(value, -largest, largest);
    const double size = std::max({std::abs(value), std::abs(min.value_or(0)), std::abs(max.value_or(0))});
    const double reach = std::max(size > 1e-300 ? round_number(1.5 * size, true) : 1, is_whole ? 10.0 : 0);
    SliderRange range{min.value_or(value > 0 ? 0 : -reach), max.value_or(reach), is_whole};
    if (is_whole)
        range = {std::ceil(range.low), std::floor(range.high), true};
    range.high = std::max(range.high, range.low);
    return range;
}

SliderScale::SliderScale(SliderRange range) : range_(range)
{
    const double span = range.high - range.low;
    if (is_logarithmic()) {
        last_position_ = fewest_steps;
    } else if (span > 1e-300 && span > 1e-12 * std::abs(range.low)) {
        step_ = std::max(round_number(span / fewest_steps, false), range.is_whole ? 1.0 : 0);
        last_position_ = static_cast<int>(std::ceil(with_digits(range.high / step_, 15)) -
                                          std::floor(with_digits(range.low / step_, 15)));
    }
}

bool SliderScale::is_logarithmic() const
{
    // Small whole numbers would each take several positions.
    return range_.low > 0 && range_.high >= 10 * range_.low && (!range_.is_whole || range_.high > 1000);
}

double SliderScale::value_at(int position) const
{
    if (position <= 0 || position >= last_position_)
        return position <= 0 ? range_.low : range_.high;
    const double share = double(position) / last_position_;
    const double value =
        is_logarithmic()
            ? with_digits(std::exp(std::lerp(std::log(range_.low), std::log(range_.high), share)), 3)
            : with_digits((std::floor(with_digits(range_.low / step_, 15)) + position) * step_, 15);
    return std::clamp(range_.is_whole ? std::round(value) : value, range_.low, range_.high);
}

int SliderScale::position_of(double value) const
{
    int first = 0, last = last_position_;
    while (first < last) {
        const int middle = (first + last) / 2;
        if (value > (value_at(middle) + value_at(middle + 1)) / 2)
            first = middle + 1;
        else
            last = middle;
    }
    return first;
}

} // namespace danbi::studio
