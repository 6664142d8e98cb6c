// What a kernel looks like from outside, wherever its ports are declared. The canvas draws from this.
#pragma once

#include "graphs/model/graph.h"

#include <filesystem>

namespace danbi::graphs {

enum class Form { block, dynamic, paper };

struct ResolvedPort {
    ElementId id = 0; // of the kernel's own Port, or 0
    std::string name;
    std::string type; // empty if unknown
    std::string note;
    std::optional<std::int64_t> pop, peek, push; // where declared and computable; `peek` defaults to `pop`

    bool operator==(const ResolvedPort &) const = default;
};

struct TicketLink {
    ElementId id = 0;   // of the Ticket, or 0 for the automatic link
    std::string issuer; // port names
    std::vector<std::string> servers;

    bool operator==(const TicketLink &) const = default;
};

// A parameter, or a buffer's field, that a library kernel or a subgraph offers.
struct Setting {
    std::string name;
    std::string type;
    std::string note;
    Value default_value;              // none if it must be set
    std::vector<std::string> choices; // the values that it may have; empty for any
    bool fixed = false;               // it takes no reference
    std::string follows;              // the arithmetic that it follows while it is unset, if any
    bool live = false;                // a library kernel declares it so. Plan::tunables has the last word
    std::string devices;              // the kernel of the same pack that lists its values, if any
    Value min, max;
    // Only a library kernel's parameters have these.
    std::string unit;
    Value value; // what it is now, be it set, computed or the default. None if at fault, or up to the run

    bool operator==(const Setting &) const = default;
};

struct Interface {
    enum class Origin {
        own,      // the user's C
        library,  // from a pack
        subgraph, // another graph file
        missing,  // its `use` cannot be loaded: the ports are those that the graph's queues name
    };

    Origin origin = Origin::own;
    Form form = Form::dynamic;
    bool parallel = false;
    bool blocking = false;
    bool clock = false;
    std::vector<ResolvedPort> inputs, outputs;
    std::vector<TicketLink> links;
    std::vector<Setting> params, buffers; // empty for the user's own kernel, which declares its own
    bool generic = false;                 // it needs a `type`,
    std::vector<std::string> types;       // one of these, or any if there are none
    std::string note;                     // of the library kernel or the subgraph
    std::string function;                 // the C prefix; empty for a subgraph
    std::string file;                     // the absolute path of its C file or its subgraph

    bool operator==(const Interface &) const = default;
};

// Why such a kernel cannot be bypassed, such as "it takes f32, but gives cf32". Empty if it can.
std::string bypass_fault(const Interface &interface);

} // namespace danbi::graphs
