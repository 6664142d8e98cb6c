// An edit is made on a copy of the graph; the undo stack keeps only the difference.
#include "app/studio/document/document.h"

#include "app/services/launch/resources.h"
#include "app/studio/document/arranging.h"
#include "app/studio/document/diagram.h"
#include "app/studio/document/graph_delta.h"
#include "graphs/analysis/check_cache.h"
#include "graphs/file/disk.h"
#include "graphs/file/placement.h"
#include "graphs/file/reader.h"
#include "graphs/file/writer.h"
#include "graphs/model/lookup.h"
#include "graphs/model/reference.h"

#include <QUndoStack>

#include <unordered_set>

namespace danbi::studio {
namespace {

using graphs::Graph;
using Extent = GraphDelta::Extent;

// A text that is read again has new ids. Giving elements their old ones keeps them selected.
void keep_ids(Graph &graph, const Graph &old)
{
    const auto match = [](auto &list, const auto &old_list, auto key) {
        std::unordered_map<std::string, ElementId> ids;
        for (const auto &element : old_list)
            ids.emplace(key(element), element.id);
        for (auto &element : list)
            if (const auto found = ids.extract(key(element)))
                element.id = found.mapped();
    };
    const auto name = [](const graphs::Node &node) { return node.name; };
    match(graph.kernels, old.kernels, name);
    match(graph.buffers, old.buffers, name);
    match(graph.queues, old.queues, [](const graphs::Queue &queue) { return queue.to.text(); });
}

std::unordered_set<ElementId> selectable_ids(const Graph &graph)
{
    std::unordered_set<ElementId> ids;
    const auto add = [&](const auto &list) {
        for (const auto &element : list)
            ids.insert(element.id);
    };
    graphs::for_each_list(graph, add);
    for (const graphs::Kernel &kernel : graph.kernels)
        add(kernel.buffers);
    return ids;
}

bool lacks_a_position(const Graph &graph)
{
    bool lacks = false;
    graphs::for_each_node_list(graph, [&](const auto &nodes) {
        lacks = lacks || std::ranges::any_of(nodes, [](const graphs::Node &node) { return !node.position; });
    });
    return lacks;
}

bool only_moves(Graph before, const Graph &after)
{
    return GraphDelta(before, after).toggle(before).only_moves;
}

// Lists all that may decide which file a kernel reads, and how.
std::vector<graphs::Value> settings_of(const Graph &graph, const graphs::Kernel &kernel)
{
    std::vector<graphs::Value> settings{kernel.use};
    for (const graphs::Param &param : kernel.params) {
        settings.insert(settings.end(), {param.name, param.value});
        graphs::map_names(param.value, [&](const std::string &name) {
            if (const graphs::Param *meant = graphs::find_name(graph.params, name))
                settings.push_back(meant->value);
            return name;
        });
    }
    return settings;
}

} // namespace

// A file's bytes, and what they gave.
struct Document::Source {
    std::string bytes;
    Graph graph;
    std::optional<graphs::Problem> fault;
    bool is_migrated = false;
};

class Document::Step : public QUndoCommand {
public:
    Step(Document &document, const QString &label, Graph after, std::shared_ptr<const Source> source,
         QString merge_key)
        : QUndoCommand(label),
          document_(document),
          delta_(document.graph_, std::move(after),
                 source == document.source_ ? Extent::unequal_elements : Extent::whole),
          source_(std::move(source)),
          merge_key_(std::move(merge_key))
    {}

    void undo() override { toggle(); }
    void redo() override { toggle(); }
    int id() const override { return merge_key_.isEmpty() ? -1 : 0; }

    bool mergeWith(const QUndoCommand *command) override
    {
        const auto &next = static_cast<const Step &>(*command);
        if (next.merge_key_ != merge_key_)
            return false;
        // Most keystrokes edit the same element again, which needs no copy of a large graph.
        if (delta_.covers(next.delta_, document_.graph_))
            return true;
        Graph before = document_.graph_;
        GraphDelta(next.delta_).toggle(before);
        delta_.toggle(before);
        setObsolete(before == document_.graph_ && source_ == document_.source_);
        delta_ = GraphDelta(document_.graph_, std::move(before));
        return true;
    }

private:
    void toggle()
    {
        Change change = delta_.toggle(document_.graph_);
        change.may_go_on = !selection_ && !merge_key_.isEmpty();
        change.only_moves = change.only_moves && source_ == document_.source_;
        source_.swap(document_.source_);
        std::optional<std::vector<ElementId>> selection = std::exchange(selection_, document_.selection_);
        document_.refresh(change);
        if (selection)
            document_.select(std::move(*selection));
    }

