// The frame of one view: its title, buttons and menu, its settings, and a line on what it shows.
#pragma once

#include "app/studio/viewers/view.h"

#include <QWidget>

class QLabel;
class QMenu;
class QStackedLayout;
class QToolButton;

namespace danbi::studio {

class Form;

class ViewTile : public QWidget {
    Q_OBJECT

public:
    explicit ViewTile(ViewSpec spec);

    View &view() { return view_; }
    const View &view() const { return view_; }
    const ViewSpec &spec() const { return view_.spec(); }

    // What stands in place of the instrument until it has been fed.
    void set_idle_text(const QString &text);

    // Saves the display with its title and summary, as SVG, PNG or PDF. Returns what went wrong, if anything
    // did.
    QString save_picture(const QString &path) const;
    QString save_data(const QString &path) const;

signals:
    void close_requested();
    void move_requested(); // into a window of its own, or back
    void data_requested();
    void picture_requested();

protected:
    void closeEvent(QCloseEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;

private:
    void change_later(const ViewSpec &spec);
    void toggle_single_shot();
    void open_menu(QPoint place);
    void add_click_menu(QMenu &menu);
    void show_spec();
    void show_state();

    View view_;
    QString idle_text_;
    QLabel *title_;
    QLabel *notice_;
    QLabel *summary_;
    QToolButton *single_;
    QToolButton *freeze_;
    QToolButton *adjust_;
    QToolButton *more_;
    QStackedLayout *displays_;
    Form *form_;
    QWidget *settings_;
};

} // namespace danbi::studio
