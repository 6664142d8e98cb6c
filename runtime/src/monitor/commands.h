// Reads and obeys the commands of docs/protocol.md.
#pragma once

#include "monitor/messages.h"
#include "monitor/viewer.h"

namespace danbi::runtime {

class Engine;

// Answers the viewer, unless the answer is the pause that follows.
void obey(std::string_view command, Viewer &viewer, Engine &engine, const std::vector<GraphFile> &files);

} // namespace danbi::runtime