    // Each holds the side that the document is not on.
    Document &document_;
    GraphDelta delta_;
    std::shared_ptr<const Source> source_;
    std::optional<std::vector<ElementId>> selection_;
    QString merge_key_;
};

Document::Document(QObject *parent)
    : QObject(parent),
      context_({}, launch::resources().packs),
      diagram_(std::make_unique<Diagram>()),
      undo_stack_(new QUndoStack(this))
{
    source_ = read_source(graphs::write_graph({}));
    graph_ = source_->graph;
    refresh({});
}

Document::~Document()
{
    undo_stack_->disconnect();
}

std::optional<std::string> Document::open(const std::filesystem::path &path)
{
    std::string cause;
    std::optional<std::string> bytes = graphs::read_file(path, cause);
    if (!bytes)
        return "cannot read " + path.string() + ": " + cause;

    context_.path = std::filesystem::absolute(path).lexically_normal();
    source_ = read_source(std::move(*bytes));
    Change change = GraphDelta(graph_, source_->graph, Extent::whole).toggle(graph_);
    change.opened = true;
    undo_stack_->clear();
    refresh(change);
    return std::nullopt;
}

void Document::replace_text(const QString &label, std::string bytes)
{
    if (bytes == text())
        return;
    const std::shared_ptr<const Source> source = read_source(std::move(bytes));
    undo_stack_->push(new Step(*this, label, source->graph, source, {}));
}

std::string Document::text() const
{
    return graph_ == source_->graph ? source_->bytes
                                    : graphs::write_graph(graphs::with_new_elements_placed(graph_));
}

bool Document::has_old_format() const
{
    return source_->is_migrated && graph_ == source_->graph;
}

void Document::upgrade()
{
    if (has_old_format())
        replace_text(tr("Upgrade"), graphs::write_graph(graph_));
}

bool Document::is_readable() const
{
    return !source_->fault;
}

void Document::set_path(const std::filesystem::path &path)
{
    context_.path = path.empty() ? path : std::filesystem::absolute(path).lexically_normal();
    recheck();
}

bool Document::is_modified() const
{
    return !undo_stack_->isClean();
}

const graphs::Interface *Document::interface(ElementId kernel) const
{
    const auto found = checked_.interfaces.find(kernel);
    return found == checked_.interfaces.end() ? nullptr : &found->second;
}

Diagram Document::diagram_of(const Graph &other) const
{
    return make_diagram(other, graphs::check(other, context_));
}

graphs::CheckResult Document::check_with(const graphs::Graph &graph, std::vector<std::string> overrides,
                                         const std::vector<const Document *> &subgraphs) const
{
    graphs::CheckContext context = context_;
    context.overrides = std::move(overrides);
    for (const Document *subgraph : subgraphs)
        context.unsaved[subgraph->folder() / subgraph->path().filename()] = &subgraph->graph_;
    return graphs::check(graph, context);
}

void Document::recheck()
{
    refresh({});
}

void Document::set_found_streams(FoundStreams found)
{
    const auto is_late = [](const auto &entry) {
        return std::ranges::any_of(entry.second.facts, &streams::Fact::is_late);
    };
    if (found == context_.found ||
        (context_.found.empty() && std::ranges::none_of(checked_.flat_streams, is_late)))
        return;
    settings_that_ran_.clear();
    if (!found.empty())
        for (const graphs::Kernel &kernel : graph_.kernels)
            settings_that_ran_.emplace(kernel.name, settings_of(graph_, kernel));
    context_.found = std::move(found);
    recheck();
}

void Document::forget_outdated_streams()
{
    if (context_.found.empty())
        return;
    std::unordered_set<std::string> unchanged;
    for (const graphs::Kernel &kernel : graph_.kernels)
        if (const auto ran = settings_that_ran_.find(kernel.name);
            ran != settings_that_ran_.end() && ran->second == settings_of(graph_, kernel))
            unchanged.insert(kernel.name);
    std::erase_if(context_.found, [&](const auto &entry) {
        return !unchanged.contains(entry.first.substr(0, entry.first.find_first_of("./")));
    });
}

bool Document::edit(const QString &label, const std::function<void(Graph &)> &change,
                    const QString &merge_key)
{
    if (!is_readable())
        return false;
    Graph after = graph_;
    change(after);
    place_new_nodes(after);
    if (after == graph_)
        return false;
    if (is_locked_ && !only_moves(graph_, after)) {
        emit edit_refused();
        return false;
    }
    undo_stack_->push(new Step(*this, label, std::move(after), source_, merge_key));
    return true;
}

void Document::select(std::vector<ElementId> ids)
{
    if (!ids.empty()) {
        auto unselected = selectable_ids(graph_);
        std::erase_if(ids, [&](ElementId id) { return unselected.erase(id) == 0; });
    }
    if (ids == selection_)
        return;
    selection_ = std::move(ids);
    emit selection_changed();
}

std::shared_ptr<const Document::Source> Document::read_source(std::string bytes)
{
    graphs::ReadResult read = graphs::read_graph(bytes, path().string());
    if (!read.graph)
        return std::make_shared<Source>(std::move(bytes), Graph(), std::move(read.problem));
    keep_ids(*read.graph, graph_);
    place_new_nodes(*read.graph);
    return std::make_shared<Source>(std::move(bytes), std::move(*read.graph), std::nullopt, read.is_migrated);
}

void Document::place_new_nodes(Graph &graph) const
{
    if (lacks_a_position(graph))
        place_new_cards(graph, diagram_of(graph));
}

void Document::refresh(const Change &change)
{
    if (!change.only_moves)
        forget_outdated_streams();
    if (source_->fault) {
        checked_ = {.problems = {*source_->fault}};
    } else if (!change.only_moves) {
        checked_ = graphs::check(graph_, context_);
        context_.cache().sweep(); // Only a check of the whole graph has asked for all that is still needed.
    }
    *diagram_ = make_diagram(graph_, checked_);

    // Views must not hear of the change while a removed element still counts as selected.
    const std::size_t was_selected = selection_.size();
    if (was_selected > 0 && !change.only_moves) {
        const auto ids = selectable_ids(graph_);
        std::erase_if(selection_, [&](ElementId id) { return !ids.contains(id); });
    }
    const bool selection_shrank = selection_.size() != was_selected;
    emit changed(change);
    if (selection_shrank)
        emit selection_changed();
}

} // namespace danbi::studio
