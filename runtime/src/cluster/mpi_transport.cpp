// The one file that knows MPI. Its errors are fatal, as they are by default: MPI then ends all ranks.
#include "base/error.h"
#include "cluster/transport.h"

// NOLINTBEGIN(readability-identifier-naming): the C interface alone, so that no C++ library of MPI is needed
#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
// NOLINTEND(readability-identifier-naming)
#include <mpi.h>

#include <numeric>

namespace danbi::runtime {

namespace {

class MpiTransport final : public Transport {
public:
    MpiTransport()
    {
        int provided = 0;
        MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
        if (provided < MPI_THREAD_SERIALIZED)
            throw Error(exit_invalid, "this MPI library cannot be called from several threads in turn");
        MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
        MPI_Comm_size(MPI_COMM_WORLD, &ranks_);
    }

    std::size_t rank() const override { return static_cast<std::size_t>(rank_); }
    std::size_t ranks() const override { return static_cast<std::size_t>(ranks_); }

    std::vector<std::string> exchange(const std::string &mine) override
    {
        const int size = static_cast<int>(mine.size());
        std::vector<int> sizes(ranks()), starts(ranks());
        MPI_Allgather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, MPI_COMM_WORLD);
        std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
        std::string all(static_cast<std::size_t>(starts.back()) + static_cast<std::size_t>(sizes.back()),
                        '\0');
        MPI_Allgatherv(mine.data(), size, MPI_BYTE, all.data(), sizes.data(), starts.data(), MPI_BYTE,
                       MPI_COMM_WORLD);
        std::vector<std::string> parts(ranks());
        for (std::size_t i = 0; i < parts.size(); ++i)
            parts[i] = all.substr(static_cast<std::size_t>(starts[i]), static_cast<std::size_t>(sizes[i]));
        return parts;
    }

    Transfer send(std::size_t to, Lane lane, std::span<const char> bytes) override
    {
        const Transfer transfer = vacancy();
        MPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, static_cast<int>(to),
                  static_cast<int>(lane), MPI_COMM_WORLD, &requests_[transfer]);
        return transfer;
    }

    Transfer receive(std::size_t from, Lane lane, std::span<char> bytes) override
    {
        const Transfer transfer = vacancy();
        MPI_Irecv(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, static_cast<int>(from),
                  static_cast<int>(lane), MPI_COMM_WORLD, &requests_[transfer]);
        return transfer;
    }

    bool is_done(Transfer transfer) override
    {
        int done = 0;
        MPI_Test(&requests_[transfer], &done, MPI_STATUS_IGNORE);
        if (done != 0)
            vacant_.push_back(transfer);
        return done != 0;
    }

    // Open MPI looks first and makes progress afterwards, so a message that has just come shows on the second
    // try.
    std::optional<Arrival> next_message() override
    {
        int found = 0, bytes = 0;
        MPI_Status status;
        for (int tries = 0; tries < 2 && found == 0; ++tries)
            MPI_Iprobe(MPI_ANY_SOURCE, static_cast<int>(Lane::messages), MPI_COMM_WORLD, &found, &status);
        if (found == 0)
            return std::nullopt;
        MPI_Get_count(&status, MPI_BYTE, &bytes);
        return Arrival{static_cast<std::size_t>(status.MPI_SOURCE), static_cast<std::size_t>(bytes)};
    }

    void close() override { MPI_Finalize(); }

private:
    Transfer vacancy()
    {
        if (vacant_.empty()) {
            requests_.push_back(MPI_REQUEST_NULL);
            return requests_.size() - 1;
        }
        const Transfer transfer = vacant_.back();
        vacant_.pop_back();
        return transfer;
    }

    int rank_ = 0, ranks_ = 1;
    std::vector<MPI_Request> requests_;
    std::vector<Transfer> vacant_;
};

} // namespace

std::unique_ptr<Transport> open_mpi_transport()
{
    return std::make_unique<MpiTransport>();
}

} // namespace danbi::runtime
