// Turns NAME=VALUE into new values for the kernels of a running engine, and knows what each live name stands
// at. Only the supervisor's thread calls it.
#pragma once

#include "engine/engine.h"
#include "host/retuning.h"
#include "observe/live_params.h"

namespace danbi::runtime {

class Tuner final : public LiveParams {
public:
    // Make it before the engine starts. The engine refers to it for as long as it is polled.
    Tuner(const danbi_program &program, danbi_graph &graph, Engine &engine);

    std::vector<Entry> list() const override;
    void set(const std::vector<Assignment> &assignments) override;
    std::vector<Assignment> take_news() override;
    void add_to(Stats &stats) const override;

private:
    const danbi_tunable &live_tunable(const std::string &name) const;
    std::string unknown_name_fault(const std::string &name) const;
    const char *text_of(const danbi_tunable &tunable) const;
    std::optional<std::string> value_of(const danbi_tunable &tunable) const;
    std::string checked_value(const danbi_tunable &tunable, const std::string &text) const;
    Retuning::Outcome outcome_of(const std::vector<Assignment> &assignments, const Retuning::State &before,
                                 bool spreads);
    void hand_over(const Retuning::Outcome &outcome);
    void adopt(Retuning::Outcome outcome);
    void catch_up(const std::vector<KernelId> &wave);
    void follow_replay(const AppliedChange &change);
    std::vector<Assignment> at_kernel(KernelId kernel, std::vector<Assignment> assignments) const;

    const danbi_program &program_;
    danbi_graph &graph_;
    Engine &engine_;
    std::vector<const danbi_tunable *> live_;
    std::optional<Retuning> retuning_; // A graph with nothing live has none.
    Retuning::State state_;
    std::map<std::string, std::string> derived_values_, news_;
    bool has_been_set_ = false; // Without that, all that `state_` holds comes from a replay.
};

} // namespace danbi::runtime
