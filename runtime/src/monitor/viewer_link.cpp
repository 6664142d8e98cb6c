#include "monitor/viewer_link.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <utility>

namespace danbi::runtime {

namespace {

constexpr std::size_t longest_command = 256;

} // namespace

ViewerLink::ViewerLink(int socket) : socket_(socket)
{
    if (is_open()) // or a process that a kernel starts would keep the viewer waiting
        fcntl(socket_, F_SETFD, FD_CLOEXEC);
}

ViewerLink::~ViewerLink()
{
    if (is_open())
        close(socket_);
}

pollfd ViewerLink::interest() const
{
    return {socket_, static_cast<short>(unsent_.empty() ? POLLIN : POLLIN | POLLOUT), 0};
}

void ViewerLink::send(const std::string &line)
{
    if (!is_open())
        return;
    unsent_ += line;
    send_some();
}

void ViewerLink::send_some()
{
    const ssize_t sent = ::send(socket_, unsent_.data(), unsent_.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0)
        unsent_.erase(0, static_cast<std::size_t>(sent));
    else if (errno != EAGAIN && errno != EINTR)
        unsent_.clear();
}

std::vector<ViewerLink::Command> ViewerLink::exchange()
{
    if (!unsent_.empty())
        send_some();

    std::array<char, 4096> bytes{};
    const ssize_t count = recv(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) {
        close(std::exchange(socket_, -1));
        return {Command::cancel};
    }
    std::vector<Command> commands;
    for (const char byte : std::string_view(bytes.data(), count > 0 ? static_cast<std::size_t>(count) : 0)) {
        if (byte != '\n') {
            if (received_.size() < longest_command)
                received_ += byte;
            continue;
        }
        if (received_ == "stop" || received_ == "cancel")
            commands.push_back(received_ == "stop" ? Command::stop : Command::cancel);
        received_.clear();
    }
    return commands;
}

void ViewerLink::send_rest(Nanos patience)
{
    for (const Nanos deadline = now() + patience; is_open() && !unsent_.empty() && now() < deadline;) {
        pollfd writable{socket_, POLLOUT, 0};
        poll(&writable, 1, static_cast<int>((deadline - now()) / millisecond) + 1);
        send_some();
    }
}

} // namespace danbi::runtime
