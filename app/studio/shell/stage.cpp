#include "app/studio/shell/stage.h"

#include "app/studio/controllers/controllers.h"
#include "app/studio/panels/controls/front_panel.h"
#include "app/studio/panels/widgets/banner.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/workspace/graph_page.h"

#include <QDockWidget>
#include <QKeyEvent>

namespace danbi::studio {

Stage::Stage(Controllers &controllers) : controllers_(controllers), banner_(new Banner)
{
    vbox(this, {{&controllers.workspace, 1}, banner_}, {}, 0);
    setMinimumSize(320, 160); // Whatever a tab asks for, the window must fit a small screen.
    connect(&controllers.workspace, &Workspace::current_changed, this, [this] {
        if (controllers_.workspace.current_page() != page_behind_)
            set_filled(false);
    });
}

QWidget *Stage::add_front_panel(QWidget *views)
{
    panel_ = new FrontPanel(views);
    home_ = new QWidget;
    home_->setAccessibleName(panel_->accessibleName());
    vbox(home_, {panel_});
    home_->setFocusProxy(panel_);
    TuningController &tuning = controllers_.tuning;
    connect(panel_, &FrontPanel::value_set, &tuning, &TuningController::set);
    connect(panel_, &FrontPanel::fill_toggled, this, [this] { set_filled(!is_filled_); });
    // Refreshing is deferred, because many changes come from a control that it may remove.
    connect(&tuning, &TuningController::changed, single_shot(this, 0, [this] { follow_tuning(); }),
            qOverload<>(&QTimer::start));
    return home_;
}

void Stage::set_filled(bool filled)
{
    if (std::exchange(is_filled_, filled) == filled)
        return;
    page_behind_ = controllers_.workspace.current_page();
    if (filled) {
        hidden_docks_ = window()->findChildren<QDockWidget *>(Qt::FindDirectChildrenOnly);
        hidden_docks_.removeIf([](const QDockWidget *dock) { return dock->isHidden(); });
    }
    for (QDockWidget *dock : hidden_docks_)
        dock->setHidden(filled);
    controllers_.workspace.setHidden(filled);
    static_cast<QBoxLayout *>((filled ? this : home_)->layout())->insertWidget(0, panel_, 1);
    panel_->set_fills_window(filled);
    panel_->show();
    if (filled) {
        setFocus(); // Escape reaches the stage even if the panel has nothing that takes the keyboard.
        panel_->setFocus(Qt::TabFocusReason);
    } else if (Page *page = controllers_.workspace.current_page()) {
        page->setFocus();
    }
    emit filled_changed();
}

void Stage::keyPressEvent(QKeyEvent *event)
{
    if (is_filled_ && event->key() == Qt::Key_Escape)
        set_filled(false);
    else
        QWidget::keyPressEvent(event);
}

void Stage::follow_tuning()
{
    panel_->present(controllers_.tuning.controls());
    offer_restart();
}

// An offer that the user has turned down comes back only with another reason.
void Stage::offer_restart()
{
    const EditFollower &edits = controllers_.tuning.edits();
    GraphPage *front = controllers_.workspace.current_graph();
    const QString reason = front && front->root() == controllers_.runs.graph() ? edits.restart_reason() : "";
    if (std::exchange(offered_, reason) == reason)
        return;
    const Banner::Answer restart{tr("Restart now"), [this] {
                                     offered_.clear();
                                     controllers_.runs.run();
                                 }};
    if (reason.isEmpty())
        banner_->hide();
    else if (edits.can_restart())
        banner_->say(reason, {restart, {tr("Later"), {}}});
    else
        banner_->say(reason, {{tr("OK"), {}}});
}

} // namespace danbi::studio
