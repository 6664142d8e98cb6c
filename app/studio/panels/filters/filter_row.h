// The row of a filter's form that holds its plot, with a caption and the choice of scale.
#pragma once

#include "app/studio/panels/filters/response_plot.h"

class QCheckBox;

namespace danbi::studio {

class FilterRow : public QWidget {
public:
    FilterRow();

    void present(const FilterSettings &settings);
    ResponsePlot &plot() const { return *plot_; }

private:
    ResponsePlot *plot_;
    QLabel *caption_;
    QCheckBox *logarithmic_;
};

} // namespace danbi::studio
