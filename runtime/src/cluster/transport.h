// All that ranks need of MPI. One thread at a time may call it.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace danbi::runtime {

class Transport {
public:
    // Between two ranks, each lane keeps its order.
    enum class Lane { messages, payloads };

    using Transfer = std::size_t;

    struct Arrival {
        std::size_t from, bytes;
    };

    virtual ~Transport() = default;

    virtual std::size_t rank() const = 0;
    virtual std::size_t ranks() const = 0;

    // All ranks call it, and each gets what each has given.
    virtual std::vector<std::string> exchange(const std::string &mine) = 0;

    // These never wait. The bytes belong to the transport until is_done has said so, once.
    virtual Transfer send(std::size_t to, Lane lane, std::span<const char> bytes) = 0;
    virtual Transfer receive(std::size_t from, Lane lane, std::span<char> bytes) = 0;
    virtual bool is_done(Transfer transfer) = 0;
    // This finds one for which no receive has been started.
    virtual std::optional<Arrival> next_message() = 0;

    // All ranks call it, with no transfer left.
    virtual void close() = 0;
};

// Only a program that links MPI has this function. It throws Error.
std::unique_ptr<Transport> open_mpi_transport();

} // namespace danbi::runtime
