// Turns the user's hostfile, or a job's list of nodes, into the file that mpirun needs.
#pragma once

#include <string>

namespace danbi::runtime {

// Gives the path itself, or that of a copy which a child process can open. mpirun gives rank 0 to this
// machine if the file names it, so the copy adds one slot here where it does not. Throws Error.
std::string hostfile_for_mpirun(const std::string &path);

// Does the same for Slurm's list of nodes, such as "gpu1,node[08-11,15]".
std::string hostfile_for_nodes(std::string_view nodes);

} // namespace danbi::runtime
