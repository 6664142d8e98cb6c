// Ranks as threads of one process, so that the sanitizers see both ends. Like MPI at its least obliging, it
// copies nothing before the receiver asks, and is often not done when it could be.
#pragma once

#include "cluster/transport.h"

#include <memory>

namespace danbi::test {

std::vector<std::unique_ptr<runtime::Transport>> connected_transports(std::size_t ranks);

} // namespace danbi::test
