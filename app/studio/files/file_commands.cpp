// The File menu's commands.
#include "app/studio/files/file_commands.h"

#include "app/services/launch/resources.h"
#include "app/studio/canvas/picture.h"
#include "app/studio/canvas/theme.h"
#include "app/studio/document/document.h"
#include "app/studio/document/strings.h"
#include "app/studio/files/build_preparation.h"
#include "app/studio/panels/code/text_pane.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/workspace/code_page.h"
#include "app/studio/workspace/graph_page.h"
#include "app/studio/workspace/installed_examples.h"
#include "app/studio/workspace/prompts.h"
#include "app/studio/workspace/recent_files.h"
#include "app/studio/workspace/relocation.h"
#include "app/studio/workspace/workspace.h"
#include "codegen/export.h"
#include "codegen/graph_files.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QUndoStack>

namespace danbi::studio {
namespace {

// What dialogs start from: `file`, or for an installed example a file of its name at home.
QString writable_path(const QString &file)
{
    return is_installed_example(file) ? QDir::home().filePath(QFileInfo(file).fileName()) : file;
}

// Gives an absolute path, or nothing if the user cancels. A relative answer is taken from the graph's folder.
// No stock dialog takes both a folder that is yet to be made and one that exists.
QString choose_export_folder(QWidget *parent, const QString &graph_file)
{
    const QFileInfo graph(graph_file);
    const QString name = graph.completeBaseName() + "-export";
    QDialog dialog(parent);
    auto *folder = new QLineEdit(graph.dir().filePath(name));
    auto *browse = new QPushButton(QDialog::tr("&Browse…"));
    auto *buttons = dialog_buttons(dialog, QDialogButtonBox::Cancel);
    QPushButton *accept = buttons->addButton(QDialog::tr("&Export"), QDialogButtonBox::AcceptRole);
    folder->setAccessibleName(QDialog::tr("Folder"));

    auto *layout = new QGridLayout(&dialog);
    layout->setContentsMargins(18, 16, 18, 14);
    layout->setSpacing(10);
    layout->addWidget(title_label(QDialog::tr("Export %1").arg(graph.fileName())), 0, 0, 1, 2);
    layout->addWidget(
        paragraph(QDialog::tr("Writes a C project that builds with make or CMake, without Qt. "
                              "Name a new folder, or an earlier export to bring it up to date.")),
        1, 0, 1, 2);
    layout->addWidget(folder, 2, 0);
    layout->addWidget(browse, 2, 1);
    layout->addWidget(buttons, 3, 0, 1, 2);
    accept->setDefault(true);

    QObject::connect(folder, &QLineEdit::textChanged, accept,
                     [accept](const QString &text) { accept->setDisabled(text.trimmed().isEmpty()); });
    QObject::connect(browse, &QPushButton::clicked, folder, [&] {
        const QString holder =
            QFileDialog::getExistingDirectory(&dialog, QDialog::tr("Make the project inside"), graph.path());
        if (!holder.isEmpty())
            folder->setText(holder.endsWith('/' + name) ? holder : QDir(holder).filePath(name));
    });
    constexpr int width = 560;
    dialog.setWindowTitle(QDialog::tr("Export"));
    dialog.resize(width, dialog.heightForWidth(width));
    return dialog.exec() == QDialog::Accepted ? graph.dir().absoluteFilePath(folder->text()) : QString();
}

} // namespace

FileCommands::FileCommands(Workspace &workspace) : workspace_(workspace)
{
    connect(
        &workspace, &Workspace::close_requested, this, [this](Page *page) { close(*page); },
        Qt::QueuedConnection);
    connect(&workspace, &Workspace::failed, this, &FileCommands::succeeded);
}

void FileCommands::open()
{
    const QString filters =
        tr("Graphs and kernels (*.danbi *.c *.h *.cpp *.cc *.cxx *.hpp *.py);;All files (*)");
    for (const QString &file :
         QFileDialog::getOpenFileNames(&workspace_, tr("Open"), usual_folder(), filters))
        workspace_.open_chosen(file);
}

bool FileCommands::save(Page &page)
{
    emit about_to_save();
    if (page.path().isEmpty() || (page.is_modified() && is_installed_example(page.path())))
        return save_as(page);
    page.look_at_disk();
    if (page.is_in_conflict() &&
        ask(&workspace_, tr("%1 has changed on disk. Overwrite it?").arg(page.title()),
            tr("The changes that were made outside this window would be lost."), {tr("Overwrite")},
            DefaultAnswer::cancel) != 0)
        return false;
    if (!page.is_modified())
        return true;
    const bool is_saved = succeeded(page.save());
    emit saved();
    return is_saved;
}

bool FileCommands::save_as(Page &page)
{
    emit about_to_save();
    auto *graph = qobject_cast<GraphPage *>(&page);
    const QString suggestion =
        page.path().isEmpty() ? usual_folder() + "/untitled" : writable_path(page.path());
    const QString ending = QFileInfo(page.path()).suffix();
    const QString path = choose_new_file(
        graph ? tr("Save the graph") : tr("Save the code"), suggestion,
        {graph ? tr("Graphs (*.danbi)") : tr("Code (*.%1)").arg(ending.isEmpty() ? "c" : ending)});
    if (path.isEmpty())
        return false;
    if (const Page *other = workspace_.find(path); other && other != &page)
        return succeeded(
            tr("%1 is open in another tab. Close that first, or choose another name.").arg(path));
    if (!graph)
        return succeeded(page.save_as(path));
    if (!relocate(*graph, path))
        return false;
    note_recent_file(path);
    return true;
}

bool FileCommands::relocate(GraphPage &graph, const QString &path)
{
    const Relocation relocation = plan_relocation(graph.document(), std_path(path));
    if (!succeeded(qt(copy_files(relocation))))
        return false;
    const bool redirected = graph.document().edit(tr("Bring the kernels along"), relocation.redirect);
    if (!succeeded(graph.save_as(path))) {
        if (redirected)
            graph.document().undo_stack().undo();
        return false;
    }
    for (const auto &[from, to] : relocation.copies)
        if (Page *page = workspace_.find(qt_path(from)); page && page != &graph) {
            if (qobject_cast<CodePage *>(page) && is_installed_example(page->path()))
                page->text_pane()->editor().setReadOnly(false);
            page->follow_copy(qt_path(to));
        }
    if (!relocation.copies.empty())
        emit reported(
            tr("Saved %1, and copied its kernels to %2.").arg(graph.title(), qt_path(relocation.folder)));
    return true;
}

bool FileCommands::save_all()
{
    emit about_to_save();
    return std::ranges::all_of(workspace_.pages(),
                               [this](Page *page) { return !page->is_modified() || save(*page); });
}

bool FileCommands::save_for(GraphPage &graph)
{
    if (graph.is_read_only()) {
        emit reported(tr("This graph came from an attached run, without its code, so it cannot be built."));
        return false;
    }
    const auto is_saved = [this](Page *page) { return page->path().isEmpty() || save(*page); };
    if (!save(graph) || !std::ranges::all_of(workspace_.pages(), is_saved))
        return false;
    graph.document().recheck();
    return true;
}

bool FileCommands::close(Page &page)
{
    if (!may_close({&page}))
        return false;
    workspace_.remove(&page);
    return true;
}

bool FileCommands::may_close(const QList<Page *> &pages)
{
    emit about_to_save();
    QList<Page *> unsaved;
    QStringList titles;
    for (Page *page : pages)
        if (page->is_modified()) {
            unsaved << page;
            titles << page->title();
        }
    if (unsaved.isEmpty())
        return true;
    const int answer = ask(&workspace_, tr("Save the changes to %1?").arg(titles.join(", ")),
                           tr("They are lost if you do not."), {tr("&Save"), tr("&Discard")});
    return answer == 1 ||
           (answer == 0 && std::ranges::all_of(unsaved, [this](Page *page) { return save(*page); }));
}

void FileCommands::export_project(GraphPage &graph)
{
    if (!save_for(graph))
        return;
    if (const QString obstacle = prepare_to_build(graph.document(), true); !obstacle.isEmpty()) {
        emit refused(obstacle);
        return;
    }
    const graphs::Plan plan = *graph.document().checked().plan;
    const auto files = codegen::graph_files(graph.document().graph(), graph.document().path(),
                                            graph.document().checked().files);
    const QString folder = choose_export_folder(&workspace_, writable_path(graph.path()));
    if (folder.isEmpty())
        return;
    const launch::Resources &resources = launch::resources();
    const codegen::ExportResult result = codegen::export_project(
        plan, files, std_path(folder), {resources.runtime_source, resources.license, resources.libraries},
        plan.is_subgraph ? codegen::Product::library : codegen::Product::program);
    if (succeeded(qt(result.error)))
        emit reported(tr("Exported to %1. There, run: make -j4 && %2")
                          .arg(folder, qt(codegen::shell_word(
                                           "build/" + (plan.is_subgraph ? "example" : result.program)))));
}

void FileCommands::export_picture(GraphPage &graph)
{
    const QString path = choose_new_file(tr("Save a picture"),
                                         usual_folder() + '/' + QFileInfo(graph.title()).completeBaseName(),
                                         {tr("SVG (*.svg)"), tr("PNG (*.png)"), tr("PDF (*.pdf)")});
    if (!path.isEmpty() &&
        succeeded(
            qt(draw_to_file(graph.document(), std_path(path), {.theme = &Theme::current()}).value_or(""))))
        emit reported(tr("Saved the picture %1.").arg(path));
}

bool FileCommands::succeeded(const QString &failure)
{
    if (!failure.isEmpty())
        show_failure(&workspace_, failure);
    return failure.isEmpty();
}

// A name typed with no suffix gets the first one of the chosen filter.
QString FileCommands::choose_new_file(const QString &title, const QString &suggestion,
                                      const QStringList &filters)
{
    QFileDialog dialog(&workspace_, title, QFileInfo(suggestion).path());
    const auto use_suffix_of = [&dialog](const QString &filter) {
        dialog.setDefaultSuffix(filter.section("*.", 1, 1).chopped(1));
    };
    connect(&dialog, &QFileDialog::filterSelected, &dialog, use_suffix_of);
    use_suffix_of(filters.front());
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    dialog.selectFile(QFileInfo(suggestion).fileName());
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

QString FileCommands::usual_folder() const
{
    const Page *page = workspace_.current_page();
    return page && !page->path().isEmpty() ? QFileInfo(writable_path(page->path())).path()
                                           : QDir::currentPath();
}

} // namespace danbi::studio
