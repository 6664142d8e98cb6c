#include "observe/connection.h"

#include "base/error.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <utility>

namespace danbi::runtime {

namespace {

constexpr std::size_t longest_backlog = std::size_t{64} << 20;

void remove_if_abandoned(const sockaddr_un &address)
{
    const std::string_view path = address.sun_path;
    struct stat status{};
    if (lstat(address.sun_path, &status) != 0)
        return;
    if (!S_ISSOCK(status.st_mode))
        throw Error(exit_invalid, "cannot listen on ", path, ": it exists, and is not a socket");
    // A live listener refuses a datagram socket with another error than an abandoned file does, so this test
    // does not show up as a client of the other run.
    const Descriptor caller(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
    if (connect(caller.get(), reinterpret_cast<const sockaddr *>(&address), sizeof(address)) == 0 ||
        errno != ECONNREFUSED)
        throw Error(exit_invalid, "cannot listen on ", path, ": another program is listening there");
    unlink(address.sun_path);
}

} // namespace

Connection::Connection(int socket) : socket_(socket)
{
    // A process that a kernel starts must not inherit the socket, or the client would not see it close.
    fcntl(socket_, F_SETFD, FD_CLOEXEC);
}

void Connection::close()
{
    if (!is_open())
        return;
    // Closing with commands unread would reset the connection, and the client would see an error.
    std::array<char, 4096> unread{};
    shutdown(socket_, SHUT_RD);
    while (recv(socket_, unread.data(), unread.size(), MSG_DONTWAIT) > 0) {
    }
    ::close(std::exchange(socket_, -1));
    unsent_.clear();
    sent_ = 0;
}

pollfd Connection::poll_entry() const
{
    return {socket_, static_cast<short>((is_at_eof_ ? 0 : POLLIN) | (backlog() == 0 ? 0 : POLLOUT)), 0};
}

void Connection::send(std::string_view line)
{
    if (backlog() > longest_backlog)
        close();
    if (!is_open())
        return;
    unsent_ += line;
    send_some();
}

void Connection::send_some()
{
    const ssize_t sent = ::send(socket_, unsent_.data() + sent_, backlog(), MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0)
        sent_ += static_cast<std::size_t>(sent);
    else if (errno != EAGAIN && errno != EINTR)
        sent_ = unsent_.size(); // The socket stays open, so that the client's last commands are read.
    if (sent_ >= backlog())
        unsent_.erase(0, std::exchange(sent_, 0));
}

std::vector<std::string> Connection::exchange()
{
    if (backlog() > 0)
        send_some();

    std::array<char, 4096> bytes{};
    const ssize_t count = recv(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT);
    const bool is_broken = count < 0 && errno != EAGAIN && errno != EINTR;
    is_at_eof_ = is_at_eof_ || count == 0;
    if (pollfd hung_up{socket_, 0, 0}; is_broken || (count == 0 && poll(&hung_up, 1, 0) > 0))
        close();
    std::vector<std::string> lines;
    for (const char byte : std::string_view(bytes.data(), count > 0 ? static_cast<std::size_t>(count) : 0)) {
        if (byte == '\n')
            lines.push_back(std::exchange(received_, {}));
        else if (byte != '\r' && received_.size() <= limit_for(received_))
            received_ += byte;
    }
    return lines;
}

Listener::Listener(const std::string &path) : path_(path)
{
    sockaddr_un address{.sun_family = AF_UNIX};
    if (path.size() >= sizeof(address.sun_path))
        throw Error(exit_invalid, "cannot listen on ", path, ": a socket's path has at most ",
                    sizeof(address.sun_path) - 1, " bytes");
    path.copy(address.sun_path, path.size());
    remove_if_abandoned(address);

    // The file takes the socket's mode, so there is no moment at which others could connect.
    socket_ = Descriptor(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (descriptor() < 0 || fchmod(descriptor(), S_IRUSR | S_IWUSR) != 0 ||
        bind(descriptor(), reinterpret_cast<const sockaddr *>(&address), sizeof(address)) != 0 ||
        listen(descriptor(), SOMAXCONN) != 0)
        throw Error(exit_invalid, "cannot listen on ", path, ": ", last_system_error());
    if (std::array<char, PATH_MAX> absolute{}; realpath(path.c_str(), absolute.data()))
        path_ = absolute.data();
}

int Listener::accept() const
{
    return accept4(descriptor(), nullptr, nullptr, SOCK_CLOEXEC);
}

} // namespace danbi::runtime
