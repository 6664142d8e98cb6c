// The Debian package of each library that a built-in pack needs, so that a message can say what to install.
#pragma once

#include <string>
#include <vector>

namespace danbi::codegen {

// Gives "; on Debian, install libpulse-dev libasound2-dev" for pkg-config names, or "" if none of them is
// known.
std::string install_advice(const std::vector<std::string> &libraries);

} // namespace danbi::codegen
