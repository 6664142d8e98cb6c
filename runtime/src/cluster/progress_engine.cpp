#include "cluster/progress_engine.h"

#include "execution/worker_pool.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

constexpr Nanos between_rounds = 200 * microsecond; // Busy workers make a round this often.
// An idle worker polls this long, since a wake-up costs about as much.
constexpr Nanos lingering = 300 * microsecond;
constexpr Nanos longest_nap = 4 * millisecond;

} // namespace

ProgressEngine::ProgressEngine(Run &run, Transport &transport) : run_(run), messenger_(transport)
{
    for (const auto &kernel : run.kernels)
        if (!kernel->is_proxy())
            living_.push_back(kernel.get());
    run.hooks = this;
}

ProgressEngine::~ProgressEngine()
{
    is_dismissed_.store(true);
    hurry();
    if (thread_.joinable())
        thread_.join();
}

void ProgressEngine::start(std::function<void()> after_hooks)
{
    after_hooks_ = std::move(after_hooks);
    active_at_.store(now(), std::memory_order_relaxed);
    thread_ = std::thread([this] { keep_going(); });
}

void ProgressEngine::keep_going()
{
    while (!is_dismissed_.load() && !is_finished()) {
        const std::uint32_t hurries = hurries_.load();
        const Nanos clock = now();
        Nanos nap = 2 * millisecond;
        if (clock - worker_round_at_.load(std::memory_order_relaxed) > 2 * between_rounds) {
            try_round(nullptr, clock);
            // The longer nothing has happened, the less a delay matters. A round takes a core from a busy
            // worker.
            const Nanos shortest = (run_.pools.front()->has_idle_worker() ? 20 : 200) * microsecond;
            nap = std::clamp((clock - active_at_.load(std::memory_order_relaxed)) / 8, shortest, longest_nap);
        }
        futex_wait_at_most(nap, hurries_, hurries);
    }
}

void ProgressEngine::hurry()
{
    worker_round_at_.store(0, std::memory_order_relaxed);
    ++hurries_;
    futex_wake(hurries_, 1);
}

void ProgressEngine::before_task(Nanos clock)
{
    if (clock - worker_round_at_.load(std::memory_order_relaxed) >= between_rounds &&
        try_round(nullptr, clock))
        worker_round_at_.store(clock, std::memory_order_relaxed);
}

void ProgressEngine::before_rest(WorkerPool &pool)
{
    if (worker_lingers_.exchange(true, std::memory_order_relaxed))
        return;
    const auto has_work = [&] {
        const Nanos clock = now();
        worker_round_at_.store(clock, std::memory_order_relaxed);
        try_round(&pool, clock);
        return pool.first_scheduled(0) || pool.dismissed();
    };
    // A worker spins only while messages flow, since the supervisor's ticks wake one now and then in an idle
    // graph too.
    const bool is_lively = now() - active_at_.load(std::memory_order_relaxed) < longest_nap;
    const bool found = has_work() || (is_lively && pool.patience() > 0 && spin_until(lingering, has_work));
    worker_lingers_.store(false, std::memory_order_relaxed);
    if (!found)
        hurry();
}

bool ProgressEngine::may_hold_wakeups()
{
    if (!lock_.try_lock())
        return true;
    lock_.unlock();
    return false;
}

bool ProgressEngine::try_round(const WorkerPool *idle, Nanos clock)
{
    if (!lock_.try_lock())
        return false;
    if (!is_finished())
        make_round(idle, clock);
    lock_.unlock();
    return true;
}

void ProgressEngine::make_round(const WorkerPool *idle, Nanos clock)
{
    bool is_active =
        messenger_.read_messages([this](std::size_t from, MessageReader &message) { read(from, message); });
    if (!has_sent_shutdown_) {
        // State is read in the reverse of the order in which it is sent, so that each record follows all that
        // happened before it.
        std::vector<ControlMessage> controls;
        {
            const LockGuard hold(control_lock_);
            controls.swap(controls_out_);
            has_sent_shutdown_ = wants_shutdown_;
        }
        const std::vector<const Kernel *> ended = newly_ended();
        const bool tells_of_inits = start_news_.send();
        change_news_.send();
        is_active = queues_.send() || is_active;
        is_active = offloader_.send(idle, clock) || is_active;
        for (const Kernel *kernel : ended)
            queues_.send_end(*kernel);
        for (const ControlMessage &control : controls)
            messenger_.message_to(control.rank)(Tag::control, control.bytes);
        dispatch(tells_of_inits || !ended.empty());
    }
    wakes_.flush();
    is_active = messenger_.move_payloads(run_.settings.tuning.transfer_bytes * 3 / 2) || is_active;
    queues_.let_ends_take_effect();
    wakes_.flush();
    if (is_active || !run_.started() || has_sent_shutdown_)
        active_at_.store(clock, std::memory_order_relaxed);
    if (has_sent_shutdown_ && have_all_peers_shut_down() && !messenger_.has_transfers()) {
        is_finished_.store(true);
        run_.doorbell.ring();
    }
}

std::vector<const Kernel *> ProgressEngine::newly_ended()
{
    std::vector<const Kernel *> ended;
    if (const std::size_t count = run_.kernels_ended(); std::exchange(ends_seen_, count) != count)
        std::erase_if(living_, [&](const Kernel *kernel) {
            return kernel->has_ended() && (ended.push_back(kernel), true);
        });
    return ended;
}

void ProgressEngine::dispatch(bool tells_of_hooks)
{
    if (has_sent_shutdown_)
        messenger_.broadcast(Tag::shutdown);
    const Head head{run_.state(), run_.fault(), run_.gate.open_hit()};
    if (after_hooks_ && tells_of_hooks)
        after_hooks_();
    const bool is_news = head != last_sent_;
    last_sent_ = head;
    messenger_.dispatch(Message()(head).bytes, is_news);
}

void ProgressEngine::read(std::size_t from, MessageReader &message)
{
    const auto head = message.next<Head>();
    run_.follow(head.state, head.fault);
    if (head.hit != 0) {
        run_.gate.follow_hit(head.hit);
        run_.doorbell.ring();
    }
    while (!message.at_end()) {
        switch (const auto tag = message.next<Tag>()) {
        case Tag::signal:
        case Tag::init:
        case Tag::clock:
            start_news_.read(tag, message);
            break;
        case Tag::ended:
            queues_.receive_end(message);
            break;
        case Tag::items:
        case Tag::capacity:
        case Tag::credit:
            queues_.read(tag, from, message);
            break;
        case Tag::slots:
        case Tag::batch:
        case Tag::result:
            offloader_.read(tag, from, message);
            break;
        case Tag::change:
            change_news_.read(message);
            break;
        case Tag::control: {
            const LockGuard hold(control_lock_);
            controls_in_.push_back({from, message.next<std::string>()});
            run_.doorbell.ring();
            break;
        }
        case Tag::shutdown:
            ++shutdowns_received_;
            run_.doorbell.ring();
        }
    }
}

void ProgressEngine::send_control(std::size_t to, const Message &control)
{
    {
        const LockGuard hold(control_lock_);
        controls_out_.push_back({to, control.bytes});
    }
    const LockGuard hold(lock_);
    if (!is_finished())
        make_round(nullptr, now());
}

std::vector<ProgressEngine::ControlMessage> ProgressEngine::take_controls()
{
    const LockGuard hold(control_lock_);
    return std::exchange(controls_in_, {});
}

void ProgressEngine::begin_shutdown()
{
    {
        const LockGuard hold(control_lock_);
        wants_shutdown_ = true;
    }
    hurry();
}

} // namespace danbi::runtime
