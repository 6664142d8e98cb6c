// The breakpoints of one open graph. They are kept in the user's words, so they outlast runs and edits.
#pragma once

#include "app/services/debug_client/breakpoint.h"

#include <QObject>

#include <memory>

namespace danbi::studio {

class Document;

class BreakpointList : public QObject {
    Q_OBJECT

public:
    struct Entry {
        std::uint64_t id = 0;
        debug_client::Breakpoint breakpoint;
        bool enabled = true;
        std::uint64_t hits = 0; // in the present or last run
    };

    // Made when first asked for, and deleted with the document.
    static BreakpointList &of(Document &document);

    const std::vector<Entry> &entries() const { return entries_; }
    const graphs::Plan *plan() const; // null while the graph has errors
    // This plan numbers kernels and queues as the running program does, which is in the saved file's order.
    std::unique_ptr<graphs::Plan> plan_as_saved() const;

    // Why an edit of the graph has made this one void. Empty if it has not.
    std::string fault_of(const Entry &entry) const;

    void add(const debug_client::Breakpoint &breakpoint); // enables it if it is there already
    void change(const std::function<void(std::vector<Entry> &)> &edit);
    void change_one(std::uint64_t id, const std::function<void(Entry &)> &edit);
    void remove_if(const std::function<bool(const Entry &)> &goes);

signals:
    void changed();

private:
    explicit BreakpointList(Document &document);

    const Document &document_;
    std::vector<Entry> entries_;
    std::uint64_t last_id_ = 0;
};

} // namespace danbi::studio
