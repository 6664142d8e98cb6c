// A fiber on which a dynamic kernel's code runs. As a task it makes one firing, or a *slice* of many if the
// kernel runs alone, or one call of a hook.
#pragma once

#include "base/text.h"
#include "execution/description.h"
#include "execution/descriptor_watch.h"
#include "execution/reserver.h"
#include "execution/unit.h"
#include "fibers/fiber.h"

struct danbi_rob : danbi::runtime::BufferDescription {
    danbi::runtime::Firing *user;
};

namespace danbi::runtime {

class CycleMember;
class DynamicKernel;

class Firing final : public Context, public Task {
public:
    Firing(DynamicKernel &kernel, FiringOrder &order, std::span<const BufferDescription> buffers,
           std::size_t stack_for_cycle = 0);

    void load_fields(); // It copies the kernel's struct, and sets the port handles in it.

    // ---- The kernel calls these under the unit's lock ----
    void begin(Job next_job, std::uint64_t number, std::uint64_t most_firings, bool alone);
    bool can_resume(Waits &waits) const;
    FiringState describe() const;
    void recall(); // This ends the slice and its spans soon, and the fiber may be running meanwhile.
    bool is_parked() const { return state_ == State::parked; }
    std::uint64_t further_firings() const { return std::max<std::uint64_t>(slice_.fired, 1) - 1; }
    bool ends_kernel() const { return ends_kernel_; }
    bool hook_succeeded() const { return hook_succeeded_; }

    void run(Worker &worker) override;
    Kernel &retire(Worker &worker) override;

    // ---- A cycle's runner calls these in place of run(), and then retire() ----
    void join_cycle(CycleMember &member, Worker &worker); // The slice then lasts until it is recalled.
    void resume_in_cycle();
    void leave_cycle(Nanos start, Nanos duration);
    bool is_unstarted() const { return state_ == State::claimed; }
    bool can_host_cycle() const { return can_host_cycle_; }

    // ---- These are called on the fiber ----
    void describe_call(CallRecord &record, std::vector<CallWindow> &windows) const override;
    bool wait_for_descriptor(int descriptor, short events, bool draining) override;
    void park();
    void yield_to_cycle() { fiber_.suspend(); } // The runner resumes the firing before its task ends.
    Worker &worker() const { return *worker_; } // The worker may be another one after park().
    bool runs_alone() const { return alone_; }
    Nanos own_clock() const { return own_clock_; }

    // Ends the inline loop after this firing, which has state that only the runtime can reset. The store is
    // relaxed, since the firing sees its own, and one by recall() only has to arrive soon.
    void leave_inline_loop() { __atomic_store_n(&slice_.last, 0, __ATOMIC_RELAXED); }

    template <typename... Parts>
    [[noreturn]] void misuse(const Parts &...parts)
    {
        fail(concat(parts...));
        leave_with(DANBI_FAILED);
    }
    [[noreturn]] void leave_with(danbi_status status);

    Reserver reserver;
    CycleMember *in_cycle = nullptr; // This is set while a cycle's runner has the firing.
    bool should_yield = false; // The firing has kept its worker for long, so its next reserve parks first.

private:
    // A firing goes from idle to claimed to running, and from there to parked and back any number of times.
    enum class State { idle, claimed, running, parked };
    enum class DescriptorWait { none, until_stop, until_cancel };

    static void body(void *firing);
    void begin_firing();
    void count_time(Nanos start, Nanos duration);
    void fire_slice();
    danbi_status fire_inline_loop();
    danbi_status fire_in_paper_style();
    bool conclude_firing(danbi_status status);

    DynamicKernel &owner_;
    Fiber fiber_;
    const bool can_host_cycle_;
    std::vector<danbi_port *> handles_;
    std::deque<danbi_rob> buffers_; // A kernel in the paper's style gets its read-only buffers from here.
    std::vector<danbi_rob *> buffer_handles_;

    // Only the worker that has claimed the firing writes these.
    State state_ = State::idle;
    Worker *worker_ = nullptr;
    bool alone_ = false, ends_kernel_ = false, hook_succeeded_ = false;
    std::uint64_t first_number_ = never, most_firings_ = 0;
    std::uint64_t counted_ = 0; // Workers have counted this many of the slice's firings.
    Nanos own_clock_ = 0;       // This clock stands still while the firing is parked.
    Nanos slice_began_ = 0;
    DescriptorWait descriptor_wait_ = DescriptorWait::none;

    // The supervisor writes to these too. `recalled_` is relaxed, since it only hurries the slice's end.
    danbi_slice slice_{};
    std::atomic<bool> recalled_{false};
    DescriptorWatch::Interest interest_;
};

} // namespace danbi::runtime
