// Opens, finds and labels pages.
#include "app/studio/workspace/workspace.h"

#include "app/services/launch/resources.h"
#include "app/studio/document/document.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/code/text_pane.h"
#include "app/studio/panels/look/icons.h"
#include "app/studio/panels/start_page.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/workspace/code_page.h"
#include "app/studio/workspace/graph_page.h"
#include "app/studio/workspace/installed_examples.h"
#include "app/studio/workspace/recent_files.h"
#include "graphs/model/lookup.h"

#include <QDir>
#include <QTabBar>
#include <QTabWidget>
#include <QTimer>

namespace danbi::studio {
namespace {

// Polled, since a watch on a file ends when another editor saves by renaming, and network drives send no
// events.
constexpr int disk_period_ms = 500;

bool is_part_of_the_product(const QFileInfo &file)
{
    const launch::Resources &resources = launch::resources();
    return std::ranges::any_of(
        std::array{resources.packs, resources.runtime_include}, [&](const auto &folder) {
            const QString canonical = QFileInfo(qt_path(folder)).canonicalFilePath();
            return !canonical.isEmpty() && file.canonicalFilePath().startsWith(canonical + '/');
        });
}

// For C that was opened on its own, before or after its graph.
void give_code_its_graphs(const QList<Page *> &pages)
{
    for (Page *page : pages) {
        auto *code = qobject_cast<CodePage *>(page);
        if (!code || code->graph() || code->path().isEmpty())
            continue;
        for (Page *other : pages)
            if (auto *graph = qobject_cast<GraphPage *>(other);
                graph && !graph->kernels_in(code->path()).empty())
                code->set_graph(graph);
    }
}

} // namespace

Workspace::Workspace() : start_page_(new StartPage), tabs_(new QTabWidget)
{
    tabs_->setDocumentMode(true);
    tabs_->setTabsClosable(true);
    tabs_->setMovable(true);
    tabs_->tabBar()->setAccessibleName(tr("Open files"));
    tabs_->tabBar()->setFocusPolicy(Qt::NoFocus);
    addWidget(start_page_);
    addWidget(tabs_);
    start_page_->set_recent_files(recent_files());

    connect(start_page_, &StartPage::file_chosen, this, &Workspace::open_chosen);
    connect(tabs_, &QTabWidget::tabCloseRequested, this,
            [this](int index) { emit close_requested(pages()[index]); });
    connect(tabs_, &QTabWidget::currentChanged, this, [this] {
        if (Page *page = current_page())
            page->setFocus();
        emit current_changed();
    });
    auto *timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, &Workspace::look_at_disk);
    timer->start(disk_period_ms);
}

Workspace::~Workspace()
{
    tabs_->disconnect(this);
}

QList<Page *> Workspace::pages() const
{
    QList<Page *> all;
    for (int i = 0; i < tabs_->count(); ++i)
        all << static_cast<Page *>(tabs_->widget(i));
    return all;
}

Page *Workspace::current_page() const
{
    return static_cast<Page *>(tabs_->currentWidget());
}

GraphPage *Workspace::current_graph() const
{
    const auto *code = qobject_cast<CodePage *>(current_page());
    return code ? code->graph() : qobject_cast<GraphPage *>(current_page());
}

Page *Workspace::find(const QString &path) const
{
    for (Page *page : pages())
        if (!page->path().isEmpty() &&
            (page->path() == path || (QFileInfo::exists(path) && QFileInfo(page->path()) == QFileInfo(path))))
            return page;
    return nullptr;
}

GraphPage *Workspace::new_graph()
{
    auto *page = new GraphPage;
    add(page);
    return page;
}

CodePage *Workspace::new_code()
{
    auto *page = new CodePage;
    add(page);
    return page;
}

