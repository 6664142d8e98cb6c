// Reaching a program that was started with --listen.
#pragma once

#include <string>

namespace danbi::launch {

// A connected descriptor, found without waiting. Otherwise -1, and `error` names the socket and the cause.
int connect_to_run(const std::string &socket_path, std::string &error);

} // namespace danbi::launch
