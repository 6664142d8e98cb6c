#include "execution/worker.h"

#include "base/error.h"
#include "base/float_mode.h"
#include "base/machine.h"
#include "base/system_limits.h"
#include "base/workspace.h"
#include "execution/kernel.h"
#include "execution/worker_pool.h"
#include "fibers/fiber.h"

#include <unistd.h>

#include <csignal>
#include <cstring>

namespace danbi::runtime {

namespace {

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
    return SIGURG; // This signal is ignored by default, so it does no harm without the handler.
}

Worker *Worker::of_this_thread()
{
    return this_threads_worker;
}

Worker::Worker(Run &run, WorkerPool &pool, const Scheduler &scheduler, std::unique_ptr<Policy> policy)
    : WorkerActivity(run),
      pool(pool),
      home(pool.enrol()),
      run_(run),
      scheduler_(scheduler),
      finder_(scheduler, std::move(policy)),
      source_(run, *this)
{
    wakes.pool = &pool;
    wakes.home = &home;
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
    Workspace::node_of_this_thread = self.home.node;
    self.thread_stack_ = bottom_of_this_stack();
    const SignalStack signal_stack;
    FloatMode().set(); // A library may have changed the mode of the thread that started this one.
    self.work();
    return nullptr;
}

void Worker::work()
{
    Outcome last{.reason = Outcome::Reason::idle};
    start_clocks();
    while (!pool.dismissed()) {
        if (has_next_policy_.load()) [[unlikely]]
            take_next_policy();
        WorkFinder::Next next = finder_.find(source_, last);
        while (next == WorkFinder::Next::wait && !pool.dismissed() && !has_next_policy_.load())
            next = finder_.end_wait(source_, wait_for_notice());
        if (next == WorkFinder::Next::run)
            last = run_task();
        else if (next == WorkFinder::Next::sleep)
            sleep(std::exchange(last, {.reason = Outcome::Reason::idle}));
    }
}

void Worker::replace_policy(std::unique_ptr<Policy> policy)
{
    {
        const LockGuard hold(next_policy_lock_);
        next_policy_ = std::move(policy);
        has_next_policy_.store(true);
    }
    notifier.post(pool);
}

void Worker::take_next_policy()
{
    const LockGuard hold(next_policy_lock_);
    has_next_policy_.store(false);
    finder_.replace_policy(std::move(next_policy_));
}

Outcome Worker::run_task()
{
    offer_woken();
    if (!source_.unit().is_brief())
        wakes.flush();
    pool.recruit(home);
    if (run_.settings.tuning.shuffles) [[unlikely]]
        let_others_overtake();
    poll();

    task_totals_ = {};
    run_.jitter();
    source_.task().run(*this);
    run_.jitter();
    Outcome outcome = source_.unit().retire(source_.task(), *this, task_totals_.work);
    book(Account::queue);
    offer_woken();
    outcome.firings = task_totals_.firings;
    outcome.work = task_totals_.work;
    return outcome;
}

void Worker::poll() const
{
    if (run_.hooks) [[unlikely]]
        run_.hooks->before_task(clock_);
}

void Worker::offer_woken()
{
    if (!scheduler_.dispatches)
        return;
    offered_.clear();
    for (const Unit *unit : woken_)
        if (&unit->pool == &pool)
            offered_.push_back(unit->kernels.front()->index);
    woken_.clear();
    finder_.policy().offer(offered_);
}

// The first tasks are delayed most often, so that even a short run is shuffled.
void Worker::let_others_overtake()
{
    constexpr std::uint64_t early_tasks = 256, later_one_in = 128;
    wakes.flush();
    const auto draw = static_cast<std::uint64_t>(clock_) * 0x9e3779b97f4a7c15U >> 32;
    if (draw % (++shuffled_tasks_ < early_tasks ? 3 : later_one_in) == 0)
        usleep(300);
}

bool Worker::wait_for_notice()
{
    wakes.flush();
    book(Account::scheduler);
    const bool was_notified = notifier.wait(pool.patience(), scheduler_.patience);
    book(scheduler_.plans ? Account::stall : Account::idle);
    return was_notified;
}

// The sleep counts as a stall if a parallel firing had to wait for its ticket, unless the run was paused
// meanwhile, which moves its start.
void Worker::sleep(const Outcome &last)
{
    const bool stalled =
        last.reason == Outcome::Reason::waiting_for_turn && run_.kernels[last.kernel]->spec.parallel;
    book(Account::scheduler);
    const Nanos started_at = run_.started_at();
    if (run_.hooks) [[unlikely]]
        run_.hooks->before_rest(pool);
    notifier.sleep_with(pool, home);
    book(stalled && run_.started_at() == started_at && run_.clock_runs() ? Account::stall : Account::idle);
}

} // namespace danbi::runtime
