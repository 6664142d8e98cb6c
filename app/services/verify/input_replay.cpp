#include "app/services/verify/input_replay.h"

#include <array>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace danbi::verify {
namespace {

using Piece = std::array<char, 65536>;

[[noreturn]] void fail()
{
    throw std::system_error(errno, std::generic_category(), "cannot keep standard input for the next run");
}

off_t place_in_file()
{
    struct stat status{};
    return fstat(STDIN_FILENO, &status) == 0 && S_ISREG(status.st_mode) ? lseek(STDIN_FILENO, 0, SEEK_CUR)
                                                                        : -1;
}

} // namespace

InputReplay::InputReplay(const std::filesystem::path &spool)
    : spool_(open(spool.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR)),
      start_(place_in_file()),
      has_ended_(isatty(STDIN_FILENO) != 0)
{}

int InputReplay::start()
{
    if (start_ >= 0) {
        lseek(STDIN_FILENO, start_, SEEK_SET);
        return fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    }
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        fail();
    fcntl(ends[1], F_SETFL, O_NONBLOCK);
    pipe_.emplace(ends[1]);
    sent_ = 0;
    return ends[0];
}

pollfd InputReplay::awaited() const
{
    if (pipe_ && (sent_ < kept_ || has_ended_))
        return {pipe_->get(), POLLOUT, 0};
    return {pipe_ && kept_ < most_kept ? STDIN_FILENO : -1, POLLIN, 0};
}

void InputReplay::serve()
{
    if (sent_ < kept_)
        send_more();
    else if (has_ended_)
        pipe_.reset();
    else
        keep_more();
}

void InputReplay::keep_more()
{
    Piece piece;
    const ssize_t count = read(STDIN_FILENO, piece.data(), piece.size());
    if (count <= 0) {
        has_ended_ = count == 0 || (errno != EINTR && errno != EAGAIN);
        return;
    }
    errno = ENOSPC; // what a short write means
    if (pwrite(spool_.get(), piece.data(), count, kept_) != count)
        fail();
    kept_ += count;
}

void InputReplay::send_more()
{
    Piece piece;
    const ssize_t count = pread(spool_.get(), piece.data(), piece.size(), sent_);
    if (count <= 0)
        fail();
    if (const ssize_t written = write(pipe_->get(), piece.data(), count); written >= 0)
        sent_ += written;
    else if (errno == EPIPE)
        pipe_.reset();
}

} // namespace danbi::verify
