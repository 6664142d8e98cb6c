// Reads and obeys the commands of docs/protocol.md.
#pragma once

#include "observe/client.h"
#include "observe/messages.h"

namespace danbi::runtime {

class ObservedRun;

// Answers the viewer, unless the answer is the pause that follows.
void obey(std::string_view command, Client &client, ObservedRun &engine, const std::vector<GraphFile> &files);

} // namespace danbi::runtime
