// The File, Graph, Run and Help menus. Edit and View are in menus_edit_view.cpp.
#include "app/studio/shell/menus.h"

#include "app/studio/controllers/controllers.h"
#include "app/studio/controllers/profile_controller.h"
#include "app/studio/controllers/run_options_dialog.h"
#include "app/studio/controllers/view_controller.h"
#include "app/studio/document/document.h"
#include "app/studio/files/build_preparation.h"
#include "app/studio/files/pack_dialog.h"
#include "app/studio/panels/help.h"
#include "app/studio/panels/look/icons.h"
#include "app/studio/panels/manual_window.h"
#include "app/studio/panels/problems_panel.h"
#include "app/studio/panels/start_page.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/shell/docks.h"
#include "app/studio/shell/main_window.h"
#include "app/studio/shell/tool_bar.h"
#include "app/studio/workspace/graph_page.h"
#include "app/studio/workspace/recent_files.h"

#include <QApplication>
#include <QFileInfo>
#include <QMenuBar>

namespace danbi::studio {

Menus::Menus(MainWindow &window, Controllers &controllers, Docks &docks, ToolBar &tool_bar)
    : window_(window), controllers_(controllers), docks_(docks), tool_bar_(tool_bar)
{
    add_file_menu();
    add_edit_menu();
    add_view_menu();
    add_graph_menu();
    add_run_menu();
    add_debug_menu();
    add_help_menu();
    connect(&controllers.workspace, &Workspace::current_changed, this, &Menus::refresh);
    connect(&controllers.runs.session(), &RunSession::state_changed, this, &Menus::refresh);
    connect(&controllers.runs, &RunController::graph_changed, this, &Menus::refresh);
    connect(&docks, &Docks::problems_changed, this, &Menus::refresh);
    refresh();
}

QAction *Menus::add(QMenu *menu, const Command &command, const std::function<void()> &action)
{
    QAction *added = menu->addAction(command.text, this, action);
    added->setShortcuts(command.keys);
    if (command.icon)
        added->setIcon(icon(command.icon));
    if (command.enabled)
        refreshers_.emplace_back([added, enabled = command.enabled] { added->setEnabled(enabled()); });
    return added;
}

void Menus::refresh()
{
    for (const auto &refresher : refreshers_)
        refresher();
}

Page *Menus::page() const
{
    return controllers_.workspace.current_page();
}

GraphPage *Menus::graph() const
{
    return controllers_.workspace.current_graph();
}

TextPane *Menus::text() const
{
    return page() ? page()->text_pane() : nullptr;
}

bool Menus::is_running() const
{
    return controllers_.runs.session().state() != RunSession::State::idle;
}

void Menus::add_file_menu()
{
    FileCommands &files = controllers_.files;
    Workspace &workspace = controllers_.workspace;
    const Condition can_save = [this] { return page() && !page()->is_read_only(); };
    QMenu *menu = window_.menuBar()->addMenu(tr("&File"));
    add(menu, {tr("&New Graph"), {{"Ctrl+N"}}, "new"}, [&] { workspace.new_graph(); });
    add(menu, {tr("New &Window"), {{"Ctrl+Shift+N"}}}, [] { MainWindow::open_window(); });
    add(menu, {tr("&Open…"), {{"Ctrl+O"}}, "open"}, [&] { files.open(); });
    add_recent_menu(menu);
    QMenu *examples = menu->addMenu(tr("Open E&xample"));
    for (const QString &file : example_files())
        add(examples, {without_mnemonic(QFileInfo(file).completeBaseName())},
            [&, file] { workspace.open_chosen(file); });
    examples->setDisabled(examples->isEmpty());
    menu->addSeparator();
    add(menu, {tr("&Save"), {{"Ctrl+S"}}, "save", can_save}, [&, this] {
        if (auto *shown = qobject_cast<GraphPage *>(page()))
            shown->document().upgrade();
        files.save(*page());
    });
    add(menu, {tr("Save &As…"), {{"Ctrl+Shift+S"}}, nullptr, can_save},
        [&, this] { files.save_as(*page()); });
    add(menu, {tr("Save A&ll"), {{"Ctrl+Alt+S"}}, nullptr, has_page_}, [&] { files.save_all(); });
    menu->addSeparator();
    tool_bar_.add_command(add(menu, {tr("&Export…"), {{"Ctrl+Shift+E"}}, "export", has_graph_},
                              [&, this] { files.export_project(*graph()->root()); }));
    add(menu, {tr("Save &Picture…"), {}, nullptr, has_graph_}, [&, this] { files.export_picture(*graph()); });
    menu->addSeparator();
    add(menu, {tr("&Close Tab"), {{"Ctrl+W"}}, nullptr, has_page_}, [&, this] { files.close(*page()); });
    add(menu, {tr("Close Win&dow"), {{"Ctrl+Shift+W"}}}, [this] { window_.close(); });
    add(menu, {tr("&Quit"), {{"Ctrl+Q"}}}, QApplication::closeAllWindows);
}

void Menus::add_recent_menu(QMenu *file)
{
    QMenu *menu = file->addMenu(tr("Open &Recent"));
    connect(file, &QMenu::aboutToShow, menu, [this, menu] {
        menu->clear();
        for (const QString &path : recent_files())
            add(menu, {without_mnemonic(path)}, [this, path] { controllers_.workspace.open_chosen(path); });
        menu->setDisabled(menu->isEmpty());
    });
}

void Menus::add_graph_menu()
{
    CanvasActions &canvas = controllers_.canvas_actions;
    Navigator &navigator = controllers_.navigator;
    QMenu *menu = window_.menuBar()->addMenu(tr("&Graph"));
    menu->addActions(canvas.menu(CanvasMenu::graph));
    menu->addMenu(tr("Arra&nge"))->addActions(canvas.menu(CanvasMenu::arrange));
    canvas.action(CanvasCommand::tidy)->setIcon(icon("tidy"));
    tool_bar_.add_command(canvas.action(CanvasCommand::tidy));
    menu->addSeparator();
    const Condition has_parent = [this] { return graph() && (graph() != page() || graph()->entered_from()); };
    add(menu, {tr("Bac&k to the Graph"), {{"Alt+Left"}}, nullptr, has_parent}, [&] { navigator.go_up(); });
    add(menu, {tr("&Write Missing Kernel Files"), {}, nullptr, has_graph_}, [this] {
        if (controllers_.files.save_for(*graph()))
            emit controllers_.files.reported(write_missing_stubs(graph()->document()));
    });
    add(menu, {tr("Sa&ve Kernel into a Pack…"), {}, "library", has_graph_},
        [this] { save_selected_kernel_into_pack(*graph(), controllers_.files); });
    add(menu, {tr("Show Generated &Header"), {}, "code", has_graph_}, [&] { navigator.show_header(); });
    add(menu, {tr("Show Generated Wi&ring"), {}, "code", has_graph_}, [&] { navigator.show_wiring(); });
}

void Menus::add_run_menu()
{
    RunController &runs = controllers_.runs;
    QMenu *menu = window_.menuBar()->addMenu(tr("&Run"));
    QAction *run = add(menu, {tr("&Run"), {{"F5"}}, nullptr, has_graph_}, [&] { runs.run(); });
    QAction *stop = add(menu, {tr("&Stop"), {{"Shift+F5"}}, nullptr, [this] { return is_running(); }},
                        [&] { runs.session().stop(); });
    tool_bar_.add_run_controls(run, stop);
    menu->addSeparator();
    ProfileController &profiling = docks_.profiling();
    tool_bar_.add_command(
        add(menu, {tr("Pro&file"), {{"F7"}}, "profile", has_graph_}, [&] { profiling.profile(); }));
    menu->addAction(profiling.save_trace_action());
    tool_bar_.add_command(
        add(menu, {tr("&Verify"), {{"Shift+F7"}}, "check", has_graph_}, [&] { profiling.verify(); }));
    add(menu, {tr("Co&mpare Schedulers"), {{"Ctrl+F7"}}, nullptr, has_graph_},
        [&] { profiling.compare_schedulers(); });
    menu->addSeparator();
    add(menu, {tr("Run &Options…"), {{"Ctrl+F5"}}, "settings", has_graph_}, [&, this] {
        if (edit_run_options(*graph()->root()))
            runs.run();
        controllers_.tuning.follow_options();
    });
    tool_bar_.add_choices_to(menu);
    docks_.views().add_probe_menu(*menu);
    menu->addSeparator();
    add(menu, {tr("&Next Problem"), {{"F8"}}, nullptr, [this] { return !docks_.problems().rows().empty(); }},
        [this] {
            docks_.raise(&docks_.problems());
            docks_.problems().jump_to_next();
        });
    add(menu, {tr("&Clear the Last Run"), {}, nullptr, [&, this] { return runs.graph() && !is_running(); }},
        [&] { runs.clear(); });
}

void Menus::add_help_menu()
{
    QMenu *menu = window_.menuBar()->addMenu(tr("&Help"));
    add(menu, {tr("&Tutorial")}, [this] { show_manual(&window_, tutorial_page); });
    add(menu, {tr("Ma&nual"), {{"F1"}}}, [this] { show_manual(&window_); });
    add(menu, {tr("Kernel &Library"), {}, "library"}, [this] { show_manual(&window_, "docs/library.md"); });
    menu->addSeparator();
    add(menu, {tr("&Mouse and Keys"), {{"Shift+F1"}}}, [this] { show_gestures(&window_); });
    add(menu, {tr("&Kernel API"), {}, "code"},
        [this] { controllers_.workspace.open_code(kernel_api_header(), graph()); });
    add(menu, {tr("&About DANBI Studio")}, [this] { show_about(&window_); });
}

} // namespace danbi::studio
