// Parses and executes the commands of docs/protocol.md.
#pragma once

#include "observe/client.h"
#include "observe/messages.h"

namespace danbi::runtime {

class ObservedRun;

// Sends the client the answer or a refusal. The server answers `pause` and `step`, once the run is at rest.
void execute_command(std::string_view command, Client &client, ObservedRun &engine,
                     const std::vector<GraphFile> &files);

} // namespace danbi::runtime
