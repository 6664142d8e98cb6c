#include "host/mpi/launcher.h"

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/stop_signals.h"
#include "host/mpi/launch_link.h"
#include "host/mpi/mpirun.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <thread>
#include <utility>

namespace danbi::runtime {

namespace {

// mpirun gets this long to end once a rank is lost or has given up. After a good end it has no limit, since
// it may still be passing on another machine's output.
constexpr Nanos patience_with_mpirun = 3 * second;

std::array<int, 2> open_pipe()
{
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw Error(exit_failed, "cannot open a pipe: ", last_system_error());
    return ends;
}

// Copies the terminal into a pipe, since a rank is in a process group of its own, which may not read it.
int relay_terminal()
{
    const auto [reading, writing] = open_pipe();
    std::thread([writing = writing] {
        std::array<char, 4096> bytes{};
        for (pollfd typed{STDIN_FILENO, POLLIN, 0}; poll(&typed, 1, -1) > 0;) {
            if (tcgetpgrp(STDIN_FILENO) != getpgrp()) { // What is typed now is for the shell.
                poll(nullptr, 0, 200);
                continue;
            }
            const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size());
            if (count <= 0 || !write_all(writing, {bytes.data(), static_cast<std::size_t>(count)}))
                break;
        }
        close(writing);
    }).detach();
    return reading;
}

// Lists the descriptors that this process was started with, and keeps them from mpirun. If no kernel reads
// the terminal, what is typed ahead is left to the shell.
std::vector<HandedDescriptor> inherited_descriptors(bool may_read_input)
{
    std::vector<HandedDescriptor> descriptors;
    if (DIR *folder = opendir("/proc/self/fd")) {
        while (const dirent *entry = readdir(folder))
            if (const auto number = static_cast<int>(std::strtol(entry->d_name, nullptr, 10));
                entry->d_name[0] != '.' && fcntl(number, F_GETFD) == 0)
                descriptors.push_back({number, number});
        closedir(folder);
    }
    for (HandedDescriptor &descriptor : descriptors) {
        if (descriptor.number > STDERR_FILENO)
            fcntl(descriptor.number, F_SETFD, FD_CLOEXEC);
        else if (descriptor.number == STDIN_FILENO && tcgetpgrp(STDIN_FILENO) >= 0)
            descriptor.source = may_read_input ? relay_terminal() : open("/dev/null", O_RDONLY | O_CLOEXEC);
    }
    return descriptors;
}

int open_signals()
{
    sigset_t signals = signal_set(stop_signals());
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGPIPE);
    sigprocmask(SIG_BLOCK, &signals, nullptr);
    std::signal(SIGCHLD, SIG_DFL);
    return signalfd(-1, &signals, SFD_CLOEXEC);
}

class Launch {
public:
    Launch(const Options &options, std::span<const char *const> arguments, bool may_read_input)
        : descriptors_(inherited_descriptors(may_read_input))
    {
        const auto [reading, writing] = open_pipe();
        messages_ = reading;
        mpirun_ = start_mpirun(mpirun_command(options, arguments, listener_.name()), writing);
        close(writing);
    }

    ExitStatus await_end()
    {
        while (!mpirun_status_ || !ranks_.empty() || messages_ >= 0) {
            std::vector<pollfd> polled{
                {signals_, POLLIN, 0}, {listener_.descriptor(), POLLIN, 0}, {messages_, POLLIN, 0}};
            for (const LaunchListener::Caller &rank : ranks_)
                polled.push_back({rank.socket, POLLIN, 0});
            const bool is_quiet =
                poll(polled.data(), polled.size(), mpirun_status_ || ends_at_ != 0 ? 50 : -1) == 0;
            // Rank 0 is heard first, since its verdict says whether the others have ended as they should.
            for (std::size_t i = 0, entry = 3; entry < polled.size(); ++entry)
                if (polled[entry].revents == 0 || hear(ranks_[i]))
                    ++i;
                else
                    ranks_.erase(ranks_.begin() + static_cast<std::ptrdiff_t>(i));
            if (polled[0].revents != 0)
                take_signal();
            if (polled[1].revents != 0)
                admit();
            if (polled[2].revents != 0 || (is_quiet && mpirun_status_))
                relay_messages(is_quiet);
            if (ends_at_ != 0 && now() > ends_at_)
                end_mpirun();
        }
        return status();
    }

private:
    void admit()
    {
        const std::optional<LaunchListener::Caller> rank = listener_.admit(descriptors_);
        if (rank)
            ranks_.insert(rank->rank == 0 ? ranks_.begin() : ranks_.end(), *rank);
    }

