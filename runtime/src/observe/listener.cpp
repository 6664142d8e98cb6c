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
