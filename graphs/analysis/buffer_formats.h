// Which library kernel reads a buffer's file. The name of the file decides, since a check opens no data.
#pragma once

#include <string>

namespace danbi::graphs {

// A `use` such as "io.read_csv", or empty for a file of raw items.
std::string reader_of_buffer_file(const std::string &file);

} // namespace danbi::graphs
