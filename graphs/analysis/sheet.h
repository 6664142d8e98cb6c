// One graph file while it is being checked: its kernels with their ports resolved, and its other names.
#pragma once

#include "graphs/analysis/values.h"

#include <set>

namespace danbi::graphs {

// From a drawn port to one port of a kernel in the plan. A subgraph's input may have several.
struct Route {
    std::size_t kernel = 0; // index into Plan::kernels
    std::string port;
    std::optional<std::int64_t> pop, peek, push;
    std::vector<QueueLeg> legs;    // inside subgraphs
    bool is_junction = false;      // `kernel` is the number of a bypassed kernel, which is not in the plan
    bool is_own_input = false;     // a bypass leads it back to the checked graph's own input `port`
    std::size_t index = 0;         // among the planned kernel's inputs or outputs
    std::vector<PlanClaim> claims; // of the graphs' own inputs on the way, outermost first
};

struct Card;

struct Pin {
    std::vector<Route> routes;
    const Element *tied_to = nullptr; // the first queue, or port of the graph, that reaches it
    const Card *cut_off_by = nullptr; // a disabled kernel that would reach it
    bool is_linked = false;           // by a ticket
    bool is_unused = false;           // optional and with no queue, so not in the plan
};

struct Card {
    const Kernel *kernel = nullptr;
    Interface interface;
    std::vector<Pin> inputs, outputs;   // these follow the interface's ports
    std::optional<std::size_t> planned; // index into Plan::kernels
    bool ordered = true;
};

struct Sheet {
    const Scope &scope;
    Bindings params;
    std::unordered_map<std::string_view, const Buffer *> buffers;
    std::vector<Card> cards;
    std::unordered_map<std::string_view, Card *> card_named;
    std::unordered_map<std::string, const Kernel *> function_users; // the first of each function
    std::optional<std::set<PortRef>> connected;                     // once an optional port has asked
};

// Checks the graph of `scope` and adds it to the plan. Returns the card that stands for it.
Card unfold(const Scope &scope, Bindings params);

// The steps of unfold, in order.
void check_header(const Scope &scope);
void check_latency(const Sheet &sheet);
void check_buffers(Sheet &sheet);
Card check_kernel(Sheet &sheet, const Kernel &kernel);
void check_queues(Sheet &sheet);
Card check_own_ports(Sheet &sheet);
void check_loose_ports(const Sheet &sheet);
void check_tickets(Sheet &sheet);

// Adds the queue to the plan, for one route at each of its ends.
void plan_queue(const Scope &scope, const Queue &queue, const std::string &type, const Bound &capacity,
                const Route &from, const Route &to);

// Adds the sample rate and channels that a graph's own input states to its routes.
void claim_for_input(const Sheet &sheet, const GraphInput &input, Pin &pin);

// Hands a route's claims to the kernel at its end.
void plan_claims(Plan &plan, const Route &route);

// `is_first`: no earlier node of its kind has this name.
void check_name(const Scope &scope, const Node &node, std::string_view noun, bool is_first);

void check_building(const Scope &scope); // its other sources and its flags
void add_libraries(const Scope &scope, const Site &site, const std::vector<std::string> &libraries);

// The index in the plan of the buffer that `use` names, if it exists. `type` becomes its item type, or, if
// it is not empty, must be that.
std::optional<std::size_t> bind_buffer(const Sheet &sheet, const Kernel &kernel, const BufferUse &use,
                                       std::string &type);

} // namespace danbi::graphs
