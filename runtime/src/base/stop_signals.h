// The signals that ask a run to stop. The `danbi` command obeys the same ones until it has become the run.
#pragma once

#include <csignal>
#include <vector>

namespace danbi::runtime {

// SIGHUP is left out while it is ignored, as it is under nohup.
inline std::vector<int> stop_signals()
{
    struct sigaction hangup{};
    sigaction(SIGHUP, nullptr, &hangup);
    return hangup.sa_handler == SIG_IGN ? std::vector{SIGINT, SIGTERM} : std::vector{SIGINT, SIGTERM, SIGHUP};
}

inline sigset_t signal_set(const std::vector<int> &signals)
{
    sigset_t set;
    sigemptyset(&set);
    for (const int signal : signals)
        sigaddset(&set, signal);
    return set;
}

} // namespace danbi::runtime
