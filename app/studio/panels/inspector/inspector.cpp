// Chooses the page for the selection, and presents it again after each change.
#include "app/studio/panels/inspector/inspector.h"

#include "app/studio/canvas/live/live_run.h"
#include "app/studio/canvas/theme.h"
#include "app/studio/panels/inspector/live_section.h"
#include "app/studio/panels/inspector/pages.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/session/device_list.h"

#include <QScrollBar>

#include <utility>

namespace danbi::studio {
namespace {

constexpr int live_period_ms = 125;  // digits that change faster cannot be read
constexpr int height_for_plot = 750; // In less, the figures would crowd out the fields.

template <class Element, class Describe>
bool describe_if_among(Sheet &sheet, const std::vector<Element> &list, ElementId id, Describe describe)
{
    const Element *element = graphs::find_id(list, id);
    if (element)
        describe(sheet, *element);
    return element != nullptr;
}

} // namespace

Inspector::Inspector(QWidget *parent)
    : QWidget(parent),
      devices_(new DeviceList(this)),
      form_(new Form),
      live_(new Form),
      scroll_(scrolled(form_)),
      // Refreshing is deferred, because most changes come from a row that it may remove.
      refresh_timer_(single_shot(this, 0, [this] { refresh(); })),
      live_timer_(single_shot(this, live_period_ms, [this] { refresh_live(); }))
{
    setAccessibleName(tr("Inspector"));
    setMinimumWidth(264);
    scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    live_->layout()->setContentsMargins(14, 4, 14, 12);
    live_->setBackgroundRole(QPalette::Button); // not Base, into which a field above it would merge
    live_->setAutoFillBackground(true);
    vbox(this, {{scroll_, 1}, live_}, {}, 0);
    connect(ThemeEvents::instance(), &ThemeEvents::changed, refresh_timer_, qOverload<>(&QTimer::start));
    connect(devices_, &DeviceList::changed, this, &Inspector::refresh_soon);
    form_->on_toggled = [this] { refresh_soon(); };
    form_->on_finished = [this] { emit value_finished(); };
    refresh();
}

void Inspector::set_document(Document *document)
{
    if (document == document_ && document)
        return;
    if (document_) {
        commit();
        document_->disconnect(refresh_timer_);
    }
    document_ = document;
    if (document_) {
        connect(document_, &Document::changed, refresh_timer_, qOverload<>(&QTimer::start));
        connect(document_, &Document::selection_changed, refresh_timer_, qOverload<>(&QTimer::start));
    }
    refresh();
}

void Inspector::set_live_run(const LiveRun *run, const std::string &scope)
{
    if (run_)
        run_->disconnect(this);
    run_ = run;
    scope_ = scope;
    if (run_)
        connect(run_, &LiveRun::updated, this, [this] {
            if (!live_timer_->isActive())
                live_timer_->start();
        });
    refresh_live();
}

void Inspector::refresh_soon()
{
    refresh_timer_->start();
}

void Inspector::reveal(ElementId element, const std::string &key)
{
    revealed_ = element;
    revealed_key_ = key;
    refresh_timer_->start();
}

void Inspector::focus_first_field()
{
    refresh();
    form_->focus_first_field();
}

void Inspector::commit()
{
    form_->commit();
}

ElementId Inspector::selected() const
{
    return document_ && document_->selected() ? graphs::owner_of(document_->graph(), document_->selected())
                                              : 0;
}

void Inspector::refresh()
{
    const QWidget *had_focus = form_->focusWidget();
    form_->set_locked(document_ && document_->is_locked());
    form_->present([this] {
        if (!document_)
            return form_->title(tr("No graph"), tr("Open a graph, or start one with File > New Graph."));
        if (!document_->is_readable())
            return form_->title(tr("Not a graph yet"), tr("Mend the file's text to see its diagram."));
        Sheet sheet(*document_, *form_,
                    {.reveal = [this](const FieldAddress &field) { reveal(field.element, field.key); },
                     .open = [this](ElementId kernel) { emit open_requested(kernel); },
                     .show_controls = [this] { emit controls_wanted(); },
                     .in_run = in_run_,
                     .devices = devices_},
                    {std::exchange(revealed_, 0), revealed_key_});
        describe(sheet);
    });
    if (std::exchange(shown_, selected()) != selected())
        scroll_->verticalScrollBar()->setValue(0);
    if (QWidget *field = form_->focusWidget(); field && field != had_focus && field != form_)
        QTimer::singleShot(0, field, [this, field] { scroll_->ensureWidgetVisible(field); });
    refresh_live();
}

void Inspector::describe(Sheet &sheet) const
{
    if (const std::size_t count = document_->selection().size(); count > 1) {
        form_->title(tr("%L1 selected").arg(count),
                     tr("Select one to edit it. The Graph menu aligns these, or makes a subgraph of them."));
        return;
    }
    const graphs::Graph &graph = sheet.graph;
    ElementId id = selected();
    const bool has_own_page = describe_if_among(sheet, graph.kernels, id, describe_kernel) ||
                              describe_if_among(sheet, graph.queues, id, describe_queue) ||
                              describe_if_among(sheet, graph.tickets, id, describe_ticket) ||
                              describe_if_among(sheet, graph.buffers, id, describe_buffer) ||
                              describe_if_among(sheet, graph.stickies, id, describe_sticky) ||
                              describe_if_among(sheet, graph.inputs, id, describe_graph_input) ||
                              describe_if_among(sheet, graph.outputs, id, describe_graph_output);
    if (!has_own_page) {
        describe_graph(sheet);
        id = 0;
    }
    form_->about("rest");
    sheet.problems([id](const graphs::Problem &problem) { return problem.element == id; });
}

void Inspector::refresh_live()
{
    bool has_figures = false;
    live_->present([&] {
        if (!run_ || !document_)
            return;
        const ElementId id = selected();
        if (const auto *kernel = graphs::find_id(document_->graph().kernels, id))
            has_figures = describe_live_kernel(*live_, *run_, scope_, *kernel, *document_->interface(id),
                                               height() >= height_for_plot);
        else if (const auto *queue = graphs::find_id(document_->graph().queues, id))
            has_figures = describe_live_queue(*live_, *run_, scope_, *queue);
    });
    live_->setVisible(has_figures);
}

} // namespace danbi::studio
