#include "app/studio/panels/controls/control.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/document/note_text.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/controls/value_slider.h"
#include "app/studio/panels/inspector/field_text.h"
#include "app/studio/panels/inspector/typed_numbers.h"
#include "app/studio/panels/widgets/labels.h"
#include "codegen/program.h"
#include "graphs/analysis/override.h"
#include "graphs/model/bounds.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

#include <cmath>

namespace danbi::studio {
namespace {

constexpr int control_width = 116;

QString scalar_text(const graphs::Value &value)
{
    const bool is_exact = value.is_real() || std::abs(value.real()) < 0x1p53;
    return !value.is_number() ? qt(value.string())
           : is_exact         ? with_metric_prefix(value.real())
                              : QString::number(value.integer());
}

} // namespace

std::optional<double> number_in(const graphs::Value &value)
{
    return value.is_number() ? std::optional(value.real()) : std::nullopt;
}

graphs::Value number_as(double number, const std::string &type)
{
    return type == "i64" ? graphs::Value(std::llround(std::clamp(number, -0x1p62, 0x1p62))) : number;
}

Control::Control(SetValue set)
    : set_(std::move(set)),
      label_(elided_label({})),
      field_(new QLineEdit),
      list_(new QComboBox),
      switch_(new QCheckBox),
      slider_(new ValueSlider),
      remark_(paragraph({})),
      typing_timer_(single_shot(this, value_pause_ms, [this] { take_text(); }))
{
    vbox(this, {hbox(nullptr, {{label_, 1}, field_, list_, switch_}, {}, 4), slider_, remark_}, {}, 2);
    for (QWidget *each : std::initializer_list<QWidget *>{field_, list_, switch_})
        each->setFixedWidth(control_width);
    field_->setMaxLength(std::numeric_limits<int>::max());
    list_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);

    connect(field_, &QLineEdit::textEdited, typing_timer_, qOverload<>(&QTimer::start));
    connect(field_, &QLineEdit::editingFinished, this, [this] {
        if (typing_timer_->isActive())
            take_text();
        field_->setModified(false);
        present(state_);
    });
    connect(list_, &QComboBox::activated, this, [this](int index) {
        const graphs::Value choice = state_.parameter.choices.items().at(index);
        this->set(state_.parameter.type == "f64" ? graphs::Value(choice.real()) : choice);
    });
    connect(switch_, &QCheckBox::clicked, this, [this](bool is_on) { this->set(is_on); });
    slider_->on_moved = [this](double number, const QString &gesture) {
        this->set(number_as(number, state_.parameter.type), gesture);
    };
    // The run may have refused where the handle was left.
    connect(slider_, &QSlider::sliderReleased, this, [this] { present(state_); }, Qt::QueuedConnection);
    connect(ThemeEvents::instance(), &ThemeEvents::changed, this, [this] { show_remark(); });
}

void Control::present(ControlState state)
{
    if (state.parameter.value != state_.parameter.value)
        fault_.clear();
    state_ = std::move(state);
    const graphs::Tunable &parameter = state_.parameter;
    const QString name = qt(parameter.name), note = plain_note(parameter.note);
    const bool is_list = !parameter.choices.items().empty(), is_switch = parameter.type == "bool";
    const bool is_number = !is_list && (parameter.type == "i64" || parameter.type == "f64");
    label_->setText(name);
    setToolTip(plain_tooltip(note));
    for (QWidget *each : std::initializer_list<QWidget *>{field_, list_, switch_, slider_}) {
        each->setAccessibleName((each == slider_ ? tr("Slider of %1") : tr("Control of %1")).arg(name));
        each->setAccessibleDescription(note);
    }
    field_->setHidden(is_list || is_switch);
    list_->setHidden(!is_list);
    switch_->setHidden(!is_switch);
    slider_->setHidden(!is_number);
    setFocusProxy(is_list     ? list_
                  : is_switch ? switch_
                  : is_number ? static_cast<QWidget *>(slider_)
                              : field_);

    if (is_list)
        present_choices();
    if (is_number)
        slider_->present(parameter.value.real(), number_in(parameter.min), number_in(parameter.max),
                         parameter.type == "i64");
    switch_->setChecked(parameter.value.boolean());
    switch_->setText(parameter.value.boolean() ? tr("on") : tr("off"));
    if (const QString text = value_text();
        !(field_->hasFocus() && field_->isModified()) && field_->text() != text) {
        field_->setText(text);
        field_->setCursorPosition(0);
    }
    show_remark();
}

void Control::present_choices()
{
    QStringList texts;
    for (const graphs::Value &choice : state_.parameter.choices.items())
        texts << scalar_text(choice);
    if (list_->property("texts") != texts) {
        list_->setProperty("texts", texts);
        list_->clear();
        list_->addItems(texts);
    }
    list_->setCurrentIndex(static_cast<int>(texts.indexOf(value_text())));
}

QString Control::value_text() const
{
    const graphs::Tunable &parameter = state_.parameter;
    return parameter.value.is_array()
               ? qt(codegen::param_text(parameter.value, parameter.type)).replace(',', ", ")
               : scalar_text(parameter.value);
}

void Control::take_text()
{
    typing_timer_->stop();
    const graphs::Tunable &parameter = state_.parameter;
    graphs::Param declared;
    declared.type = parameter.type;
    std::string fault;
    const graphs::Value value =
        graphs::parse_override(override_text(field_->text(), declared).toStdString(), parameter.type, fault);
    fault = fault.empty() ? graphs::bounds_fault(parameter, value) : "it " + fault;
    if (fault.empty())
        return set(value);
    fault_ = qt(fault) + '.';
    fault_[0] = fault_[0].toUpper();
    show_remark();
}

void Control::set(const graphs::Value &value, const QString &gesture)
{
    fault_.clear();
    state_.parameter.value = value;
    present(state_);
    set_(std::string(state_.parameter.name), value, gesture);
}

void Control::show_remark()
{
    const Remark remark = fault_.isEmpty() ? state_.remark : Remark{fault_, true};
    set_text_color(remark_, remark.is_fault ? Theme::current().error : Theme::current().warning);
    remark_->setText(remark.text);
    remark_->setHidden(remark.text.isEmpty());
}

} // namespace danbi::studio
