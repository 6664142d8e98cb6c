// The predicted speedup against the number of workers, both on logarithmic axes.
#pragma once

#include <QWidget>

namespace danbi::studio {

class SpeedupCurve : public QWidget {
    Q_OBJECT

public:
    using Points = QList<QPointF>; // workers, and speedup

    struct Lines {
        Points simulated, modelled;
        Points before; // simulated, without the what-ifs
        QPointF marked;
    };

    SpeedupCurve();

    void set_lines(Lines lines);

signals:
    void workers_chosen(int workers);

protected:
    void paintEvent(QPaintEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;

private:
    QRectF plot_area() const;
    double doublings_up() const;
    QPointF position_of(QPointF point) const;
    void paint_axes(QPainter &painter) const;

    Lines lines_;
};

} // namespace danbi::studio
