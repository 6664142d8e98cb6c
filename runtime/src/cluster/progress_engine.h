// Carries everything between this rank and the others.
//
// MPI moves only while it is called, and has nothing to sleep on. So workers make a round of sending and
// receiving before their tasks, while the items are still in their cache. A thread of its own does so when
// they are in long calls or asleep.
#pragma once

#include "cluster/cut_queues.h"
#include "cluster/offloader.h"
#include "cluster/start_news.h"
#include "execution/wake_list.h"

#include <thread>

namespace danbi::runtime {

class ProgressEngine final : public WorkerHooks {
public:
    struct ControlMessage {
        std::size_t rank; // This is the sender of one that has come, and else the receiver.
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
    bool may_hold_wakeups() override;

    // The supervisor calls the rest, and its doorbell rings when a control message has come.
    void send_control(std::size_t to, const Message &control);
    std::vector<ControlMessage> take_controls();

    // Nothing may be sent after this. Once all ranks have called it, the transport can be closed.
    void begin_shutdown();
    bool have_all_peers_shut_down() const { return shutdowns_received_.load() + 1 == messenger_.ranks(); }
    bool is_finished() const { return is_finished_.load(); }

private:
    // Every message starts with this, so that no rank hears of an effect before its cause.
    struct Head {
        danbi_state state = DANBI_RUNNING;
        ExitStatus fault = exit_finished;
        std::uint64_t hit = 0; // See Gate::open_hit.

        bool operator==(const Head &) const = default;
    };

    void keep_going();
    void hurry();
    bool try_round(const WorkerPool *idle, Nanos clock);
    void make_round(const WorkerPool *idle, Nanos clock) DANBI_REQUIRES(lock_);
    std::vector<const Kernel *> newly_ended();
    void dispatch(bool tells_of_hooks) DANBI_REQUIRES(lock_);
    void read(std::size_t from, MessageReader &message);

    Run &run_;
    // A thread holds this for a whole round, which uses the members below.
    Lock lock_{Lock::Level::messaging};
    Messenger messenger_;
    WakeList wakes_;
    StartNews start_news_{run_, messenger_, wakes_};
    CutQueues queues_{run_, messenger_, wakes_};
    ChangeNews change_news_{run_, messenger_, wakes_};
    Offloader offloader_{run_, messenger_, change_news_, wakes_};
    std::function<void()> after_hooks_;
    Head last_sent_ DANBI_GUARDED_BY(lock_);
    std::size_t ends_seen_ = 0;
    std::vector<const Kernel *> living_;
    bool has_sent_shutdown_ DANBI_GUARDED_BY(lock_) = false;

    Lock control_lock_{Lock::Level::leaf};
    std::vector<ControlMessage> controls_in_ DANBI_GUARDED_BY(control_lock_);
    std::vector<ControlMessage> controls_out_ DANBI_GUARDED_BY(control_lock_);
    bool wants_shutdown_ DANBI_GUARDED_BY(control_lock_) = false;

    // These are relaxed, since they only pace the rounds.
    std::atomic<Nanos> active_at_{0}, worker_round_at_{0};
    std::atomic<bool> worker_lingers_{false};

    std::atomic<std::uint32_t> hurries_{0};
    std::atomic<std::size_t> shutdowns_received_{0};
    std::atomic<bool> is_finished_{false}, is_dismissed_{false};
    std::thread thread_;
};

} // namespace danbi::runtime
