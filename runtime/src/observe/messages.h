// The JSON that the runtime writes: statistics and the messages of docs/protocol.md.
#pragma once

#include "base/stats.h"
#include "execution/event_log.h"

#include <map>

namespace danbi::runtime {

struct Call;
struct Capture;
class JsonObject;
class LiveParams;
struct PauseState;

constexpr Nanos sample_period = 50 * millisecond;

struct GraphFile {
    std::string name, text;
};

// Appends a call as the `calls` message holds it: in several records if its duration needs over 32 bits.
constexpr std::size_t packed_call_size = 16;
void pack_call(std::string &packed, Call call);

// Each function returns one line, with its newline. An empty `type` leaves that field out.
std::string stats_json(const Stats &stats, std::string_view type);
std::string event_json(const Event &event);
std::string hello_json(std::string_view program, const std::vector<std::string> &threads,
                       const LiveParams *params, const std::vector<int> &processes_to_debug);
std::string graph_json(const std::vector<GraphFile> &files);
std::string paused_json(const PauseState &pause, const Stats &stats);
std::string refused_json(std::string_view message, std::string_view command = {});
std::string changed_json(const std::map<std::string, std::string> &values, bool is_answer);
std::string calls_json(std::size_t thread, std::string_view packed, std::uint64_t dropped);
std::string items_json(JsonObject start, const Capture &items);

} // namespace danbi::runtime
