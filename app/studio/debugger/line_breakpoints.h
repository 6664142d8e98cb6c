// The breakpoints on lines of code. They belong to files, so they hold for every graph of the window.
#pragma once

#include <QMap>
#include <QObject>

#include <functional>
#include <vector>

namespace danbi::studio {

class LineBreakpoints : public QObject {
    Q_OBJECT

public:
    struct Entry {
        std::uint64_t id = 0;
        QString file; // canonical
        int line = 0; // from 1, in text_of(file)
        bool enabled = true;
        std::uint64_t hits = 0; // in the present or last run
        QString fault;          // why the present run cannot stop here
    };

    const std::vector<Entry> &entries() const { return entries_; }
    std::string text_of(const QString &file) const { return texts_.value(file); }
    bool has_any_in(const QString &file) const;

    // `text` is the file as the user sees it now.
    void toggle(const QString &file, int line, const std::string &text);
    void follow(const QString &file, const std::string &text);

    // Breakpoints that an edit puts on one line become one.
    void change(const std::function<void(std::vector<Entry> &)> &edit);
    void change_one(std::uint64_t id, const std::function<void(Entry &)> &edit);

signals:
    void changed();

private:
    std::vector<Entry> entries_;
    QMap<QString, std::string> texts_;
    std::uint64_t last_id_ = 0;
};

} // namespace danbi::studio
