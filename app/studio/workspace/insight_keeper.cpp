// clangd only runs while its tab shows. So a window has one at most, and it reads headers that were saved
// meanwhile.
#include "app/studio/workspace/insight_keeper.h"

#include "app/services/launch/clangd.h"
#include "app/studio/document/document.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/code/code_insight.h"
#include "app/studio/panels/code/text_pane.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/session/clangd_client.h"
#include "app/studio/workspace/code_page.h"
#include "app/studio/workspace/graph_page.h"
#include "graphs/file/disk.h"

#include <QEvent>

namespace danbi::studio {
namespace {

constexpr int graph_pause_ms = 300;

} // namespace

InsightKeeper::InsightKeeper(CodePage &page)
    : QObject(&page), page_(page), timer_(single_shot(this, graph_pause_ms, [this] { refresh(); }))
{
    page.installEventFilter(this);
}

void InsightKeeper::refresh_soon()
{
    timer_->start(page_.text_pane()->editor().insight().is_running() ? graph_pause_ms : 0);
}

bool InsightKeeper::holds(const QString &file) const
{
    return generated_ && file.startsWith(QFileInfo(generated_->path()).canonicalFilePath() + '/');
}

bool InsightKeeper::eventFilter(QObject *, QEvent *event)
{
    if (event->type() == QEvent::Show || event->type() == QEvent::Hide)
        timer_->start(0);
    return false;
}

void InsightKeeper::refresh()
{
    CodeEditor &editor = page_.text_pane()->editor();
    if (!page_.isVisible() || page_.path().isEmpty() || !editor.holds_c() || clangd_program().isEmpty() ||
        !(generated_ ? *generated_ : generated_.emplace()).isValid()) {
        editor.insight().stop();
        given_.clear();
        return;
    }
    const std::filesystem::path source = std_path(page_.path()), folder = std_path(generated_->path());
    const GraphPage *graph = page_.graph();
    const launch::CodeContext context =
        graph ? launch::code_context(graph->document().graph(), graph->document().checked(),
                                     graph->document().path(), source, folder)
              : launch::code_context({}, {}, source, source, folder);
    std::string wanted;
    for (const std::string &word : context.command)
        wanted += word + '\0';
    for (const codegen::GeneratedFile &header : context.headers)
        wanted += header.name + '\0' + header.text;
    if (std::exchange(given_, wanted) == wanted)
        return;

    bool is_whole = true;
    for (const codegen::GeneratedFile &header : context.headers) {
        QDir().mkpath(qt_path((folder / header.name).parent_path()));
        is_whole = !graphs::save_file(folder / header.name, header.text) && is_whole;
    }
    editor.insight().start(page_.path(), context.command,
                           is_whole && context.is_compiled && !editor.isReadOnly());
}

} // namespace danbi::studio
