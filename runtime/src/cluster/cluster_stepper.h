// Steps a run on several ranks. Rank 0 passes each command on to the LocalStepper of every rank. It then asks
// them all, round after round, until they are at rest and nothing is on its way between them.
#pragma once

#include "cluster/rank_report.h"
#include "observe/local_stepper.h"

#include <set>

namespace danbi::runtime {

class ClusterStepper final : public Stepper {
public:
    // This carries messages to the steppers of other ranks.
    class Link {
    public:
        virtual void send_to_stepper(std::size_t rank, const Message &message) = 0;
        // Reads the other ranks' messages until `has_come`. Returns false if they do not answer.
        virtual bool await(const std::function<bool()> &has_come) = 0;

    protected:
        ~Link() = default;
    };

    ClusterStepper(Run &run, LocalStepper &local, Link &link, std::size_t rank, std::size_t ranks);

    // These do nothing on any rank but 0.
    void pause() override;
    void step(Stride stride, const Kernel *kernel) override;
    void resume() override;
    void set(Breakpoint breakpoint) override;
    bool remove(std::uint64_t breakpoint) override;
    void let_go() override;
    std::optional<PauseState> poll() override;
    PauseState pause_state() const override { return pause_state_; }
    Capture items(const Queue &queue, std::uint64_t first, std::uint64_t count) override;

    // Every rank calls these: the first for each message, and the second often.
    void read(std::size_t from, std::string_view bytes);
    void answer_when_at_rest();
    bool owes_answer() const { return owed_round_ != 0; }

private:
    enum class Word : std::uint8_t { look, resume, set, remove, clear, items, rest, capture };

    // This is how one rank stands at the end of a round.
    struct Rest {
        PauseState pause;
        std::vector<std::size_t> ready;
        std::vector<RankReport::QueueView> queues;
        bool has_started = false;
    };

    void send(std::size_t rank, const Message &message);
    void broadcast(const Message &message);
    void begin_round(const Kernel *stepped = nullptr);
    void settle(PauseState state);
    void look(MessageReader &message);
    void take_breakpoint(MessageReader &message);
    void take_rest(std::size_t from, MessageReader &message);
    bool is_quiet() const;
    const Kernel *next_ready();
    PauseState conclude();

    Run &run_;
    LocalStepper &local_;
    Link &link_;
    const std::size_t rank_;
    std::uint64_t owed_round_ = 0;

    // Only rank 0 uses these.
    std::vector<Rest> rests_;
    std::uint64_t round_ = 0;
    std::size_t rests_due_ = 0;
    Nanos deadline_ = 0, blocked_at_ = 0;
    PauseState pause_state_;
    std::deque<PauseState> hits_; // Ranks may hit breakpoints at the same time, and each gets its own pause.
    std::set<std::string> wants_; // The firings point to these words.
    Stride stride_ = Stride::firing;
    const Kernel *chosen_ = nullptr;
    std::size_t next_in_order_ = 0;
    std::optional<Capture> capture_;
};

} // namespace danbi::runtime
