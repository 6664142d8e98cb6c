// Runs a text reader on bytes in memory, and checks what holds for every one of them.
#pragma once

#include "tests/fuzz/readers/reader.h"

#include <string>
#include <string_view>

namespace danbi::fuzz {

struct Reading {
    std::string items, sizes; // as bytes, and empty after a failure
    std::string failure, warnings;

    bool operator==(const Reading &) const = default;
};

// The reading must not depend on how a pipe cuts `file`, nor on its line ends and its encoding.
Reading read_every_way(reader_run *reader, std::string_view file, reader_params params = {});

// The first two bytes choose the item type and the parameters, and the rest is the file.
void read_table(reader_run *of_floats, reader_run *of_integers, std::string_view bytes);

} // namespace danbi::fuzz
