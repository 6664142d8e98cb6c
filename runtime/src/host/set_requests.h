// Carries a host's calls of danbi_set to the supervisor's thread, and the answers back.
#pragma once

#include "observe/live_params.h"

#include <condition_variable>
#include <mutex>

namespace danbi::runtime {

class Doorbell;

class SetRequests {
public:
    // Any thread but the supervisor's calls this. It waits for the answer, and gives the reason for a
    // refusal.
    std::optional<std::string> ask(const std::vector<Assignment> &assignments, const Doorbell &supervisor);

    // The supervisor calls the first after each sleep, and the second when it ends.
    void serve(LiveParams &params);
    void close();

private:
    struct Request {
        const std::vector<Assignment> &assignments;
        std::optional<std::string> refusal;
        bool is_answered = false;
    };

    std::mutex mutex_;
    std::condition_variable answered_;
    std::vector<Request *> waiting_;
    bool is_closed_ = false;
};

} // namespace danbi::runtime
