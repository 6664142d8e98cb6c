// A press selects. It becomes a gesture once the pointer has moved, and a click if it never does.
#include "app/studio/canvas/tools/pointer.h"

#include "app/studio/canvas/canvas.h"
#include "app/studio/canvas/scene/brush.h"
#include "app/studio/canvas/tools/menus.h"
#include "app/studio/canvas/tools/prompts.h"
#include "app/studio/canvas/tools/wording.h"
#include "app/studio/canvas/view/canvas_view.h"
#include "app/studio/document/adding.h"
#include "app/studio/document/editing.h"

#include <QMimeData>
#include <QMouseEvent>
#include <QToolTip>

namespace danbi::studio {
namespace {

using Part = Hit::Part;

constexpr int drag_threshold = 4;
constexpr int rim = 12, rim_interval_ms = 16, fastest_rim_step = 24;
constexpr double drop_reach = 20;

// The end that is further from the grip stays.
LooseWire picked_up(const EdgeItem &item, QPointF grip)
{
    const Edge &edge = item.edge;
    const bool holds_from =
        QLineF(grip, item.request().from).length() < QLineF(grip, item.request().to).length();
    return {edge.from.node == 0 || (holds_from && edge.to.node != 0) ? edge.to : edge.from, edge};
}

void paint_add_handle(Brush &brush, QPointF at, bool is_hovered)
{
    const Theme &theme = brush.theme;
    brush.dot(at, 7, is_hovered ? theme.accent : theme.card,
              QPen(is_hovered ? theme.accent : theme.queue, 1));
    brush.painter.setPen(QPen(is_hovered ? theme.text_on_signal : theme.text, 1.4));
    brush.painter.drawLine(at - QPointF(3, 0), at + QPointF(3, 0));
    brush.painter.drawLine(at - QPointF(0, 3), at + QPointF(0, 3));
}

} // namespace

Pointer::Pointer(Canvas &canvas) : canvas_(canvas), view_(canvas.view())
{
    view_.viewport()->installEventFilter(this);
    view_.viewport()->setMouseTracking(true);
    view_.viewport()->setAcceptDrops(true);
    view_.paint_tool = [this](Brush &brush) { paint(brush); };
    rim_timer_.setInterval(rim_interval_ms);
    connect(&rim_timer_, &QTimer::timeout, this, &Pointer::scroll_at_rim);
    connect(&view_.document(), &Document::changed, this, [this] {
        cancel_gesture();
        hover();
    });
}

Pointer::~Pointer()
{
    view_.paint_tool = nullptr;
}

bool Pointer::cancel_gesture()
{
    const bool had_one = gesture_ != nullptr;
    press_.reset();
    gesture_.reset();
    rim_timer_.stop();
    view_.viewport()->update();
    if (had_one)
        emit view_.hint_changed({});
    return had_one;
}

std::optional<QPointF> Pointer::scene_point() const
{
    return at_ ? std::optional(view_.mapToScene(*at_)) : std::nullopt;
}

bool Pointer::eventFilter(QObject *, QEvent *event)
{
    switch (event->type()) {
    case QEvent::MouseButtonPress:
        press(static_cast<QMouseEvent &>(*event));
        return true;
    case QEvent::MouseMove:
        move(static_cast<QMouseEvent &>(*event));
        return true;
    case QEvent::MouseButtonRelease:
        release(static_cast<QMouseEvent &>(*event));
        return true;
    case QEvent::MouseButtonDblClick:
        double_click(static_cast<QMouseEvent &>(*event));
        return true;
    case QEvent::Leave:
    case QEvent::DragLeave:
        at_ = press_ ? at_ : std::nullopt;
        hover();
        return true;
    case QEvent::ToolTip:
        show_tooltip(static_cast<QHelpEvent &>(*event));
        return true;
    case QEvent::DragEnter:
    case QEvent::DragMove:
    case QEvent::Drop:
        carry_entry(static_cast<QDropEvent &>(*event));
        return true;
    case QEvent::ContextMenu: // the right button also pans, so its menu waits for the release
        return true;
    default:
        return false;
    }
}

void Pointer::press(const QMouseEvent &event)
{
    if (cancel_gesture())
        return;
    view_.setFocus();
    view_.stop_fitting();
    at_ = event.pos();
    modifiers_ = event.modifiers();
    const bool pans = event.button() != Qt::LeftButton || space_is_held;
    if (!pans)
        select(hit_at(*scene_point()));
    press_ = {event.button(), *at_, *scene_point(), pans};
    emit view_.hint_changed({});
}

void Pointer::select(const Hit &hit)
{
    std::vector<ElementId> ids = view_.document().selection();
    const bool is_selected = std::ranges::count(ids, hit.id) > 0;
    if (!(modifiers_ & (Qt::ShiftModifier | Qt::ControlModifier)))
        ids = is_selected ? ids : std::vector{hit.id};
    else if (is_selected)
        std::erase(ids, hit.id);
    else
        ids.push_back(hit.id);
    view_.document().select(std::move(ids));
}

void Pointer::move(const QMouseEvent &event)
{
    const QPoint last = std::exchange(at_, event.pos()).value_or(event.pos());
    modifiers_ = event.modifiers();
    if (!press_) {
        hover();
        return;
    }
    const bool starts = !press_->has_moved && (*at_ - press_->at).manhattanLength() >= drag_threshold;
    press_->has_moved |= starts;
    if (press_->pans && press_->has_moved) {
        view_.viewport()->setCursor(Qt::ClosedHandCursor);
        view_.pan_by(*at_ - (starts ? press_->at : last));
    } else if (starts) {
        gesture_ = start_gesture(hit_at(press_->in_scene));
        rim_timer_.start();
    }
    drag();
}

std::unique_ptr<Gesture> Pointer::start_gesture(const Hit &hit)
{
    if (hit.part == Part::pin || hit.part == Part::add_port)
        return start_wire(view_, {hit.socket});
    if (hit.edge)
        return start_wire(view_, picked_up(*hit.edge, press_->in_scene));
    const ElementId card = hit.part == Part::ticket_link ? hit.socket.node : hit.id;
    if (!view_.drawing().card(card))
        return start_rubber_band(view_, press_->in_scene, modifiers_ != Qt::NoModifier);
    if (!view_.drawing().card(card)->state.selected)
        select({Part::card, card});
    return start_move(view_, card, press_->in_scene);
}

void Pointer::drag()
{
    if (!gesture_)
        return;
    const QString hint = gesture_->hint;
    gesture_->move(*scene_point(), modifiers_);
    if (gesture_->hint != hint)
        emit view_.hint_changed(gesture_->hint);
    view_.viewport()->update();
}

void Pointer::scroll_at_rim()
{
    const auto push = [](int at, int size) {
        return std::clamp(std::clamp(at, rim, std::max(rim, size - rim)) - at, -fastest_rim_step,
                          fastest_rim_step);
    };
    if (const QPoint step(push(at_->x(), view_.width()), push(at_->y(), view_.height())); !step.isNull()) {
        view_.pan_by(step);
        drag();
    }
}

void Pointer::release(const QMouseEvent &event)
{
    if (!press_ || event.button() != press_->button)
        return;
    move(event);
    const Press press = *press_;
    std::unique_ptr<Gesture> gesture = std::move(gesture_);
    cancel_gesture();
    if (gesture) {
        gesture->finish();
        emit view_.hint_changed(std::exchange(gesture, nullptr)->hint);
    } else if (!press.has_moved && press.button == Qt::RightButton) {
        show_context_menu(canvas_, hit_at(press.in_scene), press.in_scene);
    } else if (!press.has_moved && !press.pans) {
        click(hit_at(press.in_scene));
    }
    hover();
}

void Pointer::click(const Hit &hit)
{
    if (hit.part == Part::add_port)
        add_port(view_.document(), hit.id, hit.socket.side);
    else if (hit.part == Part::button)
        Tag(*hit.button).click(view_.document());
    else if (hit.part == Part::badge)
        show_problem_menu(view_, hit.id, *scene_point());
    else if (modifiers_ == Qt::NoModifier)
        view_.document().select({hit.id});
}

void Pointer::double_click(const QMouseEvent &event)
{
    const QPointF point = view_.mapToScene(event.pos());
    const Hit hit = hit_at(point);
    const Pin *pin = hit.part == Part::pin ? view_.document().diagram().pin(hit.socket) : nullptr;
    cancel_gesture();
    if (event.button() != Qt::LeftButton || event.modifiers() != Qt::NoModifier ||
        hit.part == Part::add_port) {
        press(event);
    } else if (hit.part == Part::nothing && view_.document().is_readable()) {
        prompt_for_node(view_, point);
    } else if (pin && pin->id != 0 && view_.drawing().card(hit.id)->card().kind == Card::Kind::own_kernel) {
        prompt_for_name(view_, pin->id, pin->name, hit.id);
    } else if (hit.part != Part::button) {
        view_.document().select({hit.id});
        canvas_.perform(CanvasCommand::open);
    }
}

void Pointer::hover()
{
    if (press_)
        return;
    const Hit hit = at_ ? hit_at(*scene_point()) : Hit();
    view_.drawing().light(hit.edge);
    const bool is_button = hit.part == Part::add_port || hit.part == Part::badge || hit.part == Part::button;
    view_.viewport()->setCursor(is_button               ? Qt::PointingHandCursor
                                : hit.part == Part::pin ? Qt::CrossCursor
                                                        : Qt::ArrowCursor);
    if (hit.socket != hovered_ || hit.part != hovered_part_)
        view_.viewport()->update();
    hovered_ = hit.socket;
    hovered_part_ = hit.part;
}

void Pointer::show_tooltip(const QHelpEvent &event)
{
    const Document &document = view_.document();
    const Hit hit = hit_at(view_.mapToScene(event.pos()));
    QString text;
    if (hit.part == Part::pin || hit.part == Part::add_port)
        text = describe(document, hit.socket);
    else if (hit.part == Part::ticket_link)
        text = tr("Ticket link: the hollow diamonds serve in the order in which the filled one issued");
    else if (hit.edge)
        text = name_of(document.diagram(), hit.edge->edge) + '\n' + describe(document, *hit.edge);
    else if (const CardItem *item = view_.drawing().card(hit.id))
        text = name_of(item->card()) + '\n' + describe(document, *item);
    // A tooltip guesses whether it holds markup, so it is given markup that says only this text.
    const QString markup = "<p style='white-space:pre-wrap'>" + text.trimmed().toHtmlEscaped() + "</p>";
    QToolTip::showText(event.globalPos(), text.isEmpty() || gesture_ ? QString() : markup, view_.viewport());
}

void Pointer::carry_entry(QDropEvent &event)
{
    Document &document = view_.document();
    const std::string key = event.mimeData()->data(palette_mime_type).toStdString();
    event.setAccepted(!key.empty() && document.is_readable());
    if (!event.isAccepted())
        return;
    const QPointF point = view_.mapToScene(event.position().toPoint());
    const EdgeItem *edge = edge_at(view_.drawing(), point, drop_reach);
    const ElementId queue = edge && fits_into_queue(document, key, edge->edge.id) ? edge->edge.id : 0;
    view_.drawing().light(queue && event.type() != QEvent::Drop ? edge : nullptr);
    if (event.type() != QEvent::Drop)
        return;
    view_.setFocus();
    if (queue)
        add_into_queue(document, {key}, queue, point);
    else
        add_node(document, {key}, point);
}

void Pointer::paint(Brush &brush) const
{
    if (gesture_) {
        gesture_->paint(brush);
        return;
    }
    const std::vector<ElementId> &selection = view_.document().selection();
    for (const ElementId id : {hovered_.node, selection.size() == 1 ? selection.front() : 0}) {
        const CardItem *item = view_.drawing().card(id);
        if (!item || item->card().kind != Card::Kind::own_kernel || brush.detail == Detail::shapes)
            continue;
        for (const Side side : {Side::input, Side::output}) {
            const Socket handle{id, side, static_cast<int>(item->card().pins(side).size())};
            paint_add_handle(brush, view_.drawing().point_of(handle),
                             hovered_part_ == Part::add_port && handle == hovered_);
        }
    }
    if (hovered_part_ == Part::pin)
        brush.dot(view_.drawing().point_of(hovered_), 8, with_alpha(brush.theme.accent, 0.3));
}

Hit Pointer::hit_at(QPointF in_scene) const
{
    return studio::hit_at(view_.drawing(), in_scene, view_.zoom());
}

} // namespace danbi::studio
