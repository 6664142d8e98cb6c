// A column of rows that is described afresh after every change. Rows that were there before are kept, with
// their focus and cursor, so a page of the inspector is one plain function of the graph.
#pragma once

#include "app/studio/panels/inspector/form_rows.h"

#include <QHash>
#include <QSet>

namespace danbi::studio {

class FilterRow;

class Form : public QWidget {
public:
    Form();

    // Calls `describe`, which calls the functions below from top to bottom.
    void present(const Action &describe);

    // The rows that follow are about this thing. A label need only be unique within it. `name` completes
    // their accessible names.
    void about(const QString &subject, const QString &name = {});

    // Calls `describe`, and indents the rows that it adds.
    void nest(const Action &describe);

    void title(const QString &text, const QString &subtitle);
    void heading(const QString &text, std::vector<HeadingRow::Button> buttons = {});
    void hint(const QString &text, const QColor &color = {});
    void documentation(std::string_view note); // of a library kernel: see note_text.h
    void figure(const QString &label, const QString &value);
    void sparkline(const std::vector<float> &values);
    void button(const QString &text, Action action);
    void check(const QString &text, bool checked, Action toggle);
    void choice(const QString &label, const QStringList &options, const QString &current, TextAction set);
    void long_text(const QString &label, const QString &value, TextAction set);
    void text(TextField field);
    void live(LiveField field); // Its name must be that of the field before it.

    FilterRow &filter();

    // A line that opens the rows after it. Returns whether they are wanted.
    bool fold(const QString &text);
    // A field whose label opens its help. Returns whether that is wanted.
    bool explained(TextField field);
    // These ask about the present subject's explained field of this label, as it was shown last.
    bool had_field(const QString &label) const;
    bool is_editing(const QString &label) const;

    // A field whose label opens more rows about the present subject. Returns whether they are wanted.
    bool expandable(TextField field, const QString &accessible_name);
    void expand(const QString &subject) { expanded_.insert(subject); }

    // Gives the keyboard to the row that was described last, once the form is complete.
    void focus_last_row() { wants_focus_ = rows_.back(); }
    void focus_first_field();

    // From the next `present` on, the fields can be read and copied, and not changed.
    void set_locked(bool locked) { is_locked_ = locked; }

    // Takes what is typed in a field that waits for the user to leave it.
    void commit();

    // Called when the user opens or closes rows, to present the form again.
    Action on_toggled;
    // Called when the user has finished with a value, so that nothing need wait for more keystrokes.
    Action on_finished;

private:
    template <class Row, class Make>
    Row &row(const QString &key, Make make);
    template <class Row>
    Row &row(const QString &key);
    QString accessible(const QString &label) const;
    QWidget *explained_row(const QString &label) const;
    Action toggler(const QString &key);
    void arrange();
    void apply_lock();

    QHash<QString, QWidget *> by_key_;
    QHash<QString, int> uses_; // of each key in this pass, which tells repeats apart
    std::vector<QWidget *> rows_;
    QSet<QString> expanded_;
    QString subject_;
    QString subject_name_;
    int depth_ = 0;
    bool is_locked_ = false, was_locked_ = false;
    QWidget *wants_focus_ = nullptr;
};

} // namespace danbi::studio
