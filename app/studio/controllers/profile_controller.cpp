// The run's messages go to the profile, and the profile's span and choices go to the diagram.
#include "app/studio/controllers/profile_controller.h"

#include "app/services/debug_client/parsing.h"
#include "app/services/debug_client/received_graph.h"
#include "app/services/launch/invocation.h"
#include "app/studio/canvas/live/units.h"
#include "app/studio/controllers/controllers.h"
#include "app/studio/document/diagram.h"
#include "app/studio/document/document.h"
#include "app/studio/document/editing.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/look/icons.h"
#include "app/studio/profiler/advice/advice_page.h"
#include "app/studio/profiler/background.h"
#include "app/studio/profiler/model/profile.h"
#include "app/studio/profiler/model/run_wording.h"
#include "app/studio/profiler/model/trace_file.h"
#include "app/studio/profiler/pages/pages.h"
#include "app/studio/profiler/pages/runs_page.h"
#include "app/studio/profiler/pages/schedulers_page.h"
#include "app/studio/profiler/pages/verify_page.h"
#include "app/studio/workspace/graph_page.h"

#include <QAction>
#include <QDir>
#include <QFileInfo>
#include <QUndoStack>

namespace danbi::studio {
namespace {

using State = RunSession::State;

// Whether the page still draws the kernels and queues that the run had.
bool fits(const GraphPage &page, const launch::RunStats &stats)
{
    return page.document().plan() && launch::is_run_of(stats, *page.document().plan());
}

} // namespace

ProfileController::ProfileController(Controllers &controllers, QObject *parent)
    : QObject(parent),
      controllers_(controllers),
      save_trace_(new QAction(icon("save"), tr("Save &Trace…"), this)),
      timeline_(make_timeline_page(profile_, save_trace_)),
      runs_page_(new RunsPage),
      verify_page_(new VerifyPage),
      schedulers_page_(new SchedulersPage),
      advice_page_(new AdvicePage(profile_))
{
    save_trace_->setToolTip(tr("Save the run, or the chosen span, as a trace for Perfetto"));
    save_trace_->setEnabled(false);
    connect(save_trace_, &QAction::triggered, this, &ProfileController::save_trace);
    connect_run();
    connect_pages();
}

ProfileController::~ProfileController() = default;

QList<QWidget *> ProfileController::make_profile_pages()
{
    return {timeline_, make_breakdown_page(profile_), make_firings_page(profile_), make_fill_page(profile_),
            advice_page_};
}

QList<QWidget *> ProfileController::comparison_pages() const
{
    return {runs_page_, schedulers_page_, verify_page_};
}

void ProfileController::connect_run()
{
    RunController &runs = controllers_.runs;
    RunSession &session = runs.session();
    connect(&session, &RunSession::received, &profile_, &Profile::feed);
    connect(&session, &RunSession::greeted, this, [this, &session] {
        if (std::exchange(wants_calls_, false))
            session.send("calls on");
    });
    connect(&runs, &RunController::graph_changed, this, [this] {
        wants_calls_ = false;
        profile_.clear();
        advice_page_->forget_run();
        follow_selection();
    });
    connect(&runs, &RunController::starting, verify_page_, &VerifyPage::cancel);
    connect(&runs, &RunController::starting, schedulers_page_, &SchedulersPage::cancel);
    connect(&profile_, &Profile::ended, this, &ProfileController::take_run);
    connect(&runs, &RunController::ended, runs_page_, &RunsPage::reload);
    const auto offer_saving = [this, &session] {
        save_trace_->setEnabled(session.state() == State::idle && profile_.calls().count() > 0);
    };
    connect(&session, &RunSession::state_changed, this, offer_saving);
    connect(&profile_, &Profile::cleared, this, offer_saving);
}

void ProfileController::connect_pages()
{
    Workspace &workspace = controllers_.workspace;
    connect(&profile_, &Profile::span_changed, this, &ProfileController::replay_span);
    connect(&profile_, &Profile::chosen, this, &ProfileController::select_on_diagram);
    connect(&workspace, &Workspace::graph_added, this, [this](GraphPage *graph) {
        connect(&graph->document(), &Document::selection_changed, this, &ProfileController::follow_selection);
    });
    connect(&workspace, &Workspace::current_changed, this, [this, &workspace] {
        follow_selection();
        // The copy of a recorded graph has no runs of its own, so the list stays as it is.
        const QString path =
            workspace.current_graph() ? workspace.current_graph()->root()->path() : QString();
        if (std::ranges::none_of(recorded_graphs_,
                                 [&](const auto &copy) { return qt_path(copy->file()) == path; }))
            runs_page_->set_graph(path);
    });

    connect(schedulers_page_, &SchedulersPage::start_requested, this, &ProfileController::compare_schedulers);
    connect(schedulers_page_, &SchedulersPage::chosen, &controllers_.runs, &RunController::set_scheduler);
    connect(advice_page_, &AdvicePage::show_requested, this, &ProfileController::show_prediction);
    connect(advice_page_, &AdvicePage::capacities_requested, this, &ProfileController::apply_capacities);
    connect(advice_page_, &AdvicePage::reported, this, &ProfileController::reported);

    using history::RecordedRun;
    connect(runs_page_, &RunsPage::show_requested, this,
            [this](const RecordedRun &run) { show_recorded(run, nullptr); });
    connect(runs_page_, &RunsPage::compare_requested, this,
            [this](const RecordedRun &before, const RecordedRun &after) { show_recorded(after, &before); });
    connect(runs_page_, &RunsPage::reported, this, &ProfileController::reported);
    connect(verify_page_, &VerifyPage::start_requested, this, &ProfileController::verify);
    connect(verify_page_, &VerifyPage::found, this, &ProfileController::show_difference);
    connect(verify_page_, &VerifyPage::ended, this, [this](const QString &sentence) {
        if (const GraphPage *graph = controllers_.runs.graph(); graph && graph->path() == verified_file_)
            controllers_.runs.live().set_replay(Replay{.caption = sentence});
    });
}

void ProfileController::profile()
{
    RunController &runs = controllers_.runs;
    GraphPage *front = controllers_.workspace.current_graph();
    if (runs.session().state() == State::running && front && front->root() == runs.graph() &&
        profile_.calls().count() == 0) {
        runs.session().send("calls on");
    } else {
        const qint64 before = runs.session().process_id();
        runs.run();
        if (runs.session().state() != State::building || runs.session().process_id() == before)
            return;
        wants_calls_ = true;
    }
    emit page_wanted(timeline_);
}

void ProfileController::verify()
{
    RunController &runs = controllers_.runs;
    const std::optional<RunOptions> options = runs.prepare();
    if (!options)
        return;
    verified_file_ = runs.graph()->path();
    runs.live().set_replay(Replay{.caption = tr("Verifying…")});
    emit page_wanted(verify_page_);
    verify_page_->start(verified_file_, options->parameter_flags());
}

void ProfileController::compare_schedulers()
{
    verify_page_->cancel(); // it would share the cores
    RunController &runs = controllers_.runs;
    const std::optional<RunOptions> options = runs.prepare();
    if (!options)
        return;
    QStringList flags = options->parameter_flags();
    if (runs.workers > 0)
        flags << "--workers" << QString::number(runs.workers);
    emit page_wanted(schedulers_page_);
    schedulers_page_->start(runs.graph()->path(), flags);
}

void ProfileController::follow_selection()
{
    std::set<std::string> names;
    if (GraphPage *page = controllers_.workspace.current_graph();
        page && page->root() == controllers_.runs.graph()) {
        const Document &document = page->document();
        const std::set<ElementId> selected(document.selection().begin(), document.selection().end());
        for (const graphs::Kernel &kernel : document.graph().kernels)
            if (selected.contains(kernel.id))
                names.insert(scoped_name(page->scope(), kernel.name));
        for (const Edge &edge : document.diagram().edges)
            if (selected.contains(edge.id))
                names.insert(controllers_.runs.live().input_behind(page->scope(), edge.input));
    }
    profile_.select(std::move(names));
}

void ProfileController::select_on_diagram(const std::string &name)
{
    GraphPage *root = controllers_.runs.graph();
    GraphPage *front = controllers_.workspace.current_graph();
    const QPointer<QWidget> had_keyboard = controllers_.workspace.window()->focusWidget();
    if (root && !name.empty())
        controllers_.navigator.jump_to_name(*root, name);
    else if (front && front->root() == root)
        front->document().select({});
    if (had_keyboard)
        had_keyboard->setFocus();
}

void ProfileController::replay_span()
{
    std::optional<Replay> replay;
    if (const auto &span = profile_.span())
        replay = Replay{
            tr("Replaying %1 (%2).").arg(format_span(*span), format_duration(in_seconds(span->length()))),
            profile_.stats()};
    if (const QString &prediction = profile_.prediction(); !prediction.isEmpty()) {
        replay = replay.value_or(Replay());
        replay->caption = (prediction + ' ' + replay->caption).trimmed();
        replay->is_prediction = true;
    }
    controllers_.runs.live().set_replay(std::move(replay));
}

void ProfileController::save_trace()
{
    const TraceFile trace(profile_);
    const QFileInfo graph(controllers_.runs.graph()->path());
    // An attached run's graph lies in a folder that will be removed.
    const QString folder = controllers_.runs.graph()->is_read_only() ? QDir::currentPath() : graph.path();
    const QString path = controllers_.files.choose_new_file(
        profile_.span() ? tr("Save a trace of %1").arg(format_span(*profile_.span())) : tr("Save the trace"),
        folder + '/' + graph.completeBaseName() + ".trace.json", {tr("Chrome traces (*.json)")});
    if (path.isEmpty())
        return;
    emit reported(tr("Writing %1…").arg(path));
    in_background(*this, [this, trace, path]() -> Sequel {
        return [this, path, failure = trace.save(path)] {
            emit reported(failure.isEmpty() ? tr("Wrote %1, which ui.perfetto.dev opens.").arg(path)
                                            : failure);
        };
    });
}

void ProfileController::show_recorded(const history::RecordedRun &run, const history::RecordedRun *baseline)
{
    RunController &runs = controllers_.runs;
    if (runs.session().state() != State::idle) {
        emit reported(tr("The diagram shows the present run until that ends or is stopped."));
        return;
    }
    verify_page_->cancel();
    const QPointer<QWidget> had_keyboard = controllers_.workspace.window()->focusWidget();
    GraphPage *page = open_graph_of(run);
    if (!page)
        return;
    runs.hand_to(*page);
    const launch::Message end = launch::End{run.stats};
    profile_.feed(end);
    runs.live().feed(end);
    runs.live().set_replay(
        baseline ? Replay{.caption = comparison_caption(*baseline, run), .baseline = baseline->stats}
                 : Replay{.caption = run_caption(run)});
    emit reported({});
    if (had_keyboard)
        had_keyboard->setFocus();
}

// The user's own file if it still has the run's shape, and otherwise the copy that was recorded.
GraphPage *ProfileController::open_graph_of(const history::RecordedRun &run)
{
    const auto open = [this](const std::filesystem::path &file) {
        return qobject_cast<GraphPage *>(controllers_.workspace.open(qt_path(file)));
    };
    if (QFileInfo(qt_path(run.setup.graph)).isReadable())
        if (GraphPage *page = open(run.setup.graph); page && fits(*page, run.stats))
            return page;
    for (const auto &copy : recorded_graphs_)
        if (auto *page = qobject_cast<GraphPage *>(controllers_.workspace.find(qt_path(copy->file())));
            page && fits(*page, run.stats))
            return open(copy->file());
    try {
        recorded_graphs_.push_back(
            std::make_unique<debug_client::ReceivedGraph>(launch::GraphFiles{run.setup.files}));
        return open(recorded_graphs_.back()->file());
    } catch (const std::runtime_error &error) {
        emit reported(tr("Cannot show run %1: %2").arg(run.summary.id).arg(qt(error.what())));
        return nullptr;
    }
}

void ProfileController::show_difference(const verify::Difference &difference)
{
    RunController &runs = controllers_.runs;
    auto *page = qobject_cast<GraphPage *>(controllers_.workspace.open(verified_file_));
    if (!page)
        return;
    if (runs.session().state() == State::idle) {
        runs.hand_to(*page);
        runs.live().set_replay(Replay{.caption = difference_sentence(difference),
                                      .tagged_input = difference.to,
                                      .tag = difference_tag(difference)});
    }
    controllers_.navigator.jump_to_name(*page, difference.to);
}

void ProfileController::take_run()
{
    const GraphPage *graph = controllers_.runs.graph();
    if (graph && graph->document().checked().plan)
        advice_page_->set_run(*graph->document().checked().plan, profile_.totals());
    else
        advice_page_->forget_run();
}

void ProfileController::show_prediction(const advice::Prediction &prediction, const QString &caption)
{
    RunController &runs = controllers_.runs;
    profile_.show_prediction(prediction.messages, caption);
    runs.live().clear();
    runs.live().feed(prediction.messages.back());
    runs.live().set_replay(Replay{.caption = caption, .is_prediction = true});
    emit reported({});
    emit page_wanted(timeline_);
}

void ProfileController::apply_capacities(const std::vector<advice::Capacity> &capacities)
{
    GraphPage *graph = controllers_.runs.graph();
    if (!graph)
        return;
    // A subgraph's file is left alone, since its other uses may need more.
    Document &document = graph->document();
    document.undo_stack().beginMacro(tr("Apply the advised capacities"));
    const auto applied = std::ranges::count_if(capacities, [&](const advice::Capacity &each) {
        return apply_capacity(document, each.to, each.advised);
    });
    document.undo_stack().endMacro();
    emit reported(applied == std::ssize(capacities)
                      ? tr("Capacities set: %1.").arg(applied)
                      : tr("Capacities set: %1 of %2. Queues inside subgraphs stay as they are.")
                            .arg(applied)
                            .arg(capacities.size()));
}

} // namespace danbi::studio
