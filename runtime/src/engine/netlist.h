// A description's queues with their ends as numbers, for what is decided before the graph is assembled.
#pragma once

#include "base/components.h"
#include "engine/description.h"

#include <unordered_map>

namespace danbi::runtime {

class Netlist {
public:
    struct Link {
        std::size_t writer, output, reader, input;
    };

    using End = std::pair<std::size_t, std::size_t>; // a kernel, and one of its inputs or outputs

    // These throw Error for a name that is no such port.
    explicit Netlist(const Description &description);
    End input_named(const std::string &name) const { return find(inputs_, name); }
    End output_named(const std::string &name) const { return find(outputs_, name); }

    bool is_input(const std::string &name) const { return inputs_.contains(name); }
    std::size_t item_size(std::size_t queue) const;

    // Whether a batch could carry its items from one block kernel to the next, past the queue.
    bool can_be_bypassed(std::size_t queue) const;

    const Description &description;
    std::vector<Link> links;                                 // by queue
    std::vector<std::vector<std::size_t>> entering, leaving; // the queues of each kernel
    std::vector<std::size_t> components;                     // by kernel; those of a cycle share one
    std::vector<bool> in_cycle;                              // by kernel

private:
    using Ends = std::unordered_map<std::string, End>;

    static End find(const Ends &ends, const std::string &name);

    Ends inputs_, outputs_;
};

} // namespace danbi::runtime
