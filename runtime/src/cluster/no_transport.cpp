// This takes the place of mpi_transport.cpp in a build without MPI.
#include "cluster/transport.h"

extern "C" danbi::runtime::Transport *(*const danbi_open_transport)() = nullptr;
