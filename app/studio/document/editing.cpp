// The graph's own edits, with what only the editor knows: which files exist, and what is selected.
#include "app/studio/document/editing.h"

#include "app/studio/document/adding.h"
#include "app/studio/document/subgraph_layout.h"
#include "graphs/file/disk.h"
#include "graphs/file/writer.h"
#include "graphs/model/edits.h"
#include "graphs/model/language.h"
#include "graphs/model/lookup.h"
#include "graphs/model/names.h"

namespace danbi::studio {
namespace {

using graphs::Graph;
using graphs::Kernel;

std::vector<ElementId> selected_kernels(const Document &document)
{
    std::vector<ElementId> ids = document.selection();
    std::erase_if(ids, [&](ElementId id) { return !document.interface(id); });
    return ids;
}

bool is_block(const Kernel &kernel)
{
    return std::ranges::any_of(kernel.inputs, [](const auto &port) { return !port.pop.is_none(); }) ||
           std::ranges::any_of(kernel.outputs, [](const auto &port) { return !port.push.is_none(); });
}

} // namespace

std::string rename(Document &document, ElementId id, const std::string &name, const QString &merge_key)
{
    std::string fault = graphs::rename_fault(document.graph(), id, name);
    if (!fault.empty())
        return fault;
    const bool keeps_function = has_code(document, id);
    document.edit(
        Document::tr("Rename"),
        [&](Graph &graph) {
            if (Kernel *kernel = graphs::find_id(graph.kernels, id); keeps_function && kernel->name != name)
                kernel->function = kernel->function_name() == name ? "" : kernel->function_name();
            Kernel *unwritten = keeps_function ? nullptr : graphs::find_id(graph.kernels, id);
            const std::string old_function = unwritten ? unwritten->function_name() : "";
            graphs::rename_element(graph, id, name);
            if (unwritten)
                graphs::rename_source(*unwritten, old_function);
        },
        merge_key);
    return {};
}

void remove(Document &document, std::vector<ElementId> ids)
{
    document.edit(Document::tr("Delete"), [&](Graph &graph) { graphs::remove_elements(graph, ids); });
}

graphs::Port &append_port(Kernel &kernel, Side side)
{
    std::vector<graphs::Port> &ports = side == Side::input ? kernel.inputs : kernel.outputs;
    const std::vector<graphs::Port> &like = !ports.empty()        ? ports
                                            : side == Side::input ? kernel.outputs
                                                                  : kernel.inputs;
    graphs::Port port;
    port.name = graphs::unique_field_name(kernel, side == Side::input ? "in" : "out");
    port.type = like.empty() ? std::string(default_item_type) : like.back().type;
    if (is_block(kernel))
        (side == Side::input ? port.pop : port.push) = 1;
    return ports.emplace_back(std::move(port));
}

ElementId add_port(Document &document, ElementId kernel, Side side)
{
    ElementId port = 0;
    document.edit(side == Side::input ? Document::tr("Add input") : Document::tr("Add output"),
                  [&](Graph &graph) {
                      if (Kernel *owner = graphs::find_id(graph.kernels, kernel); owner && owner->use.empty())
                          port = append_port(*owner, side).id;
                  });
    return document.is_locked() ? 0 : port;
}

void apply_fix(Document &document, const graphs::Problem &problem)
{
    if (problem.insertion && problem.insertion->fix().title == problem.fix->title)
        apply_insertion(document, *problem.insertion);
    else
        document.edit(qt(problem.fix->title), problem.fix->apply);
}

bool apply_capacity(Document &document, const std::string &to, std::uint64_t capacity)
{
    graphs::PortRef drawn = graphs::PortRef::parse(to);
    if (const auto &plan = document.checked().plan)
        for (const graphs::PlanQueue &queue : plan->queues)
            for (const graphs::QueueLeg &leg : queue.legs)
                if (leg.scope.empty() && queue.to.text() == to)
                    drawn = leg.to;

    const auto &queues = document.graph().queues;
    const auto index = std::ranges::find(queues, drawn, &graphs::Queue::to) - queues.begin();
    if (index == std::ssize(queues))
        return false;
    document.edit(Document::tr("Set capacity"),
                  [&](Graph &graph) { graph.queues[index].capacity = capacity; });
    return !document.is_locked();
}

bool has_code(const Document &document, ElementId kernel)
{
    const Kernel *found = graphs::find_id(document.graph().kernels, kernel);
    return found && found->use.empty() && !document.path().empty() &&
           graphs::is_present(document.folder() / found->source_name());
}

std::string subgraph_name_fault(const Document &document, const std::string &name)
{
    const std::vector<ElementId> inside = selected_kernels(document);
    const Kernel *namesake = graphs::find_name(document.graph().kernels, name);
    if (document.is_locked())
        return "this graph cannot be changed";
    if (inside.empty())
        return "select the kernels that go into the subgraph";
    if (document.path().empty())
        return "save this graph first, since the subgraph goes beside it";
    if (!graphs::is_identifier(name))
        return "a name has letters, digits and _, and starts with no digit";
    if (namesake && std::ranges::find(inside, namesake->id) == inside.end())
        return "another kernel is named '" + name + "'";
    if (const auto file = document.folder() / (name + ".danbi");
        graphs::is_present(file) || file == document.path())
        return name + ".danbi exists already";
    return {};
}

std::string make_subgraph(Document &document, const std::string &name)
{
    if (std::string fault = subgraph_name_fault(document, name); !fault.empty())
        return fault;
    const std::string file = name + ".danbi";
    Graph outer = document.graph();
    Graph inner = graphs::extract_subgraph(outer, selected_kernels(document), name, "./" + file);
    arrange_subgraph(document.diagram(), inner, *graphs::find_name(outer.kernels, name));
    if (std::optional<std::string> failure = graphs::save_graph(inner, document.folder() / file))
        return *failure;
    document.edit(Document::tr("Make subgraph"), [&](Graph &graph) { graph = std::move(outer); });
    document.select({graphs::find_name(document.graph().kernels, name)->id});
    return {};
}

} // namespace danbi::studio
