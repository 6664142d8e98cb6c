#include "app/services/launch/socket.h"
#include "runtime/src/base/descriptor.h"

#include <cerrno>
#include <cstring>

#include <sys/socket.h>
#include <sys/un.h>

namespace danbi::launch {
namespace {

std::string explain(int cause)
{
    switch (cause) {
    case ENOENT:
        return "there is no such socket; start the run with --listen";
    case ECONNREFUSED:
        return "no run listens there";
    case EAGAIN:
        return "the run takes no more viewers";
    default:
        return std::strerror(cause);
    }
}

} // namespace

int connect_to_run(const std::string &socket_path, std::string &error)
{
    sockaddr_un address{.sun_family = AF_UNIX};
    int cause = socket_path.empty() ? ENOENT : ENAMETOOLONG;
    if (!socket_path.empty() && socket_path.size() < sizeof address.sun_path) {
        socket_path.copy(address.sun_path, socket_path.size());
        runtime::Descriptor link(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
        if (link.get() >= 0 &&
            connect(link.get(), reinterpret_cast<const sockaddr *>(&address), sizeof address) == 0)
            return link.release();
        cause = errno;
    }
    error = "cannot attach to " + socket_path + ": " + explain(cause);
    return -1;
}

std::int64_t peer_of(int socket)
{
    ucred peer{};
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? peer.pid : 0;
}

} // namespace danbi::launch
