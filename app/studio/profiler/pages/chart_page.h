// A sortable table whose last column is a small chart. The charts share one axis, so rows can be compared.
#pragma once

#include "app/studio/profiler/pages/profile_page.h"

class QTreeWidget;

namespace danbi::studio {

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

    // `row` counts the rows as they were given.
    virtual void paint_axis(QPainter &painter, const QRectF &area) const = 0;
    virtual void paint_chart(QPainter &painter, const QRectF &area, std::size_t row) const = 0;
    virtual QString describe(std::size_t row, double across) const = 0; // from 0 at the left to 1

private:
    class Header;
    class Delegate;

    QTreeWidget *table_;
    std::vector<std::string> names_;
};

} // namespace danbi::studio
