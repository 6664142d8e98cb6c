#include "host/signals.h"

#include "base/stop_signals.h"
#include "execution/change_call.h"
#include "execution/kernel.h"
#include "execution/worker.h"
#include "fibers/fiber.h"

#include <execinfo.h>
#include <sys/uio.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

namespace danbi::runtime {

namespace {

std::atomic<const Doorbell *> supervisor{nullptr};
std::atomic<int> interrupt_count{0};
std::atomic<Nanos> interrupted_at{0};
std::atomic<bool> crash_claimed{false}, crash_recorded{false}, notice_given{false};
Crash crash_record;
pid_t process = 0;

void ring_supervisor()
{
    if (const Doorbell *doorbell = supervisor.load())
        doorbell->ring();
}

void on_interrupt(int signal, siginfo_t *info, void *)
{
    const int saved = errno;
    if (signal == SIGTERM && info->si_pid == getppid())
        notice_given.store(true);
    // Tools such as timeout signal the process and then its group, and a closed terminal sends SIGHUP both
    // directly and through its shell. Either is one request, not two.
    if (now() - interrupted_at.exchange(now()) > (signal == SIGHUP ? second : 10 * millisecond))
        ++interrupt_count;
    ring_supervisor();
    errno = saved;
}

void do_nothing(int) {}

bool is_stack_overflow(const void *address)
{
    const Worker *worker = Worker::of_this_thread();
    const auto bottom = reinterpret_cast<std::uintptr_t>(worker ? worker->stack_bottom() : nullptr);
    return bottom != 0 && bottom - reinterpret_cast<std::uintptr_t>(address) <= stack_guard_size;
}

const char *cause_of(int signal, const void *address)
{
    switch (signal) {
    case SIGSEGV:
        return is_stack_overflow(address) ? "stack overflow (SIGSEGV, segmentation fault); if it needs more, "
                                            "give it a larger stack, such as stack = \"16M\""
                                          : "SIGSEGV (segmentation fault)";
    case SIGBUS:
        return "SIGBUS (bus error)";
    case SIGFPE:
        return "SIGFPE (floating point exception, such as an integer division by zero)";
    case SIGILL:
        return "SIGILL (illegal instruction)";
    case SIGTRAP:
        return "SIGTRAP (trap)";
    default:
        return "SIGABRT (aborted)";
    }
}

void print_headline(const Crash &crash)
{
    const auto piece = [](std::string_view text) {
        return iovec{const_cast<char *>(text.data()), text.size()};
    };
    const std::array pieces{piece(crash.kernel ? "error: kernel '" : "error: a thread outside any kernel"),
                            piece(crash.kernel ? std::string_view(crash.kernel->name) : ""),
                            piece(crash.kernel ? "' crashed: " : " crashed: "), piece(crash.cause),
                            piece("\n")};
    [[maybe_unused]] const ssize_t written = writev(STDERR_FILENO, pieces.data(), pieces.size());
}

[[noreturn]] void report_crash(const char *cause)
{
    if (!crash_claimed.exchange(true)) {
        const Worker *worker = Worker::of_this_thread();
        crash_record.kernel = worker ? worker->kernel() : ChangeCall::checked_on_this_thread();
        crash_record.worker = worker;
        crash_record.cause = cause;
        print_headline(crash_record);
        crash_record.depth =
            static_cast<std::size_t>(backtrace(crash_record.addresses.data(), crash_record.addresses.size()));
        crash_recorded.store(true);
        ring_supervisor();
    }
    if (gettid() != getpid()) // The supervisor cannot wait for itself.
        for (const Nanos deadline = now() + 5 * second; now() < deadline;)
            poll(nullptr, 0, 100);
    _exit(exit_failed);
}

void on_fault(int signal, siginfo_t *info, void *)
{
    if (getpid() != process) { // A child that a kernel has forked dies as usual.
        std::signal(signal, SIG_DFL);
        raise(signal);
        return;
    }
    report_crash(cause_of(signal, info->si_addr));
}

// A kernel's call of exit counts as a crash, or the items in flight would be lost with no message.
void on_exit_call()
{
    if (supervisor.load() && getpid() == process && Worker::of_this_thread())
        report_crash("it called exit; return DANBI_DONE or danbi_fail(k, \"why\") instead");
}

void handle(int signal, void (*handler)(int), int flags)
{
    struct sigaction action{};
    action.sa_handler = handler;
    action.sa_flags = flags;
    sigaction(signal, &action, nullptr);
}

} // namespace

Signals::Signals(const Doorbell &doorbell, bool is_rank)
{
    supervisor.store(&doorbell);
    process = getpid();
    // The first call of backtrace loads a library, which a handler must not do.
    backtrace(crash_record.addresses.data(), 1);
    std::atexit(on_exit_call);

    struct sigaction interrupt{};
    interrupt.sa_sigaction = on_interrupt;
    interrupt.sa_flags = SA_SIGINFO | SA_RESTART;
    std::vector<int> obeyed = stop_signals();
    if (is_rank)
        obeyed.push_back(SIGUSR1);
    for (const int signal : obeyed)
        sigaction(signal, &interrupt, nullptr);
    // The write that raises these fails with an error instead. Unlike SIG_IGN, a handler is not passed on to
    // child processes.
    handle(SIGPIPE, do_nothing, SA_RESTART);
    handle(SIGXFSZ, do_nothing, SA_RESTART);
    handle(Worker::interrupt_signal(), do_nothing, 0);

    struct sigaction fault{};
    fault.sa_sigaction = on_fault;
    fault.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT})
        sigaction(signal, &fault, nullptr);

    // The process that started this one may have had these signals blocked.
    obeyed.push_back(Worker::interrupt_signal());
    const sigset_t wanted = signal_set(obeyed);
    pthread_sigmask(SIG_UNBLOCK, &wanted, nullptr);
}

Signals::~Signals()
{
    supervisor.store(nullptr);
}

int Signals::interrupts() const
{
    return interrupt_count.load();
}

bool Signals::parent_gave_notice() const
{
    return notice_given.load();
}

const Crash *Signals::crash() const
{
    return crash_recorded.load() ? &crash_record : nullptr;
}

} // namespace danbi::runtime
