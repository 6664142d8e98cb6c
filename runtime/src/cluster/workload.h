// How much each kernel works and each queue carries, in one whole run or in any equal share of it.
#pragma once

#include "engine/netlist.h"

namespace danbi::runtime {

struct Workload {
    std::vector<double> nanos; // by kernel
    std::vector<double> bytes; // by queue
    bool is_measured = false;
};

// From the rates alone: a kernel is taken to work in proportion to the bytes of its widest port, and to those
// that it peeks at.
Workload estimate_workload(const Netlist &netlist);

// From the text of a --stats file. Throws Error, naming `file`, if it is not of this graph.
Workload measured_workload(const Netlist &netlist, std::string_view statistics, const std::string &file);

} // namespace danbi::runtime
