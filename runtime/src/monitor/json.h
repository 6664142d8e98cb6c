// The JSON that the runtime writes: statistics and the messages of docs/protocol.md.
#pragma once

#include "engine/journal.h"
#include "monitor/stats.h"

namespace danbi::runtime {

// Each is one line, with its newline. An empty `type` leaves that field out.
std::string stats_json(const Stats &stats, std::string_view type);
std::string event_json(const Event &event);
std::string hello_json(std::string_view program);

} // namespace danbi::runtime
