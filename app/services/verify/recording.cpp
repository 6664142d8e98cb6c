#include "app/services/verify/recording.h"

#include "app/services/launch/protocol.h"
#include "app/services/launch/toolchain.h"
#include "app/services/verify/input_replay.h"
#include "runtime/src/base/child_process.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fstream>

#include <fcntl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace danbi::verify {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr auto patience_after_cancel = 30s;

pid_t start_run(const launch::CommandLine &command, int input, int monitor, const fs::path &errors)
{
    const runtime::Descriptor given_input(input), given_monitor(monitor),
        log(open(errors.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
    // The run leads its own process group, so that Ctrl-C reaches only this process.
    return child_process::start(command, {.descriptors = {{input, STDIN_FILENO},
                                                          {child_process::null_device, STDOUT_FILENO},
                                                          {log.get(), STDERR_FILENO},
                                                          {monitor, monitor}},
                                          .group = 0,
                                          .resets_sigpipe = true,
                                          .parent_death_signal = SIGKILL});
}

// A process that ends with this object.
class Child {
public:
    explicit Child(pid_t pid) : pid_(pid) {}
    Child(const Child &) = delete;
    Child &operator=(const Child &) = delete;
    ~Child()
    {
        if (!status_) {
            kill();
            child_process::wait_for(pid_);
        }
    }

    void kill() const { ::kill(pid_, SIGKILL); }

    // A signal counts as a failure.
    std::optional<int> exit_status()
    {
        if (const auto status = status_ ? std::nullopt : child_process::wait_until(pid_, {}))
            status_ = WIFEXITED(*status) ? WEXITSTATUS(*status) : 1;
        return status_;
    }

private:
    pid_t pid_;
    std::optional<int> status_;
};

class Watch {
public:
    Watch(Recording &recording, const Limits &limits, int socket)
        : recording_(recording), limits_(limits), socket_(socket)
    {}

    int socket() const { return reader_.is_closed() ? -1 : socket_.get(); }
    bool is_overdue() const { return recording_.was_cut && Clock::now() > cut_ + patience_after_cancel; }

    void read_messages()
    {
        for (launch::Message &message : reader_.receive(socket_.get()))
            take(message);
    }

private:
    void take(launch::Message &message)
    {
        if (auto *end = std::get_if<launch::End>(&message)) {
            recording_.was_cut = recording_.was_cut && end->stats.status == launch::RunStatus::cancelled;
            if (!recording_.was_cut)
                recording_.stats = std::move(end->stats);
        } else if (auto *sample = std::get_if<launch::Sample>(&message); sample && !recording_.was_cut) {
            recording_.stats = std::move(sample->stats);
            if (Clock::now() - start_ >= limits_.seconds * 1s || has_passed_what_is_kept())
                cut();
        }
    }

    bool has_passed_what_is_kept() const
    {
        const auto &queues = recording_.stats.queues;
        return limits_.bytes > 0 && !queues.empty() &&
               std::ranges::all_of(queues, [&](const launch::QueueStats &queue) {
                   return queue.popped * queue.item_size > limits_.bytes;
               });
    }

    void cut()
    {
        constexpr std::string_view cancel = "cancel\n";
        send(socket_.get(), cancel.data(), cancel.size(), MSG_NOSIGNAL);
        recording_.was_cut = true;
        cut_ = Clock::now();
    }

    Recording &recording_;
    const Limits &limits_;
    const runtime::Descriptor socket_;
    const Clock::time_point start_ = Clock::now();
    Clock::time_point cut_;
    launch::MessageReader reader_;
};

std::string end_of(const fs::path &file)
{
    constexpr std::streamoff most = 4000;
    std::ifstream stream(file, std::ios::binary | std::ios::ate);
    stream.seekg(std::max<std::streamoff>(stream.tellg() - most, 0));
    std::string text(std::istreambuf_iterator<char>(stream), {});
    return text.erase(text.find_last_not_of('\n') + 1);
}

} // namespace

Recording record(launch::CommandLine command, int workers, const fs::path &folder, const Limits &limits,
                 InputReplay &input, int interrupts)
{
    Recording recording{.folder = folder, .workers = workers};
    fs::create_directory(folder);
    std::array<int, 2> sockets{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot start a run");
    Watch watch(recording, limits, sockets[0]);
    launch::append(command, {"--quiet", "--monitor-fd", std::to_string(sockets[1])});
    if (workers > 0)
        launch::append(command, {"--workers", std::to_string(workers)});
    if (limits.bytes > 0)
        launch::append(command, {"--record", folder, "--record-bytes", std::to_string(limits.bytes)});

    const pid_t pid = start_run(command, input.start(), sockets[1], folder / "errors");
    if (const int cause = errno; pid < 0) {
        recording.exit_status = 3; // `danbi run` ends so when it cannot build or start the program.
        recording.errors = "cannot start " + command.front() + ": " + std::strerror(cause);
        return recording;
    }

    Child child(pid);
    while (!child.exit_status()) {
        std::array<pollfd, 3> awaited{
            {{interrupts, POLLIN, 0}, {watch.socket(), POLLIN, 0}, input.awaited()}};
        poll(awaited.data(), awaited.size(), watch.socket() < 0 ? 2 : 100);
        if (awaited[0].revents)
            throw Interrupted();
        if (awaited[1].revents)
            watch.read_messages();
        if (awaited[2].revents)
            input.serve();
        if (watch.is_overdue())
            child.kill();
    }
    watch.read_messages();
    recording.exit_status = *child.exit_status();
    recording.errors = end_of(folder / "errors");
    return recording;
}

} // namespace danbi::verify
