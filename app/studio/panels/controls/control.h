// One live parameter on the front panel: a slider with a field, a list, a switch, or a field alone.
#pragma once

#include "graphs/analysis/plan.h"

#include <QCoreApplication>
#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QTimer;

namespace danbi::studio {

class ValueSlider;

// A value that is being typed takes effect after this pause. It is longer than the gap between two
// keystrokes, so that "1500m" never stands for 15 on its way to 1.5.
inline constexpr int value_pause_ms = 700;

// What the editor has to say of a value, under its field.
struct Remark {
    QString text;
    bool is_fault = false;
};

struct ControlState {
    graphs::Tunable parameter;
    Remark remark;
};

// `gesture` is the same for the values of one drag. It is empty for a value that stands alone.
using SetValue =
    std::function<void(const std::string &name, const graphs::Value &value, const QString &gesture)>;

class Control : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(Control)

public:
    explicit Control(SetValue set);
    void present(ControlState state);

private:
    void present_choices();
    void take_text();
    void show_remark();
    void set(const graphs::Value &value, const QString &gesture = {});
    QString value_text() const;

    SetValue set_;
    ControlState state_;
    QString fault_; // of what is typed
    QLabel *label_;
    QLineEdit *field_;
    QComboBox *list_;
    QCheckBox *switch_;
    ValueSlider *slider_;
    QLabel *remark_;
    QTimer *typing_timer_;
};

// Gives a bound as a slider takes it.
std::optional<double> number_in(const graphs::Value &value);

// Gives the number as a value of the type, which is "i64" or "f64".
graphs::Value number_as(double number, const std::string &type);

} // namespace danbi::studio
