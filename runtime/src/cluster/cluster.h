// What a supervisor does for the other ranks. Rank 0 asks them for reports, shows the run as one, and has
// queues grow where kernels of several ranks wait for each other. Like the engine, it prints nothing.
#pragma once

#include "cluster/cluster_stepper.h"
#include "cluster/global_deadlocks.h"
#include "cluster/progress_engine.h"
#include "engine/engine.h"

namespace danbi::runtime {

class Cluster final : public Peers, RemoteKernels, ClusterStepper::Link {
public:
    // All ranks construct theirs together. Start progress() before the engine, and keep the cluster until the
    // engine's workers have been joined.
    Cluster(Engine &engine, Transport &transport, bool wants_calls = false);

    std::size_t rank() const { return rank_; }
    ProgressEngine &progress() { return progress_; }

    // The supervisor calls this after each Engine::poll, which may sleep for patience(). Other ranks send
    // their event logs to rank 0 here.
    void poll();
    Nanos patience() const;

    // This follows Engine::conclude. The supervisor goes on polling until has_finished(), and rank 0 then has
    // the final figures.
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
    bool hears_abandonment(); // This replaces poll() after a crash, and takes no unit's lock.
    const std::optional<Abandonment> &abandonment() const { return abandonment_; }

    void add_to(Stats &stats) const override;
    void add_to(std::vector<std::string> &thread_names) const override;
    std::uint64_t drain_calls(bool wants_more, const TakeCall &take) override;
    const Run &whole_graph() const override { return deadlocks_->whole_graph(); }
    const std::vector<int> &processes_here() const override { return processes_here_; }

private:
    enum class Control : std::uint8_t {
        question,
        report,
        event,
        growth,
        abandonment,
        check,
        stage,
        verdict,
        stepping
    };

    void read(std::size_t from, MessageReader &control);
    void send_events();
    void send_report(bool with_waits);
    void take_report(std::size_t from, MessageReader &control);
    void ask();
    void examine();
    void apply(GrowthOrder order);

    std::optional<std::string> check(const std::vector<Change> &changes) override;
    void stage(const std::vector<Change> &changes) override;
    std::optional<std::string> ask_homes(Control request, const std::vector<Change> &changes);
    void answer(Control request, MessageReader &control);
    void take_verdict(MessageReader &control);

    void send_to_stepper(std::size_t rank, const Message &message) override;
    bool await(const std::function<bool()> &has_come) override;

    Engine &engine_;
    Run &run_;
    const std::size_t rank_;
    Transport &transport_;
    ProgressEngine progress_;
    ClusterStepper stepper_;
    bool wants_calls_;
    bool is_finishing_ = false;
    std::optional<Abandonment> abandonment_;

    // Only rank 0 uses these.
    std::optional<GlobalDeadlocks> deadlocks_;
    std::vector<RankReport> reports_;
    std::vector<std::string> thread_names_;
    std::vector<std::size_t> first_threads_;
    std::vector<int> processes_here_;
    std::vector<RankReport::ThreadCall> calls_;
    std::uint64_t calls_dropped_ = 0;
    std::size_t answers_due_ = 0, verdicts_due_ = 0;
    std::uint64_t requests_ = 0;
    std::optional<std::string> refusal_;
    Nanos next_question_ = 0, deadlocked_at_ = 0;
};

} // namespace danbi::runtime
