#include "app/studio/profiler/timeline/time_axis.h"

#include "app/studio/panels/plot/drawing.h"
#include "app/studio/profiler/model/profile.h"

namespace danbi::studio {

Quantity run_time()
{
    const auto spell = [](double time, double step) {
        return time == 0 ? "0" : format_moment(qRound64(time), std::max<Nanos>(qRound64(step), 1));
    };
    return {.is_whole = true, .spell = spell};
}

void TimeAxis::paint(QPainter &painter, double top) const
{
    constexpr double tick_height = 8;
    if (span.length() > 0)
        draw_ruler(painter, {{left, top, width, tick_height}, {double(span.from), double(span.to)}},
                   run_time());
}

} // namespace danbi::studio
