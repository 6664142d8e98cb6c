// Hands a finished run to the program that keeps the history. The runtime itself knows no database.
#pragma once

#include <string>

namespace danbi::runtime {

// Appends `stats` to the file and runs `program record-run` on it. Nothing that fails here fails the run.
void hand_to_recorder(const std::string &program, int file, std::string_view stats);

} // namespace danbi::runtime
