#include "app/studio/session/run_link.h"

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
    if (!is_held_)
        write();
}

void RunLink::release()
{
    if (std::exchange(is_held_, false))
        send("");
}

void RunLink::read()
{
    for (const launch::Message &message : reader_.receive(socket_))
        if (socket_ >= 0)
            emit received(message);
    if (reader_.is_closed() && socket_ >= 0) {
        readable_.setEnabled(false);
        emit closed();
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
