// Makes the views when a run starts, keeps their probes in step with them, and feeds them.
#include "app/studio/controllers/view_controller.h"

#include "app/studio/canvas/canvas.h"
#include "app/studio/controllers/run_controller.h"
#include "app/studio/document/document.h"
#include "app/studio/viewers/view_tile.h"
#include "app/studio/viewers/views_panel.h"
#include "app/studio/workspace/graph_page.h"
#include "app/studio/workspace/workspace.h"
#include "graphs/model/lookup.h"

#include <QMenu>
#include <QTimer>

namespace danbi::studio {
namespace {

// After a large catch its probe rests, so that reading frames leaves the window time to answer.
constexpr std::size_t bytes_per_millisecond = 8 << 10;
constexpr std::size_t shortest_rest_ms = 60;

const graphs::Queue *selected_queue(const GraphPage *page)
{
    return page ? graphs::find_id(page->document().graph().queues, page->document().selected()) : nullptr;
}

} // namespace

ViewController::ViewController(ViewsPanel &panel, Workspace &workspace, FileCommands &files,
                               RunController &runs)
    : panel_(panel), workspace_(workspace), files_(files), runs_(runs)
{
    for (const ViewKind kind : view_kinds) {
        auto *action = actions_.emplace_back(new QAction(title_of(kind), this));
        action->setShortcut(QString("Ctrl+%1").arg(actions_.size()));
        action->setShortcutVisibleInContextMenu(true);
        connect(action, &QAction::triggered, this, [this, kind] { probe_selection(kind); });
    }
    connect(&workspace, &Workspace::graph_added, this, &ViewController::follow);
    connect(&workspace, &Workspace::current_changed, this, &ViewController::refresh_actions);
    connect(&workspace, &Workspace::removing, this, [this](const Page *page) {
        if (page == graph_)
            adopt(nullptr);
    });
    connect(&runs, &RunController::starting, this, &ViewController::prepare_for_run);
    connect(&runs, &RunController::graph_changed, this, [this] {
        if (runs_.graph())
            return;
        for (ViewTile *tile : panel_.tiles())
            tile->clear();
        say_why_idle(tr("Press F5 to see the items."));
    });
    connect(&runs.session(), &RunSession::received, this, &ViewController::receive);
    connect(&runs.session(), &RunSession::greeted, this, [this] {
        is_connected_ = true;
        for (ViewTile *tile : panel_.tiles())
            watch(*tile);
    });
    connect(&runs.session(), &RunSession::ended, this, [this] {
        say_why_idle(is_connected_ ? tr("No item passed while this view watched. F5 runs the graph again.")
                                   : tr("The graph did not run."));
        is_connected_ = false;
        probes_.clear();
        plan_.reset();
    });
    refresh_actions();
}

ViewController::~ViewController() = default;

void ViewController::add_probe_menu(QMenu &menu) const
{
    menu.addMenu(tr("Probe &Queue"))->addActions(actions_);
}

void ViewController::follow(GraphPage *graph)
{
    connect(&graph->document(), &Document::selection_changed, this, &ViewController::refresh_actions);
    connect(&graph->canvas(), &Canvas::menu_opening, this, [this, graph](QMenu &menu) {
        if (selected_queue(graph))
            add_probe_menu(menu);
    });
}

// Whatever else stands in the way is explained when the command is given.
void ViewController::refresh_actions()
{
    QString obstacle;
    const std::optional<ViewSpec> spec = probe_of_selection(ViewKind::text, obstacle);
    for (const ViewKind kind : view_kinds)
        actions_[static_cast<int>(kind)]->setEnabled(!spec || fits(kind, spec->shape));
}

std::optional<ViewSpec> ViewController::probe_of_selection(ViewKind kind, QString &obstacle) const
{
    GraphPage *page = workspace_.current_graph();
    const graphs::Queue *drawn = selected_queue(page);
    obstacle = tr("Select the queue to probe first: click it, or press Q on one of its kernels.");
    if (!drawn)
        return std::nullopt;
    obstacle = tr("Another graph is running. Stop it to probe this one.");
    if (plan_ && page->root() != graph_)
        return std::nullopt;
    const graphs::Plan *plan = plan_ ? plan_.get() : page->root()->document().plan();
    obstacle = tr("The graph has errors. Mend them to probe a queue.");
    if (!plan)
        return std::nullopt;
    const graphs::QueueLeg leg{page->scope(), drawn->from, drawn->to};
    for (const graphs::PlanQueue &queue : plan->queues)
        if (std::ranges::count(queue.legs, leg) > 0)
            return probe_view(*plan, queue, kind);
    obstacle = tr("This queue is not in the run. Press F5 to start afresh.");
    return std::nullopt;
}

void ViewController::probe_selection(ViewKind kind)
{
    QString obstacle;
    std::optional<ViewSpec> spec = probe_of_selection(kind, obstacle);
    if (!spec) {
        emit reported(obstacle);
        return;
    }
    adopt(workspace_.current_graph()->root());
    const auto twin = std::ranges::find_if(panel_.tiles(), [&](const ViewTile *tile) {
        return tile->spec().queue == spec->queue && tile->spec().kind == kind;
    });
    ViewTile &tile = twin == panel_.tiles().end() ? add(std::move(*spec)) : **twin;
    emit attention_wanted();
    panel_.reveal(tile);
}

void ViewController::adopt(Page *graph)
{
    while (graph != graph_ && !panel_.tiles().isEmpty())
        remove(*panel_.tiles().back());
    graph_ = graph;
}

// A view that the graph still has stays as the user left it, in its place or in its window.
void ViewController::prepare_for_run()
{
    GraphPage *graph = runs_.graph();
    const std::optional<graphs::Plan> &plan = graph->document().checked().plan;
    adopt(plan ? graph : nullptr);
    if (!plan)
        return;
    plan_ = std::make_unique<graphs::Plan>(*plan);
    std::vector<ViewSpec> fresh = planned_views(*plan, graph->run_options.parameters);
    for (ViewTile *tile : QList(panel_.tiles())) {
        const auto queue = std::ranges::find(plan->queues, graphs::PortRef::parse(tile->spec().queue),
                                             &graphs::PlanQueue::to);
        const auto view = std::ranges::find(fresh, tile->spec().queue, &ViewSpec::queue);
        if (tile->spec().is_probe && queue != plan->queues.end()) {
            ViewSpec spec = probe_view(*plan, *queue, tile->spec().kind);
            spec.settings = tile->spec().settings;
            tile->set_spec(std::move(spec));
        } else if (!tile->spec().is_probe && view != fresh.end()) {
            if (std::exchange(planned_[tile], *view) != *view)
                tile->set_spec(*view);
            fresh.erase(view);
        } else {
            remove(*tile);
        }
    }
    for (const ViewSpec &spec : fresh)
        planned_[&add(spec)] = spec;
    for (ViewTile *tile : panel_.tiles())
        describe(*tile);
    say_why_idle(tr("Waiting for items…"));
    if (!panel_.tiles().isEmpty())
        emit attention_wanted();
}

ViewTile &ViewController::add(ViewSpec spec)
{
    ViewTile &tile = panel_.add(std::move(spec));
    describe(tile);
    tile.set_idle_text(plan_ ? tr("Waiting for items…") : tr("Press F5 to see the items."));
    connect(&tile, &ViewTile::wanted_changed, this, [this, &tile] { watch(tile); });
    connect(&tile, &ViewTile::close_requested, this, [this, &tile] { remove(tile); });
    watch(tile);
    return tile;
}

// The run knows best what a queue carries, and before it starts the graph does.
void ViewController::describe(ViewTile &tile) const
{
    const auto *page = qobject_cast<GraphPage *>(graph_.data());
    if (!page)
        return;
    const auto &checked = page->document().checked().flat_streams;
    const auto found = checked.find(tile.spec().queue);
    const QueueFigures *figures =
        runs_.graph() == page ? runs_.live().queue_into(tile.spec().queue) : nullptr;
    tile.set_stream(figures ? figures->stream : found != checked.end() ? found->second : streams::Stream());
}

void ViewController::remove(ViewTile &tile)
{
    unwatch(tile);
    tile.disconnect(this);
    planned_.erase(&tile);
    panel_.remove(tile);
}

void ViewController::say_why_idle(const QString &text)
{
    for (ViewTile *tile : panel_.tiles())
        tile->set_idle_text(text);
}

// Always under a new number, so that a catch of the old shape that is still on its way is ignored.
void ViewController::watch(ViewTile &tile)
{
    unwatch(tile);
    const std::optional<Catch> wanted = tile.wanted();
    if (!wanted || !is_connected_)
        return;
    using std::to_string;
    probes_[next_probe_] = &tile;
    runs_.session().send("probe " + to_string(next_probe_++) + ' ' + tile.spec().queue + ' ' +
                         to_string(wanted->count) + ' ' + to_string(wanted->align));
}

void ViewController::unwatch(const ViewTile &tile)
{
    const auto probe = std::ranges::find_if(probes_, [&](const auto &each) { return each.second == &tile; });
    if (probe == probes_.end())
        return;
    runs_.session().send("unprobe " + std::to_string(probe->first));
    probes_.erase(probe);
}

void ViewController::receive(const launch::Message &message)
{
    if (std::holds_alternative<launch::Sample>(message) || std::holds_alternative<launch::Paused>(message) ||
        std::holds_alternative<launch::End>(message))
        for (ViewTile *tile : panel_.tiles())
            describe(*tile);
    const auto *caught = std::get_if<launch::Probe>(&message);
    if (!caught || !probes_.contains(caught->id))
        return;
    ViewTile *tile = probes_[caught->id];
    tile->feed(caught->first, caught->bytes);
    if (const std::size_t rest = caught->bytes.size() / bytes_per_millisecond; rest >= shortest_rest_ms) {
        unwatch(*tile);
        QTimer::singleShot(static_cast<int>(rest), tile, &ViewTile::wanted_changed);
    }
}

} // namespace danbi::studio
