// Disabled and bypassed kernels. Each has a card, so that the editor can draw it, but none is in the plan.
#pragma once

#include "graphs/analysis/ends.h"

namespace danbi::graphs {

// Stands in for check_kernel. The ports of a bypassed kernel are routed to a junction.
Card left_out_card(Sheet &sheet, const Kernel &kernel);

// The disabled kernel that `end` names, or null.
const Card *disabled_card(const Sheet &sheet, const PortRef &end);

// Whether the queue touches a disabled kernel. If so, the port at its other end remembers that kernel.
bool leave_out_queue(Sheet &sheet, const Queue &queue);

// Reports that nothing is left at a port, which `fault` names, since `disabled` is disabled. `unread` is the
// kernel whose output that port is, if it is one.
void refuse_cut_off(const Scope &scope, const Site &site, const std::string &fault, const Card &disabled,
                    const Kernel *unread = nullptr);

// Holds back a queue that has a junction at one of its ends.
void hold_queue(const Scope &scope, const Queue &queue, const std::string &type, const Bound &capacity,
                const Route &from, const Route &to);

// Once the graph is unfolded: plans one queue for each way through junctions, and leads the routes of
// `edge`, the checked graph's own ports, past them.
void join_held_queues(const Scope &top, Card &edge);

// Once the rates are settled: leaves a capacity to the runtime if it suited only the bypassed kernel.
void drop_small_joined_capacities(Unfolding &run);

// A C file includes the headers of all its functions, so the plan gets those that are left out too.
void add_left_out_functions(Unfolding &run);

} // namespace danbi::graphs
