// Makes the views when a run starts, keeps their probes in step with them, and feeds them.
#include "app/studio/controllers/view_controller.h"

#include "app/studio/canvas/canvas.h"
#include "app/studio/controllers/run_controller.h"
#include "app/studio/controllers/view_saving.h"
#include "app/studio/document/document.h"
#include "app/studio/document/strings.h"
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

// Gives the probe with its queue as the plan has it now, or nothing if that has gone.
std::optional<ViewSpec> probe_in(const graphs::Plan &plan, const ViewSpec &old)
{
    const auto queue =
        std::ranges::find(plan.queues, graphs::PortRef::parse(old.queue), &graphs::PlanQueue::to);
    if (queue == plan.queues.end())
        return std::nullopt;
    ViewSpec spec = probe_view(plan, *queue, old.kind);
    spec.settings = old.settings;
    return spec;
}

std::optional<double> live_value(const std::string &text)
{
    bool is_number = false;
    const double value = qt(text).toDouble(&is_number);
    return is_number && std::isfinite(value) ? std::optional(value) : std::nullopt;
}

// A view's own parameters change only the picture, so there is no use in setting them by a click.
bool is_for_clicks(const launch::LiveParam &param, const graphs::Plan &plan)
{
    const graphs::PlanKernel *kernel =
        graphs::find_name(plan.kernels, param.name.substr(0, param.name.rfind('.')));
    const bool is_of_view = param.name.find('.') != std::string::npos && kernel &&
                            plan.functions[kernel->function].pack == "view";
    const graphs::NumberType *type = graphs::find_number_type(param.type);
    return !is_of_view && type && type->kind != graphs::NumberType::Kind::complex;
}

} // namespace

ViewController::ViewController(ViewsPanel &panel, Workspace &workspace, FileCommands &files,
                               RunController &runs)
    : panel_(panel),
      workspace_(workspace),
      files_(files),
      runs_(runs),
      add_to_scope_(new QAction(tr("Add to the Last Scope"), this))
{
    for (const ViewKind kind : view_kinds) {
        auto *action = actions_.emplace_back(new QAction(title_of(kind), this));
        if (actions_.size() <= 9)
            action->setShortcut(QString("Ctrl+%1").arg(actions_.size()));
        action->setShortcutVisibleInContextMenu(true);
        connect(action, &QAction::triggered, this, [this, kind] { probe_selection(kind); });
    }
    connect(add_to_scope_, &QAction::triggered, this, &ViewController::add_selection_to_scope);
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
        live_.reset();
        for (ViewTile *tile : panel_.tiles())
            tile->view().clear();
        say_why_idle(tr("Press F5 to see the items."));
    });
    connect(&runs.session(), &RunSession::received, this, &ViewController::receive);
    connect(&runs.session(), &RunSession::greeted, this, &ViewController::greet);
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
    QMenu *probes = menu.addMenu(tr("Probe &Queue"));
    probes->addActions(actions_);
    probes->addSeparator();
    probes->addAction(add_to_scope_);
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

void ViewController::add_selection_to_scope()
{
    QString obstacle;
    std::optional<ViewSpec> added = probe_of_selection(ViewKind::scope, obstacle);
    const QList<ViewTile *> &tiles = panel_.tiles();
    const auto scope = std::find_if(tiles.rbegin(), tiles.rend(), [](const ViewTile *tile) {
        return tile->spec().others.size() + 1 < most_queues(tile->spec().kind);
    });
    if (!added || scope == tiles.rend() || workspace_.current_graph()->root() != graph_)
        return probe_selection(ViewKind::scope);
    ViewSpec spec = (*scope)->spec();
    if (spec.queue != added->queue && std::ranges::count(spec.others, added->queue, &ViewSpec::queue) == 0)
        spec.others.push_back(std::move(*added));
    (*scope)->view().set_spec(std::move(spec));
    emit attention_wanted();
    panel_.reveal(**scope);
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
    values_ = graph->run_options.parameters;
    std::vector<ViewSpec> fresh = planned_views(*plan, values_);
    for (ViewTile *tile : QList(panel_.tiles()))
        renew(*tile, fresh);
    for (const ViewSpec &spec : fresh)
        planned_[&add(spec)] = spec;
    for (ViewTile *tile : panel_.tiles())
        describe(*tile);
    say_why_idle(tr("Waiting for items…"));
    if (!panel_.tiles().isEmpty())
        emit attention_wanted();
}

// Takes the tile's own view out of `planned`. The queues that the user has added stay while the graph has
// them.
void ViewController::renew(ViewTile &tile, std::vector<ViewSpec> &planned)
{
    const ViewSpec old = tile.spec();
    std::optional<ViewSpec> spec;
    if (old.is_probe) {
        spec = probe_in(*plan_, old);
    } else if (const auto view = std::ranges::find(planned, old.queue, &ViewSpec::queue);
               view != planned.end()) {
        spec = std::exchange(planned_[&tile], *view) == *view ? old : *view;
        planned.erase(view);
    }
    if (!spec)
        return remove(tile);
    std::erase_if(spec->others, [](const ViewSpec &other) { return other.is_probe; });
    for (const ViewSpec &other : old.others)
        if (const std::optional<ViewSpec> kept = other.is_probe ? probe_in(*plan_, other) : std::nullopt)
            spec->others.push_back(*kept);
    tile.view().set_spec(std::move(*spec));
}

