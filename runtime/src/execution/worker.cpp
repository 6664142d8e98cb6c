#include "execution/worker.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "base/machine.h"
#include "base/system_limits.h"
#include "execution/kernel.h"
#include "execution/worker_pool.h"
#include "fibers/fiber.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>

namespace danbi::runtime {

namespace {

constexpr auto relaxed = std::memory_order_relaxed;

thread_local Worker *this_threads_worker = nullptr;

// Lets the crash handler run when the stack that faulted has no room left.
class SignalStack {
public:
    SignalStack() : memory_(std::make_unique_for_overwrite<char[]>(size))
    {
        const stack_t stack{.ss_sp = memory_.get(), .ss_flags = 0, .ss_size = size};
        sigaltstack(&stack, &previous_);
    }
    ~SignalStack() { sigaltstack(&previous_, nullptr); }
    SignalStack(const SignalStack &) = delete;
    SignalStack &operator=(const SignalStack &) = delete;

private:
    static constexpr std::size_t size = std::size_t{128} << 10;

    std::unique_ptr<char[]> memory_;
    stack_t previous_{};
};

const char *bottom_of_this_stack()
{
    pthread_attr_t attributes;
    void *bottom = nullptr;
    std::size_t size = 0;
    if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &bottom, &size);
        pthread_attr_destroy(&attributes);
    }
    return static_cast<const char *>(bottom);
}

} // namespace

int Worker::interrupt_signal()
{
    return SIGURG; // ignored by default, so harmless where nobody has installed the handler
}

Worker *Worker::of_this_thread()
{
    return this_threads_worker;
}

Worker::Worker(Run &run, WorkerPool &pool, const Scheduler &scheduler, std::unique_ptr<Policy> policy)
    : pool(pool),
      run_(run),
      scheduler_(scheduler),
      policy_(std::move(policy)),
      counters_(run.kernels.size() + cache_line / sizeof(Counters)) // padded against the next worker's
{
    if (scheduler.dispatches)
        wakes.record = &woken_;
}

void Worker::start(std::size_t stack_size, std::vector<unsigned> cpus)
{
    cpus_ = std::move(cpus);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, stack_size);
    pthread_attr_setguardsize(&attributes, stack_guard_size);
    const int error = pthread_create(&thread_, &attributes, thread_main, this);
    pthread_attr_destroy(&attributes);
    if (error != 0)
        throw Error(exit_stuck, "cannot start a worker with a stack of ", byte_size(stack_size), ": ",
                    limit_reached(concat(std::strerror(error), "; see the limit on threads, ulimit -u")));
    started_ = true;
}

void Worker::join()
{
    if (std::exchange(started_, false))
        pthread_join(thread_, nullptr);
}

void Worker::interrupt() const
{
    pthread_kill(thread_, interrupt_signal());
}

void *Worker::thread_main(void *worker)
{
    Worker &self = *static_cast<Worker *>(worker);
    this_threads_worker = &self;
    confine_this_thread(self.cpus_);
    self.own_stack_ = bottom_of_this_stack();
    const SignalStack signal_stack;
    FloatMode().set(); // a library may have changed the mode of the thread that started this one
    self.work();
    return nullptr;
}

void Worker::work()
{
    Pause pause{.reason = Pause::Reason::idle};
    bool stalled = false; // the last firing had to wait for its ticket
    clock_ = now();
    while (!pool.dismissed()) {
        if (const Assignment next = find(pause)) {
            pause = carry_out(next);
            stalled =
                pause.reason == Pause::Reason::waiting_for_turn && run_.kernels[pause.kernel]->spec.parallel;
        } else {
            rest(stalled);
            pause = {.reason = Pause::Reason::idle};
        }
    }
}

Pause Worker::carry_out(const Assignment &assignment)
{
    offer_woken();
    if (!assignment.unit->is_brief())
        wakes.flush();
    pool.recruit();
    if (run_.settings.tuning.shuffles) [[unlikely]]
        let_others_overtake();
    poll();

    worked_ = 0;
    fired_ = 0;
    began_at_ = nullptr;
    run_.jitter();
    assignment.task->run(*this);
    run_.jitter();
    Pause pause = assignment.unit->retire(*assignment.task, *this, worked_);
    book(Account::queue);
    offer_woken();
    last_unit_ = assignment.unit->index;
    pause.firings = fired_;
    pause.work = worked_;
    return pause;
}

void Worker::poll() const
{
    if (run_.hooks) [[unlikely]]
        run_.hooks->before_task(clock_);
}

// Often at first, so that a short run has its chances too.
void Worker::let_others_overtake()
{
    constexpr std::uint64_t early_tasks = 256, later_one_in = 128;
    wakes.flush();
    const auto draw = static_cast<std::uint64_t>(clock_) * 0x9e3779b97f4a7c15U >> 32;
    if (draw % (++shuffled_tasks_ < early_tasks ? 3 : later_one_in) == 0)
        usleep(300);
}

void Worker::rest(bool stalled)
{
    book(Account::scheduler);
    const Nanos started_at = run_.started_at(); // moved by a pause, which is no stall
    if (run_.hooks) [[unlikely]]
        run_.hooks->before_rest(pool);
    notifier.sleep_with(pool);
    book(stalled && run_.started_at() == started_at && run_.clock_runs() ? Account::stall : Account::idle);
}

void Worker::enter(const Kernel &kernel, const char *stack_bottom)
{
    fiber_stack_ = stack_bottom;
    book(Account::scheduler);
    entered_at_.store(clock_, relaxed);
    kernel_.store(&kernel, relaxed);
}

Nanos Worker::leave()
{
    kernel_.store(nullptr, relaxed);
    book(Account::kernel);
    worked_ += clock_ - entered_at();
    return clock_ - entered_at();
}

void Worker::count(const Kernel &kernel, std::uint64_t firings, Nanos start, Nanos duration)
{
    if (!began_at_)
        began_at_ = &kernel;
    fired_ += began_at_ == &kernel ? firings : 0;
    Counters &counters = counters_[kernel.index];
    counters.firings.store(counters.firings.load(relaxed) + firings, relaxed);
    counters.work.store(counters.work.load(relaxed) + duration, relaxed);
    calls.add({start, duration, static_cast<std::uint32_t>(kernel.index)});
    if (last_firing_at() == clock_)
        return;
    last_firing_at_.store(clock_, relaxed);
    time_accounts_.show();
}

void Worker::book(Account account)
{
    const Nanos before = std::exchange(clock_, now());
    if (last_firing_at() == 0 && (before < run_.started_at() || !run_.clock_runs())) {
        time_accounts_.clear(); // the run is timed from its first firing
        return;
    }
    time_accounts_.add(account, clock_ - before);
    if (account == Account::stall)
        calls.add({before, clock_ - before, Call::stall});
}

void Worker::end_reserving(Nanos began)
{
    constexpr Nanos longest = 50 * microsecond; // beyond it, the thread has lost its core
    if (began != 0)
        time_accounts_.add(Account::reserving, timed_one_in * std::min(now() - began, longest));
}

} // namespace danbi::runtime
