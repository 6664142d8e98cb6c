// A table of values to the text of a graph file.
#pragma once

#include "graphs/model/value.h"

namespace danbi::graphs {

// Tables at the top become sections, in the order in which they were read. Every comment is written.
std::string print_toml(const Value &document);

} // namespace danbi::graphs
