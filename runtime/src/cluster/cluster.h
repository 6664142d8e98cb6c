// What a supervisor does for the other ranks. Rank 0 asks them for reports, shows the run as one, and has
// queues grow where kernels of several ranks wait for each other. Like the engine, it prints nothing.
#pragma once

#include "cluster/global_deadlocks.h"
#include "cluster/progress_engine.h"
#include "engine/engine.h"

namespace danbi::runtime {

class Cluster final : public Peers {
public:
    // All ranks make theirs together. Start its courier and then the engine, which it must outlive the
    // workers of.
    Cluster(Engine &engine, Transport &transport, bool wants_calls = false);

    std::size_t rank() const { return rank_; }
    ProgressEngine &progress() { return progress_; }

    // After each Engine::tend, which may sleep for patience(). It takes the journal of any rank but 0.
    void tend();
    Nanos patience() const;

    // After Engine::conclude. Go on tending until has_finished(); rank 0 then has the final figures.
    void finish();
    bool has_finished() const { return progress_.is_finished(); }

    // All ranks call it once they have finished. Rank 0 learns what the others have noted since, and fails if
    // they did.
    void share_last_events();

    // A rank that must end with threads still in kernel code has all others do the same. What it has printed
    // of a crash may be lost on the way from another machine.
    struct Abandonment {
        std::optional<Event> crash;
        bool is_printed = true;
    };
    void abandon(const Abandonment &abandonment);
    bool hears_abandonment(); // in place of tend(), and without the kernels' locks
    const std::optional<Abandonment> &abandonment() const { return abandonment_; }

    void add_to(Stats &stats) const override;
    void add_to(std::vector<std::string> &thread_names) const override;
    std::uint64_t drain_calls(bool wants_more, const TakeCall &take) override;
    const Run &whole_graph() const override { return deadlocks_->whole_graph(); }

private:
    enum class Memo : std::uint8_t { question, report, event, growth, abandonment };

    void read(std::size_t from, MessageReader &memo);
    void send_events();
    void send_report(bool with_waits);
    void take_report(std::size_t from, MessageReader &memo);
    void ask();
    void examine();
    void obey(GrowthOrder order);

    Engine &engine_;
    Run &run_;
    const std::size_t rank_;
    Transport &transport_;
    ProgressEngine progress_;
    bool wants_calls_;
    bool is_finishing_ = false;
    std::optional<Abandonment> abandonment_;

    // Rank 0's.
    std::optional<GlobalDeadlocks> deadlocks_;
    std::vector<RankReport> reports_;
    std::vector<std::string> thread_names_;
    std::vector<std::size_t> first_threads_; // by rank
    std::vector<RankReport::ThreadCall> calls_;
    std::uint64_t calls_dropped_ = 0;
    std::size_t answers_due_ = 0;
    Nanos next_question_ = 0, deadlocked_at_ = 0;
};

} // namespace danbi::runtime
