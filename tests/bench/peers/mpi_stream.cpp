// mpirun -n 2 mpi_stream BLOCKS IN_FLIGHT: blocks of 128 KiB from rank 0 to rank 1, with nothing but MPI.
#include "tests/bench/peers/peer.h"

#define OMPI_SKIP_MPICXX
#include <mpi.h>

#include <array>
#include <cinttypes>
#include <vector>

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    const std::uint64_t count = std::stoull(argv[1]), in_flight = std::stoull(argv[2]);
    using Block = std::array<std::uint64_t, 16384>;
    std::vector<Block> blocks(in_flight);
    std::vector<MPI_Request> requests(in_flight, MPI_REQUEST_NULL);
    int rank = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Barrier(MPI_COMM_WORLD);

    std::uint64_t sum = 0;
    const auto stream = [&] {
        for (std::uint64_t i = 0; i < count + in_flight; ++i) {
            Block &block = blocks[i % in_flight];
            MPI_Request &request = requests[i % in_flight];
            MPI_Wait(&request, MPI_STATUS_IGNORE);
            sum += i >= in_flight ? block.front() + block.back() : 0;
            if (i < count && rank == 0) {
                block.front() = block.back() = i;
                MPI_Isend(block.data(), sizeof block, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &request);
            } else if (i < count) {
                MPI_Irecv(block.data(), sizeof block, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &request);
            }
        }
    };
    if (rank == 0) {
        stream();
    } else {
        timed(stream);
        std::printf("%" PRIu64 "\n", sum);
    }
    MPI_Finalize();
}
