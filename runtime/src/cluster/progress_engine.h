// Carries everything between this rank and the others.
//
// MPI moves only while it is called, and has nothing to sleep on. So workers make a round before their tasks,
// while the items are still in their cache, and a thread stands in when they are in long calls or asleep.
#pragma once

#include "cluster/cut_queues.h"
#include "cluster/offloader.h"
#include "execution/wake_list.h"

#include <thread>

namespace danbi::runtime {

class ProgressEngine final : public WorkerHooks {
public:
    struct Memo {
        std::size_t from;
        std::string bytes;
    };

    ProgressEngine(Run &run, Transport &transport);
    ~ProgressEngine();
    ProgressEngine(const ProgressEngine &) = delete;
    ProgressEngine &operator=(const ProgressEngine &) = delete;

    // `after_hooks` is called before other ranks hear that a hook has run. It must not block.
    void start(std::function<void()> after_hooks = {});

    void before_task(Nanos clock) override;
    void before_rest(WorkerPool &pool) override;

    // The rest is for the supervisor, whose doorbell rings when a memo has come.
    void send_memo(std::size_t to, const Message &memo);
    std::vector<Memo> take_memos();

    // After the run. Nothing may be sent any more, and once all have said it the transport can be closed.
    void say_farewell();
    bool has_heard_all_farewells() const { return farewells_.load() + 1 == messenger_.ranks(); }
    bool is_finished() const { return is_finished_.load(); }

private:
    // Every letter starts with this, so that no rank hears of an effect before its cause.
    struct Head {
        danbi_state state = DANBI_RUNNING;
        ExitStatus fault = exit_finished;
        std::size_t initialised = 0;
    };

    void keep_going();
    void hurry();
    bool try_round(const WorkerPool *idle, Nanos clock);
    void make_round(const WorkerPool *idle, Nanos clock);
    std::vector<const Kernel *> newly_ended();
    void dispatch(bool tells_of_ends);
    void read(std::size_t from, MessageReader &message);
    void follow(const Head &head);

    Run &run_;
    Lock lock_; // of what follows; taken before any unit's
    Messenger messenger_;
    WakeList wakes_;
    CutQueues queues_{run_, messenger_, wakes_};
    Offloader offloader_{run_, messenger_, wakes_};
    std::function<void()> after_hooks_;
    Head told_;
    std::size_t allowed_to_init_ = 0, ends_seen_ = 0;
    std::vector<const Kernel *> living_;
    bool has_said_farewell_ = false;

    Lock memo_lock_;
    std::vector<Memo> memos_in_, memos_out_; // of the latter, `from` is where to
    bool wants_farewell_ = false;

    // Relaxed: they only pace the rounds.
    std::atomic<Nanos> stirred_at_{0}, worker_round_at_{0};
    std::atomic<bool> worker_lingers_{false};

    std::atomic<std::uint32_t> hurries_{0};
    std::atomic<std::size_t> farewells_{0};
    std::atomic<bool> is_finished_{false}, is_dismissed_{false};
    std::thread thread_;
};

} // namespace danbi::runtime
