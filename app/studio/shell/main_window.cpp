// Puts the window together, and takes it apart in an order that leaves no widget without its controller.
#include "app/studio/shell/main_window.h"

#include "app/studio/controllers/controllers.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/look/appearance.h"
#include "app/studio/panels/start_page.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/shell/docks.h"
#include "app/studio/shell/menus.h"
#include "app/studio/shell/stage.h"
#include "app/studio/shell/status_bar.h"
#include "app/studio/shell/tool_bar.h"
#include "app/studio/workspace/graph_page.h"
#include "app/studio/workspace/open_tabs.h"
#include "graphs/file/private_folder.h"

#include <QCloseEvent>
#include <QMimeData>
#include <QScreen>
#include <QSettings>

namespace danbi::studio {
namespace {

constexpr auto geometry_key = "window/geometry";
constexpr auto docks_key = "window/docks";
constexpr auto results_height_key = "window/results_height";
constexpr QSize usual_size(1440, 900);
// The window manager adds a title bar, whose height is unknown until the window is shown.
constexpr int title_bar_height = 38;

// The settings name the files that the user has opened.
void make_settings_private()
{
    try {
        graphs::make_private_folder(std_path(QSettings().fileName()).parent_path());
    } catch (const std::runtime_error &) {
        return; // The editor works without settings.
    }
}

} // namespace

MainWindow::MainWindow()
{
    make_settings_private();
    Appearance::instance();
    auto *workspace = new Workspace;
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    controllers_.reset(new Controllers{*workspace}); // NOLINT(modernize-make-unique): an aggregate
    docks_ = std::make_unique<Docks>(*this, *controllers_);
    auto *tool_bar = new ToolBar(*controllers_);
    addToolBar(tool_bar);
    setStatusBar(new StatusBar(*controllers_, *docks_));
    menus_ = std::make_unique<Menus>(*this, *controllers_, *docks_, *tool_bar);

    connect(&workspace->start_page(), &StartPage::new_requested, workspace, &Workspace::new_graph);
    connect(&workspace->start_page(), &StartPage::open_requested, &controllers_->files, &FileCommands::open);
    connect(workspace, &Workspace::current_changed, this, &MainWindow::show_title);
    // The tabs are remembered as they change too, in case the editor is killed.
    QTimer *tabs_changed = single_shot(this, 1000, [workspace] { remember_tabs(*workspace); });
    connect(workspace, &Workspace::page_added, tabs_changed, qOverload<>(&QTimer::start));
    connect(workspace, &Workspace::removing, tabs_changed, qOverload<>(&QTimer::start));
    restore_layout();
    show_title();
    workspace->start_page().setFocus();
}

MainWindow::~MainWindow()
{
    hide();
    controllers_->runs.clear();
    controllers_->workspace.disconnect();
    controllers_->tuning.disconnect();
    delete statusBar();
    delete findChild<ToolBar *>();
}

MainWindow *MainWindow::open_window()
{
    auto *window = new MainWindow;
    window->setAttribute(Qt::WA_DeleteOnClose);
    window->show();
    return window;
}

void MainWindow::showEvent(QShowEvent *event)
{
    if (!event->spontaneous())
        docks_->leave_room_for_the_stage();
}

void MainWindow::closeEvent(QCloseEvent *event)
{
    if (!controllers_->files.may_close(controllers_->workspace.pages())) {
        event->ignore();
        return;
    }
    controllers_->runs.clear();
    docks_->stage().set_filled(false);
    remember_tabs(controllers_->workspace);
    QSettings settings;
    settings.setValue(geometry_key, saveGeometry());
    settings.setValue(docks_key, saveState());
    settings.setValue(results_height_key, docks_->results_height());
}

void MainWindow::dragEnterEvent(QDragEnterEvent *event)
{
    event->setAccepted(event->mimeData()->hasUrls());
}

void MainWindow::dropEvent(QDropEvent *event)
{
    for (const QUrl &url : event->mimeData()->urls())
        if (url.isLocalFile())
            controllers_->workspace.open_chosen(url.toLocalFile());
}

void MainWindow::restore_layout()
{
    const QSettings settings;
    if (!restoreGeometry(settings.value(geometry_key).toByteArray()))
        resize(usual_size);
    fit_screen();
    if (!restoreState(settings.value(docks_key).toByteArray()))
        docks_->reset_sizes();
    docks_->set_results_height(settings.value(results_height_key).toInt());
}

// Qt restores a size that was saved on a larger screen, which would put the status bar out of sight.
void MainWindow::fit_screen()
{
    if (isMaximized() || isFullScreen())
        return;
    const QRect room = screen()->availableGeometry().adjusted(0, title_bar_height, 0, 0);
    if (room.contains(geometry()))
        return;
    resize(size().boundedTo(room.size()));
    if (testAttribute(Qt::WA_Moved))
        setGeometry(
            std::clamp(geometry().x(), room.left(), room.left() + std::max(0, room.width() - width())),
            std::clamp(geometry().y(), room.top(), room.top() + std::max(0, room.height() - height())),
            width(), height());
}

void MainWindow::show_title()
{
    const Page *page = controllers_->workspace.current_page();
    const Page *graph = controllers_->workspace.current_graph();
    QStringList parts;
    if (page)
        parts << page->title() + (page->is_modified() ? " •" : "");
    if (graph && graph != page)
        parts << graph->title();
    parts << tr("DANBI Studio");
    setWindowTitle(parts.join(" — ").replace("[*]", "[*][*]")); // Qt's own mark for "modified"
}

} // namespace danbi::studio
