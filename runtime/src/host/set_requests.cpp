#include "host/set_requests.h"

#include "base/error.h"
#include "base/waiting.h"

#include <utility>

namespace danbi::runtime {

std::optional<std::string> SetRequests::ask(const std::vector<Assignment> &assignments,
                                            const Doorbell &supervisor)
{
    Request request{assignments};
    std::unique_lock hold(mutex_);
    if (!is_closed_) {
        waiting_.push_back(&request);
        supervisor.ring();
    }
    answered_.wait(hold, [&] { return request.is_answered || is_closed_; });
    std::erase(waiting_, &request);
    return request.is_answered ? request.refusal : "the run has ended";
}

// The lock is held meanwhile, which only makes other callers wait where they would wait anyway.
void SetRequests::serve(LiveParams &params)
{
    const std::scoped_lock hold(mutex_);
    for (Request *request : std::exchange(waiting_, {})) {
        try {
            params.set(request->assignments);
        } catch (const Error &error) {
            request->refusal = error.what();
        }
        request->is_answered = true;
        answered_.notify_all();
    }
}

void SetRequests::close()
{
    const std::scoped_lock hold(mutex_);
    is_closed_ = true;
    answered_.notify_all();
}

} // namespace danbi::runtime
