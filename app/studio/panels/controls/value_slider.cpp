#include "app/studio/panels/controls/value_slider.h"

#include "app/studio/panels/inspector/typed_numbers.h"

#include <QAccessibleWidget>
#include <QWheelEvent>

namespace danbi::studio {
namespace {

// Tells a screen reader the parameter's number, where Qt would tell the handle's position.
class AccessibleSlider : public QAccessibleWidget, public QAccessibleValueInterface {
public:
    explicit AccessibleSlider(ValueSlider *slider) : QAccessibleWidget(slider, QAccessible::Slider) {}

    void *interface_cast(QAccessible::InterfaceType type) override
    {
        return type == QAccessible::ValueInterface ? static_cast<QAccessibleValueInterface *>(this)
                                                   : QAccessibleWidget::interface_cast(type);
    }
    QString text(QAccessible::Text which) const override
    {
        return which == QAccessible::Value ? with_metric_prefix(slider().number())
                                           : QAccessibleWidget::text(which);
    }
    QVariant currentValue() const override { return slider().number(); }
    QVariant minimumValue() const override { return slider().scale().range().low; }
    QVariant maximumValue() const override { return slider().scale().range().high; }
    QVariant minimumStepSize() const override
    {
        return slider().scale().value_at(slider().value() + 1) - slider().scale().value_at(slider().value());
    }
    void setCurrentValue(const QVariant &value) override
    {
        slider().setValue(slider().scale().position_of(value.toDouble()));
    }

private:
    ValueSlider &slider() const { return *static_cast<ValueSlider *>(widget()); }
};

QAccessibleInterface *make_accessible_slider(const QString &, QObject *object)
{
    auto *slider = dynamic_cast<ValueSlider *>(object);
    return slider ? new AccessibleSlider(slider) : nullptr;
}

} // namespace

ValueSlider::ValueSlider() : QSlider(Qt::Horizontal)
{
    QAccessible::installFactory(make_accessible_slider);
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_Hover);
    setMinimumHeight(18);
    begin_gesture();
    connect(this, &QSlider::valueChanged, this, [this](int position) {
        number_ = scale_.value_at(position);
        if (const auto moved = on_moved) // The call may replace the function.
            moved(number_, gesture_);
    });
}

void ValueSlider::present(double value, std::optional<double> min, std::optional<double> max, bool is_whole)
{
    if (isSliderDown())
        return;
    const QSignalBlocker quiet(this);
    const SliderRange &range = scale_.range();
    if (!has_range_ || min != min_ || max != max_ || is_whole != range.is_whole || value < range.low ||
        value > range.high) {
        SliderRange wanted = range_around(value, min, max, is_whole);
        if (has_range_ && !min && !min_ && !max && range.low < 0) // It has gone both ways, and still does.
            wanted.low = -wanted.high;
        scale_ = SliderScale(wanted);
        setRange(0, scale_.last_position());
        setPageStep(std::clamp(scale_.last_position() / 10, 1, 10));
        setToolTip(tr("From %1 to %2").arg(with_metric_prefix(range.low), with_metric_prefix(range.high)));
    }
    has_range_ = true;
    min_ = min;
    max_ = max;
    number_ = value;
    // Several positions may stand for one whole number, and the keys must get past them.
    if (scale_.value_at(this->value()) != value)
        setValue(scale_.position_of(value));
}

void ValueSlider::begin_gesture()
{
    static int gestures = 0;
    gesture_ = QString("slider %1").arg(++gestures);
}

void ValueSlider::mousePressEvent(QMouseEvent *event)
{
    begin_gesture();
    QSlider::mousePressEvent(event);
}

void ValueSlider::mouseReleaseEvent(QMouseEvent *event)
{
    QSlider::mouseReleaseEvent(event);
    begin_gesture();
}

void ValueSlider::focusInEvent(QFocusEvent *event)
{
    begin_gesture();
    QSlider::focusInEvent(event);
}

// Scrolling past a slider must not move it.
void ValueSlider::wheelEvent(QWheelEvent *event)
{
    if (hasFocus())
        QSlider::wheelEvent(event);
    else
        event->ignore();
}

} // namespace danbi::studio
