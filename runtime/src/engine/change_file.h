// The text of --record-changes and --replay-changes. Each line is one change of one kernel:
//
//     KERNEL POSITION[,PORT:COUNT]... NAME=VALUE...
#pragma once

#include "base/assignments.h"
#include "execution/live_values.h"

#include <deque>

namespace danbi::runtime {

class Run;

inline constexpr std::string_view change_file_heading =
    "# Each line has a kernel, the items that it had moved, and the values that it took there.\n";

// These turn the bytes of a LiveValue into text that reads back exactly, and back. The second throws
// param_value::Fault.
std::string live_text(std::string_view type, const std::string &bytes);
std::string live_bytes(std::string_view type, const std::string &text);

std::string change_line(const Run &run, const AppliedChange &change);
param_value::Assignment assignment_of(const danbi_function &function, const LiveValue &value);

// Both throw Error. The second gives each kernel's changes in the order of their positions.
std::string read_change_file(const std::string &path);
std::vector<std::deque<ScheduledChange>> parse_changes(const Run &run, const std::string &path,
                                                       std::string_view text);

} // namespace danbi::runtime
