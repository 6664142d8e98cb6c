// A sortable table whose last column is a small chart, beside a plot of the chosen row's. The charts share
// one axis, so rows can be compared.
#pragma once

#include "app/studio/panels/plot/chart.h"
#include "app/studio/profiler/pages/profile_page.h"

class QTreeWidget;

namespace danbi::studio {

class Plot;

class ChartPage : public ProfilePage {
protected:
    struct Figure {
        QString text;
        double number = 0;
    };
    struct Row {
        std::string name; // as the run has it
        QString title;
        std::vector<Figure> figures;
    };

    // `titles` head the rows' titles and then their figures.
    ChartPage(Profile &profile, const QString &name, const QStringList &titles);

    void show_rows(const std::vector<Row> &rows);

    // `row` counts the rows as they were given. The chart has one trace, and both its ranges.
    virtual Chart chart_of(std::size_t row) const = 0;

private:
    class Delegate;

    QTreeWidget *table_;
    Plot *plot_;
    std::vector<std::string> names_;
};

} // namespace danbi::studio
