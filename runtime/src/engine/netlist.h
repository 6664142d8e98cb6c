// The shape of a described graph, with its ports found by name.
#pragma once

#include "execution/description.h"

#include <unordered_map>

namespace danbi::runtime {

class Netlist : public GraphShape {
public:
    using End = std::pair<KernelId, std::size_t>; // This is a kernel, and one of its inputs or outputs.

    // These throw Error for a name that is no such port.
    Netlist(const Description &description, std::size_t workers);
    End input_named(const std::string &name) const { return find(inputs_, name); }
    End output_named(const std::string &name) const { return find(outputs_, name); }

    // Takes over the rates and padding of a kernel that has been settled since. It must not be running.
    void read_rates(KernelId kernel);

    bool is_input(const std::string &name) const { return inputs_.contains(name); }

    const Description &description;

private:
    using Ends = std::unordered_map<std::string, End>;

    static End find(const Ends &ends, const std::string &name);

    Ends inputs_, outputs_;
};

} // namespace danbi::runtime
