// An open graph: what it says, what is wrong with it, what is selected, and how it came to be so.
// Every change goes through edit(), so every change can be undone.
#pragma once

#include "app/studio/document/change.h"
#include "graphs/analysis/check.h"

#include <QObject>

class QUndoStack;

namespace danbi::studio {

struct Diagram;

class Document : public QObject {
    Q_OBJECT

public:
    explicit Document(QObject *parent = nullptr); // empty, and with no path
    ~Document() override;

    // Returns a message that names the file and the cause, or nothing on success.
    // Any file that can be read opens: see is_readable().
    std::optional<std::string> open(const std::filesystem::path &path);

    // Replaces the whole file, as one undo step. For recovered work, or text mended by hand.
    void replace_text(const QString &label, std::string bytes);
    // What saving writes: the bytes that were read, for as long as the graph is the one that they gave.
    std::string text() const;
    // False if the text is no TOML or has a newer format. The graph is then empty and refuses edits.
    bool is_readable() const;
    // The graph is always in the present format. Its text stays in an older one until an edit or upgrade().
    bool has_old_format() const;
    void upgrade();
    // A locked graph refuses every edit but moving its cards.
    bool is_locked() const { return is_locked_; }
    void set_locked(bool locked) { is_locked_ = locked; }

    const std::filesystem::path &path() const { return context_.path; }
    void set_path(const std::filesystem::path &path); // writes nothing
    std::filesystem::path folder() const { return context_.folder(); }
    bool is_modified() const;
    QUndoStack &undo_stack() const { return *undo_stack_; }

    const graphs::Graph &graph() const { return graph_; } // every node has a position
    const graphs::CheckResult &checked() const { return checked_; }
    // There is no plan while the graph has an error.
    const graphs::Plan *plan() const { return checked_.plan ? &*checked_.plan : nullptr; }
    const graphs::Interface *interface(ElementId kernel) const;
    const Diagram &diagram() const { return *diagram_; }
    Diagram diagram_of(const graphs::Graph &other) const; // as it would look in this document
    // Checks this document's graph, or a variant of it, as a run would get it: with these values of --param,
    // and these open subgraphs saved.
    graphs::CheckResult check_with(const graphs::Graph &graph, std::vector<std::string> overrides,
                                   const std::vector<const Document *> &subgraphs) const;
    graphs::PackLibrary &packs() const { return context_.packs; }
    void recheck(); // after a subgraph or a pack has changed on disk

    // Takes what a run found on outputs such as "band/read.out", for the checks to go on from. An entry holds
    // until its kernel changes, or one of the graph's parameters that the kernel refers to.
    using FoundStreams = std::unordered_map<std::string, streams::Stream>;
    void set_found_streams(FoundStreams found);

    // Applies `change` as one undo step, and returns whether it changed anything. Successive edits with
    // the same `merge_key`, such as the keystrokes in one field, are one step.
    bool edit(const QString &label, const std::function<void(graphs::Graph &)> &change,
              const QString &merge_key = {});

    // Nodes, queues, ticket links and buffer uses.
    const std::vector<ElementId> &selection() const { return selection_; }
    // Gives 0 unless exactly one element is selected.
    ElementId selected() const { return selection_.size() == 1 ? selection_.front() : 0; }
    void select(std::vector<ElementId> ids);

signals:
    void changed(const danbi::studio::Change &change); // the check result and the diagram are up to date
    void selection_changed();
    void edit_refused(); // since it is locked

private:
    struct Source;
    class Step;

    std::shared_ptr<const Source> read_source(std::string bytes);
    void place_new_nodes(graphs::Graph &graph) const;
    void forget_outdated_streams();
    void refresh(const Change &change);

    mutable graphs::CheckContext context_; // its caches fill as packs are looked up
    std::shared_ptr<const Source> source_;
    graphs::Graph graph_;
    // What each kernel was set to when the run found its streams, by the kernel's name.
    std::unordered_map<std::string, std::vector<graphs::Value>> settings_that_ran_;
    graphs::CheckResult checked_;
    std::unique_ptr<Diagram> diagram_;
    std::vector<ElementId> selection_;
    QUndoStack *undo_stack_;
    bool is_locked_ = false;
};

} // namespace danbi::studio
