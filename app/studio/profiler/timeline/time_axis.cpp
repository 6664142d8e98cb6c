#include "app/studio/profiler/timeline/time_axis.h"

#include "app/studio/profiler/model/profile.h"
#include "app/studio/viewers/plot/drawing.h"

namespace danbi::studio {

void TimeAxis::paint(QPainter &painter, double top) const
{
    constexpr double tick_height = 8;
    const auto spell = [](double time, double step) {
        return time == 0 ? "0" : format_moment(qRound64(time), qRound64(step));
    };
    if (span.length() > 0)
        draw_ruler(painter, {{left, top, width, tick_height}, {double(span.from), double(span.to)}},
                   {.is_whole = true, .spell = spell});
}

} // namespace danbi::studio