ViewTile &ViewController::add(ViewSpec spec)
{
    ViewTile &tile = panel_.add(std::move(spec));
    describe(tile);
    tile.set_idle_text(plan_ ? tr("Waiting for items…") : tr("Press F5 to see the items."));
    if (live_)
        tile.view().set_live(*live_);
    connect(&tile.view(), &View::wanted_changed, this, [this, &tile] {
        describe(tile);
        watch(tile);
    });
    connect(&tile, &ViewTile::data_requested, this,
            [this, &tile] { save_view(tile, false, graph_->path(), files_); });
    connect(&tile, &ViewTile::picture_requested, this,
            [this, &tile] { save_view(tile, true, graph_->path(), files_); });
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
    const auto stream_of = [&](const ViewSpec &spec) {
        const auto found = checked.find(spec.queue);
        const QueueFigures *figures = runs_.graph() == page ? runs_.live().queue_into(spec.queue) : nullptr;
        return figures ? figures->stream : found != checked.end() ? found->second : streams::Stream();
    };
    std::vector<streams::Stream> streams{stream_of(tile.spec())};
    std::ranges::transform(tile.spec().others, std::back_inserter(streams), stream_of);
    tile.view().set_streams(std::move(streams));
}

void ViewController::remove(ViewTile &tile)
{
    unwatch(tile);
    tile.disconnect(this);
    tile.view().disconnect(this);
    planned_.erase(&tile);
    panel_.remove(tile);
}

void ViewController::say_why_idle(const QString &text)
{
    for (ViewTile *tile : panel_.tiles())
        tile->set_idle_text(text);
}

// A run that was attached to may have been started with other values, or changed since.
void ViewController::greet(const launch::Hello &hello)
{
    is_connected_ = true;
    if (!plan_)
        return;
    live_.emplace();
    launch::Changed present;
    for (const launch::LiveParam &param : hello.params) {
        if (is_for_clicks(param, *plan_))
            live_->push_back({qt(param.name), live_value(param.value.value_or(""))});
        if (param.value && graphs::find_name(plan_->params, param.name))
            present.values.push_back({param.name, *param.value});
    }
    follow_change(present);
    for (ViewTile *tile : panel_.tiles())
        watch(*tile);
}

// Only the settings that the change has moved are passed on, so that the user's own stay.
void ViewController::follow_change(const launch::Changed &change)
{
    if (!plan_ || !live_)
        return;
    for (const auto &[name, value] : change.values) {
        values_[qt(name)] = qt(value);
        if (const auto live = std::ranges::find(*live_, qt(name), &LiveNumber::name); live != live_->end())
            live->value = live_value(value);
    }
    const std::vector<ViewSpec> views = planned_views(*plan_, values_);
    for (ViewTile *tile : panel_.tiles()) {
        tile->view().set_live(*live_);
        const auto view = std::ranges::find(views, tile->spec().queue, &ViewSpec::queue);
        if (tile->spec().is_probe || view == views.end())
            continue;
        const ViewSettings before = std::exchange(planned_[tile], *view).settings;
        ViewSettings settings = tile->spec().settings;
        for (const NumberSetting &setting : number_settings(view->kind))
            if (view->settings.*setting.member != before.*setting.member)
                settings.*setting.member = view->settings.*setting.member;
        tile->view().tune(settings);
    }
}

// A new request gets a new number, so that a catch of the old shape that is still on its way is ignored.
void ViewController::watch(ViewTile &tile)
{
    const std::optional<Request> wanted = tile.view().wanted();
    const auto is_the_same = [&](const auto &probe) { return probe.second == std::pair(&tile, *wanted); };
    if (wanted && std::ranges::any_of(probes_, is_the_same))
        return;
    unwatch(tile);
    if (!wanted || !is_connected_)
        return;
    probes_[next_probe_] = {&tile, *wanted};
    runs_.session().send(wanted->command(next_probe_++));
}

void ViewController::unwatch(const ViewTile &tile)
{
    const auto probe =
        std::ranges::find_if(probes_, [&](const auto &each) { return each.second.first == &tile; });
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
    if (const auto *change = std::get_if<launch::Changed>(&message))
        follow_change(*change);
    // A refusal has no number, but it names the queue.
    if (const auto *refused = std::get_if<launch::Refused>(&message);
        refused && (refused->command == "probe" || refused->command == "sweep"))
        for (ViewTile *tile : panel_.tiles())
            tile->view().note_refusal(qt(refused->message));
    const auto *caught = std::get_if<launch::Probe>(&message);
    if (!caught || !probes_.contains(caught->id))
        return;
    ViewTile *tile = probes_[caught->id].first;
    tile->view().feed(caught->first, caught->bytes, caught->part, caught->edge);
    // A trigger never rests, since it would then be blind.
    const std::size_t rest = caught->bytes.size() * (1 + tile->spec().others.size()) / bytes_per_millisecond;
    if (rest >= shortest_rest_ms && caught->part == 0 && !caught->edge) {
        unwatch(*tile);
        QTimer::singleShot(static_cast<int>(rest), &tile->view(), &View::wanted_changed);
    }
}

} // namespace danbi::studio
