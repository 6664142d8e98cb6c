// Labels, buttons and layouts that every panel shares. None of them reads its text as markup, since much of
// what they show is the user's.
#pragma once

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QPushButton>
#include <QScrollArea>
#include <QTimer>

#include <functional>

class QAbstractItemView;
class QColor;
class QLabel;
class QToolButton;

namespace danbi::studio {

QLabel *plain_label(const QString &text);
QLabel *muted_label(const QString &text);
QLabel *paragraph(const QString &text);       // muted, and wrapped
QLabel *section_heading(const QString &text); // small capitals
QLabel *title_label(const QString &text, int pixels = 16);
QLabel *elided_label(const QString &text); // gives way to its neighbours, and ends in an ellipsis if it must

void set_text_color(QWidget *widget, const QColor &color);

// `name` is its text and its accessible name.
QPushButton *push_button(const QString &name, std::function<void()> action);

// Cancel and Close reject the dialog, and `accept` is what the other buttons do.
QDialogButtonBox *dialog_buttons(QDialog &dialog, QDialogButtonBox::StandardButtons which,
                                 std::function<void()> accept = {});

// A flat button. `name` is its tooltip and its accessible name.
QToolButton *icon_button(const QString &icon_name, const QString &name, std::function<void()> action);

// Qt guesses whether a tooltip is markup. This makes one that shows `text` as it is, and wraps.
QString plain_tooltip(const QString &text);

// For tabs, menus and buttons, where a lone & would mark a shortcut.
QString without_mnemonic(QString text);

// One place in a row or a column. An empty cell takes up the room that is left.
struct Cell {
    Cell() = default;
    Cell(QWidget *widget, int stretch = 0) : widget(widget), stretch(stretch) {}
    Cell(QLayout *layout, int stretch = 0) : layout(layout), stretch(stretch) {}

    QWidget *widget = nullptr;
    QLayout *layout = nullptr;
    int stretch = 0;
};

// The `owner` is null for a layout inside another. A negative margin or spacing leaves it to the style.
inline constexpr QMargins usual_margins(-1, -1, -1, -1);
QBoxLayout *hbox(QWidget *owner, std::initializer_list<Cell> cells, QMargins margins = {}, int spacing = -1);
QBoxLayout *vbox(QWidget *owner, std::initializer_list<Cell> cells, QMargins margins = {}, int spacing = -1);

// Has no frame, and fits `contents` to its width. The keyboard goes to the fields inside, unless it
// `takes_focus`.
QScrollArea *scrolled(QWidget *contents, bool takes_focus = false);

// Each start() calls `action` once, after the interval.
QTimer *single_shot(QObject *owner, int interval_ms, std::function<void()> action);

// Takes the frame and the background from a view, so that it is part of its panel. A tree becomes a plain
// table.
void lay_flat(QAbstractItemView *view);

// Shows `hint` in the middle of `view` whenever its model has no rows.
QLabel *show_when_empty(QAbstractItemView *view, const QString &hint);

} // namespace danbi::studio
