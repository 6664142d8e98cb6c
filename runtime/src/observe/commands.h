// Parses and executes the commands of docs/protocol.md.
#pragma once

#include "observe/client.h"
#include "observe/messages.h"

namespace danbi::runtime {

class ObservedRun;

// Sends the client the answer, or else a refusal and returns false. The server answers `set`, and `pause` and
// `step` once the run is at rest.
bool execute_command(std::string_view command, Client &client, ObservedRun &engine,
                     const std::vector<GraphFile> &files);

} // namespace danbi::runtime
