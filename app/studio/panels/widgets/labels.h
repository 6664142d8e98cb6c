// Labels and small buttons that every panel shares. None of them reads its text as markup, since much of what
// they show is the user's.
#pragma once

#include <QString>

#include <functional>

class QAbstractItemView;
class QColor;
class QLabel;
class QToolButton;
class QWidget;

namespace danbi::studio {

QLabel *plain_label(const QString &text);
QLabel *muted_label(const QString &text);
QLabel *paragraph(const QString &text);       // muted, and wrapped
QLabel *section_heading(const QString &text); // small capitals
QLabel *title_label(const QString &text, int pixels = 16);
QLabel *elided_label(const QString &text); // gives way to its neighbours, and ends in an ellipsis if it must

void set_text_color(QWidget *widget, const QColor &color);

// A flat button. `name` is its tooltip and its accessible name.
QToolButton *icon_button(const QString &icon_name, const QString &name, std::function<void()> action);

// Qt guesses whether a tooltip is markup. This makes one that shows `text` as it is, and wraps.
QString plain_tooltip(const QString &text);

// For tabs, menus and buttons, where a lone & would mark a shortcut.
QString without_mnemonic(QString text);

// Takes the frame and the background from a view, so that it is part of its panel.
void lay_flat(QAbstractItemView *view);

// Shows `hint` in the middle of `view` whenever its model has no rows.
QLabel *show_when_empty(QAbstractItemView *view, const QString &hint);

} // namespace danbi::studio
