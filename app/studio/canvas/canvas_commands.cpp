// The table of commands, in the order of the enumeration and of the menus.
#include "app/studio/canvas/canvas_commands.h"

#include "app/studio/canvas/canvas.h"

#include <QAction>

namespace danbi::studio {

std::span<const CanvasCommandInfo> canvas_commands()
{
    using enum CanvasCommand;
    using enum CanvasMenu;
    const auto keys = [](const char *text) { return QKeySequence::listFromString(text); };
    const auto tr = [](const char *text) { return Canvas::tr(text); };
    static const std::vector<CanvasCommandInfo> table{
        {cut, edit, tr("Cu&t"), keys("Ctrl+X")},
        {copy, edit, tr("&Copy"), keys("Ctrl+C")},
        {paste, edit, tr("&Paste"), keys("Ctrl+V")},
        {duplicate, edit, tr("Dup&licate"), keys("Ctrl+D")},
        {remove, edit, tr("&Delete"), keys("Del; Backspace")},
        {select_all, edit, tr("Select &All"), keys("Ctrl+A"), true},
        {rename, edit, tr("Re&name…"), keys("F2")},
        {find, edit, tr("&Find…"), keys("Ctrl+F; /")},

        {quick_add, graph, tr("&Add…"), keys("A; Ins")},
        {add_input, graph, tr("Add &Input"), keys("I")},
        {add_output, graph, tr("Add &Output"), keys("O")},
        {CanvasCommand::connect, graph, tr("&Connect…"), keys("C"), true},
        {link_ticket, graph, tr("Link &Ticket…"), keys("T")},
        {next_queue, graph, tr("Select Next &Queue or Link"), keys("Q")},
        {toggle_parallel, graph, tr("Runs in &Parallel"), keys("P"), true},
        {toggle_feedback, graph, tr("Feed&back Queue"), keys("Shift+B")},
        {toggle_disabled, graph, tr("&Disabled"), keys("D")},
        {toggle_bypass, graph, tr("B&ypassed"), keys("B")},
        {open, graph, tr("Op&en"), keys("Return; Enter"), true},
        {make_subgraph, graph, tr("Make &Subgraph…"), keys("Ctrl+G")},
        {apply_fix, graph, tr("Apply &Fix"), keys("Ctrl+.")},
        {tidy, graph, tr("Tidy &Layout"), keys("Ctrl+L"), true},

        {align_left, arrange, tr("Align &Left"), {}},
        {align_centre, arrange, tr("Align &Centres"), {}},
        {align_right, arrange, tr("Align &Right"), {}},
        {align_top, arrange, tr("Align &Top"), {}, true},
        {align_middle, arrange, tr("Align &Middles"), {}},
        {align_bottom, arrange, tr("Align &Bottom"), {}},
        {distribute_across, arrange, tr("Distribute &Across"), {}, true},
        {distribute_down, arrange, tr("Distribute &Down"), {}},

        {zoom_in, view, tr("Zoom &In"), keys("Ctrl++; Ctrl+=; +; =")},
        {zoom_out, view, tr("Zoom &Out"), keys("Ctrl+-; -")},
        {actual_size, view, tr("&Actual Size"), keys("Ctrl+0")},
        {fit, view, tr("&Fit to View"), keys("F")},
        {toggle_snap, view, tr("Snap to &Grid"), {}, true},
        {toggle_minimap, view, tr("&Minimap"), keys("M")},
    };
    return table;
}

QAction *make_action(CanvasCommand command, QObject *parent)
{
    const CanvasCommandInfo &info = canvas_commands()[static_cast<std::size_t>(command)];
    auto *action = new QAction(info.text, parent);
    action->setShortcut(info.keys.value(0));
    action->setShortcutContext(Qt::WidgetShortcut);
    action->setShortcutVisibleInContextMenu(true);
    return action;
}

CanvasActions::CanvasActions(QObject *parent) : QObject(parent)
{
    for (const CanvasCommandInfo &info : canvas_commands()) {
        actions_.push_back(make_action(info.command, this));
        connect(actions_.back(), &QAction::triggered, this, [this, command = info.command] {
            if (canvas_)
                canvas_->perform(command);
        });
    }
    refresh();
}

void CanvasActions::set_canvas(Canvas *canvas)
{
    if (canvas_)
        canvas_->disconnect(this);
    canvas_ = canvas;
    if (canvas)
        connect(canvas, &Canvas::commands_changed, this, &CanvasActions::refresh);
    refresh();
}

QList<QAction *> CanvasActions::menu(CanvasMenu menu)
{
    QList<QAction *> actions;
    for (const CanvasCommandInfo &info : canvas_commands()) {
        if (info.menu != menu)
            continue;
        if (info.starts_group)
            actions.emplace_back(new QAction(this))->setSeparator(true);
        actions.push_back(action(info.command));
    }
    return actions;
}

void CanvasActions::refresh()
{
    for (const CanvasCommandInfo &info : canvas_commands()) {
        const std::optional<bool> checked = canvas_ ? canvas_->is_checked(info.command) : std::nullopt;
        action(info.command)->setEnabled(canvas_ && canvas_->can(info.command));
        action(info.command)->setCheckable(checked.has_value());
        action(info.command)->setChecked(checked.value_or(false));
    }
}

} // namespace danbi::studio
