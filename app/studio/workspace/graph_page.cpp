// Joins a document, its canvas and its text.
#include "app/studio/workspace/graph_page.h"

#include "app/services/debug_client/received_graph.h"
#include "app/studio/canvas/canvas.h"
#include "app/studio/document/document.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/code/text_pane.h"
#include "app/studio/panels/widgets/banner.h"
#include "app/studio/panels/widgets/labels.h"
#include "graphs/file/placement.h"
#include "graphs/file/writer.h"
#include "graphs/model/lookup.h"

#include <QFileInfo>
#include <QStackedLayout>
#include <QTimer>
#include <QUndoStack>

#include <utility>

namespace danbi::studio {
namespace {

constexpr int typing_pause_ms = 300;

} // namespace

GraphPage::GraphPage()
    : document_(new Document(this)),
      canvas_(new Canvas(*document_)),
      text_banner_(new Banner),
      format_banner_(new Banner),
      views_(new QStackedLayout),
      typing_timer_(single_shot(this, typing_pause_ms, [this] { take_typed_text(); }))
{
    views_->addWidget(canvas_);
    layout()->addWidget(format_banner_);
    layout()->addWidget(text_banner_);
    static_cast<QBoxLayout *>(layout())->addLayout(views_, 1);
    setFocusProxy(canvas_);

    connect(document_, &Document::changed, this, &GraphPage::follow_document);
    connect(document_, &Document::edit_refused, this, [this] {
        text_banner_->say(tr("This graph came from an attached run, so it cannot be changed."),
                          {{tr("OK"), {}}});
    });
    connect(&document_->undo_stack(), &QUndoStack::indexChanged, this, &Page::state_changed);
}

GraphPage::~GraphPage()
{
    document_->undo_stack().disconnect(this);
    delete canvas_; // before its document
}

bool GraphPage::shows_text() const
{
    return views_->currentWidget() != canvas_;
}

void GraphPage::show_text(bool wanted)
{
    take_typed_text();
    wanted = wanted || !document_->is_readable();
    if (wanted && !pane_) {
        pane_ = new TextPane(CodeEditor::Language::toml);
        views_->addWidget(pane_);
        connect(&pane_->editor(), &CodeEditor::textChanged, typing_timer_, qOverload<>(&QTimer::start));
        connect(&pane_->editor(), &CodeEditor::textChanged, this, &Page::state_changed, Qt::QueuedConnection);
    }
    const bool was_shown = shows_text();
    views_->setCurrentWidget(wanted ? static_cast<QWidget *>(pane_) : canvas_);
    setFocusProxy(views_->currentWidget());
    explain_text();
    if (wanted && !was_shown)
        pane_->editor().forget_history();
    emit state_changed();
}

void GraphPage::take_typed_text()
{
    if (!pane_ || !pane_->editor().isModified())
        return;
    typing_timer_->stop();
    pane_->editor().setModified(false);
    document_->replace_text(tr("Edit the text"), pane_->editor().bytes().toStdString());
}

void GraphPage::follow_document()
{
    if (!shows_text() && !document_->is_readable())
        show_text(true);
    else if (shows_text())
        explain_text();
    emit edited();
}

// Brings the text and the messages in it up to date with the document.
void GraphPage::explain_text()
{
    if (!shows_text()) {
        text_banner_->hide();
        return;
    }
    CodeEditor &editor = pane_->editor();
    editor.setReadOnly(is_read_only());
    if (!editor.isModified()) {
        editor.load(QByteArray::fromStdString(document_->text()));
        editor.setModified(false);
    }
    if (document_->is_readable()) {
        editor.show_diagnostics({});
        text_banner_->say(tr("This is the text of the graph's file."),
                          {{tr("Show the diagram"), [this] { show_text(false); }}});
        return;
    }
    const graphs::Problem &fault = document_->checked().problems.front();
    editor.show_diagnostics({{.line = fault.position.line, .text = fault.message}});
    text_banner_->say(tr("This file cannot be shown as a diagram. Line %1: %2")
                          .arg(QString::number(std::max(fault.position.line, 1)), qt(fault.message)));
}

void GraphPage::set_entered_from(GraphPage *parent, ElementId kernel)
{
    for (const GraphPage *above = parent; above; above = above->parent_)
        if (above == this)
            return; // a subgraph that includes itself
    parent_ = parent;
    card_ = kernel;
}

GraphPage *GraphPage::entered_from() const
{
    return parent_ && graphs::find_id(parent_->document().graph().kernels, card_) ? parent_.data() : nullptr;
}

GraphPage *GraphPage::root()
{
    GraphPage *parent = entered_from();
    return parent ? parent->root() : this;
}

std::string GraphPage::scope() const
{
    const GraphPage *parent = entered_from();
    return parent ? scoped_name(parent->scope(),
                                graphs::find_id(parent->document().graph().kernels, card_)->name)
                  : "";
}

void GraphPage::set_live_run(const LiveRun *run)
{
    const std::pair wanted{run, scope()};
    if (std::exchange(overlay_, wanted) != wanted)
        canvas_->set_live_run(run, wanted.second);
}

std::vector<const graphs::Kernel *> GraphPage::kernels_in(const QString &source) const
{
    const QFileInfo wanted(source);
    const std::string name = std_path(source).filename();
    std::vector<const graphs::Kernel *> kernels;
    for (const graphs::Kernel &kernel : document_->graph().kernels) {
        const std::string &file = document_->interface(kernel.id)->file;
        if (kernel.use.empty() && file.ends_with(name) && QFileInfo(qt(file)) == wanted)
            kernels.push_back(&kernel);
    }
    return kernels;
}

bool GraphPage::is_read_only() const
{
    return debug_client::is_received(std_path(path()));
}

QString GraphPage::title() const
{
    return is_read_only() ? tr("%1 (attached)").arg(Page::title()) : Page::title();
}

QByteArray GraphPage::contents()
{
    take_typed_text();
    return QByteArray::fromStdString(document_->text());
}

std::function<QByteArray()> GraphPage::snapshot()
{
    if (shows_text())
        return Page::snapshot();
    return [graph = document_->graph()] {
        return QByteArray::fromStdString(graphs::write_graph(graphs::with_new_elements_placed(graph)));
    };
}

TextPane *GraphPage::text_pane() const
{
    return shows_text() ? pane_ : nullptr;
}

void GraphPage::look_at_disk()
{
    Page::look_at_disk();
    decltype(dependencies_) now;
    for (const std::filesystem::path &file : document_->checked().files)
        now[file] = graphs::stamp_of(file);
    if (std::exchange(dependencies_, now) != now)
        document_->recheck();
}

bool GraphPage::has_edits() const
{
    return !is_read_only() && (document_->is_modified() || (pane_ && pane_->editor().isModified()));
}

void GraphPage::mark_saved()
{
    document_->undo_stack().setClean();
    if (document_->has_old_format() && !is_read_only())
        format_banner_->say(tr("This file is in an older format, and was upgraded as it opened. The file "
                               "changes only when you save."),
                            {{tr("OK"), {}}});
    else
        format_banner_->hide();
}

void GraphPage::read_first(const QByteArray &bytes)
{
    replace_contents(bytes);
    document_->undo_stack().clear();
}

void GraphPage::replace_contents(const QByteArray &bytes)
{
    take_typed_text();
    document_->replace_text(tr("Load"), bytes.toStdString());
}

void GraphPage::set_path(const QString &path)
{
    Page::set_path(path);
    document_->set_locked(is_read_only());
    document_->set_path(std_path(path));
}

} // namespace danbi::studio
