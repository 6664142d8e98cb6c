#include "app/studio/workspace/open_tabs.h"

#include "app/studio/document/strings.h"
#include "app/studio/panels/code/text_pane.h"
#include "app/studio/workspace/code_page.h"
#include "app/studio/workspace/graph_page.h"
#include "app/studio/workspace/workspace.h"

#include <QFileInfo>
#include <QSettings>

namespace danbi::studio {
namespace {

constexpr auto tabs_key = "window/tabs";

// Ties a subgraph to the card that it was entered from, and code to its graph, so that F5 runs what it did.
void reconnect(Workspace &workspace, Page &page, const QVariantMap &tab)
{
    auto *graph = qobject_cast<GraphPage *>(workspace.find(tab["graph"].toString()));
    if (auto *code = qobject_cast<CodePage *>(&page)) {
        workspace.open_code(page.path(), graph);
        code->text_pane()->editor().go_to(tab["line"].toInt(), tab["column"].toInt());
    } else if (graph) {
        std::string name = tab["scope"].toString().toStdString() + '/';
        workspace.descend(*graph, name);
    }
}

} // namespace

void remember_tabs(const Workspace &workspace)
{
    QVariantList tabs;
    for (Page *page : workspace.pages()) {
        auto *graph = qobject_cast<GraphPage *>(page);
        if (page->path().isEmpty() || (graph && graph->is_read_only()))
            continue;
        QVariantMap tab{{"path", page->path()}, {"in_front", page == workspace.current_page()}};
        if (const auto *code = qobject_cast<CodePage *>(page)) {
            const CodeEditor &editor = code->text_pane()->editor();
            const long cursor = editor.SendScintilla(CodeEditor::SCI_GETCURRENTPOS);
            const auto from_one = [&](unsigned question) {
                return static_cast<int>(editor.SendScintilla(question, cursor)) + 1;
            };
            tab.insert({{"graph", code->graph() ? code->graph()->path() : ""},
                        {"line", from_one(CodeEditor::SCI_LINEFROMPOSITION)},
                        {"column", from_one(CodeEditor::SCI_GETCOLUMN)}});
        } else if (graph && graph->entered_from()) {
            tab.insert({{"graph", graph->root()->path()}, {"scope", qt(graph->scope())}});
        }
        tabs << tab;
    }
    QSettings().setValue(tabs_key, tabs);
}

void restore_tabs(Workspace &workspace, const QStringList &named)
{
    QList<QVariantMap> tabs;
    for (const QVariant &each : QSettings().value(tabs_key).toList())
        if (const QFileInfo file(each.toMap()["path"].toString()); file.isFile() && file.isReadable())
            tabs << each.toMap();
    const auto was_open = [&](const QString &file) {
        return std::ranges::any_of(tabs, [&](const QVariantMap &tab) {
            return QFileInfo(tab["path"].toString()) == QFileInfo(file);
        });
    };
    if (!std::ranges::all_of(named, was_open))
        return;
    // If one of these files ends the editor, the next start must not open it again.
    QSettings().remove(tabs_key);

    QList<Page *> pages;
    for (const QVariantMap &tab : tabs)
        pages << workspace.open(tab["path"].toString());
    Page *in_front = nullptr;
    for (qsizetype i = 0; i < tabs.size(); ++i) {
        if (pages[i])
            reconnect(workspace, *pages[i], tabs[i]);
        if (tabs[i]["in_front"].toBool())
            in_front = pages[i];
    }
    if (in_front)
        workspace.show_page(in_front);
}

} // namespace danbi::studio
