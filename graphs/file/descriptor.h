// A file descriptor that closes itself.
#pragma once

#include <cerrno>
#include <string_view>
#include <unistd.h>

namespace danbi::graphs {

class Descriptor {
public:
    explicit Descriptor(int fd) : fd_(fd) {}
    Descriptor(const Descriptor &) = delete;
    Descriptor &operator=(const Descriptor &) = delete;
    ~Descriptor()
    {
        if (fd_ >= 0)
            close(fd_);
    }

    int get() const { return fd_; }

    // On failure, errno says why.
    bool write_all(std::string_view bytes) const
    {
        while (!bytes.empty()) {
            const ssize_t count = write(fd_, bytes.data(), bytes.size());
            if (count < 0 && errno != EINTR)
                return false;
            bytes.remove_prefix(count < 0 ? 0 : static_cast<std::size_t>(count));
        }
        return true;
    }

private:
    int fd_;
};

} // namespace danbi::graphs
