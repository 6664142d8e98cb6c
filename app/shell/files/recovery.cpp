// All of a window's unsaved pages are one file, replaced atomically, so a kill leaves a whole set.
#include "app/shell/files/recovery.h"

#include "app/panels/strings.h"
#include "app/shell/pages/code_page.h"
#include "app/shell/pages/graph_page.h"
#include "app/shell/workspace.h"
#include "graphs/file/disk.h"

#include <QCborArray>
#include <QCborMap>
#include <QDir>
#include <QLockFile>
#include <QStandardPaths>
#include <QTimer>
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

// Null if a living editor holds it.
std::unique_ptr<QLockFile> take_lock(const QString &folder)
{
    auto lock = std::make_unique<QLockFile>(folder + "/lock");
    lock->setStaleLockTime(0); // only its owner's death makes it stale, never its age
    return lock->tryLock() ? std::move(lock) : nullptr;
}

} // namespace

Recovery::Recovery(Workspace &workspace)
    : workspace_(workspace),
      folder_(all_folders().filePath(QUuid::createUuid().toString(QUuid::Id128))),
      timer_(new QTimer(this))
{
    timer_->setSingleShot(true);
    connect(timer_, &QTimer::timeout, this, &Recovery::write);
    connect(&workspace, &Workspace::page_added, this, [this](Page *page) {
        connect(page, &Page::edited, this, &Recovery::schedule);
        connect(page, &Page::saved, this, [this] { timer_->start(0); });
    });
    connect(&workspace, &Workspace::removing, this, [this] { timer_->start(0); });
}

Recovery::~Recovery()
{
    if (std::exchange(lock_, nullptr))
        QDir(folder_).removeRecursively();
}

void Recovery::schedule()
{
    if (!timer_->isActive())
        timer_->start(autosave_delay_ms);
}

bool Recovery::write()
{
    QCborArray unsaved;
    for (Page *page : workspace_.pages())
        if (page->is_modified())
            unsaved << QCborMap{{"path", page->path()},
                                {"is_graph", qobject_cast<GraphPage *>(page) != nullptr},
                                {"contents", page->contents()},
                                {"base", page->base_digest()}};
    if (unsaved.isEmpty()) {
        QFile::remove(folder_ + work_file);
        return true;
    }
    if (!lock_ && QDir().mkpath(folder_))
        lock_ = take_lock(folder_);
    const auto failure =
        graphs::save_file(std_path(folder_ + work_file), unsaved.toCborValue().toCbor().toStdString());
    if (failure)
        emit failed(tr("Autosave failed: %1").arg(qt(*failure)));
    return !failure;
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
        if (write()) {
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
