// What block and dynamic kernels have in common: their ports, and their life from init to finish.
// Whatever is not atomic here is guarded by the unit's lock.
#pragma once

#include "base/core_watch.h"
#include "base/float_mode.h"
#include "execution/context.h"
#include "execution/ending.h"
#include "execution/run.h"
#include "execution/unit.h"
#include "queues/port.h"

namespace danbi::runtime {

struct FiringState;
class KernelChanges;

struct KernelHead {
    DANBI_KERNEL_HEAD;
};

// Kernel code takes a pointer to its own struct, which the runtime knows only as bytes.
template <typename Signature, typename... Arguments>
#ifdef __clang__
[[clang::no_sanitize("function")]]
#endif
auto call_kernel(danbi_entry entry, Arguments... arguments)
{
    return reinterpret_cast<Signature *>(entry)(arguments...);
}

class Kernel {
public:
    Kernel(Run &run, KernelDescription &description);
    virtual ~Kernel();
    Kernel(const Kernel &) = delete;
    Kernel &operator=(const Kernel &) = delete;

    void join(Unit &its_unit);
    void assert_locked() const DANBI_THREAD_SAFETY(assert_capability(unit->lock))
    {
        assert(unit->lock.is_held());
    }

    // The assembly calls the first once the kernel is settled or skipped, and it throws Error. It calls the
    // second once the queues are connected and the unit is complete.
    virtual void take_settlement();
    virtual void prepare() = 0;

    // Until a kernel is settled, it may yet move to another unit, so no worker may look at its own.
    bool is_settled() const { return is_settled_.load(); }
    void note_settled() { is_settled_.store(true); }
    void fire_from(const std::atomic<bool> &release, bool needs_init);
    void schedule() const;

    // claim(), or that of the kernel's group, gives a task exactly when can_run() is true. When it is false,
    // it adds what the kernel waits for, and any one of those waits may let the kernel go on.
    virtual bool can_run(Waits &waits) = 0;
    virtual Task *claim(Worker &worker) = 0;

    // A busy kernel has work in a worker's hands, so it will move without anyone's help.
    virtual bool is_busy() const = 0;

    // The supervisor calls these every few milliseconds.
    virtual void tick() = 0;
    void note_pace();

    // Lets the kernel fire unfused if it only waits in order to fuse, and the chain after it stands still.
    virtual bool stop_holding_back(bool /*all_workers_rest*/) { return false; }

    // These tell a cycle that has run dry from a deadlock.
    virtual bool has_unread_firing(const InputPort &input) const = 0;
    virtual bool holds_push() const { return false; }

    virtual void list_firings(std::vector<FiringState> &firings) = 0; // This lists those in flight.

    // The first is called whenever the next change of a live parameter may be another one, and the last once
    // the task of a change has ended. The second copies the live parameters from `fields` to all contexts.
    virtual void expect_change() {}
    virtual void load_live_values() {}
    virtual void end_change() {}

    bool is_source() const { return inputs.empty(); }
    bool is_in_block_form() const { return function.block_form && function.form == DANBI_BLOCK; }
    bool is_proxy() const { return run.settings.part && !run.settings.part->is_local(index); }
    bool is_initialised() const { return phase_.load() >= Phase::live; }
    bool has_ended() const { return phase_.load() == Phase::ended; }
    bool is_firing() const { return phase_.load() == Phase::live; }
    bool is_finishing() const { return phase_.load() == Phase::finishing; }
    bool should_be_interrupted() const { return spec.blocking && !is_finishing() && is_told_to_end(); }

    // A kernel is called off when nothing reads it, or the run is cancelled. Its waits then return at once,
    // and it fires no more.
    bool is_called_off() const { return called_off_.load() || run.cancelled(); }
    void call_off() { called_off_.store(true); }
    bool is_told_to_end() const { return is_called_off() || (is_source() && run.state() != DANBI_RUNNING); }
    bool runs_hook(Job hook) const
    {
        return hook == Job::init ? !is_skipped() && !run.cancelled() : initialised_;
    }
    bool is_skipped() const { return description.settlement.state == Settlement::State::skipped; }

    // A block kernel has returned DANBI_DONE, so batches that are still in flight skip it.
    bool has_said_done() const { return said_done_.load(); }
    void note_done() { said_done_.store(true); }

    bool has_failed() const { return failed_.load(); }
    bool note_failure() { return !failed_.exchange(true); } // This returns true the first time.

