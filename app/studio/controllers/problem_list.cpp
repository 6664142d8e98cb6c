// Turns each kind of problem into a row that knows where it leads and how it is fixed.
#include "app/studio/controllers/problem_list.h"

#include "app/studio/controllers/navigator.h"
#include "app/studio/controllers/run_controller.h"
#include "app/studio/document/editing.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/code/text_pane.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/workspace/code_page.h"
#include "app/studio/workspace/graph_page.h"
#include "app/studio/workspace/workspace.h"
#include "graphs/model/lookup.h"

#include <QFileInfo>
#include <QTimer>

namespace danbi::studio {
namespace {

std::unordered_map<ElementId, std::string> place_names(const graphs::Graph &graph)
{
    std::unordered_map<ElementId, std::string> names;
    graphs::for_each_list(graph, [&]<class Element>(const std::vector<Element> &list) {
        for (const Element &element : list) {
            if constexpr (std::is_same_v<Element, graphs::Queue>)
                names[element.id] = element.from.text() + " → " + element.to.text();
            else if constexpr (std::is_same_v<Element, graphs::Ticket>)
                names[element.id] = element.issuer.text();
            else
                names[element.id] = element.name;
        }
    });
    return names;
}

// These are the compiler's messages and the kernels' exceptions. The console has an exception's traceback.
std::vector<launch::Diagnostic> faults_in_code(const RunController &runs)
{
    std::vector<launch::Diagnostic> faults = runs.diagnostics();
    for (const RunProblem &problem : runs.problems())
        if (auto place = launch::place_of_failure(problem.message))
            faults.push_back(std::move(*place));
    return faults;
}

} // namespace

ProblemList::ProblemList(ProblemsPanel &panel, Workspace &workspace, RunController &runs,
                         Navigator &navigator)
    : panel_(panel),
      workspace_(workspace),
      runs_(runs),
      navigator_(navigator),
      timer_(single_shot(this, 0, [this] { refresh(); }))
{
    const auto schedule = qOverload<>(&QTimer::start);
    connect(&workspace, &Workspace::current_changed, timer_, schedule);
    connect(&workspace, &Workspace::removing, this, [this] { panel_.set_rows({}); });
    connect(&workspace, &Workspace::page_added, this, [this, schedule](Page *page) {
        connect(page, &Page::edited, timer_, schedule);
        mark_code(page);
    });
    connect(&runs, &RunController::problems_changed, this, [this] {
        timer_->start();
        for (Page *page : workspace_.pages())
            mark_code(page);
    });
}

void ProblemList::set_broken_packs(Packs packs)
{
    broken_packs_ = std::move(packs);
    timer_->start();
}

void ProblemList::refresh()
{
    std::vector<ProblemRow> rows;
    GraphPage *graph = workspace_.current_graph();
    if (graph && graph->root() == runs_.graph())
        add_run_rows(rows);
    if (graph)
        add_graph_rows(rows, *graph);
    add_pack_rows(rows);
    std::ranges::stable_sort(
        rows, {}, [](const ProblemRow &row) { return std::pair(!row.is_error, row.is_unfinished); });
    panel_.set_rows(std::move(rows));
    emit changed();
}

void ProblemList::add_graph_rows(std::vector<ProblemRow> &rows, GraphPage &graph) const
{
    Document &document = graph.document();
    if (document.checked().problems.empty())
        return;
    const auto names = place_names(document.graph());
    for (const graphs::Problem &problem : document.checked().problems) {
        const auto name = names.find(problem.element);
        ProblemRow &row = rows.emplace_back(ProblemRow{
            .is_error = problem.severity == graphs::Severity::error && !problem.is_unfinished,
            .is_unfinished = problem.is_unfinished,
            .text = qt(problem.message),
            .place = name != names.end() ? qt(name->second) : graph.title(),
            .jump = [this, &graph, problem] { navigator_.jump_to(graph, problem); },
        });
        if (problem.fix) {
            row.fix_title = qt(problem.fix->title);
            row.fix = [&document, problem] { apply_fix(document, problem); };
        }
    }
}

void ProblemList::add_run_rows(std::vector<ProblemRow> &rows) const
{
    GraphPage *root = runs_.graph();
    for (const launch::Diagnostic &diagnostic : faults_in_code(runs_))
        rows.push_back({
            .is_error = diagnostic.severity == launch::Diagnostic::Severity::error,
            .text = qt(diagnostic.text),
            .place = QFileInfo(qt(diagnostic.file)).fileName() + ':' + QString::number(diagnostic.line),
            .jump = [this, root, diagnostic] { navigator_.jump_to(root, diagnostic); },
        });
    for (const RunProblem &problem : runs_.problems()) {
        if (launch::place_of_failure(problem.message))
            continue;
        // With what the run found in headers, the graph's own check says the same, and has the fix.
        if (std::ranges::count(root->document().checked().problems, problem.message,
                               &graphs::Problem::message) > 0)
            continue;
        const std::string name = problem.fix ? problem.fix->to : problem.kernel;
        ProblemRow &row = rows.emplace_back(ProblemRow{
            .is_error = problem.is_error,
            .text = qt(problem.message).trimmed(),
            .place = name.empty() ? tr("last run") : qt(name),
            .jump = [this, root, name] { navigator_.jump_to_name(*root, name); },
        });
        if (problem.fix) {
            row.fix_title = tr("Set the capacity to %L1").arg(problem.fix->capacity);
            row.fix = [this, queue = *problem.fix] { runs_.apply_capacity(queue); };
        }
    }
}

// Only warnings: a graph that uses such a pack has an error of its own.
void ProblemList::add_pack_rows(std::vector<ProblemRow> &rows) const
{
    for (const auto &pack : broken_packs_)
        for (const graphs::Problem &problem : pack->problems) {
            const launch::Diagnostic place{problem.file, std::max(problem.position.line, 1),
                                           problem.position.column};
            rows.push_back({
                .is_error = false,
                .text = tr("The pack %1 cannot be used: %2").arg(qt(pack->name), qt(problem.message)),
                .place = qt(pack->name) + '/' + qt(graphs::manifest_name) + ':' + QString::number(place.line),
                .jump = [this, place] { navigator_.jump_to(workspace_.current_graph(), place); },
            });
        }
}

void ProblemList::mark_code(Page *page) const
{
    if (!qobject_cast<CodePage *>(page) || page->path().isEmpty())
        return;
    std::vector<launch::Diagnostic> own = faults_in_code(runs_);
    std::erase_if(own, [file = QFileInfo(page->path())](const launch::Diagnostic &diagnostic) {
        return QFileInfo(qt(diagnostic.file)) != file;
    });
    page->text_pane()->editor().show_diagnostics(own);
}

} // namespace danbi::studio
