// How much each kernel works and each queue carries, in one whole run or in any equal share of it.
#pragma once

#include "engine/description.h"

namespace danbi::runtime {

struct Workload {
    struct Stream {
        std::size_t writer, output, reader, input;
        double bytes = 0;
    };

    std::vector<double> nanos;   // by kernel
    std::vector<Stream> streams; // by queue
    bool is_measured = false;
};

// From the rates alone: a kernel is taken to work in proportion to the bytes of its widest port, and to those
// that it peeks at. Throws Error.
Workload estimate_workload(const Description &description);

// From the text of a --stats file. Throws Error, naming `file`, if it is not of this graph.
Workload measured_workload(const Description &description, std::string_view statistics,
                           const std::string &file);

} // namespace danbi::runtime
