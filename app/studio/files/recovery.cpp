// All of a window's unsaved pages are one file, replaced atomically, so a kill leaves a whole set.
#include "app/studio/files/recovery.h"

#include "app/studio/document/strings.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/workspace/code_page.h"
#include "app/studio/workspace/graph_page.h"
#include "app/studio/workspace/workspace.h"
#include "graphs/file/disk.h"
#include "graphs/file/private_folder.h"

#include <QCborArray>
#include <QCborMap>
#include <QDir>
#include <QLockFile>
#include <QStandardPaths>
#include <QUuid>

#include <utility>

namespace danbi::studio {
namespace {

constexpr int autosave_delay_ms = 1000;
constexpr auto work_file = "/unsaved.cbor";

QDir all_folders()
{
    return QStandardPaths::writableLocation(QStandardPaths::AppLocalDataLocation) + "/recovery";
}

// The folders above each window's own, from the top. The first holds the history too.
std::vector<std::filesystem::path> shared_folders()
{
    const std::filesystem::path recovery = std_path(all_folders().path());
    return {recovery.parent_path().parent_path(), recovery.parent_path(), recovery};
}

// Returns the cause of a failure.
std::optional<std::string> make_private(const QString &folder)
{
    try {
        for (const std::filesystem::path &above : shared_folders())
            graphs::make_private_folder(above);
        graphs::make_private_folder(std_path(folder));
        return std::nullopt;
    } catch (const std::runtime_error &fault) {
        return fault.what();
    }
}

// Null if a living editor holds it.
std::unique_ptr<QLockFile> take_lock(const QString &folder)
{
    auto lock = std::make_unique<QLockFile>(folder + "/lock");
    lock->setStaleLockTime(0); // only its owner's death makes it stale, never its age
    return lock->tryLock() ? std::move(lock) : nullptr;
}

struct UnsavedPage {
    QCborMap facts;
    std::function<QByteArray()> contents;
};

std::optional<std::string> write_pages(const std::vector<UnsavedPage> &pages, const QString &file)
{
    if (pages.empty()) {
        QFile::remove(file);
        return std::nullopt;
    }
    QCborArray entries;
    for (const UnsavedPage &page : pages) {
        QCborMap entry = page.facts;
        entry[QString("contents")] = page.contents();
        entries << entry;
    }
    auto failure = graphs::save_file(std_path(file), entries.toCborValue().toCbor().toStdString());
    graphs::close_to_others(std_path(file));
    return failure;
}

} // namespace

Recovery::Recovery(Workspace &workspace)
    : workspace_(workspace),
      folder_(all_folders().filePath(QUuid::createUuid().toString(QUuid::Id128))),
      timer_(single_shot(this, autosave_delay_ms, [this] { start_writing(); }))
{
    for (const std::filesystem::path &folder : shared_folders())
        graphs::close_to_others(folder);
    connect(&workspace, &Workspace::page_added, this, [this](Page *page) {
        connect(page, &Page::edited, this, [this] {
            if (!timer_->isActive())
                timer_->start(autosave_delay_ms);
        });
        connect(page, &Page::saved, this, [this] { timer_->start(0); });
    });
    connect(&workspace, &Workspace::removing, this, [this] { timer_->start(0); });
}

Recovery::~Recovery()
{
    if (written_.valid())
        written_.wait();
    if (std::exchange(lock_, nullptr))
        QDir(folder_).removeRecursively();
}

void Recovery::start_writing()
{
    std::vector<UnsavedPage> pages;
    for (Page *page : workspace_.pages())
        if (page->is_modified())
            pages.push_back({{{"path", page->path()},
                              {"is_graph", qobject_cast<GraphPage *>(page) != nullptr},
                              {"base", page->base_digest()}},
                             page->snapshot()});
    const std::optional<std::string> no_folder = pages.empty() ? std::nullopt : make_private(folder_);
    if (!pages.empty() && !no_folder && !lock_)
        lock_ = take_lock(folder_);
    if (written_.valid())
        written_.wait();
    written_ = std::async(
        std::launch::async, [this, no_folder, pages = std::move(pages), file = folder_ + work_file] {
            const std::optional<std::string> failure = no_folder ? no_folder : write_pages(pages, file);
            if (failure)
                emit failed(tr("Autosave failed: %1").arg(qt(*failure)));
            return !failure;
        });
}

void Recovery::restore()
{
    for (const QFileInfo &entry :
         all_folders().entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Time | QDir::Reversed)) {
        std::unique_ptr<QLockFile> lock = take_lock(entry.filePath());
        if (!lock)
            continue;
        restore_from(entry.filePath() + work_file);
        // The old copy goes only once the work is safe in ours.
        start_writing();
        if (written_.get()) {
            QFile::remove(entry.filePath() + work_file);
            lock.reset();
            QDir(entry.filePath()).removeRecursively();
        }
    }
}

void Recovery::restore_from(const QString &file)
{
    QFile input(file);
    if (!input.open(QIODevice::ReadOnly))
        return;
    for (const QCborValue entry : QCborValue::fromCbor(input.readAll()).toArray()) {
        const QString path = entry["path"].toString();
        Page *page = QFileInfo(path).isReadable() ? workspace_.open(path) : nullptr;
        // A page that is modified holds another dead editor's version of the same file.
        if (!page || page->is_modified())
            page = entry["is_graph"].toBool() ? static_cast<Page *>(workspace_.new_graph())
                                              : workspace_.new_code();
        page->restore(path, entry["contents"].toByteArray(), entry["base"].toByteArray());
    }
}

} // namespace danbi::studio
