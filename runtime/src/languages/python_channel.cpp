#include "languages/python_channel.h"

#include "base/error.h"

#include <sys/socket.h>

#include <array>
#include <bit>
#include <cstring>

namespace danbi::runtime {

namespace {

constexpr std::size_t longest_python_message = std::size_t{64} << 10;
constexpr std::size_t most_sent_descriptors = 253; // Linux takes no more in one message.

} // namespace

void send_message(int socket, std::span<const std::int64_t> words, std::span<const int> descriptors)
{
    alignas(cmsghdr) std::array<char, CMSG_SPACE(most_sent_descriptors * sizeof(int))> control;
    iovec bytes{const_cast<std::int64_t *>(words.data()), words.size_bytes()};
    msghdr message{};
    message.msg_iov = &bytes;
    message.msg_iovlen = 1;
    if (!descriptors.empty()) {
        control.fill(0);
        message.msg_control = control.data();
        message.msg_controllen = CMSG_SPACE(descriptors.size_bytes());
        cmsghdr *header = CMSG_FIRSTHDR(&message);
        header->cmsg_len = CMSG_LEN(descriptors.size_bytes());
        header->cmsg_level = SOL_SOCKET;
        header->cmsg_type = SCM_RIGHTS;
        std::memcpy(CMSG_DATA(header), descriptors.data(), descriptors.size_bytes());
    }
    while (sendmsg(socket, &message, MSG_NOSIGNAL) < 0 && errno != EPIPE && errno != ECONNRESET)
        if (errno != EINTR)
            throw Error(exit_failed, "cannot write to its Python interpreter: ", last_system_error());
}

PythonChannel::PythonChannel(Descriptor socket, std::size_t ports)
    : socket_(std::move(socket)), ports_(ports), received_(longest_python_message)
{
    const timeval patience{.tv_sec = 0, .tv_usec = 100'000};
    setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
}

void PythonChannel::add_bytes(const void *bytes, std::size_t size)
{
    const std::size_t start = words_.size();
    words_.resize(start + (size + sizeof(std::int64_t) - 1) / sizeof(std::int64_t));
    std::memcpy(words_.data() + start, bytes, size);
}

void PythonChannel::send(int descriptor)
{
    send_message(socket_.get(), words_, std::span(&descriptor, descriptor < 0 ? 0 : 1));
}

void PythonChannel::add_window(std::size_t port, const void *items, std::size_t count, std::size_t item_size)
{
    Port &state = ports_[port];
    const std::size_t size = count * item_size;
    const char *start = static_cast<const char *>(items);
    const MirroredMemory *memory = size > 0 ? MirroredMemory::find_shared(start) : nullptr;
    state.copied = {};
    if (!memory && size > 0) { // The runtime has made this window itself, as it does for one with padding.
        if (!state.copy || state.copy->size() < size)
            state.copy = std::make_unique<MirroredMemory>(std::bit_ceil(size));
        if (!state.copy->mapped())
            throw Error(exit_failed, "there is no memory for a window of ", byte_size(size));
        state.copied = {const_cast<char *>(start), size};
        memory = state.copy.get();
        start = static_cast<const char *>(std::memcpy(memory->start(), start, size));
    }
    if (memory && std::exchange(state.mapped_id, memory->shared_id()) != memory->shared_id())
        announce(port, *memory);
    add(memory ? static_cast<std::uint64_t>(start - memory->start()) : 0);
    add(count);
}

void PythonChannel::copy_back(std::size_t port) const
{
    if (const Port &state = ports_[port]; !state.copied.empty())
        std::memcpy(state.copied.data(), state.copy->start(), state.copied.size());
}

void PythonChannel::announce(std::size_t port, const MirroredMemory &memory) const
{
    if (memory.extents().size() > most_sent_descriptors)
        throw Error(exit_failed, "a queue has grown too often to be shared with Python; give it a capacity");
    std::vector<std::int64_t> words{static_cast<std::int64_t>(ToPython::map),
                                    static_cast<std::int64_t>(port)};
    std::vector<int> descriptors;
    for (const Extent &extent : memory.extents()) {
        words.insert(words.end(),
                     {static_cast<std::int64_t>(extent.offset), static_cast<std::int64_t>(extent.size)});
        descriptors.push_back(*extent.file);
    }
    send_message(socket_.get(), words, descriptors);
}

PythonChannel::Received PythonChannel::receive()
{
    std::array<std::uint64_t, 4> words{};
    std::array pieces{iovec{words.data(), sizeof words}, iovec{received_.data(), received_.size()}};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
    msghdr message{};
    message.msg_iov = pieces.data();
    message.msg_iovlen = pieces.size();
    message.msg_control = control.data();
    message.msg_controllen = control.size();
    const ssize_t size = recvmsg(socket_.get(), &message, MSG_CMSG_CLOEXEC);
    if (size < 0 && (errno == EAGAIN || errno == EINTR))
        return Received::nothing_yet;
    if (size < static_cast<ssize_t>(sizeof words))
        return Received::end;

    int descriptor = -1;
    if (const cmsghdr *header = CMSG_FIRSTHDR(&message))
        std::memcpy(&descriptor, CMSG_DATA(header), sizeof descriptor);
    request.kind = static_cast<FromPython>(words[0]);
    request.port = static_cast<std::int64_t>(words[1]);
    request.first = words[2];
    request.second = words[3];
    request.text.assign(received_.data(), static_cast<std::size_t>(size) - sizeof words);
    request.descriptor = Descriptor(descriptor);
    return Received::request;
}

void PythonChannel::hang_up() const
{
    shutdown(socket_.get(), SHUT_RDWR);
}

} // namespace danbi::runtime
