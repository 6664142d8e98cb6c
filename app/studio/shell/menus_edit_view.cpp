// The Edit and View menus, which offer one set of commands for a diagram and another for text.
#include "app/studio/shell/menus.h"

#include "app/studio/controllers/controllers.h"
#include "app/studio/document/document.h"
#include "app/studio/panels/code/code_insight.h"
#include "app/studio/panels/code/text_pane.h"
#include "app/studio/panels/look/appearance.h"
#include "app/studio/panels/look/icons.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/shell/docks.h"
#include "app/studio/shell/main_window.h"
#include "app/studio/shell/results_panel.h"
#include "app/studio/shell/stage.h"
#include "app/studio/workspace/graph_page.h"

#include <QActionGroup>
#include <QDockWidget>
#include <QMenuBar>
#include <QUndoStack>

namespace danbi::studio {

void Menus::add_edit_menu()
{
    QMenu *menu = window_.menuBar()->addMenu(tr("&Edit"));
    const auto history = [this]() -> QUndoStack & { return graph()->document().undo_stack(); };
    const Condition can_undo = [=, this] {
        return text() ? text()->editor().isUndoAvailable() : graph() && history().canUndo();
    };
    const Condition can_redo = [=, this] {
        return text() ? text()->editor().isRedoAvailable() : graph() && history().canRedo();
    };
    QAction *undo = add(menu, {{}, {{"Ctrl+Z"}}, "undo", can_undo},
                        [=, this] { text() ? text()->editor().undo() : history().undo(); });
    QAction *redo = add(menu, {{}, {{"Ctrl+Shift+Z"}, {"Ctrl+Y"}}, "redo", can_redo},
                        [=, this] { text() ? text()->editor().redo() : history().redo(); });
    menu->addSeparator();

    CanvasActions &canvas = controllers_.canvas_actions;
    const QList<QAction *> for_diagram = canvas.menu(CanvasMenu::edit);
    menu->addActions(for_diagram);
    using enum CanvasCommand;
    for (const auto &[command, name] : {std::pair{cut, "cut"},
                                        {copy, "copy"},
                                        {paste, "paste"},
                                        {remove, "delete"},
                                        {find, "search"},
                                        {zoom_in, "zoom-in"},
                                        {zoom_out, "zoom-out"},
                                        {fit, "fit"}})
        canvas.action(command)->setIcon(icon(name));
    // No text field uses these keys, so they need not wait for the diagram to have the keyboard.
    for (const CanvasCommand command : {find, tidy, make_subgraph, apply_fix, zoom_in, zoom_out, actual_size})
        canvas.action(command)->setShortcutContext(Qt::WindowShortcut);
    const qsizetype first_for_text = menu->actions().size();
    add_text_commands(menu);

    refreshers_.emplace_back([=, this, for_text = menu->actions().sliced(first_for_text)] {
        const bool names_steps = graph() && !text();
        undo->setText(
            tr("&Undo %1").arg(names_steps ? without_mnemonic(history().undoText()) : "").trimmed());
        redo->setText(
            tr("&Redo %1").arg(names_steps ? without_mnemonic(history().redoText()) : "").trimmed());
        for (QAction *action : for_diagram)
            action->setVisible(!text());
        for (QAction *action : for_text)
            action->setVisible(text() != nullptr);
    });
}

void Menus::add_text_commands(QMenu *edit)
{
    // A hidden action does not answer to its keys, so these run only while there is text.
    add(edit, {tr("Cu&t"), {{"Ctrl+X"}}, "cut"}, [this] { text()->editor().cut(); });
    add(edit, {tr("&Copy"), {{"Ctrl+C"}}, "copy"}, [this] { text()->editor().copy(); });
    add(edit, {tr("&Paste"), {{"Ctrl+V"}}, "paste"}, [this] { text()->editor().paste(); });
    add(edit, {tr("Select &All"), {{"Ctrl+A"}}}, [this] { text()->editor().selectAll(); });
    edit->addSeparator();
    add(edit, {tr("&Find…"), {{"Ctrl+F"}}, "search"}, [this] { text()->find_bar().open(false); });
    add(edit, {tr("Find &Next"), {{"F3"}}}, [this] { text()->find_bar().find_next(); });
    add(edit, {tr("Find Pre&vious"), {{"Shift+F3"}}}, [this] { text()->find_bar().find_previous(); });
    add(edit, {tr("R&eplace…"), {{"Ctrl+H"}}}, [this] { text()->find_bar().open(true); });
    edit->addSeparator();
    add(edit, {tr("C&omplete Word"), {{"Ctrl+Space"}}}, [this] { text()->editor().offer_completions(); });
    add(edit, {tr("To&ggle Comment"), {{"Ctrl+/"}}}, [this] { text()->editor().toggle_comments(); });
    add(edit, {tr("Go to &Definition"), {{"F12"}}},
        [this] { text()->editor().insight().go_to_definition(); });
    add(edit, {tr("Describe &Symbol"), {{"Ctrl+I"}}}, [this] { text()->editor().insight().describe(); });
}

void Menus::add_view_menu()
{
    QMenu *menu = window_.menuBar()->addMenu(tr("&View"));
    menu->addActions(controllers_.canvas_actions.menu(CanvasMenu::view));
    const Condition is_graph = [this] { return graph() && graph() == page(); };
    QAction *as_text = add(menu, {tr("Graph as Te&xt"), {{"Ctrl+T"}}, nullptr, is_graph}, [this] {
        graph()->show_text(!graph()->shows_text());
        page()->setFocus();
    });
    as_text->setCheckable(true);
    refreshers_.emplace_back([=, this] { as_text->setChecked(is_graph() && graph()->shows_text()); });
    Stage &stage = docks_.stage();
    QAction *fill = add(menu, {tr("Front Pane&l Fills the Window"), {{"Ctrl+Shift+P"}}, nullptr, has_graph_},
                        [&stage] { stage.set_filled(!stage.is_filled()); });
    fill->setCheckable(true);
    connect(&stage, &Stage::filled_changed, fill, [fill, &stage] { fill->setChecked(stage.is_filled()); });
    menu->addSeparator();

    add_navigate_menu(menu);
    menu->addAction(docks_.results().fold_action());
    QMenu *panels = menu->addMenu(tr("&Panels"));
    for (const QDockWidget *dock : docks_.docks())
        panels->addAction(dock->toggleViewAction());
    panels->addSeparator();
    add(panels, {tr("Reset &Layout")}, [this] { docks_.reset_sizes(); });
    add_theme_menu(menu);
}

void Menus::add_navigate_menu(QMenu *view)
{
    QMenu *go = view->addMenu(tr("Na&vigate"));
    add(go, {tr("Diagram or Code"), {{"Alt+0"}}, nullptr, has_page_}, [this] {
        docks_.stage().set_filled(false);
        page()->setFocus();
    });
    const QList<QWidget *> numbered = docks_.numbered_panels();
    const auto add_panels = [&](const QList<QWidget *> &panels) {
        for (QWidget *panel : panels) {
            QAction *action = add(go, {panel->accessibleName()}, [this, panel] { docks_.focus(panel); });
            if (numbered.contains(panel))
                action->setShortcut(QString("Alt+%1").arg(numbered.indexOf(panel) + 1));
        }
        go->addSeparator();
    };
    add_panels(numbered.first(2));
    const ResultsPanel &results = docks_.results();
    for (const ResultsPanel::Group &group : results.groups())
        add_panels(group.pages);

    add(go, {tr("Next Page of Results"), {{"Alt+PgDown"}}},
        [&, this] { docks_.focus(results.neighbour(1)); });
    add(go, {tr("Previous Page of Results"), {{"Alt+PgUp"}}},
        [&, this] { docks_.focus(results.neighbour(-1)); });
    Workspace &workspace = controllers_.workspace;
    add(go, {tr("Next Tab"), {{"Ctrl+PgDown"}, {"Ctrl+Tab"}}, nullptr, has_page_},
        [&] { workspace.show_neighbour(1); });
    add(go, {tr("Previous Tab"), {{"Ctrl+PgUp"}, {"Ctrl+Shift+Tab"}}, nullptr, has_page_},
        [&] { workspace.show_neighbour(-1); });
}

void Menus::add_theme_menu(QMenu *view)
{
    using enum Appearance::Choice;
    QMenu *menu = view->addMenu(tr("&Theme"));
    auto *group = new QActionGroup(menu);
    for (const auto &entry :
         {std::pair{desktop, tr("&Follow the Desktop")}, {light, tr("&Light")}, {dark, tr("&Dark")}}) {
        const Appearance::Choice choice = entry.first;
        QAction *action =
            group->addAction(add(menu, {entry.second}, [=] { Appearance::instance().choose(choice); }));
        action->setCheckable(true);
        connect(menu, &QMenu::aboutToShow, action,
                [=] { action->setChecked(Appearance::instance().choice() == choice); });
    }
}

} // namespace danbi::studio
