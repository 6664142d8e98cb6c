#include "engine/engine.h"

#include "execution/block_kernel.h"
#include "execution/worker_pool.h"
#include "fibers/fiber.h"
#include "observe/leftovers.h"
#include "observe/live_params.h"

#include <unistd.h>

#include <algorithm>

namespace danbi::runtime {

namespace {

constexpr Nanos shortest_tick = 5 * millisecond;
constexpr Nanos longest_tick = 80 * millisecond;

// Block kernels run on their worker's own stack.
std::size_t stack_size_for(WorkerPool &pool)
{
    std::size_t size = BlockKernel::least_stack;
    for (const Unit &unit : pool.units())
        for (const Kernel *kernel : unit.kernels)
            if (kernel->function.form == DANBI_BLOCK)
                size = std::max(size, MirroredMemory::rounded(kernel->spec.stack + stack_guard_size));
    return size;
}

RunStatus status_of(const Run &run)
{
    switch (run.status()) {
    case exit_finished:
        return RunStatus::finished;
    case exit_stuck:
        return RunStatus::deadlock;
    case exit_stopped:
        return run.cancelled() ? RunStatus::cancelled : RunStatus::stopped;
    default:
        return RunStatus::failed;
    }
}

} // namespace

Engine::Engine(Description description, Settings settings)
    : description_(std::move(description)), run_(std::move(settings))
{
    views_.emplace_back(run_, workers_);
    run_.files.guard = std::move(description_.files);
    run_.when_all_workers_rest = [this] { detector_.review_at_rest(); };
    for (const auto &pool : run_.pools) {
        // A blocking kernel's threads have nothing to choose.
        const Scheduler &scheduler = pool == run_.pools.front() ? run_.scheduler : schedulers().front();
        Policies policies = scheduler.make_policies(views_.back());
        for (std::size_t i = 0; i < pool->size; ++i)
            workers_.emplace_back(run_, *pool, scheduler, std::move(policies[i]));
    }
}

Engine::~Engine()
{
    dismiss_workers();
}

void Engine::start()
{
    if (run_.settings.paused) {
        run_.hold_clock();
        stepper_.hold(PauseState::at_start());
    }
    const std::vector<std::vector<unsigned>> &cpus = run_.settings.placement.cpus;
    for (std::size_t i = 0; i < workers_.size(); ++i) {
        // The threads of blocking kernels come last, and are not pinned.
        workers_[i].start(stack_size_for(workers_[i].pool),
                          i < cpus.size() ? cpus[i] : std::vector<unsigned>());
    }
    run_.begin();
    tick_period_ = shortest_tick;
    next_tick_ = now() + tick_period_;
}

void Engine::poll(std::span<pollfd> others, Nanos at_most)
{
    run_.descriptors.poll(others, std::clamp<Nanos>(next_tick_ - now(), 0, at_most));
    settle();
    changes_.poll();
    latency_.follow_clocks(false);
    if (now() >= next_tick_ || run_.state() != state_at_tick_)
        tick();
}

void Engine::settle()
{
    if (!settler_.has_news())
        return;
    std::vector<KernelId> wave;
    detector_.between_reviews([&] { wave = settler_.settle(); });
    latency_.follow_clocks(true);
    if (!wave.empty()) {
        stepper_.list_kernels();
        replace_policies();
        changes_.note_settled(wave);
    }
    run_.startup.go_on();
}

// A policy may plan by the rates, which are only now known.
void Engine::replace_policies()
{
    if (run_.cancelled())
        return;
    try {
        Policies policies = run_.scheduler.make_policies(views_.emplace_back(run_, workers_));
        for (std::size_t i = 0; i < run_.pools.front()->size; ++i)
            workers_[i].replace_policy(std::move(policies[i]));
    } catch (const Error &error) {
        run_.end_with(error.status, {Event::Kind::failure, "", error.what()});
    }
}

void Engine::stop()
{
    run_.stop();
    stepper().let_go();
}

void Engine::tick()
{
    const Nanos time = now(), began = thread_time();
    state_at_tick_ = run_.state();
    const KernelStates states = detector_.tick();
    sampler_.sample(states);
    const bool is_widening = latency_.tick(states);
    detector_.warn_of_growth(second);
    interrupt_blocked_kernels();

    // Ticks slow down while the graph is idle, and take a small share of a core however large the graph is.
    const auto has_worked = [this](const Worker &worker) { return worker.entered_at() > ticked_at_; };
    const bool idle = state_at_tick_ == DANBI_RUNNING && std::ranges::none_of(workers_, has_worked);
    const Nanos working_tick = fit_to_load(time);
    tick_period_ = idle          ? std::min(2 * tick_period_, longest_tick)
                   : is_widening ? shortest_tick
                                 : working_tick;
    ticked_at_ = time;
    next_tick_ = now() + std::max(tick_period_, (thread_time() - began) * (idle ? 400 : 50));
}

// A graph that mostly waits for its clock would spend more on spinning, waking and ticks than on its work.
// Returns how often to tick while it works.
Nanos Engine::fit_to_load(Nanos time)
{
    if (!run_.pacing.has_clock)
        return shortest_tick;
    WorkerPool &pool = *run_.pools.front();
    Nanos worked = 0;
    for (std::size_t i = 0; i < pool.size; ++i) {
        const Worker &worker = workers_[i];
        worked += worker.time_accounts().shown(Account::kernel) +
                  worker.time_accounts().shown(Account::queue) +
                  (worker.kernel() ? time - worker.entered_at() : 0);
    }
    const bool is_light = worked - std::exchange(worked_, worked) < (time - ticked_at_) / 3;
    pool.note_load(is_light);
    const auto third_of_latency = static_cast<Nanos>(std::min(run_.pacing.latency, 0.06) / 3 * second);
    return is_light && state_at_tick_ == DANBI_RUNNING ? std::max(third_of_latency, shortest_tick)
                                                       : shortest_tick;
}

// The signal is sent again at each tick, because it may arrive just before the system call.
void Engine::interrupt_blocked_kernels() const
{
    for (const Worker &worker : workers_)
        if (const Kernel *kernel = worker.kernel(); kernel && kernel->should_be_interrupted())
            worker.interrupt();
}

ExitStatus Engine::conclude()
{
    dismiss_workers();
    detector_.warn_of_growth(0);
    settle();
    warn_of_lost_items(run_);
    return run_.status();
}

void Engine::dismiss_workers()
{
    for (const auto &pool : run_.pools)
        pool->dismiss();
    for (Worker &worker : workers_)
        worker.notifier.post(worker.pool);
    for (Worker &worker : workers_)
        worker.join();
}

Stats Engine::stats(bool final)
{
    Stats stats = sampler_.collect();
    if (final)
        stats.status = status_of(run_);
    if (peers)
        peers->add_to(stats);
    if (live_params)
        live_params->add_to(stats);
    return stats;
}

std::vector<int> Engine::processes_to_debug() const
{
    if (!run_.settings.debug)
        return {};
    return peers ? peers->processes_here() : std::vector<int>{getpid()};
}

std::vector<std::string> Engine::thread_names() const
{
    std::vector<std::string> names;
    for (const auto &pool : run_.pools) {
        const bool ordinary = pool == run_.pools.front();
        const std::string name = ordinary ? "worker" : pool->units().front().kernels.front()->name;
        for (std::size_t i = 0; i < pool->size; ++i)
            names.push_back(ordinary || pool->size > 1 ? concat(name, " ", i + 1) : name);
    }
    if (peers)
        peers->add_to(names);
    return names;
}

std::uint64_t Engine::drain_calls(bool wants_more, const TakeCall &take)
{
    std::uint64_t dropped = 0;
    for (std::size_t thread = 0; thread < workers_.size(); ++thread) {
        workers_[thread].calls.turn(wants_more);
        dropped += workers_[thread].calls.drain([&](Call call) {
            call.start -= run_.started_at();
            take(thread, call);
        });
    }
    return dropped + (peers ? peers->drain_calls(wants_more, take) : 0);
}

std::vector<std::string> Engine::kernels_at_work(bool in_firings_only) const
{
    std::vector<std::string> names;
    for (const Worker &worker : workers_) {
        const Kernel *kernel = worker.kernel();
        if (kernel && !(in_firings_only && kernel->is_finishing()) &&
            std::ranges::count(names, kernel->name) == 0)
            names.push_back(kernel->name);
    }
    if (const Kernel *kernel = changes_.kernel_in_check();
        kernel && std::ranges::count(names, kernel->name) == 0)
        names.push_back(kernel->name);
    return names;
}

} // namespace danbi::runtime