    // Returns false once the rank has gone.
    bool hear(const LaunchListener::Caller &rank)
    {
        if (const std::optional<RankNews> news = LaunchListener::hear(rank)) {
            if (news->kind == RankNews::Kind::runs)
                has_begun_ = true;
            else if (rank.rank == 0)
                verdict_ = news;
            else
                well_ended_.push_back(rank.rank);
            return true;
        }
        close(rank.socket);
        if (!verdict_ && !is_lost_ && !is_called_off_ && std::ranges::count(well_ended_, rank.rank) == 0) {
            is_lost_ = true;
            write_all(STDERR_FILENO,
                      concat("error: rank ", rank.rank, " has ended without a word; was it killed?\n"));
        }
        if (ends_at_ == 0 && (is_lost_ || is_abandoned()))
            ends_at_ = now() + patience_with_mpirun;
        return false;
    }

    void take_signal()
    {
        signalfd_siginfo signal{};
        if (read(signals_, &signal, sizeof signal) != sizeof signal || signal.ssi_signo == SIGPIPE)
            return;
        if (signal.ssi_signo == SIGCHLD) {
            if (int status = 0; waitpid(mpirun_, &status, WNOHANG) == mpirun_) {
                mpirun_status_ = status;
                kill_ranks();
            }
        } else if (has_begun_ && !verdict_ && !ranks_.empty() && ranks_.front().rank == 0) {
            kill(ranks_.front().process, signal.ssi_signo == SIGHUP ? SIGHUP : SIGINT);
        } else if (!is_lost_) {
            is_called_off_ = !verdict_ || verdict_->status == exit_finished;
            end_mpirun();
        }
    }

    void relay_messages(bool is_over)
    {
        std::array<char, 4096> bytes{};
        const ssize_t count = is_over ? 0 : read(messages_, bytes.data(), bytes.size());
        if (count <= 0)
            close(std::exchange(messages_, -1));
        else if (!is_called_off_ && !is_lost_ && !is_abandoned())
            write_all(STDERR_FILENO, {bytes.data(), static_cast<std::size_t>(count)});
    }

    // After an abandoned run, mpirun's own account of the end would only confuse.
    bool is_abandoned() const { return verdict_ && verdict_->kind == RankNews::Kind::abandons; }

    // mpirun gets SIGTERM before SIGKILL, so that it ends the ranks of other machines too.
    void end_mpirun()
    {
        if (!mpirun_status_)
            kill(mpirun_, std::exchange(was_told_to_end_, true) ? SIGKILL : SIGTERM);
        ends_at_ = now() + patience_with_mpirun;
    }

    void kill_ranks() const
    {
        for (const LaunchListener::Caller &rank : ranks_)
            kill(rank.process, SIGKILL);
    }

    ExitStatus status() const
    {
        if (is_called_off_)
            return exit_stopped;
        if (verdict_)
            return verdict_->status;
        if (!is_lost_)
            write_all(STDERR_FILENO, "error: mpirun could not start the ranks\n");
        return is_lost_ ? exit_failed : exit_invalid;
    }

    const int signals_ = open_signals(); // This comes first, so that every thread has the signals blocked.
    const std::vector<HandedDescriptor> descriptors_;
    const LaunchListener listener_;
    int messages_ = -1;
    pid_t mpirun_ = 0;
    std::optional<int> mpirun_status_;

    std::vector<LaunchListener::Caller> ranks_; // These are on this machine, and rank 0 is first.
    std::vector<std::size_t> well_ended_;
    std::optional<RankNews> verdict_;
    bool has_begun_ = false, is_lost_ = false, is_called_off_ = false, was_told_to_end_ = false;
    Nanos ends_at_ = 0;
};

} // namespace

ExitStatus launch_ranks(const Options &options, std::span<const char *const> arguments, bool may_read_input)
{
    return Launch(options, arguments, may_read_input).await_end();
}

} // namespace danbi::runtime
