#include "observe/listener.h"

#include "base/error.h"

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <climits>

namespace danbi::runtime {

namespace {

int new_socket()
{
    return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
}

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
    const int caller = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    const bool abandoned =
        connect(caller, reinterpret_cast<const sockaddr *>(&address), sizeof(address)) != 0 &&
        errno == ECONNREFUSED;
    close(caller);
    if (!abandoned)
        throw Error(exit_invalid, "cannot listen on ", path, ": another program is listening there");
    unlink(address.sun_path);
}

} // namespace

Listener::Listener(const std::string &path) : path_(path)
{
    sockaddr_un address{.sun_family = AF_UNIX};
    if (path.size() >= sizeof(address.sun_path))
        throw Error(exit_invalid, "cannot listen on ", path, ": a socket's path has at most ",
                    sizeof(address.sun_path) - 1, " bytes");
    path.copy(address.sun_path, path.size());
    remove_if_abandoned(address);

    // The file takes the socket's mode, so there is no moment at which others could connect.
    socket_ = new_socket();
    if (socket_ < 0 || fchmod(socket_, S_IRUSR | S_IWUSR) != 0 ||
        bind(socket_, reinterpret_cast<const sockaddr *>(&address), sizeof(address)) != 0 ||
        listen(socket_, SOMAXCONN) != 0) {
        const std::string cause = last_system_error();
        close(socket_);
        throw Error(exit_invalid, "cannot listen on ", path, ": ", cause);
    }
    if (std::array<char, PATH_MAX> absolute{}; realpath(path.c_str(), absolute.data()))
        path_ = absolute.data();
}

Listener::~Listener()
{
    unlink(path_.c_str());
    close(socket_);
}

int Listener::accept() const
{
    return accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC);
}

} // namespace danbi::runtime
