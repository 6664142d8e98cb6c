// A program as one of several ranks: from joining the others to its exit status.
#pragma once

#include "base/error.h"
#include "host/options.h"

namespace danbi::runtime {

// Whether mpirun or srun has started it, and it was built with MPI.
bool is_rank(const Options &options);

// Throws Error only before it has joined the others.
ExitStatus run_rank(const danbi_program &program, const char *const *built_in_defaults, Options options);

} // namespace danbi::runtime
