#include "app/studio/session/run_link.h"

#include <array>
#include <utility>

#include <sys/socket.h>
#include <unistd.h>

namespace danbi::studio {

RunLink::RunLink(int socket)
    : socket_(socket), readable_(socket, QSocketNotifier::Read), writable_(socket, QSocketNotifier::Write)
{
    writable_.setEnabled(false);
    connect(&readable_, &QSocketNotifier::activated, this, &RunLink::read);
    connect(&writable_, &QSocketNotifier::activated, this, &RunLink::write);
}

RunLink::~RunLink()
{
    close();
}

void RunLink::send(std::string_view command)
{
    if (socket_ < 0)
        return;
    unsent_ += command;
    unsent_ += '\n';
    write();
}

void RunLink::read()
{
    // Bounded, so that a run that never pauses cannot hold the event loop. The socket holds far less.
    constexpr int most_reads = 64;
    std::array<char, 64 << 10> bytes;
    for (int i = 0; i < most_reads && socket_ >= 0; ++i) {
        const ssize_t count = recv(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT);
        if (count < 0 && (errno == EAGAIN || errno == EINTR))
            return;
        if (count <= 0) {
            readable_.setEnabled(false);
            emit closed();
            return;
        }
        for (const launch::Message &message : reader_.feed({bytes.data(), static_cast<size_t>(count)}))
            if (socket_ >= 0)
                emit received(message);
    }
}

void RunLink::close()
{
    if (socket_ < 0)
        return;
    readable_.setEnabled(false);
    writable_.setEnabled(false);
    ::close(std::exchange(socket_, -1));
}

void RunLink::write()
{
    const ssize_t count = ::send(socket_, unsent_.data(), unsent_.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (count >= 0)
        unsent_.erase(0, count);
    else if (errno != EAGAIN && errno != EINTR)
        unsent_.clear(); // the run has gone, which reading finds out
    writable_.setEnabled(!unsent_.empty());
}

} // namespace danbi::studio
