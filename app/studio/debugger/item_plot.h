// A page of items as curves, one for each of its first few numbers, over bands for the reserved ranges.
#pragma once

#include <QWidget>

namespace danbi::studio {

class ItemModel;

class ItemPlot : public QWidget {
public:
    explicit ItemPlot(const ItemModel &model);

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *) override;

private:
    QRectF area() const;
    double x_of(double row) const;
    void paint_claims(QPainter &painter) const;
    void paint_curves(QPainter &painter) const;

    const ItemModel &model_;
};

} // namespace danbi::studio
