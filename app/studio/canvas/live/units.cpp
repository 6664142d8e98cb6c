// Two or three digits and a metric prefix.
#include "app/studio/canvas/live/units.h"

#include "app/studio/canvas/live/figures.h"

#include <array>
#include <cmath>

namespace danbi::studio {
namespace {

// Ends in a space and the prefix, ready for a unit.
QString with_prefix(double value, std::size_t smallest)
{
    static constexpr std::array prefixes{"n", "µ", "m", "", "k", "M", "G", "T"};
    std::size_t prefix = smallest;
    for (; value >= 999.5 && prefix + 1 < prefixes.size(); ++prefix)
        value /= 1000;
    const bool needs_decimal = value < 9.95 && (prefix != smallest || value != std::round(value));
    return QString::number(value, 'f', needs_decimal ? 1 : 0) + ' ' + QString::fromUtf8(prefixes[prefix]);
}

constexpr std::size_t nano = 0, no_prefix = 3;

} // namespace

QString format_count(double count)
{
    return with_prefix(count, no_prefix).trimmed();
}

QString format_rate(double per_second)
{
    return with_prefix(per_second, no_prefix) + "/s";
}

QString format_byte_rate(double bytes)
{
    return with_prefix(bytes, no_prefix) + "B/s";
}

QString format_duration(double seconds)
{
    return seconds >= 100 ? QString::number(seconds, 'f', 0) + " s" : with_prefix(seconds * 1e9, nano) + 's';
}

QString format_percent(double share)
{
    return QString::number(100 * share, 'f', 0) + '%';
}

QString format_small_percent(double share)
{
    return share < 0.0995 ? QString::number(100 * share, 'f', 1) + '%' : format_percent(share);
}

QString format_losses(const KernelFigures &kernel)
{
    QString text = kernel.dropped > 0 ? "dropped " + format_count(double(kernel.dropped)) : QString();
    if (kernel.filled > 0)
        text += (text.isEmpty() ? "filled " : ", filled ") + format_count(double(kernel.filled));
    return text;
}

QString format_workers(double workers)
{
    return QString::number(workers, 'f', 1) + " workers";
}

QString format_ranks(const KernelFigures &kernel)
{
    constexpr std::size_t most_listed = 2;
    if (kernel.ranks.size() > most_listed)
        return QString::number(kernel.ranks.size()) + " ranks";
    QString text = kernel.ranks.size() == 1 ? "rank " : "ranks ";
    for (const int rank : kernel.ranks)
        text += (rank == kernel.ranks.front() ? "" : ", ") + QString::number(rank);
    return kernel.spread_share > 0 ? text + '+' : text;
}

QString format_change(double before, double after)
{
    if (before <= 0)
        return after > 0 ? "new" : "±0%";
    if (after >= 2 * before)
        return QString("×") + format_count(after / before);
    const long percent = std::lround(100 * (after / before - 1));
    return (percent == 0 ? "±" : percent > 0 ? "+" : "−") + QString::number(std::abs(percent)) + '%';
}

} // namespace danbi::studio
