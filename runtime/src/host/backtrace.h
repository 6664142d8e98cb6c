// Turns a crashed thread's return addresses into the functions, files and lines of the user's code.
#pragma once

#include <span>
#include <string>

namespace danbi::runtime {

// Gives one indented line for each frame. Without addr2line, which comes with the compiler, it gives offsets.
std::string describe_frames(std::span<void *const> frames);

} // namespace danbi::runtime
