// The state of one check, shared by its steps. A check walks the graph once, entering each subgraph where
// a kernel uses it, and builds the plan as it judges.
#pragma once

#include "graphs/analysis/sources.h"
#include "graphs/model/lookup.h"

#include <map>
#include <set>

namespace danbi::graphs {

struct HeldQueue;
struct Unfolding;

struct TooLarge {};

// What a problem is about. See Problem for the fields.
struct Site {
    const Element *element = nullptr;
    const Element *part = nullptr;
    std::string_view field;
    std::string_view port;

    Site at(std::string_view key) const { return {element, part, key, port}; }
};

Problem problem_at(const Site &site, Severity severity, std::string message, std::optional<Fix> fix = {});

// The checked graph, or one use of a subgraph.
struct Scope {
    Unfolding &run;
    const Source &source;
    std::string path;   // "" or "band/inner"
    ElementId card = 0; // the kernel of the checked graph that this lies in

    const Graph &graph() const { return *source.graph; }
    std::string flat_name(const std::string &name) const { return path.empty() ? name : path + '/' + name; }

    // These do nothing with an empty message, so a fault can be passed unseen.
    void error(const Site &site, std::string message, std::optional<Fix> fix = {}) const;
    void warning(const Site &site, std::string message, std::optional<Fix> fix = {}) const;
    void report(Problem problem) const;
    void unfinished(const Site &site, std::string message) const; // an error: see Problem::is_unfinished

    // These end the check of a graph that is past a limit, with that as its one problem: whatever else a
    // check found in a part of the graph might be false. They throw TooLarge.
    [[noreturn]] void refuse(const Site &site, std::string message) const;
    [[noreturn]] void refuse_as_larger_than(const std::string &limit) const;

    // Counts queues, ports, parameters or terms, and refuses the graph past their limit.
    void count_pins(std::size_t pins) const;

    // nearest_name, while the check can afford it. `candidates` makes the list.
    std::string suggest(std::string_view name,
                        const std::function<std::vector<std::string_view>()> &candidates) const;
};

// A queue between two kernels of the plan, with the numbers that the present parameters give it.
struct Edge {
    const Scope *scope = nullptr;
    const Queue *queue = nullptr;
    std::size_t writer = 0, reader = 0; // indices into Plan::kernels
    std::optional<std::int64_t> push, pop, peek, capacity;
    bool holds_numbers = false;
    std::size_t output = 0, input = 0; // the places of its ends among those kernels' ports
    std::optional<std::int64_t> pad_before = 0;
    std::vector<ElementId> joined; // the checked graph's queues that bypasses have joined to `queue`
};

// Where a kernel of the plan is written.
struct KernelHome {
    const Scope *scope = nullptr;
    const Kernel *kernel = nullptr;
    const PackKernel *library = nullptr;
};

// A function of the plan, and the first kernel that used it.
struct FunctionUse {
    std::size_t index = 0;
    std::string kernel;
};

struct Unfolding {
    CheckContext &context;
    CheckResult result;
    Plan plan;
    std::vector<Edge> edges;
    std::vector<KernelHome> homes; // follows Plan::kernels
    std::deque<Scope> scopes;
    std::unordered_map<std::string, Value> overridden;                 // by --param
    std::unordered_map<std::string, std::optional<Expression>> parsed; // the manifests' arithmetic

    std::unordered_map<std::string, std::size_t> record_sizes; // 0 for one that is invalid
    std::unordered_map<std::string, FunctionUse> functions;    // by file, name, item type and constants
    std::unordered_map<const Buffer *, std::size_t> buffers;   // into Plan::buffers
    std::set<std::string> libraries;
    std::set<std::string> reported_inside; // so that a subgraph used twice reports once
    std::vector<std::tuple<const Scope *, Site, std::string>> expected_live; // see expect_live
    std::size_t suggestions_left = 50;                                       // each searches all names
    std::size_t pins = 0;
    bool has_errors = false;

    // See left_out.h.
    std::unique_ptr<Unfolding> aside;
    bool is_aside = false;
    std::size_t junctions = 0;
    std::vector<std::shared_ptr<const HeldQueue>> held_queues;
    std::deque<Queue> joined_queues;
    // These are the edge and the plan's queue of each joined queue with a part that set no capacity.
    std::vector<std::pair<std::size_t, std::size_t>> open_capacities;
};

// A fix that edits the element `id` of one of the graph's lists.
template <class T, class Edit>
Fix fix_in(std::vector<T> Graph::*list, ElementId id, std::string title, const Edit &edit)
{
    return {std::move(title), [=](Graph &graph) {
                if (T *element = find_id(graph.*list, id))
                    edit(*element);
            }};
}

Fix removal_of(ElementId id, std::string title);

// For an element whose name is not allowed, or is taken.
Fix renaming_of(ElementId id, const std::string &name);

} // namespace danbi::graphs
