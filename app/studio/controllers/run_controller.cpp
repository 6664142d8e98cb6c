// Drives the session, and sorts its messages into figures and problems.
#include "app/studio/controllers/run_controller.h"

#include "app/studio/document/editing.h"
#include "app/studio/document/strings.h"
#include "app/studio/files/build_preparation.h"
#include "app/studio/files/file_commands.h"
#include "app/studio/workspace/graph_page.h"
#include "app/studio/workspace/workspace.h"

namespace danbi::studio {
namespace {

// A kernel may warn at every firing. Errors are few, and always kept.
constexpr std::size_t most_warnings = 100;
constexpr std::size_t most_diagnostics = 200;

bool is_bad(RunSession::Outcome outcome)
{
    using enum RunSession::Outcome;
    return outcome != finished && outcome != stopped && outcome != killed && outcome != detached;
}

// A header may be read at any time in a run.
std::ptrdiff_t count_described(const RunFigures &run)
{
    return std::ranges::count_if(run.queues, [](const QueueFigures &queue) {
        return std::ranges::none_of(queue.stream.facts, &streams::Fact::is_late);
    });
}

// The closing summary tells of each queue that grew, which has its row by then.
bool is_about_growth(const std::string &warning, const RunProblem &row)
{
    const auto mentions = [&](const std::string &text) { return warning.find(text) != std::string::npos; };
    return row.fix && mentions(row.fix->to + ' ') &&
           mentions("capacity = " + std::to_string(row.fix->capacity));
}

} // namespace

RunController::RunController(Workspace &workspace, FileCommands &files) : workspace_(workspace), files_(files)
{
    connect(&session_, &RunSession::received, this, &RunController::receive);
    connect(&session_, &RunSession::diagnosed, this, &RunController::add_diagnostic);
    connect(&session_, &RunSession::ended, this, &RunController::end);
    connect(&workspace, &Workspace::removing, this, [this](const Page *page) {
        if (page == graph_)
            clear();
    });
}

GraphPage *RunController::graph() const
{
    return qobject_cast<GraphPage *>(graph_);
}

const LiveRun *RunController::live_for(GraphPage &page) const
{
    return page.root() == graph_ ? &live_ : nullptr;
}

bool RunController::has_errors() const
{
    return std::ranges::any_of(problems_, &RunProblem::is_error) ||
           std::ranges::count(diagnostics_, launch::Diagnostic::Severity::error,
                              &launch::Diagnostic::severity) > 0;
}

void RunController::run(bool is_paused, bool is_for_debugger)
{
    if (std::optional<RunOptions> options = prepare()) {
        options->start_paused = is_paused;
        options->debug = is_debug_run_ = is_for_debugger || needs_debugger();
        emit starting();
        session_.start(graph()->path(), *options);
    }
}

std::optional<RunOptions> RunController::prepare()
{
    GraphPage *front = workspace_.current_graph();
    if (!front)
        return std::nullopt;
    GraphPage &root = *front->root();
    const Document &document = root.document();
    const bool is_empty = document.is_readable() && document.graph().kernels.empty();
    if (!is_empty && !files_.save_for(root))
        return std::nullopt;
    clear();
    if (const QString obstacle = prepare_to_build(document); !obstacle.isEmpty()) {
        if (&root != front)
            workspace_.show_page(&root);
        emit refused(obstacle);
        return std::nullopt;
    }

    hand_to(root);
    return options_for(root);
}

RunOptions RunController::options_for(const GraphPage &root) const
{
    const Document &document = root.document();
    RunOptions options = root.run_options;
    options.workers = workers;
    options.scheduler = scheduler_;
    // An override outlives its parameter when that is renamed or removed.
    options.parameters.removeIf([&](const auto &entry) {
        return std::ranges::count(document.graph().params, entry.key().toStdString(), &graphs::Param::name) ==
               0;
    });
    return options;
}

void RunController::set_scheduler(const QString &name)
{
    if (std::exchange(scheduler_, name) != name)
        emit scheduler_changed(name);
}

void RunController::hand_to(GraphPage &root)
{
    clear();
    show_on(root);
}

void RunController::adopt(GraphPage &root)
{
    show_on(root);
    emit starting();
}

void RunController::show_on(GraphPage &root)
{
    graph_ = &root;
    if (const auto &plan = root.document().checked().plan)
        live_.set_plan(*plan);
    emit graph_changed();
}

void RunController::clear()
{
    session_.kill();
    forget_last_run();
}

void RunController::forget_last_run()
{
    if (graph())
        graph()->document().set_found_streams({});
    graph_ = nullptr;
    is_debug_run_ = false;
    outcome_.reset();
    diagnostics_.clear();
    problems_.clear();
    live_.clear();
    emit graph_changed();
    emit problems_changed();
}

void RunController::apply_capacity(launch::QueueCapacity queue) // NOLINT(performance-unnecessary-value-param)
{
    // The queue is drawn in the outermost graph that has a line for it, so go in one level at a time.
    GraphPage *page = graph();
    std::string input = queue.to;
    while (page && !studio::apply_capacity(page->document(), input, queue.capacity)) {
        const std::size_t slash = input.find('/');
        std::string card = input.substr(0, slash + 1);
        page = slash == std::string::npos ? nullptr : workspace_.descend(*page, card);
        input.erase(0, slash + 1);
    }
    if (!page) {
        emit refused(tr("The queue into %1 is no longer in the graph.").arg(qt(queue.to)));
        return;
    }
    std::erase_if(problems_, [&](const RunProblem &each) { return each.fix && each.fix->to == queue.to; });
    emit problems_changed();
}

void RunController::receive(const launch::Message &message)
{
    const auto described_before = count_described(live_.figures());
    live_.feed(message);
    if (std::holds_alternative<launch::End>(message) || count_described(live_.figures()) > described_before)
        tell_graph_of_streams();
    if (const auto *warning = std::get_if<launch::Warning>(&message)) {
        const auto repeats = [&](const RunProblem &each) { return is_about_growth(warning->message, each); };
        if (std::ranges::none_of(problems_, repeats))
            add_problem({.is_error = false, .message = warning->message, .kernel = warning->kernel});
    } else if (const auto *failure = std::get_if<launch::Failure>(&message)) {
        add_problem({.message = failure->message, .kernel = failure->kernel});
    } else if (const auto *deadlock = std::get_if<launch::Deadlock>(&message)) {
        add_problem({.message = deadlock->message,
                     .kernel = deadlock->waits.empty() ? "" : deadlock->waits.front().kernel,
                     .fix = deadlock->fix});
    } else if (const auto *grew = std::get_if<launch::Grew>(&message)) {
        const launch::QueueCapacity &queue = grew->queue;
        std::erase_if(problems_,
                      [&](const RunProblem &each) { return each.fix && each.fix->to == queue.to; });
        const QString text = tr("The queue %1 → %2 was too small, and grew to %L3 items.")
                                 .arg(qt(queue.from), qt(queue.to))
                                 .arg(queue.capacity);
        add_problem({.is_error = false, .message = text.toStdString(), .fix = queue});
    }
}

void RunController::tell_graph_of_streams()
{
    Document::FoundStreams found;
    for (const QueueFigures &queue : live_.figures().queues)
        found.emplace(queue.from, queue.stream);
    if (graph())
        graph()->document().set_found_streams(std::move(found));
}

void RunController::add_problem(RunProblem problem)
{
    if (!problem.is_error && problems_.size() >= most_warnings)
        return;
    problems_.push_back(std::move(problem));
    emit problems_changed();
}

void RunController::add_diagnostic(const launch::Diagnostic &diagnostic)
{
    // Warnings about the graph are shown already, and a file that is compiled twice says everything twice.
    const bool is_repeat = (diagnostic.file.ends_with(".danbi") &&
                            diagnostic.severity == launch::Diagnostic::Severity::warning) ||
                           std::ranges::count(diagnostics_, diagnostic) > 0;
    if (is_repeat || diagnostic.severity == launch::Diagnostic::Severity::note ||
        diagnostics_.size() >= most_diagnostics)
        return;
    diagnostics_.push_back(diagnostic);
    emit problems_changed();
}

void RunController::end(RunSession::Outcome outcome, const QString &last_words)
{
    outcome_ = outcome;
    live_.finish();
    if (is_bad(outcome) && !has_errors()) {
        constexpr int lines_shown = 4;
        const QString tail = last_words.section('\n', -lines_shown, -1, QString::SectionSkipEmpty);
        add_problem(
            {.message = (tail.isEmpty() ? tr("The run failed without a message.") : tail).toStdString()});
    }
    emit ended();
}

} // namespace danbi::studio
