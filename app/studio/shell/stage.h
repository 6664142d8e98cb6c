// The middle of the window. It shows the tabs, or the front panel while that fills the window, and under
// either it says when the run needs a restart.
#pragma once

#include <QWidget>

class QDockWidget;

namespace danbi::studio {

class Banner;
class FrontPanel;
class Page;
struct Controllers;

class Stage : public QWidget {
    Q_OBJECT

public:
    explicit Stage(Controllers &controllers);

    // Puts the controls beside the views. Returns the page that holds both while they do not fill the window.
    QWidget *add_front_panel(QWidget *views);

    bool is_filled() const { return is_filled_; }
    void set_filled(bool filled);

signals:
    void filled_changed();

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    void follow_tuning();
    void offer_restart();

    Controllers &controllers_;
    Banner *banner_;
    QString offered_;
    QWidget *home_ = nullptr;
    FrontPanel *panel_ = nullptr;
    bool is_filled_ = false;
    const Page *page_behind_ = nullptr; // It is only compared.
    QList<QDockWidget *> hidden_docks_;
};

} // namespace danbi::studio
