// Finds the target, opens its page, and selects it there.
#include "app/studio/controllers/navigator.h"

#include "app/studio/canvas/canvas.h"
#include "app/studio/document/document.h"
#include "app/studio/document/strings.h"
#include "app/studio/files/file_commands.h"
#include "app/studio/panels/code/code_insight.h"
#include "app/studio/panels/code/text_pane.h"
#include "app/studio/workspace/code_page.h"
#include "app/studio/workspace/graph_page.h"
#include "app/studio/workspace/insight_keeper.h"
#include "app/studio/workspace/prompts.h"
#include "app/studio/workspace/workspace.h"
#include "codegen/program.h"
#include "codegen/stubs.h"
#include "graphs/file/disk.h"
#include "graphs/file/reader.h"
#include "graphs/model/language.h"
#include "graphs/model/lookup.h"

namespace danbi::studio {
namespace {

// The compiler's line is one of the saved file, whose lines the open graph no longer knows after an edit.
graphs::Problem fault_in_expression(const graphs::Graph &graph, const launch::Diagnostic &diagnostic)
{
    const graphs::Position place{diagnostic.line, diagnostic.column};
    const graphs::Graph saved = graphs::load_graph(diagnostic.file).graph.value_or(graph);
    graphs::Problem problem;
    graphs::Position nearest;
    for (const graphs::Kernel &kernel : saved.kernels) {
        const graphs::Kernel *shown = graphs::find_name(graph.kernels, kernel.name);
        for (const graphs::Param &param : kernel.params) {
            const graphs::Param *field = shown ? graphs::find_name(shown->params, param.name) : nullptr;
            if (field && nearest < param.where() && param.where() <= place) {
                nearest = param.where();
                problem.element = shown->id;
                problem.part = field->id;
            }
        }
    }
    problem.field = "value";
    problem.position = place;
    return problem;
}

// The selected kernel, or the first one that the code in front implements.
const graphs::Kernel *kernel_at_hand(const GraphPage &graph, const Page &front)
{
    if (const auto kernels = graph.kernels_in(front.path()); !kernels.empty())
        return kernels.front();
    const Document &document = graph.document();
    const graphs::Kernel *kernel = graphs::find_id(document.graph().kernels, document.selected());
    return kernel && !kernel->uses_subgraph() ? kernel : nullptr;
}

} // namespace

Navigator::Navigator(Workspace &workspace, FileCommands &files) : workspace_(workspace), files_(files)
{
    connect(&workspace, &Workspace::graph_added, this, [this](GraphPage *graph) {
        // Queued, so that no dialog opens in the middle of the canvas's gesture.
        const auto open = [this, graph](ElementId kernel) { open_kernel(*graph, kernel); };
        connect(&graph->canvas(), &Canvas::code_requested, graph, open, Qt::QueuedConnection);
        connect(&graph->canvas(), &Canvas::subgraph_requested, graph, open, Qt::QueuedConnection);
    });
    connect(&workspace, &Workspace::page_added, this, [this](Page *page) {
        auto *code = qobject_cast<CodePage *>(page);
        if (!code)
            return;
        const CodeInsight &insight = code->text_pane()->editor().insight();
        connect(&insight, &CodeInsight::reported, this, &Navigator::reported);
        connect(&insight, &CodeInsight::definition_found, this,
                [this, code](const QString &file, int line, int column) {
                    if (CodePage *shown = open_definition(*code, file))
                        shown->text_pane()->editor().go_to(line, column);
                });
    });
}

// A generated header, and one of the system's, can only be read.
CodePage *Navigator::open_definition(const CodePage &from, const QString &file)
{
    const std::filesystem::path path = std_path(file);
    if (workspace_.find(file) || (!from.insight_keeper().holds(file) && !file.startsWith("/usr/") &&
                                  path.has_extension() && graphs::has_known_ending(path)))
        return workspace_.open_code(file, from.graph());
    return show_text(from.graph(), qt_path(path.filename()), [path, text = std::string()]() mutable {
        std::string cause;
        return text = graphs::read_file(path, cause).value_or(text);
    });
}

void Navigator::open_kernel(GraphPage &graph, ElementId kernel)
{
    using Origin = graphs::Interface::Origin;
    const Document &document = graph.document();
    if (!document.interface(kernel))
        return;
    const Origin origin = document.interface(kernel)->origin;
    if (origin == Origin::subgraph) {
        workspace_.enter_subgraph(graph, kernel);
        return;
    }
    if (origin == Origin::missing) {
        emit reported(tr("What this kernel uses cannot be loaded. Problems says why."));
        return;
    }
    if (origin == Origin::own && graph.is_read_only()) {
        emit reported(tr("This graph came from an attached run, without its code."));
        return;
    }
    if (origin == Origin::own) {
        if (graph.path().isEmpty() && !files_.save(graph)) // its code goes beside the graph
            return;
        const codegen::StubResult stub = codegen::write_stub(document.graph(), document.checked(), kernel);
        if (!stub.errors.empty()) {
            show_failure(&workspace_, qt(stub.errors.front()));
            return;
        }
    }
    workspace_.open_code(qt(document.interface(kernel)->file), &graph);
}

void Navigator::go_up()
{
    GraphPage *graph = workspace_.current_graph();
    if (graph && graph == workspace_.current_page())
        graph = graph->entered_from();
    if (graph)
        workspace_.show_page(graph);
}

void Navigator::show_header()
{
    GraphPage &graph = *workspace_.current_graph();
    const graphs::Kernel *kernel = kernel_at_hand(graph, *workspace_.current_page());
    if (!kernel) {
        emit reported(tr("Select a kernel to see its generated header."));
        return;
    }
    const QString title = qt(graph.document().interface(kernel->id)->function + ".gen.h");
    show_generated(graph, title, [id = kernel->id](const graphs::Plan &plan) -> std::string {
        const auto planned = std::ranges::find(plan.kernels, id, &graphs::PlanKernel::element);
        return planned == plan.kernels.end() ? "// The kernel is no longer in the graph.\n"
                                             : codegen::header_text(plan, planned->function);
    });
}

void Navigator::show_wiring()
{
    show_generated(*workspace_.current_graph(), "wiring.c", codegen::wiring_text);
}

void Navigator::show_generated(GraphPage &graph, const QString &title,
                               const std::function<std::string(const graphs::Plan &)> &generate)
{
    show_text(&graph, title, [&graph, generate] {
        const std::optional<graphs::Plan> &plan = graph.document().checked().plan;
        return plan ? generate(*plan) : "// This code appears once the graph has no errors.\n";
    });
}

CodePage *Navigator::show_text(GraphPage *graph, const QString &title, std::function<std::string()> text)
{
    CodePage *view = nullptr;
    for (Page *page : workspace_.pages())
        if (auto *code = qobject_cast<CodePage *>(page);
            code && code->graph() == graph && code->generated_title() == title)
            view = code;
    if (!view)
        view = workspace_.new_code();
    view->set_graph(graph);
    view->show_generated(title, std::move(text));
    workspace_.show_page(view);
    return view;
}

void Navigator::jump_to(GraphPage &graph, const graphs::Problem &problem)
{
    workspace_.show_page(&graph);
    if (!graph.document().is_readable()) {
        graph.text_pane()->editor().go_to(problem.position.line, problem.position.column);
        return;
    }
    graph.show_text(false);
    graph.document().select({});
    if (problem.element != 0)
        graph.canvas().reveal(problem.element);
    const ElementId owner = problem.element != 0 ? problem.element : graph.document().graph().id;
    emit field_wanted(problem.part != 0 ? problem.part : owner, problem.field);
}

void Navigator::jump_to(GraphPage *graph, const launch::Diagnostic &diagnostic)
{
    if (CodePage *page = workspace_.open_code(qt(diagnostic.file), graph))
        page->text_pane()->editor().go_to(diagnostic.line, diagnostic.column);
    else if (auto *written_in = qobject_cast<GraphPage *>(workspace_.find(qt(diagnostic.file))))
        jump_to(*written_in, fault_in_expression(written_in->document().graph(), diagnostic));
}

void Navigator::jump_to_name(GraphPage &root, std::string name)
{
    GraphPage *page = workspace_.descend(root, name);
    if (!page)
        return;
    const graphs::Graph &graph = page->document().graph();
    const graphs::PortRef port = graphs::PortRef::parse(name);
    if (const auto queue = std::ranges::find(graph.queues, port, &graphs::Queue::to);
        queue != graph.queues.end())
        page->canvas().reveal(queue->id);
    else if (const graphs::Kernel *kernel = graphs::find_name(graph.kernels, port.kernel))
        page->canvas().reveal(kernel->id);
}

} // namespace danbi::studio
