// What `danbi set` and the debugger's `set` have in common.
#pragma once

#include "app/services/launch/protocol.h"

namespace danbi::debug_client {

// A table of the live parameters, with their values, types and bounds.
std::string live_params_report(const std::vector<launch::LiveParam> &params);

void take_changes(std::vector<launch::LiveParam> &params, const launch::Changed &changed);

} // namespace danbi::debug_client
