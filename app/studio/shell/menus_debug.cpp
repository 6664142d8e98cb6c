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
    const Condition has_place = [&] { return debugging.lines().is_code_in_front() || debugging.selection(); };
    add(menu, {tr("Toggle &Breakpoint"), {{"F9"}}, "breakpoint", has_place},
        [&] { debugging.toggle_breakpoint(); });
    add(menu, {tr("Add A&nother Breakpoint…"), {{"Ctrl+F9"}}, nullptr, has_subject},
        [&] { debugging.add_breakpoint(); });
    const Condition has_breakpoints = [&] {
        return (debugging.breakpoints() && !debugging.breakpoints()->entries().empty()) ||
               !debugging.lines().debugger().breakpoints().entries().empty();
    };
    add(menu, {tr("&Clear Breakpoints"), {{"Ctrl+Shift+F9"}}, nullptr, has_breakpoints},
        [&] { debugging.clear_breakpoints(); });

    menu->addSeparator();
    add(menu, {tr("Run in the Debu&gger"), {{"Ctrl+Shift+F5"}}, nullptr, has_graph_},
        [this] { controllers_.runs.run(false, true); });
    RunSession &session = controllers_.runs.session();
    add(menu, {tr("&Attach to a Run…"), {{"Ctrl+F6"}}, "attach"},
        [&, this] { ask_for_socket(&window_, [&](const QString &path) { return debugging.attach(path); }); });
    add(menu, {tr("&Detach"), {{"Ctrl+Shift+F6"}}, nullptr, [&] { return session.is_attached(); }},
        [&] { session.kill(); });

    connect(&debugger, &Debugger::changed, this, &Menus::refresh);
    connect(&debugging.lines().debugger(), &LineDebugger::changed, this, &Menus::refresh);
    connect(&debugging, &DebugController::breakpoints_changed, this, &Menus::refresh);
    connect(&debugging, &DebugController::selection_changed, this, &Menus::refresh);
}

void Menus::add_step_commands(QMenu *menu)
{
    using enum Debugger::Step;
    DebugController &debugging = controllers_.debugging;
    const Debugger &debugger = debugging.debugger();
    LineDebugger &lines = debugging.lines().debugger();
    const Condition is_at_line = [&] { return lines.is_in_firing() && !lines.is_waiting(); };
    const Condition can_pause = [&, this] { return is_running() ? debugger.is_live() : has_graph_(); };
    const Condition can_step = [&, is_at_line, this] {
        return is_running() ? debugger.pause() || is_at_line() : has_graph_();
    };
    const Condition can_step_selected = [&] {
        return debugger.pause() && debugging.selection_is_running() && debugging.selection().is_kernel();
    };

    QAction *pause = add(menu, {{}, {{"F6"}}, nullptr, can_pause}, [&] { debugging.pause_or_resume(); });
    refreshers_.emplace_back([&, pause, this] {
        const bool is_held = debugger.pause() || lines.is_in_firing();
        const QString text = is_held ? tr("&Resume") : is_running() ? tr("&Pause") : tr("Start &Paused");
        if (pause->text() == text)
            return;
        pause->setText(text);
        pause->setIconText(is_held ? tr("Resume") : tr("Pause"));
        pause->setIcon(icon(is_held ? "resume" : "pause"));
        pause->setToolTip(QString(text).remove('&') + " (F6)");
    });
    QAction *step_firing =
        add(menu, {tr("Step &Firing"), {{"F10"}}, "step-firing", can_step}, [&] { debugging.step(firing); });
    QAction *step_op =
        add(menu, {tr("Step Queue &Operation"), {{"F11"}}, "step-op", can_step}, [&] { debugging.step(op); });
    QAction *step_out = add(menu, {tr("Step Ou&t"), {{"Shift+F11"}}, "step-out", is_at_line},
                            [&] { lines.step(LineDebugger::Step::out); });
    refreshers_.emplace_back([=] {
        const auto name = [](QAction *action, const QString &text) {
            action->setText(text);
            action->setToolTip(QString(text).remove('&') + " (" + action->shortcut().toString() + ')');
        };
        name(step_firing, is_at_line() ? tr("Step O&ver") : tr("Step &Firing"));
        name(step_op, is_at_line() ? tr("Step &Into") : tr("Step Queue &Operation"));
    });
    add(menu, {tr("Step Firing of Selected &Kernel"), {{"Ctrl+F10"}}, nullptr, can_step_selected},
        [&] { debugging.step(firing, debugging.selection().name); });
    add(menu, {tr("Step Operation of &Selected Kernel"), {{"Ctrl+F11"}}, nullptr, can_step_selected},
        [&] { debugging.step(op, debugging.selection().name); });
    tool_bar_.add_step_controls(pause, {step_firing, step_op, step_out});
}

} // namespace danbi::studio
