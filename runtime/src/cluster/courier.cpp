#include "cluster/courier.h"

#include "scheduling/crew.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

constexpr Nanos between_rounds = 200 * microsecond; // of busy workers
constexpr Nanos lingering = 300 * microsecond;      // of an idle worker, since a wake-up costs about as much
constexpr Nanos longest_nap = 4 * millisecond;

} // namespace

Courier::Courier(Run &run, Transport &transport) : run_(run), post_(transport)
{
    for (const auto &kernel : run.kernels)
        if (!kernel->is_remote())
            living_.push_back(kernel.get());
    run.errands = this;
}

Courier::~Courier()
{
    is_dismissed_.store(true);
    hurry();
    if (thread_.joinable())
        thread_.join();
}

void Courier::start(std::function<void()> after_hooks)
{
    after_hooks_ = std::move(after_hooks);
    stirred_at_.store(now(), std::memory_order_relaxed);
    thread_ = std::thread([this] { keep_going(); });
}

void Courier::keep_going()
{
    while (!is_dismissed_.load() && !is_finished()) {
        const std::uint32_t hurries = hurries_.load();
        const Nanos clock = now();
        Nanos nap = 2 * millisecond;
        if (clock - worker_round_at_.load(std::memory_order_relaxed) > 2 * between_rounds) {
            try_round(nullptr, clock);
            // The longer nothing has happened, the less a delay matters. A round takes a core from a busy
            // worker.
            const Nanos shortest = (run_.crews.front()->has_idle_worker() ? 20 : 200) * microsecond;
            nap =
                std::clamp((clock - stirred_at_.load(std::memory_order_relaxed)) / 8, shortest, longest_nap);
        }
        futex_wait_at_most(nap, hurries_, hurries);
    }
}

void Courier::hurry()
{
    worker_round_at_.store(0, std::memory_order_relaxed);
    ++hurries_;
    futex_wake(hurries_, 1);
}

void Courier::before_task(Nanos clock)
{
    if (clock - worker_round_at_.load(std::memory_order_relaxed) >= between_rounds &&
        try_round(nullptr, clock))
        worker_round_at_.store(clock, std::memory_order_relaxed);
}

void Courier::before_rest(Crew &crew)
{
    if (worker_lingers_.exchange(true, std::memory_order_relaxed))
        return;
    const auto has_work = [&] {
        const Nanos clock = now();
        worker_round_at_.store(clock, std::memory_order_relaxed);
        try_round(&crew, clock);
        return crew.first_announced(0) || crew.dismissed();
    };
    // Only while things are happening: the supervisor's ticks wake a worker of an idle graph now and then.
    const bool is_lively = now() - stirred_at_.load(std::memory_order_relaxed) < longest_nap;
    const bool found = has_work() || (is_lively && crew.patience() > 0 && spin_until(lingering, has_work));
    worker_lingers_.store(false, std::memory_order_relaxed);
    if (!found)
        hurry();
}

bool Courier::try_round(const Crew *idle, Nanos clock)
{
    if (!lock_.try_lock())
        return false;
    if (!is_finished())
        make_round(idle, clock);
    lock_.unlock();
    return true;
}

void Courier::make_round(const Crew *idle, Nanos clock)
{
    bool stirred = post_.read_letters([this](std::size_t from, LetterReader &letter) { read(from, letter); });
    if (!has_said_farewell_) {
        // In the reverse order of what is sent, so that each is preceded by all that happened before it.
        std::vector<Memo> memos;
        {
            const Hold hold(memo_lock_);
            memos.swap(memos_out_);
            has_said_farewell_ = wants_farewell_;
        }
        const std::vector<const Kernel *> ended = newly_ended();
        stirred = queues_.send() || stirred;
        stirred = spreading_.send(idle, clock) || stirred;
        for (const Kernel *kernel : ended)
            queues_.tell_of_end(*kernel);
        for (const Memo &memo : memos)
            post_.letter_to(memo.from)(Note::memo, memo.bytes);
        dispatch(!ended.empty());
    }
    pokes_.flush();
    stirred = post_.move_parcels(run_.settings.tuning.parcel_bytes * 3 / 2) || stirred;
    queues_.let_ends_take_effect();
    pokes_.flush();
    if (stirred || !run_.started() || has_said_farewell_)
        stirred_at_.store(clock, std::memory_order_relaxed);
    if (has_said_farewell_ && has_heard_all_farewells() && !post_.has_transfers()) {
        is_finished_.store(true);
        run_.doorbell.ring();
    }
}

std::vector<const Kernel *> Courier::newly_ended()
{
    std::vector<const Kernel *> ended;
    if (const std::size_t count = run_.kernels_ended(); std::exchange(ends_seen_, count) != count)
        std::erase_if(living_, [&](const Kernel *kernel) {
            return kernel->has_ended() && (ended.push_back(kernel), true);
        });
    return ended;
}

void Courier::dispatch(bool tells_of_ends)
{
    if (has_said_farewell_)
        post_.tell_all(Note::farewell);
    Head head{.initialised = run_.kernels_initialised() == SIZE_MAX ? 0 : run_.kernels_initialised()};
    head.state = run_.state();
    head.fault = run_.fault();
    const auto initialised = std::span(run_.kernels).first(head.initialised).subspan(told_.initialised);
    const bool tells_of_inits = !std::ranges::all_of(initialised, &Kernel::is_remote);
    if (after_hooks_ && (tells_of_inits || tells_of_ends))
        after_hooks_();
    const bool is_news = head.state != told_.state || head.fault != told_.fault || tells_of_inits;
    told_ = head;
    post_.dispatch(Letter()(head).bytes, is_news);
}

void Courier::follow(const Head &head)
{
    run_.follow(head.state, head.fault);
    for (; allowed_to_init_ < head.initialised; ++allowed_to_init_)
        if (Kernel &kernel = *run_.kernels[allowed_to_init_]; kernel.is_remote())
            static_cast<RemoteKernel &>(kernel).allow(Job::init, pokes_);
}

void Courier::read(std::size_t from, LetterReader &letter)
{
    follow(letter.next<Head>());
    while (!letter.at_end()) {
        switch (const auto note = letter.next<Note>()) {
        case Note::ended:
            queues_.hear_of_end(letter);
            break;
        case Note::items:
        case Note::capacity:
        case Note::credit:
            queues_.read(note, from, letter);
            break;
        case Note::appetite:
        case Note::batch:
        case Note::result:
            spreading_.read(note, from, letter);
            break;
        case Note::memo: {
            const Hold hold(memo_lock_);
            memos_in_.push_back({from, letter.next<std::string>()});
            run_.doorbell.ring();
            break;
        }
        case Note::farewell:
            ++farewells_;
            run_.doorbell.ring();
        }
    }
}

void Courier::send_memo(std::size_t to, const Letter &memo)
{
    {
        const Hold hold(memo_lock_);
        memos_out_.push_back({to, memo.bytes});
    }
    const Hold hold(lock_);
    if (!is_finished())
        make_round(nullptr, now());
}

std::vector<Courier::Memo> Courier::take_memos()
{
    const Hold hold(memo_lock_);
    return std::exchange(memos_in_, {});
}

void Courier::say_farewell()
{
    {
        const Hold hold(memo_lock_);
        wants_farewell_ = true;
    }
    hurry();
}

} // namespace danbi::runtime
