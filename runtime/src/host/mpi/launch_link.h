// A socket joins the launcher to the ranks on its machine. mpirun would pass standard
// input and output through pipes of its own, without back-pressure, and no other descriptor at all. So the
// launcher hands the ranks its own, and they use them as a single process would.
#pragma once

#include "base/descriptor.h"
#include "base/error.h"

#include <sys/types.h>

#include <optional>
#include <vector>

namespace danbi::runtime {

struct HandedDescriptor {
    int number; // The rank gets the descriptor under this number.
    int source;
};

struct RankNews {
    enum class Kind {
        runs, // The rank acts on signals from now on.
        ends,
        abandons, // The rank ends without closing MPI, and has said why.
    };

    Kind kind;
    ExitStatus status = exit_finished;
};

// A rank holds this end of the link.
class LaunchLink {
public:
    // Gives nothing to a rank on another machine.
    static std::optional<LaunchLink> connect(const std::string &name, std::size_t rank);

    pid_t job() const { return job_; } // This is the launcher's process group.
    void report(RankNews news) const;

private:
    LaunchLink(int socket, pid_t job) : socket_(socket), job_(job) {}

    int socket_; // It stays open until the process ends, which the launcher then sees.
    pid_t job_;
};

// The launcher holds this end of the link.
class LaunchListener {
public:
    struct Caller {
        int socket;
        pid_t process;
        std::size_t rank;
    };

    LaunchListener(); // Throws Error.

    const std::string &name() const { return name_; }
    int descriptor() const { return socket_.get(); }

    // Gives nothing for a process of another user.
    std::optional<Caller> admit(const std::vector<HandedDescriptor> &descriptors) const;

    // Gives nothing once the caller has gone.
    static std::optional<RankNews> hear(const Caller &caller);

private:
    std::string name_;
    Descriptor socket_;
};

} // namespace danbi::runtime
