// Drags a line from a pin. Pins that would take it light up, and the one under the pointer says why not.
#include "app/studio/canvas/tools/gesture.h"

#include "app/studio/canvas/routing/geometry.h"
#include "app/studio/canvas/scene/brush.h"
#include "app/studio/canvas/tools/hit.h"
#include "app/studio/canvas/tools/prompts.h"
#include "app/studio/canvas/tools/wording.h"
#include "app/studio/canvas/view/canvas_view.h"
#include "app/studio/document/document.h"

namespace danbi::studio {
namespace {

constexpr double pin_text_reach = 50; // a drop on a pin's name means the pin

class Wire : public Gesture {
public:
    Wire(CanvasView &view, LooseWire wire) : view_(view), wire_(std::move(wire)) { lift(true); }
    ~Wire() override { lift(false); }

    void move(QPointF point, Qt::KeyboardModifiers) override
    {
        pointer_ = point;
        const Hit hit = hit_at(view_.drawing(), point, view_.zoom());
        is_over_card_ = hit.socket.node != 0;
        const std::optional<Socket> target = target_of(hit);
        if (target == target_ && !hint.isEmpty())
            return;
        target_ = target;
        fault_ = target_ ? drop_fault(view_.document(), wire_, *target_) : "";
        hint = target_ ? as_sentence(fault_.empty() ? drop_result(view_.document(), wire_, *target_) : fault_)
                       : instruction();
    }

    void finish() override
    {
        if (fault_.empty())
            hint.clear();
        if (target_)
            drop_wire(view_.document(), wire_, *target_);
        else if (!is_over_card_ && !wire_.moved)
            prompt_for_wire_end(view_, wire_.anchor, pointer_);
    }

    void paint(Brush &brush) const override
    {
        light_targets(brush);
        const Theme &theme = brush.theme;
        const bool is_ticket = target_ && is_ticket_link(wire_, *target_);
        const QColor colour = !fault_.empty() ? theme.error : is_ticket ? theme.ticket : theme.accent;
        const QPointF anchor = view_.drawing().point_of(wire_.anchor);
        const QPointF end = target_ && fault_.empty() ? view_.drawing().point_of(*target_) : pointer_;
        QPainterPath path =
            wire_.anchor.side == Side::output ? plain_curve(anchor, end) : plain_curve(end, anchor);
        if (is_ticket ||
            (wire_.anchor.side == Side::input && view_.drawing().rect_of(wire_.anchor.node).contains(end))) {
            path = QPainterPath(anchor);
            path.lineTo(end);
        }
        brush.painter.strokePath(path,
                                 QPen(colour, 2, is_ticket ? Qt::DotLine : Qt::SolidLine, Qt::RoundCap));
        brush.dot(end, 4.5, colour);
        if (target_)
            paint_verdict(brush, colour);
    }

private:
    std::optional<Socket> target_of(const Hit &hit) const
    {
        if (hit.part == Hit::Part::pin || hit.part == Hit::Part::add_port)
            return hit.socket == wire_.anchor ? std::nullopt : std::optional(hit.socket);
        if (hit.socket.node == 0)
            return std::nullopt;
        const CardItem &item = *view_.drawing().card(hit.socket.node);
        for (const Socket &socket : sockets_of(item.card())) {
            const QPointF away = view_.drawing().point_of(socket) - pointer_;
            const bool could_be_meant = socket.side != wire_.anchor.side || is_ticket_link(wire_, socket);
            if (could_be_meant && socket != wire_.anchor && std::abs(away.x()) < pin_text_reach &&
                std::abs(away.y()) < card_metrics::row_height / 2)
                return socket;
        }
        return drop_target(view_.document(), wire_, hit.socket.node);
    }

    QString instruction() const
    {
        if (wire_.moved)
            return CanvasView::tr("Release on a lit port to move this end there");
        return CanvasView::tr("Release on a lit port, on a kernel, or on empty canvas for a new kernel");
    }

    // Only what is in view is judged, and each pin once.
    void light_targets(Brush &brush) const
    {
        const QRectF visible = view_.visible_rect();
        for (const auto &[id, item] : view_.drawing().cards()) {
            if (brush.detail == Detail::shapes || !overlap(item->rect(), visible))
                continue;
            for (const Socket &socket : sockets_of(item->card())) {
                const auto [verdict, is_new] = legal_.try_emplace(socket);
                if (is_new)
                    verdict->second = drop_fault(view_.document(), wire_, socket).empty();
                if (const QColor colour =
                        is_ticket_link(wire_, socket) ? brush.theme.ticket : brush.theme.working;
                    verdict->second)
                    brush.dot(item->pin_point(socket.side, socket.row), 10, with_alpha(colour, 0.3),
                              QPen(colour, 1.6));
            }
        }
    }

    void paint_verdict(Brush &brush, const QColor &colour) const
    {
        QPainter &painter = brush.painter;
        QRectF rect = pill_rect(hint, view_.mapFromScene(pointer_) + QPoint(0, 32), brush.theme);
        rect.moveLeft(std::max(4.0, std::min(rect.left(), view_.viewport()->width() - rect.width() - 4)));
        painter.save();
        painter.resetTransform();
        brush.pill(hint, rect.center(), colour);
        painter.restore();
    }

    void lift(bool lifted)
    {
        if (EdgeItem *item = wire_.moved ? view_.drawing().edge(*wire_.moved) : nullptr)
            item->state.lifted = lifted;
    }

    CanvasView &view_;
    LooseWire wire_;
    QPointF pointer_;
    bool is_over_card_ = false;
    std::optional<Socket> target_;
    std::string fault_;
    mutable std::map<Socket, bool> legal_;
};

} // namespace

std::unique_ptr<Gesture> start_wire(CanvasView &view, LooseWire wire)
{
    return std::make_unique<Wire>(view, std::move(wire));
}

} // namespace danbi::studio
