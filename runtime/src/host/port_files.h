// Lets --input and --output of an exported program name other files than those that it was exported with.
#pragma once

#include "host/options.h"

namespace danbi::runtime {

// Takes the ports' entries out of `defaults`, and adds the values that the flags give to the ports' kernels.
// Throws Error.
void retie_ports(const danbi_program &program, std::vector<std::string> &defaults, const Options &options);

// Gives the lines of --help that list the ports, or nothing.
std::string ports_text(std::vector<std::string> defaults);

} // namespace danbi::runtime
