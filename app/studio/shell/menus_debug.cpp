// The Debug menu.
#include "app/studio/shell/menus.h"

#include "app/studio/controllers/controllers.h"
#include "app/studio/debugger/breakpoint_list.h"
#include "app/studio/debugger/dialogs.h"
#include "app/studio/panels/look/icons.h"
#include "app/studio/shell/main_window.h"
#include "app/studio/shell/tool_bar.h"

#include <QMenuBar>

namespace danbi::studio {

void Menus::add_debug_menu()
{
    DebugController &debugging = controllers_.debugging;
    Debugger &debugger = debugging.debugger();
    QMenu *menu = window_.menuBar()->addMenu(tr("&Debug"));
    add_step_commands(menu);

    menu->addSeparator();
    const Condition has_subject = [&] { return bool(debugging.selection()); };
    add(menu, {tr("Toggle &Breakpoint"), {{"F9"}}, "breakpoint", has_subject},
        [&] { debugging.toggle_breakpoint(); });
    add(menu, {tr("Add A&nother Breakpoint…"), {{"Ctrl+F9"}}, nullptr, has_subject},
        [&] { debugging.add_breakpoint(); });
    const Condition has_breakpoints = [&] {
        return debugging.breakpoints() && !debugging.breakpoints()->entries().empty();
    };
    add(menu, {tr("&Clear Breakpoints"), {{"Ctrl+Shift+F9"}}, nullptr, has_breakpoints},
        [&] { debugging.breakpoints()->change([](auto &entries) { entries.clear(); }); });

    menu->addSeparator();
    const Condition has_live_kernel = [&] {
        return debugging.selection_is_running() && debugging.selection().is_kernel();
    };
    add(menu, {tr("Open Selected Kernel in &gdb"), {{"F12"}}, "terminal", has_live_kernel},
        [&] { debugger.open_gdb(debugging.selection().name); });

    menu->addSeparator();
    RunSession &session = controllers_.runs.session();
    add(menu, {tr("&Attach to a Run…"), {{"Ctrl+F6"}}, "attach"},
        [&, this] { ask_for_socket(&window_, [&](const QString &path) { return debugging.attach(path); }); });
    add(menu, {tr("&Detach"), {{"Ctrl+Shift+F6"}}, nullptr, [&] { return session.is_attached(); }},
        [&] { session.kill(); });

    connect(&debugger, &Debugger::changed, this, &Menus::refresh);
    connect(&debugging, &DebugController::breakpoints_changed, this, &Menus::refresh);
    connect(&debugging, &DebugController::selection_changed, this, &Menus::refresh);
}

void Menus::add_step_commands(QMenu *menu)
{
    using enum Debugger::Step;
    DebugController &debugging = controllers_.debugging;
    const Debugger &debugger = debugging.debugger();
    const Condition can_pause = [&, this] { return is_running() ? debugger.is_live() : has_graph_(); };
    const Condition can_step = [&, this] {
        return is_running() ? debugger.pause() != nullptr : has_graph_();
    };
    const Condition can_step_selected = [&] {
        return debugger.pause() && debugging.selection_is_running() && debugging.selection().is_kernel();
    };

    QAction *pause = add(menu, {{}, {{"F6"}}, nullptr, can_pause}, [&] { debugging.pause_or_resume(); });
    refreshers_.emplace_back([&, pause, this] {
        const QString text = debugger.pause() ? tr("&Resume")
                             : is_running()   ? tr("&Pause")
                                              : tr("Start &Paused");
        if (pause->text() == text)
            return;
        pause->setText(text);
        pause->setIconText(debugger.pause() ? tr("Resume") : tr("Pause"));
        pause->setIcon(icon(debugger.pause() ? "resume" : "pause"));
        pause->setToolTip(QString(text).remove('&') + " (F6)");
    });
    QAction *step_firing =
        add(menu, {tr("Step &Firing"), {{"F10"}}, "step-firing", can_step}, [&] { debugging.step(firing); });
    QAction *step_op =
        add(menu, {tr("Step Queue &Operation"), {{"F11"}}, "step-op", can_step}, [&] { debugging.step(op); });
    add(menu, {tr("Step Firing of Selected &Kernel"), {{"Ctrl+F10"}}, nullptr, can_step_selected},
        [&] { debugging.step(firing, debugging.selection().name); });
    add(menu, {tr("Step Operation of &Selected Kernel"), {{"Ctrl+F11"}}, nullptr, can_step_selected},
        [&] { debugging.step(op, debugging.selection().name); });
    tool_bar_.add_step_controls(pause, {step_firing, step_op});
}

} // namespace danbi::studio
