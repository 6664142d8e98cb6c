// The predicted speedup against the number of workers, both on logarithmic axes.
#pragma once

#include "app/studio/panels/plot/plot.h"

namespace danbi::studio {

class SpeedupCurve : public Plot {
    Q_OBJECT

public:
    using Points = QList<QPointF>; // workers, and speedup

    struct Lines {
        Points simulated, modelled;
        Points before; // simulated, without the what-ifs
        QPointF marked;
    };

    SpeedupCurve();

    void set_lines(const Lines &lines);

signals:
    void workers_chosen(int workers);
};

} // namespace danbi::studio
