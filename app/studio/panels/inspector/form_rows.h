// The widgets that a Form is made of. Each can be shown new values at any time without disturbing the user
// who is typing in it.
#pragma once

#include <QPointer>
#include <QWidget>

#include <functional>
#include <optional>

class QAbstractButton;
class QBoxLayout;
class QComboBox;
class QLabel;
class QMenu;
class QPlainTextEdit;
class QToolButton;

namespace danbi::studio {

class UnitEdit;
class ValueSlider;

using Action = std::function<void()>;
using TextAction = std::function<void(const QString &)>;

struct TextField {
    QString label;
    QString value;
    QString placeholder;
    QString help;
    QStringList suggestions; // offered in a menu
    TextAction set;          // called at each keystroke, unless there is a `fault`
    // Says why a text cannot be taken. With it, `set` is called once, when the user leaves the field.
    std::function<QString(const QString &)> fault;
    Action browse;

    // These serve suggestions that must be looked for, such as devices. The menu calls `look_up` as it opens,
    // and follows the field while it is open.
    Action look_up;
    QString look_up_state;         // heads the menu
    QStringList suggestion_labels; // stand for the first suggestions in the menu

    QString unit; // follows a number
};

class TextRow : public QWidget {
public:
    TextRow();
    // With `toggle`, the label is a button that opens and closes the rows below.
    void present(TextField field, const QString &accessible_name, Action toggle = {}, bool open = false);
    void commit();

    Action on_finished; // The user has stopped typing here, by pressing Enter or by leaving.

private:
    void take_keystroke(const QString &text);
    void show_fault(const QString &fault);
    void offer_suggestions();
    void fill_menu();

    TextField field_;
    Action toggle_;
    QLabel *label_;
    QAbstractButton *disclosure_;
    UnitEdit *edit_;
    QLabel *fault_;
    QAction *suggest_;
    QAction *browse_;
    QPointer<QMenu> menu_;
};

struct LiveField {
    QString name;
    QString mark;                // such as "live"
    std::optional<double> value; // Only a number that is written out gets a slider.
    std::optional<double> min, max;
    bool is_whole = false;
    std::function<void(double value, const QString &gesture)> set;
    Action make_slider; // If it is empty, there is no such button.
};

// Stands under the field of a live parameter.
class LiveRow : public QWidget {
public:
    LiveRow();
    void present(LiveField field);

    Action on_finished; // The slider has set a value.

private:
    LiveField field_;
    QLabel *icon_;
    QLabel *mark_;
    ValueSlider *slider_;
    QToolButton *make_slider_;
};

class LongTextRow : public QWidget {
public:
    LongTextRow();
    void present(const QString &label, const QString &value, TextAction set);

private:
    QLabel *label_;
    QPlainTextEdit *edit_;
    TextAction set_;
};

class ChoiceRow : public QWidget {
public:
    ChoiceRow();
    void present(const QString &label, const QString &accessible_name, const QStringList &options,
                 const QString &current, TextAction set);

private:
    QLabel *label_;
    QComboBox *box_;
    QStringList options_;
    TextAction set_;
};

// A label, and beside it a value that cannot be edited.
class FigureRow : public QWidget {
public:
    FigureRow();
    void present(const QString &label, const QString &value);

private:
    QLabel *label_;
    QLabel *value_;
};

class HeadingRow : public QWidget {
public:
    // Adds something to the section.
    struct Button {
        QString name;
        Action action;
        QString caption; // tells two buttons of one heading apart
    };

    HeadingRow();
    void present(const QString &text, std::vector<Button> buttons);

private:
    QLabel *label_;
    QBoxLayout *layout_;
    std::vector<Button> buttons_;
};

// A line of text with a chevron, which opens and closes the rows below it.
class FoldRow : public QWidget {
public:
    FoldRow();
    void present(const QString &text, bool open, Action toggle);

private:
    QAbstractButton *disclosure_;
    Action toggle_;
};

// A push button or a check box.
class ButtonRow : public QWidget {
public:
    explicit ButtonRow(QAbstractButton *button);
    void present(const QString &text, bool checked, Action action);

private:
    QAbstractButton *button_;
    Action action_;
};

} // namespace danbi::studio
