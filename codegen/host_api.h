// The C interface of a graph that is exported as a library: a header that needs no other of ours, and the
// file behind it.
#pragma once

#include "codegen/program.h"

namespace danbi::codegen {

// The plan's name as an identifier. The header is NAME.h, the library libNAME.so, and each call
// NAME_graph_...
std::string library_name(const graphs::Plan &plan);
std::string library_file_name(const graphs::Plan &plan);

std::string host_header(const graphs::Plan &plan);

// `defaults` declares the array of that name.
std::string host_source(const graphs::Plan &plan, const std::string &defaults);

// A short program that uses each port.
std::string host_example(const graphs::Plan &plan);

} // namespace danbi::codegen
