// What the command says. All of it goes to standard error, since standard output belongs to the graph.
#pragma once

#include <filesystem>
#include <string_view>

namespace danbi::cli {

void say(std::string_view line);
void say_error(std::string_view message);
void say_warning(std::string_view message);

// Relative to the working directory if it is inside it.
std::string shown(const std::filesystem::path &path);

} // namespace danbi::cli
