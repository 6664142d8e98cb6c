// The rest of the host reaches several ranks only through this file, so a program without MPI needs neither
// host/mpi/ nor cluster/.
#pragma once

#include "base/clock.h"
#include "base/error.h"
#include "execution/event_log.h"
#include "host/options.h"

namespace danbi::runtime {

// A process with MPI can take either of these roles. Both throw Error.
struct RankRoles {
    ExitStatus (*launch)(const Options &options, std::span<const char *const> arguments, bool may_read_input);
    ExitStatus (*run_rank)(const danbi_program &program, const char *const *defaults, Options options);
};

// Gives the rank that mpirun or srun has assigned to this process, if any.
std::optional<std::size_t> rank_in_environment();

// A rank's supervisor keeps in touch with the other ranks through this interface.
class OtherRanks {
public:
    // The supervisor calls poll() after each sleep, and sleeps no longer than patience(). If another rank has
    // given up or is lost, poll() ends the process.
    virtual Nanos patience() const = 0;
    virtual void poll() = 0;

    // A supervisor that abandons the run calls these before and after its last report. Only rank 0 reports,
    // so on any other rank the first call ends the process.
    virtual void leave_report_to_rank_0(const std::optional<Event> &crash) = 0;
    virtual void abandon(ExitStatus status) = 0;

protected:
    ~OtherRanks() = default;
};

} // namespace danbi::runtime

// This symbol's address is null unless host/mpi/ is linked, which `-Wl,-u,danbi_rank_roles` asks for.
extern "C" [[gnu::weak]] const danbi::runtime::RankRoles danbi_rank_roles;
