// Short forms of a run's numbers, the same on the canvas and in the panels.
#pragma once

#include <QString>

namespace danbi::studio {

struct KernelFigures;

QString format_count(double count);                 // "950", "4.1 k", "260 M"
QString format_rate(double per_second);             // "12 /s", "41 M/s"
QString format_byte_rate(double bytes);             // "164 MB/s"
QString format_duration(double seconds);            // "88 µs"
QString format_percent(double share);               // "58%"
QString format_small_percent(double share);         // "58%", "0.4%"
QString format_losses(const KernelFigures &kernel); // "dropped 4.1 k, filled 950", or nothing
QString format_workers(double workers);             // "2.3 workers"
QString format_ranks(const KernelFigures &kernel);  // "rank 1", "ranks 0, 2", "rank 0+" if it is spread
QString format_change(double before, double after); // "−33%", "+4%", "×12"

} // namespace danbi::studio
