// Keeps a page and its file in step, and never lets one silently overwrite the other.
#include "app/studio/workspace/page.h"

#include "app/studio/document/strings.h"
#include "app/studio/panels/widgets/banner.h"
#include "app/studio/panels/widgets/labels.h"
#include "graphs/file/disk.h"

#include <QCryptographicHash>
#include <QFileInfo>

namespace danbi::studio {
namespace {

QByteArray digest(const QByteArray &bytes)
{
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha1);
}

std::optional<QByteArray> read(const QString &path, std::string &cause)
{
    const std::optional<std::string> bytes = graphs::read_file(std_path(path), cause);
    return bytes ? std::optional(QByteArray::fromStdString(*bytes)) : std::nullopt;
}

} // namespace

Page::Page() : banner_(new Banner)
{
    vbox(this, {banner_}, {}, 0);
}

QString Page::title() const
{
    return path_.isEmpty() ? tr("Untitled") : QFileInfo(path_).fileName();
}

std::function<QByteArray()> Page::snapshot()
{
    return [bytes = contents()] { return bytes; };
}

QString Page::open(const QString &path)
{
    // The stamp comes first, so that a change between the two is seen later.
    stamp_ = graphs::stamp_of(std_path(path));
    std::string cause;
    const std::optional<QByteArray> bytes = read(path, cause);
    if (!bytes)
        return tr("Cannot open %1: %2").arg(path, qt(cause));
    set_path(path);
    read_first(*bytes);
    agree_with_disk(*bytes);
    return {};
}

QString Page::save()
{
    return save_as(path_);
}

QString Page::save_as(const QString &path)
{
    const QByteArray bytes = contents();
    if (const auto failure =
            graphs::save_file(std_path(path), {bytes.data(), static_cast<size_t>(bytes.size())}))
        return qt(*failure);
    if (path != path_)
        set_path(path);
    stamp_.reset(); // the next look compares the bytes
    agree_with_disk(bytes);
    emit saved();
    return {};
}

void Page::follow_copy(const QString &path)
{
    set_path(path);
    stamp_.reset();
    emit state_changed();
}

void Page::set_path(const QString &path)
{
    path_ = path;
}

void Page::agree_with_disk(const QByteArray &bytes)
{
    base_digest_ = digest(bytes);
    in_conflict_ = vanished_ = false;
    banner_->hide();
    mark_saved();
    emit state_changed();
}

void Page::look_at_disk()
{
    const std::optional<graphs::FileStamp> stamp = graphs::stamp_of(std_path(path_));
    if (path_.isEmpty() || (stamp ? stamp == stamp_ : vanished_))
        return;
    stamp_ = stamp;
    std::string cause;
    const std::optional<QByteArray> bytes = read(path_, cause);
    if (!bytes) {
        vanished_ = true;
        banner_->say(tr("%1 can no longer be read from the disk. Save to keep this copy.").arg(title()));
    } else if (digest(*bytes) == base_digest_) {
        if (vanished_ || in_conflict_)
            banner_->hide();
        vanished_ = in_conflict_ = false;
    } else if (*bytes != contents() && has_edits()) {
        offer_reload();
    } else {
        replace_contents(*bytes);
        agree_with_disk(*bytes);
    }
    emit state_changed();
}

void Page::offer_reload()
{
    in_conflict_ = true;
    const auto answer = [this](bool take_theirs) {
        std::string cause;
        const std::optional<QByteArray> bytes = read(path_, cause);
        if (bytes && take_theirs) {
            replace_contents(*bytes);
            agree_with_disk(*bytes);
        } else if (bytes) {
            base_digest_ = digest(*bytes);
            in_conflict_ = false;
        }
    };
    banner_->say(tr("%1 has changed on disk, and you have unsaved changes to it here.").arg(title()),
                 {{tr("Load the disk's version"), [answer] { answer(true); }},
                  {tr("Keep my version"), [answer] { answer(false); }}});
}

void Page::restore(const QString &path, const QByteArray &contents, const QByteArray &base_digest)
{
    if (path != path_)
        set_path(path);
    replace_contents(contents);
    banner_->say(
        tr("The editor did not close normally. Your unsaved changes are back, and Undo takes them away."),
        {{tr("OK"), {}}});
    base_digest_ = base_digest;
    stamp_.reset();
    look_at_disk();
    emit state_changed();
}

} // namespace danbi::studio
