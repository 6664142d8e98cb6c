// Joins the view, the pointer and the commands, and answers the keyboard.
#include "app/studio/canvas/canvas.h"

#include "app/studio/canvas/tools/commands.h"
#include "app/studio/canvas/tools/menus.h"
#include "app/studio/canvas/tools/pointer.h"
#include "app/studio/canvas/tools/stepping.h"
#include "app/studio/canvas/view/accessibility.h"
#include "app/studio/canvas/view/canvas_view.h"
#include "app/studio/canvas/view/note_editor.h"
#include "app/studio/document/adding.h"
#include "app/studio/document/arranging.h"
#include "app/studio/document/document.h"

#include <QBoxLayout>
#include <QKeyEvent>

namespace danbi::studio {
namespace {

constexpr double pan_step = 80;

QPointF direction_of(int key)
{
    return QPointF((key == Qt::Key_Right) - (key == Qt::Key_Left),
                   (key == Qt::Key_Down) - (key == Qt::Key_Up));
}

std::optional<CanvasCommand> command_for(const QKeyEvent &event)
{
    // Shift may be what it takes to type a sign such as + or / at all.
    const bool is_sign = event.key() < Qt::Key_A && event.key() > Qt::Key_Space;
    const auto ignored = is_sign ? Qt::KeypadModifier | Qt::ShiftModifier : Qt::KeypadModifier;
    const QKeySequence pressed(QKeyCombination(event.modifiers() & ~ignored, Qt::Key(event.key())));
    for (const CanvasCommandInfo &info : canvas_commands())
        if (info.keys.contains(pressed))
            return info.command;
    return std::nullopt;
}

} // namespace

Canvas::Canvas(Document &document, QWidget *parent)
    : QWidget(parent), view_(new CanvasView(document, this)), pointer_(std::make_unique<Pointer>(*this))
{
    auto *box = new QVBoxLayout(this);
    box->setContentsMargins({});
    box->addWidget(view_);
    setFocusProxy(view_);
    view_->installEventFilter(this);
    make_accessible(*view_);

    connect(view_, &CanvasView::zoom_changed, this, &Canvas::zoom_changed);
    connect(view_, &CanvasView::hint_changed, this, &Canvas::hint_changed);
    connect(view_, &CanvasView::open_requested, this, &Canvas::open_element);
    connect(view_, &CanvasView::tags_changed, this, &Canvas::commands_changed);
    connect(&document, &Document::changed, this, &Canvas::commands_changed);
    connect(&document, &Document::selection_changed, this, &Canvas::commands_changed);
}

Canvas::~Canvas()
{
    view_->removeEventFilter(this);
}

Document &Canvas::document() const
{
    return view_->document();
}

bool Canvas::can(CanvasCommand command) const
{
    return bind_command(*view_, command, {}) != nullptr;
}

std::optional<bool> Canvas::is_checked(CanvasCommand command) const
{
    return switch_state(*view_, command);
}

void Canvas::perform(CanvasCommand command)
{
    pointer_->cancel_gesture();
    if (const auto effect = bind_command(*view_, command, pointer_->scene_point()))
        effect();
    emit commands_changed();
}

void Canvas::add(const std::string &palette_key)
{
    reveal(add_node(document(), {palette_key}, view_->visible_rect().center()));
}

void Canvas::reveal(ElementId id)
{
    view_->reveal(id);
}

double Canvas::zoom() const
{
    return view_->zoom();
}

void Canvas::set_live_run(const LiveRun *run, const std::string &scope)
{
    view_->set_overlay({run, scope, view_->overlay().measure});
}

void Canvas::set_heat_measure(HeatMeasure measure)
{
    view_->set_overlay({view_->overlay().run, view_->overlay().scope, measure});
}

QWidget *Canvas::surface() const
{
    return view_->viewport();
}

bool Canvas::eventFilter(QObject *, QEvent *event)
{
    const bool is_key = event->type() == QEvent::KeyPress || event->type() == QEvent::KeyRelease;
    if (event->type() == QEvent::FocusOut)
        pointer_->space_is_held = false;
    if (is_key && view_->isAncestorOf(view_->focusWidget()) && view_->focusWidget() != view_)
        return false; // a key that a floating field did not want
    if (is_key && static_cast<QKeyEvent *>(event)->key() == Qt::Key_Space) {
        pointer_->space_is_held = event->type() == QEvent::KeyPress;
        return true;
    }
    if (event->type() == QEvent::ContextMenu &&
        static_cast<QContextMenuEvent *>(event)->reason() == QContextMenuEvent::Keyboard) {
        show_menu_of_selection();
        return true;
    }
    return event->type() == QEvent::KeyPress && handle_key(*static_cast<QKeyEvent *>(event));
}

bool Canvas::handle_key(const QKeyEvent &event)
{
    const QPointF direction = direction_of(event.key());
    if (const auto command = command_for(event)) {
        perform(*command);
    } else if (event.key() == Qt::Key_Escape) {
        if (!pointer_->cancel_gesture())
            document().select({});
    } else if (direction.isNull() || event.modifiers().testFlag(Qt::AltModifier)) {
        return false;
    } else if (event.modifiers().testFlag(Qt::ShiftModifier)) {
        const auto &ids = document().selection();
        move_selection(document(), direction * card_metrics::grid,
                       "nudge " + QString::number(qHashRange(ids.begin(), ids.end())));
    } else {
        step_selection(direction, event.modifiers().testFlag(Qt::ControlModifier));
    }
    return true;
}

void Canvas::step_selection(QPointF direction, bool extends)
{
    std::vector<ElementId> ids = document().selection();
    const QRectF visible = view_->visible_rect();
    const QPointF from =
        ids.empty() ? visible.center() -
                          QPointF(direction.x() * visible.width(), direction.y() * visible.height()) / 2
                    : view_->drawing().rect_of(ids.back()).center();
    const ElementId next =
        card_towards(document().diagram(), from + direction * card_metrics::grid, direction);
    if (next == 0) {
        view_->pan_by(-direction * pan_step);
        return;
    }
    std::erase_if(ids, [&](ElementId id) { return !extends || id == next; });
    ids.push_back(next);
    document().select(std::move(ids));
    view_->bring_into_view(view_->drawing().rect_of(next));
}

void Canvas::open_element(ElementId id)
{
    const Card *card = document().diagram().card(id);
    if (card && card->kind == Card::Kind::note)
        edit_note(*view_, id);
    else if (card && card->kind == Card::Kind::subgraph)
        emit subgraph_requested(id);
    else if (card && card->is_kernel() && card->kind != Card::Kind::missing_kernel)
        emit code_requested(id);
    else
        emit inspector_requested();
}

void Canvas::show_menu_of_selection()
{
    const ElementId id = document().selection().empty() ? 0 : document().selection().back();
    const EdgeItem *edge = view_->drawing().card(id) ? nullptr : view_->drawing().edge(id);
    const QRectF place = id ? view_->drawing().rect_of(id) : view_->visible_rect();
    show_context_menu(*this, {.part = id ? Hit::Part::card : Hit::Part::nothing, .id = id, .edge = edge},
                      place.center());
}

} // namespace danbi::studio
