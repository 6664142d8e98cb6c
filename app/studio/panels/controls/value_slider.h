// A slider for a parameter's number. It can be shown new values at any time without disturbing a drag.
#pragma once

#include "app/studio/panels/controls/slider_scale.h"

#include <QSlider>

#include <functional>

namespace danbi::studio {

class ValueSlider : public QSlider {
public:
    ValueSlider();

    // It keeps a range that it chose itself for as long as the value lies within it.
    void present(double value, std::optional<double> min, std::optional<double> max, bool is_whole);
    const SliderScale &scale() const { return scale_; }
    double number() const { return number_; }

    // The user has moved it. `gesture` is the same throughout one drag, or one series of key presses.
    std::function<void(double value, const QString &gesture)> on_moved;

protected:
    void mousePressEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void focusInEvent(QFocusEvent *event) override;
    void wheelEvent(QWheelEvent *event) override;

private:
    void begin_gesture();

    SliderScale scale_;
    std::optional<double> min_, max_;
    double number_ = 0;
    bool has_range_ = false;
    QString gesture_;
};

} // namespace danbi::studio
