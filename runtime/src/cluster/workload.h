// A workload says how long each kernel works and how much each queue carries, for placing kernels on ranks.
// Only the ratios matter, so it may describe a whole run or any share of one.
#pragma once

#include "engine/netlist.h"

namespace danbi::runtime {

struct Workload {
    std::vector<double> nanos; // There is one entry for each kernel.
    std::vector<double> bytes; // There is one entry for each queue.
    bool is_measured = false;
};

// Estimates from the rates alone: a kernel is taken to work in proportion to the bytes of its widest port,
// and to those that it peeks at.
Workload estimate_workload(const Netlist &netlist);

// Reads the text of a --stats file. Throws Error, naming `file`, if it is of another graph.
Workload measured_workload(const Netlist &netlist, std::string_view statistics, const std::string &file);

} // namespace danbi::runtime
