// Reaching a program that was started with --listen.
#pragma once

#include <cstdint>
#include <string>

namespace danbi::launch {

// A connected descriptor, found without waiting. Otherwise -1, and `error` names the socket and the cause.
int connect_to_run(const std::string &socket_path, std::string &error);

// The process at the other end. For a forwarded socket this is not the run, whose own pid means nothing here.
std::int64_t peer_of(int socket);

} // namespace danbi::launch
