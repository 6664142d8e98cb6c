// What a view asks of the run: a `probe` or a `sweep` of docs/protocol.md.
#pragma once

#include "app/studio/viewers/instruments/instrument.h"

namespace danbi::studio {

struct Request {
    std::string verb, arguments;
    int shot = 0; // A single shot is armed again by the same command, which this tells apart.

    std::string command(std::uint64_t id) const { return verb + ' ' + std::to_string(id) + ' ' + arguments; }
    bool operator==(const Request &) const = default;
};

Request probe_request(const std::string &queue, Catch wanted);

// Only the run can give one time of several queues, or seek an edge in every item.
bool needs_sweep(const ViewSpec &spec);

// `spec` has only the facts that were typed. The run adds the streams' own, which a header may give only as
// the items pass.
Request sweep_request(const ViewSpec &spec);

} // namespace danbi::studio
