#include "app/studio/controllers/line_controller.h"

#include "app/services/launch/invocation.h"
#include "app/studio/controllers/run_controller.h"
#include "app/studio/document/document.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/code/gutter.h"
#include "app/studio/panels/code/text_pane.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/workspace/code_page.h"
#include "app/studio/workspace/graph_page.h"
#include "app/studio/workspace/workspace.h"

#include <QFileInfo>

namespace danbi::studio {
namespace {

bool holds_c(const Page *page)
{
    return qobject_cast<const CodePage *>(page) && !page->path().isEmpty() && !page->path().endsWith(".py") &&
           !page->path().endsWith(".toml");
}

// A library's frame may name a file that is not here, and an included file may have any ending. The first
// would bring up a dialog at each step, and the second would be opened as a graph.
bool has_source_to_show(const launch::Frame &frame)
{
    const QFileInfo file(qt(frame.file));
    return file.isFile() && file.isReadable() && is_code_file(file);
}

std::string text_in(const Page &page)
{
    return page.text_pane()->editor().text().toStdString();
}

} // namespace

LineController::LineController(Workspace &workspace, RunController &runs, const Debugger &debugger)
    : workspace_(workspace), runs_(runs), debugger_(runs.session(), debugger)
{
    runs.needs_debugger = [this] {
        return has_breakpoint_in_run() && LineDebugger::what_is_missing().isEmpty();
    };
    connect(&runs, &RunController::graph_changed, this, [this] {
        sources_.reset();
        debugger_.forget_crash();
    });
    connect(&runs, &RunController::starting, this, &LineController::prepare);
    connect(&runs.session(), &RunSession::greeted, this, [this] {
        if (!runs_.is_debug_run() && has_breakpoint_in_run() && !LineDebugger::what_is_missing().isEmpty())
            emit reported(LineDebugger::what_is_missing());
    });
    // This comes after the other listeners, which bring the problems to the front.
    connect(
        &runs, &RunController::ended, this,
        [this] {
            if (debugger_.stop() && !debugger_.is_in_firing())
                emit debugger_.stopped();
        },
        Qt::QueuedConnection);

    connect(&workspace, &Workspace::page_added, this, &LineController::watch);
    connect(&workspace, &Workspace::removing, this, [this](const Page *page) {
        if (holds_c(page)) // Its edits may be discarded with it.
            debugger_.breakpoints().follow(canonical_file(page->path()), text_on_disk(page->path()));
    });
    connect(&debugger_.breakpoints(), &LineBreakpoints::changed, this, &LineController::mark_all);
    connect(&debugger_, &LineDebugger::changed, this, &LineController::mark_all);
    connect(&debugger_, &LineDebugger::reported, this, &LineController::reported);
    connect(&debugger_, &LineDebugger::stopped, this, [this] {
        emit panel_wanted();
        show_frame(0);
    });
}

bool LineController::is_code_in_front() const
{
    return holds_c(workspace_.current_page());
}

void LineController::toggle_breakpoint()
{
    int line = 0, column = 0;
    Page &page = *workspace_.current_page();
    page.text_pane()->editor().getCursorPosition(&line, &column);
    toggle(page, line + 1);
}

void LineController::show_frame(int index)
{
    frame_ = index;
    if (const launch::Frame *shown = frame(); shown && has_source_to_show(*shown))
        if (const CodePage *page = workspace_.open_code(qt(shown->file), runs_.graph()))
            show_line(page->path(), debugger_.line_in(text_in(*page), *shown));
    mark_all();
}

// The view moves only if the line is outside it, so that the code stands still from step to step.
void LineController::show_line(const QString &file, int line)
{
    if (const CodePage *page = workspace_.open_code(file, nullptr)) {
        CodeEditor &editor = page->text_pane()->editor();
        const int first = editor.firstVisibleLine();
        editor.setCursorPosition(line - 1, 0);
        if (editor.firstVisibleLine() != first)
            editor.SendScintilla(CodeEditor::SCI_VERTICALCENTRECARET);
    }
}

void LineController::watch(Page *page)
{
    if (!qobject_cast<CodePage *>(page))
        return;
    connect(new Gutter(page->text_pane()->editor()), &Gutter::clicked, this,
            [this, page](int line) { toggle(*page, line); });
    const auto follow = [this, page] {
        if (const QString file = canonical_file(page->path()); debugger_.breakpoints().has_any_in(file))
            debugger_.breakpoints().follow(file, text_in(*page));
        mark(*page);
    };
    // Loading a file removes all its lines and adds them again, which must count as one edit.
    QTimer *timer = single_shot(page, 0, [follow, self = QPointer(this)] {
        if (self)
            follow();
    });
    connect(page, &Page::edited, timer, qOverload<>(&QTimer::start));
    follow();
}

void LineController::toggle(Page &page, int line)
{
    if (!holds_c(&page)) {
        emit reported(tr("Only a line of a saved file of C or C++ can have a breakpoint."));
        return;
    }
    debugger_.breakpoints().toggle(canonical_file(page.path()), line, text_in(page));
    if (const QString missing = LineDebugger::what_is_missing(); !missing.isEmpty())
        emit reported(missing);
}

void LineController::mark(Page &page) const
{
    if (!holds_c(&page))
        return;
    const QString file = canonical_file(page.path());
    std::vector<Gutter::Mark> marks;
    for (const LineBreakpoints::Entry &entry : debugger_.breakpoints().entries())
        if (entry.file == file)
            marks.push_back({entry.line, entry.enabled && entry.fault.isEmpty() ? Gutter::breakpoint
                                                                                : Gutter::idle_breakpoint});
    if (const launch::Frame *shown = frame(); shown && canonical_file(qt(shown->file)) == file) {
        const bool is_crash = debugger_.stop()->reason == debug_client::LineStop::Reason::crash;
        marks.push_back({debugger_.line_in(text_in(page), *shown), frame_ > 0 || debugger_.is_waiting()
                                                                       ? Gutter::calling_line
                                                                   : is_crash ? Gutter::crashed_line
                                                                              : Gutter::present_line});
    }
    if (auto *gutter = page.text_pane()->editor().findChild<Gutter *>())
        gutter->show_marks(std::move(marks));
}

void LineController::mark_all() const
{
    for (Page *page : workspace_.pages())
        mark(*page);
}

void LineController::prepare()
{
    debugger_.prepare(runs_.is_debug_run() ? sources() : QStringList());
}

const QStringList &LineController::sources()
{
    if (sources_)
        return *sources_;
    sources_.emplace();
    if (const graphs::Plan *plan = runs_.graph() ? runs_.graph()->document().plan() : nullptr)
        for (const runtime::FileUse &source : launch::sources_of(*plan))
            *sources_ << canonical_file(qt_path(source.path));
    return *sources_;
}

bool LineController::has_breakpoint_in_run()
{
    return std::ranges::any_of(debugger_.breakpoints().entries(),
                               [this](const LineBreakpoints::Entry &entry) {
                                   return entry.enabled && sources().contains(entry.file);
                               });
}

const launch::Frame *LineController::frame() const
{
    const debug_client::LineStop *stop = debugger_.stop();
    return stop && frame_ >= 0 && frame_ < std::ssize(stop->stack) ? &stop->stack[frame_] : nullptr;
}

} // namespace danbi::studio
