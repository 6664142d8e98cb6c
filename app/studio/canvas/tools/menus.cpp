// A context menu lists only what can be done to the thing under the pointer.
#include "app/studio/canvas/tools/menus.h"

#include "app/studio/canvas/canvas.h"
#include "app/studio/canvas/tools/prompts.h"
#include "app/studio/canvas/tools/wording.h"
#include "app/studio/canvas/view/canvas_view.h"
#include "app/studio/document/editing.h"
#include "app/studio/document/wiring.h"

#include <QMenu>

namespace danbi::studio {
namespace {

constexpr int widest_problem = 640;

// Its actions refer to the document as it is, so it closes if that changes.
QMenu *new_menu(CanvasView &view)
{
    auto *menu = new QMenu(&view);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(&view.document(), &Document::changed, menu, &QMenu::close);
    return menu;
}

void pop_up(QMenu &menu, CanvasView &view, QPointF point)
{
    menu.popup(view.viewport()->mapToGlobal(view.mapFromScene(point)));
}

QString as_label(const std::string &text)
{
    return as_sentence(text).simplified().replace('&', "&&");
}

void add_commands(QMenu &menu, Canvas &canvas, std::initializer_list<CanvasCommand> commands)
{
    menu.addSeparator();
    for (const CanvasCommand command : commands)
        if (canvas.can(command)) {
            QAction *action = make_action(command, &menu);
            action->setCheckable(canvas.is_checked(command).has_value());
            action->setChecked(canvas.is_checked(command).value_or(false));
            QObject::connect(action, &QAction::triggered, &canvas,
                             [&canvas, command] { canvas.perform(command); });
            menu.addAction(action);
        }
}

void add_pin_actions(QMenu &menu, CanvasView &view, const Socket &socket)
{
    Document &document = view.document();
    const Pin pin = *document.diagram().pin(socket);
    if (pin.connected)
        menu.addAction(Canvas::tr("Disconnect"), &view,
                       [&document, socket] { disconnect(document, socket); });
    if (pin.id == 0 || document.diagram().card(socket.node)->kind != Card::Kind::own_kernel)
        return;
    menu.addAction(Canvas::tr("Rename Port…"), &view,
                   [&view, pin, socket] { prompt_for_name(view, pin.id, pin.name, socket.node); });
    menu.addAction(Canvas::tr("Delete Port"), &view,
                   [&document, pin] { studio::remove(document, {pin.id}); });
}

void add_selection_commands(QMenu &menu, Canvas &canvas)
{
    using enum CanvasCommand;
    add_commands(menu, canvas, {open, rename, apply_fix});
    add_commands(menu, canvas,
                 {add_input, add_output, connect, link_ticket, toggle_parallel, toggle_feedback});
    add_commands(menu, canvas, {toggle_disabled, toggle_bypass});
    add_commands(menu, canvas, {make_subgraph});
    if (canvas.can(align_left))
        add_commands(*menu.addMenu(Canvas::tr("Arrange")), canvas,
                     {align_left, align_centre, align_right, align_top, align_middle, align_bottom,
                      distribute_across, distribute_down});
    add_commands(menu, canvas, {cut, copy, duplicate, remove});
}

} // namespace

void show_context_menu(Canvas &canvas, const Hit &hit, QPointF point)
{
    CanvasView &view = canvas.view();
    Document &document = canvas.document();
    if (std::ranges::count(document.selection(), hit.id) == 0)
        document.select({hit.id});

    QMenu &menu = *new_menu(view);
    if (hit.part == Hit::Part::nothing) {
        using enum CanvasCommand;
        menu.addAction(Canvas::tr("Add…"), &view, [&view, point] { prompt_for_node(view, point); })
            ->setEnabled(document.is_readable());
        add_commands(menu, canvas, {paste, select_all, find});
        add_commands(menu, canvas, {tidy, fit});
    } else if (hit.edge && hit.edge->edge.kind == Edge::Kind::port_tie) {
        menu.addAction(Canvas::tr("Disconnect"), &view,
                       [&document, end = hit.edge->edge.to] { disconnect(document, end); });
    } else {
        if (hit.part == Hit::Part::pin)
            add_pin_actions(menu, view, hit.socket);
        if (hit.edge && hit.edge->edge.is_queue())
            menu.addAction(Canvas::tr("Insert Kernel…"), &view,
                           [&view, queue = hit.id] { prompt_for_insertion(view, queue); });
        emit canvas.menu_opening(menu, hit.id);
        add_selection_commands(menu, canvas);
    }
    pop_up(menu, view, point);
}

void show_problem_menu(CanvasView &view, ElementId id, QPointF point)
{
    QMenu &menu = *new_menu(view);
    for (const graphs::Problem &problem : problems_of(view.document(), id)) {
        menu.addSeparator();
        menu.addAction(
                menu.fontMetrics().elidedText(as_label(problem.message), Qt::ElideRight, widest_problem))
            ->setEnabled(false);
        if (problem.fix)
            menu.addAction(as_label(problem.fix->title), &view,
                           [&view, problem] { studio::apply_fix(view.document(), problem); });
    }
    pop_up(menu, view, point);
}

} // namespace danbi::studio