    // Kernel code runs between these two, and all other code in the default floating-point mode. The mode
    // that `job` leaves is state, so later calls start in it, unless firings run side by side.
    void enter_code() const
    {
        assert(Lock::none_held());
        enter_float_mode(float_mode_);
    }
    void leave_code(Job job)
    {
        if (const FloatMode left = leave_float_mode(); left != float_mode_) [[unlikely]]
            note_float_mode(job, left);
    }

    bool has_default_float_mode() const { return float_mode_ == FloatMode() && !firings_change_mode(); }

    // Reading the mode takes as long as a short call. So fused calls skip that for a kernel whose file shows
    // no way to change it, and which has not done so yet. If it does after all, the run must fail.
    bool begin_trusting_float_mode()
    {
        return is_float_mode_trusted_ = spec.keeps_float_mode && has_default_float_mode();
    }
    void fail_for_float_mode();

    // A parallel firing has left a mode of its own, which the next one must not start in. The flag is
    // relaxed, since each firing needs to see only what its own thread has stored.
    bool firings_change_mode() const { return firings_change_mode_.load(std::memory_order_relaxed); }

    Run &run;
    const std::size_t index;
    const std::string name;
    const danbi_kernel_spec spec;
    const bool offloads;
    const danbi_function &function;
    KernelDescription &description;
    AlignedBytes &fields;
    LiveStorage live_storage;
    std::unique_ptr<KernelChanges> changes; // A proxy has none, nor has a kernel without live parameters.
    std::vector<AwaitedSignal> awaited;     // These follow `description.described_outputs`.
    Ending ending;                          // It is filled in before the kernel has ended.
    ProcessWatch interpreter;               // A Python kernel does its work there.
    std::deque<InputPort> inputs;
    std::deque<OutputPort> outputs;
    Unit *unit = nullptr;
    Cycle *cycle = nullptr;
    CompiledLoop *loop = nullptr;
    std::size_t place_in_cycle = 0, place_in_loop = 0;
    std::atomic<std::size_t> open_queues{0};
    alignas(cache_line) Cost cost;

protected:
    // Returns whether it is time for a hook, a change, firing, or nothing. A kernel is `over` when it has no
    // more to fire, and `idle` when nothing is in flight.
    Job due_job(bool over, bool idle, bool must_change = false) const;
    bool is_unborn() const { return phase_.load() == Phase::unborn; }
    bool is_in_hook() const { return phase_.load() == Phase::initialising || is_finishing(); }

    // Enters the phase of the hook that is due. The task that is returned runs call_hook() and then
    // end_hook().
    Task *begin_hook();
    virtual bool call_hook(Job /*hook*/, Worker & /*worker*/)
    {
        return true;
    } // This returns whether it succeeded.

    void end_hook(bool succeeded, WakeList &wakes);
    virtual void note_ending();

    bool chose_to_end_ = false;

private:
    // A kernel passes through all these phases, in this order.
    enum class Phase { unborn, initialising, live, finishing, ended };

    class HookTask final : public Task {
    public:
        explicit HookTask(Kernel &kernel) : kernel_(kernel) {}
        void run(Worker &worker) override;
        Kernel &retire(Worker &worker) override;

    private:
        Kernel &kernel_;
        bool succeeded_ = false;
    };

    void close_queues(WakeList &wakes);
    void note_float_mode(Job job, FloatMode left);

    HookTask hook_task_{*this};

    // Other units and running batches read these without the lock.
    alignas(cache_line) std::atomic<Phase> phase_{Phase::unborn};
    std::atomic<bool> is_settled_{false};
    const std::atomic<bool> *release_ = nullptr; // The kernel may fire once this is set.
    std::atomic<bool> called_off_{false};
    std::atomic<bool> said_done_{false};
    std::atomic<bool> failed_{false};
    bool initialised_ = false;
    bool is_float_mode_trusted_ = false;
    std::atomic<bool> firings_change_mode_{false};
    FloatMode float_mode_; // A call that runs alone writes this without the lock.
};

// Takes an idle context, by preference the one that this worker used last. Returns null if there is none.
template <typename ContextType>
ContextType *take_idle(std::vector<ContextType *> &idle, const Worker *worker)
{
    if (idle.empty())
        return nullptr;
    for (std::size_t i = idle.size(); i-- > 0;) {
        if (idle[i]->last_worker == worker) {
            std::swap(idle[i], idle.back());
            break;
        }
    }
    ContextType *context = idle.back();
    idle.pop_back();
    context->last_worker = worker;
    return context;
}

} // namespace danbi::runtime
