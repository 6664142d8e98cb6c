#include "app/services/debug_client/run_client.h"
#include "runtime/src/base/stop_signals.h"

#include <algorithm>
#include <array>

#include <poll.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <unistd.h>

namespace danbi::debug_client {
namespace {

int milliseconds_until(const RunClient::Deadline &deadline)
{
    using namespace std::chrono;
    if (!deadline)
        return -1;
    return std::clamp<std::int64_t>(ceil<milliseconds>(*deadline - steady_clock::now()).count(), 0, 60'000);
}

} // namespace

RunClient::RunClient(int socket) : socket_(socket)
{
    const sigset_t interrupt = runtime::signal_set({SIGINT});
    sigprocmask(SIG_BLOCK, &interrupt, &mask_before_);
    interrupts_ = runtime::Descriptor(signalfd(-1, &interrupt, SFD_CLOEXEC | SFD_NONBLOCK));
}

RunClient::~RunClient()
{
    forget_interrupts();
    sigprocmask(SIG_SETMASK, &mask_before_, nullptr);
}

void RunClient::send(std::string_view command) const
{
    const std::string line = std::string(command) + '\n';
    for (std::string_view rest = line; !rest.empty();) {
        pollfd writable{socket(), POLLOUT, 0};
        poll(&writable, 1, -1);
        const ssize_t count = ::send(socket(), rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
        if (count < 0 && errno != EAGAIN && errno != EINTR)
            return; // the run has gone, which next() reports
        rest.remove_prefix(std::max<ssize_t>(count, 0));
    }
}

RunClient::Event RunClient::next(Deadline deadline, int also_watched)
{
    using enum Event::Kind;
    while (unread_.empty()) {
        if (reader_.is_closed())
            return {closed};
        if (deadline && std::chrono::steady_clock::now() >= *deadline)
            return {timeout};
        std::array<pollfd, 3> watched{
            {{interrupts_.get(), POLLIN, 0}, {socket(), POLLIN, 0}, {also_watched, POLLIN, 0}}};
        poll(watched.data(), watched.size(), milliseconds_until(deadline));
        if (watched[0].revents) {
            forget_interrupts();
            return {interrupt};
        }
        if (watched[1].revents)
            std::ranges::move(reader_.receive(socket()), std::back_inserter(unread_));
        else if (watched[2].revents)
            return {input};
    }
    Event event{message, std::move(unread_.front())};
    unread_.pop_front();
    return event;
}

void RunClient::forget_interrupts() const
{
    for (signalfd_siginfo taken{}; read(interrupts_.get(), &taken, sizeof taken) > 0;) {
    }
}

} // namespace danbi::debug_client
