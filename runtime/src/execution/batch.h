// The task that makes the firings of block kernels: of one, of a part of a chain, or of a whole region.
//
// A batch runs without a lock between its reserve and its commit, and takes one only to park or resume. It
// only waits for its turn, at sequential kernels and before its boundary, and parks if that takes long.
// Whichever worker finds that the turn has come goes on with it.
#pragma once

#include "execution/boundary.h"
#include "execution/unit.h"

namespace danbi::runtime {

class Batch final : public Task, public ListNode<Batch> {
public:
    // The batch owns itself until it has been committed. The caller adds its stages, and then calls seal().
    static Batch &begin(FusedGroup &group, std::size_t first_member, std::size_t members, bool is_region);

    // A gated batch is a single firing of one kernel, whose commit must pass the gate.
    void seal(bool is_gated = false);

    void run(Worker &worker) override;
    Kernel &retire(Worker &worker) override;

    // Another process makes the interior in place of run(). Both calls come under the unit's lock, the second
    // once the script's outputs have been filled.
    void offload();
    void take_results(std::span<const Script::Call> calls, WakeList &wakes);
    ScriptRun &offloaded_calls() { return script_; }

    std::uint64_t first_firing() const { return reservation.stages[0].first; }
    std::uint64_t awaited_firing() const { return script_.script.calls[script_.next_call()].first; }
    std::vector<OpenWindow> open_windows() const; // This lists those of the first stage.

    BatchReservation reservation;
    std::uint64_t number = 0;     // A region numbers its batches, since they commit in order.
    bool awaits_boundary = false; // It is parked until the region's batch before it has been committed.

private:
    enum class Phase { reserved, interior, boundary, made };

    void write_script(bool is_local);
    bool run_interior(Worker &worker);
    void note_calls(std::span<const Script::Call> calls, bool of_interior);
    void commit(WakeList &wakes);
    void recycle();

    FusedGroup *group_ = nullptr;
    Phase phase_ = Phase::reserved;
    bool is_gated_ = false;
    bool is_void_ = false; // A region's batch that could not make all its calls commits nothing.
    ScriptRun script_;
    Boundary boundary_;
};

} // namespace danbi::runtime