Page *Workspace::open(const QString &path)
{
    if (Page *page = find(path)) {
        show_page(page);
        return page;
    }
    const QFileInfo file(QDir::cleanPath(QDir().absoluteFilePath(path)));
    const bool is_manifest = file.fileName() == qt(graphs::manifest_name);
    const bool is_code = is_manifest || is_code_file(file);
    std::unique_ptr<Page> page(is_code ? static_cast<Page *>(new CodePage(path)) : new GraphPage);
    if (const QString failure = page->open(file.filePath()); !failure.isEmpty()) {
        emit failed(failure);
        return nullptr;
    }
    if (is_code)
        page->text_pane()->editor().setReadOnly(is_part_of_the_product(file) || is_installed_example(path));
    else
        note_recent_file(file.filePath());
    give_code_its_graphs(pages() << page.get());
    add(page.get());
    return page.release();
}

void Workspace::open_chosen(const QString &path)
{
    const QString file = is_installed_example(path) ? offer_copy_of_example(this, path) : path;
    if (!file.isEmpty())
        open(file);
}

CodePage *Workspace::open_code(const QString &path, GraphPage *graph)
{
    auto *page = qobject_cast<CodePage *>(open(path));
    if (page && graph && (!page->graph() || !graph->kernels_in(path).empty())) {
        page->set_graph(graph);
        emit current_changed();
    }
    return page;
}

GraphPage *Workspace::enter_subgraph(GraphPage &parent, ElementId kernel)
{
    auto *page = qobject_cast<GraphPage *>(open(qt(parent.document().interface(kernel)->file)));
    if (page) {
        page->set_entered_from(&parent, kernel);
        label(page);
        emit current_changed();
    }
    return page;
}

GraphPage *Workspace::descend(GraphPage &root, std::string &name)
{
    show_page(&root);
    const std::size_t slash = name.find('/');
    if (slash == std::string::npos)
        return &root;
    const graphs::Kernel *card = graphs::find_name(root.document().graph().kernels, name.substr(0, slash));
    GraphPage *inner = card && card->uses_subgraph() ? enter_subgraph(root, card->id) : nullptr;
    name.erase(0, slash + 1);
    return inner ? descend(*inner, name) : nullptr;
}

void Workspace::show_page(Page *page)
{
    setCurrentWidget(tabs_);
    tabs_->setCurrentWidget(page);
    page->setFocus();
}

void Workspace::show_neighbour(int step)
{
    if (const int count = tabs_->count(); count > 0)
        tabs_->setCurrentIndex((tabs_->currentIndex() + step + count) % count);
}

void Workspace::remove(Page *page)
{
    if (auto *code = qobject_cast<CodePage *>(page); code && code->graph() && page == current_page())
        show_page(code->graph());
    emit removing(page);
    tabs_->removeTab(tabs_->indexOf(page));
    delete page;
    if (tabs_->count() == 0) {
        start_page_->set_recent_files(recent_files());
        setCurrentWidget(start_page_);
        start_page_->setFocus();
    }
    emit current_changed();
}

void Workspace::look_at_disk()
{
    for (Page *page : pages())
        page->look_at_disk();
}

void Workspace::add(Page *page)
{
    connect(page, &Page::state_changed, this, [this, page] {
        label(page);
        if (page == current_page())
            emit current_changed();
    });
    tabs_->addTab(page, icon(qobject_cast<GraphPage *>(page) ? "graph" : "code"), {});
    label(page);
    emit page_added(page);
    if (auto *graph = qobject_cast<GraphPage *>(page))
        emit graph_added(graph);
    show_page(page);
}

void Workspace::label(Page *page)
{
    QString text = page->title();
    if (const auto *graph = qobject_cast<GraphPage *>(page); graph && graph->entered_from())
        text = tr("%1 as %2").arg(text, qt(graph->scope()));
    const int index = tabs_->indexOf(page);
    tabs_->setTabText(index, without_mnemonic(text) + (page->is_modified() ? " •" : ""));
    tabs_->setTabToolTip(index, plain_tooltip(page->path()));
}

} // namespace danbi::studio
