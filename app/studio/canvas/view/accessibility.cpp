// A child stands for a place in the diagram's lists, and looks up what is there whenever it is asked.
#include "app/studio/canvas/view/accessibility.h"

#include "app/studio/canvas/tools/wording.h"
#include "app/studio/canvas/view/canvas_view.h"
#include "app/studio/document/document.h"

#include <QAccessibleWidget>

namespace danbi::studio {
namespace {

int element_count(const Diagram &diagram)
{
    return static_cast<int>(diagram.cards.size() + diagram.edges.size());
}

int index_of(const Diagram &diagram, ElementId id)
{
    if (const Card *card = diagram.card(id))
        return card - diagram.cards.data();
    const Edge *edge = diagram.edge(id);
    return edge ? static_cast<int>(std::ssize(diagram.cards) + (edge - diagram.edges.data())) : -1;
}

class AccessibleElement : public QAccessibleInterface {
public:
    AccessibleElement(CanvasView &view, int index) : view_(view), index_(index) {}

    int index() const { return index_; }
    bool isValid() const override { return index_ < element_count(diagram()); }
    QObject *object() const override { return nullptr; }
    QAccessibleInterface *parent() const override { return QAccessible::queryAccessibleInterface(&view_); }
    QAccessibleInterface *child(int) const override { return nullptr; }
    QAccessibleInterface *childAt(int, int) const override { return nullptr; }
    int childCount() const override { return 0; }
    int indexOfChild(const QAccessibleInterface *) const override { return -1; }
    QAccessible::Role role() const override { return QAccessible::ListItem; }
    void setText(QAccessible::Text, const QString &) override {}

    QString text(QAccessible::Text kind) const override
    {
        if (isValid() && kind == QAccessible::Name)
            return card() ? name_of(*card()) : name_of(diagram(), edge());
        if (!isValid() || kind != QAccessible::Description)
            return {};
        return card() ? describe(view_.document(), *view_.drawing().card(id()))
                      : describe(view_.document(), *view_.drawing().edge(edge()));
    }

    QRect rect() const override
    {
        return view_.mapFromScene(view_.drawing().rect_of(id()))
            .boundingRect()
            .translated(view_.viewport()->mapToGlobal(QPoint()));
    }

    QAccessible::State state() const override
    {
        const std::vector<ElementId> &selection = view_.document().selection();
        QAccessible::State state;
        state.selectable = state.focusable = true;
        state.selected = std::ranges::count(selection, id()) > 0;
        state.focused = state.selected && selection.size() == 1 && view_.hasFocus();
        return state;
    }

private:
    const Diagram &diagram() const { return view_.document().diagram(); }
    const Card *card() const
    {
        return index_ < std::ssize(diagram().cards) ? &diagram().cards[index_] : nullptr;
    }
    const Edge &edge() const { return diagram().edges[index_ - diagram().cards.size()]; }
    ElementId id() const { return !isValid() ? 0 : card() ? card()->id : edge().id; }

    CanvasView &view_;
    int index_;
};

// The elements come first, and then the widgets that float on the view.
class AccessibleCanvas : public QAccessibleWidget {
public:
    explicit AccessibleCanvas(CanvasView &view) : QAccessibleWidget(&view, QAccessible::List), view_(view) {}

    ~AccessibleCanvas() override
    {
        for (const auto &[index, id] : children_)
            QAccessible::deleteAccessibleInterface(id);
    }

    int childCount() const override { return elements() + QAccessibleWidget::childCount(); }

    QAccessibleInterface *child(int index) const override
    {
        if (index < 0 || index >= elements())
            return QAccessibleWidget::child(index < 0 ? index : index - elements());
        if (!children_.contains(index))
            children_[index] = QAccessible::registerAccessibleInterface(new AccessibleElement(view_, index));
        return QAccessible::accessibleInterface(children_[index]);
    }

    int indexOfChild(const QAccessibleInterface *child) const override
    {
        if (const auto *element = dynamic_cast<const AccessibleElement *>(child))
            return element->index();
        const int index = QAccessibleWidget::indexOfChild(child);
        return index < 0 ? index : index + elements();
    }

private:
    int elements() const { return isValid() ? element_count(view_.document().diagram()) : 0; }

    CanvasView &view_;
    mutable std::map<int, QAccessible::Id> children_;
};

QAccessibleInterface *make_interface(const QString &, QObject *object)
{
    auto *view = qobject_cast<CanvasView *>(object);
    return view ? new AccessibleCanvas(*view) : nullptr;
}

} // namespace

void make_accessible(CanvasView &view)
{
    QAccessible::installFactory(make_interface);
    view.setAccessibleName(CanvasView::tr("Graph canvas"));
    view.setAccessibleDescription(
        CanvasView::tr("Arrows select a kernel, Q its queues, A adds, C connects, Return opens."));
    QObject::connect(&view.document(), &Document::selection_changed, &view, [&view] {
        const Document &document = view.document();
        if (!document.selected() || !view.hasFocus())
            return;
        QAccessibleEvent focus(&view, QAccessible::Focus);
        focus.setChild(index_of(document.diagram(), document.selection().front()));
        QAccessible::updateAccessibility(&focus);
    });
}

} // namespace danbi::studio
