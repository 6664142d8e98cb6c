// One tab: a file, or text that has none. What is the same for graphs and code is here: saving, and noticing
// that the file has changed under the editor.
#pragma once

#include "graphs/file/file_stamp.h"

#include <QWidget>

#include <functional>

namespace danbi::studio {

class Banner;
class TextPane;

class Page : public QWidget {
    Q_OBJECT

public:
    const QString &path() const { return path_; } // absolute, or empty
    virtual QString title() const;
    bool is_modified() const { return has_edits() || vanished_; }
    virtual bool is_read_only() const { return false; }

    // What saving would write.
    virtual QByteArray contents() = 0;
    // The contents as they are now, to be worked out on any thread.
    virtual std::function<QByteArray()> snapshot();

    // The text that is in front, or null if it is a diagram.
    virtual TextPane *text_pane() const = 0;

    // These return a message that names the file and the cause, or an empty one.
    QString open(const QString &path);
    QString save();
    QString save_as(const QString &path);

    // The file has been copied to `path`, and this page now edits the copy.
    void follow_copy(const QString &path);

    // Reloads if the file has changed, or asks if that would lose edits.
    virtual void look_at_disk();
    bool is_in_conflict() const { return in_conflict_; }

    // Names the version of the file that the edits started from.
    const QByteArray &base_digest() const { return base_digest_; }
    void restore(const QString &path, const QByteArray &contents, const QByteArray &base_digest);

signals:
    void state_changed(); // its title, whether it is modified, or what can be undone
    void edited();
    void saved();

protected:
    Page();

    virtual bool has_edits() const = 0;
    virtual void mark_saved() = 0;
    virtual void read_first(const QByteArray &bytes) = 0;
    virtual void replace_contents(const QByteArray &bytes) = 0; // as an edit that can be undone
    virtual void set_path(const QString &path);

private:
    void agree_with_disk(const QByteArray &bytes);
    void offer_reload();

    Banner *banner_;
    QString path_;
    QByteArray base_digest_;
    std::optional<graphs::FileStamp> stamp_;
    bool in_conflict_ = false;
    bool vanished_ = false;
};

} // namespace danbi::studio
