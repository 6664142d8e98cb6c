// The widgets that a Form is made of. Each can be shown new values at any time without disturbing the user
// who is typing in it.
#pragma once

#include <QWidget>

#include <functional>

class QAbstractButton;
class QBoxLayout;
class QComboBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace danbi::studio {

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
};

class TextRow : public QWidget {
public:
    TextRow();
    // With `toggle`, the label is a button that opens and closes the rows below.
    void present(TextField field, const QString &accessible_name, Action toggle = {}, bool open = false);
    void commit();

private:
    void take_keystroke(const QString &text);
    void show_fault(const QString &fault);
    void offer_suggestions();

    TextField field_;
    Action toggle_;
    QLabel *label_;
    QAbstractButton *disclosure_;
    QLineEdit *edit_;
    QLabel *fault_;
    QAction *suggest_;
    QAction *browse_;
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
