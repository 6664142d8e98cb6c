// The tables that `danbi debug` prints. Each is whole lines, with no line end after the last.
#pragma once

#include "app/services/launch/protocol.h"
#include "graphs/model/item_layout.h"

namespace danbi::debug_client {

using Rows = std::vector<std::vector<std::string>>;

// Pads the cells so that the columns line up. An `r` in `sides` keeps that column's text to the right.
std::string table_text(const Rows &rows, std::string_view sides = {}, std::string_view indent = "  ");

std::string waits_report(const launch::Paused &pause); // the firings, in short
std::string firings_report(const launch::Paused &pause);
std::string kernels_report(const launch::Paused &pause);
std::string queues_report(const launch::Paused &pause);
std::string items_report(const launch::Paused &pause, const launch::Items &items, std::string_view type,
                         graphs::Records records);

} // namespace danbi::debug_client
