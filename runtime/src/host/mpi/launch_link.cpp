#include "host/mpi/launch_link.h"

#include <fcntl.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cstring>

namespace danbi::runtime {

namespace {

constexpr int no_more = -1;

// The socket is in the abstract namespace, so that it leaves no file behind. Anyone can connect there, so
// both ends check their peer with own_process.
sockaddr_un address_named(const std::string &name)
{
    sockaddr_un address{.sun_family = AF_UNIX};
    name.copy(address.sun_path + 1, sizeof address.sun_path - 1);
    return address;
}

std::optional<pid_t> own_process(int socket)
{
    ucred peer{};
    socklen_t size = sizeof peer;
    const bool is_own =
        getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
    return is_own ? std::optional(peer.pid) : std::nullopt;
}

// This message carries one number, and with it one descriptor or none.
struct DescriptorMessage {
    DescriptorMessage() = default;
    DescriptorMessage(const DescriptorMessage &) = delete;
    DescriptorMessage &operator=(const DescriptorMessage &) = delete;

    int number = no_more;
    iovec text{&number, sizeof number};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr message{
        .msg_iov = &text, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

void hand_over(int socket, HandedDescriptor descriptor)
{
    DescriptorMessage packet;
    packet.number = descriptor.number;
    cmsghdr &header = *CMSG_FIRSTHDR(&packet.message);
    header = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    std::memcpy(CMSG_DATA(&header), &descriptor.source, sizeof(int));
    sendmsg(socket, &packet.message, MSG_NOSIGNAL);
}

std::optional<HandedDescriptor> take_over(int socket)
{
    DescriptorMessage packet;
    if (recvmsg(socket, &packet.message, 0) != sizeof(int) || !CMSG_FIRSTHDR(&packet.message))
        return std::nullopt;
    HandedDescriptor descriptor{packet.number, -1};
    std::memcpy(&descriptor.source, CMSG_DATA(CMSG_FIRSTHDR(&packet.message)), sizeof(int));
    return descriptor;
}

} // namespace

std::optional<LaunchLink> LaunchLink::connect(const std::string &name, std::size_t rank)
{
    int link = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    const sockaddr_un address = address_named(name);
    const bool is_connected =
        ::connect(link, reinterpret_cast<const sockaddr *>(&address), sizeof address) == 0;
    const std::optional<pid_t> launcher = is_connected ? own_process(link) : std::nullopt;
    if (!launcher) {
        close(link);
        return std::nullopt;
    }
    send(link, &rank, sizeof rank, MSG_NOSIGNAL);
    while (const std::optional<HandedDescriptor> descriptor = take_over(link)) {
        if (descriptor->number == link)
            link = fcntl(link, F_DUPFD_CLOEXEC, 0);
        if (descriptor->source == descriptor->number)
            continue;
        dup2(descriptor->source, descriptor->number);
        close(descriptor->source);
    }
    return LaunchLink(link, getpgid(*launcher));
}

void LaunchLink::report(RankNews news) const
{
    send(socket_, &news, sizeof news, MSG_NOSIGNAL);
}

LaunchListener::LaunchListener() : socket_(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0))
{
    std::uint64_t random = 0;
    [[maybe_unused]] const ssize_t filled = getrandom(&random, sizeof random, 0);
    name_ = concat("danbi-", getpid(), "-", random);
    const sockaddr_un address = address_named(name_);
    if (bind(descriptor(), reinterpret_cast<const sockaddr *>(&address), sizeof address) != 0 ||
        listen(descriptor(), SOMAXCONN) != 0)
        throw Error(exit_failed, "cannot open a socket for the ranks: ", last_system_error());
}

std::optional<LaunchListener::Caller>
LaunchListener::admit(const std::vector<HandedDescriptor> &descriptors) const
{
    Descriptor link(accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
    const std::optional<pid_t> process = own_process(link.get());
    std::size_t rank = 0;
    if (!process || recv(link.get(), &rank, sizeof rank, 0) != sizeof rank)
        return std::nullopt;
    for (const HandedDescriptor &descriptor : descriptors)
        hand_over(link.get(), descriptor);
    send(link.get(), &no_more, sizeof no_more, MSG_NOSIGNAL);
    return Caller{link.release(), *process, rank};
}

std::optional<RankNews> LaunchListener::hear(const Caller &caller)
{
    RankNews news{};
    return recv(caller.socket, &news, sizeof news, 0) == sizeof news ? std::optional(news) : std::nullopt;
}

} // namespace danbi::runtime
