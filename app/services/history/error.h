// What goes wrong with the history. Each message names the file and the cause.
#pragma once

#include <stdexcept>

namespace danbi::history {

struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// The file is no sound database.
struct Damage : Error {
    using Error::Error;
};

} // namespace danbi::history
