// What block and dynamic kernels have in common: their ports, and their life from init to finish.
// Whatever is not atomic here is guarded by the unit's lock.
#pragma once

#include "base/float_mode.h"
#include "execution/context.h"
#include "execution/run.h"
#include "queues/port.h"

namespace danbi::runtime {

class Task;
class Unit;
class Worker;
struct FiringState;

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
    virtual ~Kernel() = default;
    Kernel(const Kernel &) = delete;
    Kernel &operator=(const Kernel &) = delete;

    // Once the queues are connected.
    virtual void prepare() = 0;

    // These two agree: claim, or its region's, gives a task exactly when can_run is true. When it is false,
    // can_run adds what the kernel waits for; any one of those may let it go on.
    virtual bool can_run(Waits &waits) = 0;
    virtual Task *claim(Worker &worker) = 0;

    // A worker has work of this kernel in hand, so it will move without anyone's help.
    virtual bool is_busy() const = 0;

    // From the supervisor, every few milliseconds.
    virtual void tick() = 0;
    void note_pace();

    // If it only waits so that it can fuse, and the chain after it stands still, lets it fire.
    virtual bool stop_holding_back(bool /*all_workers_rest*/) { return false; }

    // For telling a dry cycle from a deadlock.
    virtual bool has_unread_firing(const InputPort &input) const = 0;
    virtual bool holds_push() const { return false; }

    virtual void list_firings(std::vector<FiringState> &firings) = 0; // those in flight

    bool is_source() const { return inputs.empty(); }
    bool is_proxy() const { return run.settings.part && !run.settings.part->is_local(index); }
    bool has_ended() const { return phase_.load() == Phase::ended; }
    bool is_firing() const { return phase_.load() == Phase::live; }
    bool is_finishing() const { return phase_.load() == Phase::finishing; }
    bool should_be_interrupted() const { return spec.blocking && !is_finishing() && is_told_to_end(); }

    // Its waits return at once and it fires no more: nothing reads it, or the run is cancelled.
    bool is_called_off() const { return called_off_.load() || run.cancelled(); }
    void call_off() { called_off_.store(true); }

    // A block kernel has returned DANBI_DONE, so batches that are still in flight skip it.
    bool has_said_done() const { return said_done_.load(); }
    void note_done() { said_done_.store(true); }

    bool has_failed() const { return failed_.load(); }
    bool note_failure() { return !failed_.exchange(true); } // true the first time

    // Kernel code runs between these two, and all other code in the default floating-point mode. The mode
    // that `job` leaves is state, so later calls start in it, unless firings run side by side.
    void enter_code() const { enter_float_mode(float_mode_); }
    void leave_code(Job job)
    {
        if (const FloatMode left = leave_float_mode(); left != float_mode_) [[unlikely]]
            note_float_mode(job, left);
    }

    // A parallel firing has left a mode of its own, which the next one must not start in.
    bool firings_change_mode() const
    {
        return firings_change_mode_.load(std::memory_order_relaxed);
    } // a hint

    // After the end. If not, it ended because its input did.
    bool chose_to_end() const { return chose_to_end_; }

    Run &run;
    const std::size_t index;
    const std::string name;
    const danbi_kernel_spec spec;
    const bool offloads;
    const danbi_function &function;
    AlignedBytes &fields;
    std::deque<InputPort> inputs;
    std::deque<OutputPort> outputs;
    Unit *unit = nullptr;
    Cycle *cycle = nullptr;
    std::atomic<std::size_t> open_queues{0}; // of all outputs
    alignas(cache_line) Cost cost;

protected:
    // Whether it is time for a hook, for firing, or for nothing. `over`: it has no more to fire.
    Job due_job(bool over, bool idle) const;
    bool is_unborn() const { return phase_.load() == Phase::unborn; }
    void begin_hook()
    {
        phase_.store(phase_.load() == Phase::unborn ? Phase::initialising : Phase::finishing);
    }
    bool runs_hook(Job hook) const { return hook == Job::init ? !run.cancelled() : initialised_; }
    void end_hook(bool succeeded, WakeList &wakes);

    bool is_told_to_end() const { return is_called_off() || (is_source() && run.state() != DANBI_RUNNING); }

    bool chose_to_end_ = false;

private:
    enum class Phase { unborn, initialising, live, finishing, ended };

    void close_queues(WakeList &wakes);
    void note_float_mode(Job job, FloatMode left);

    std::atomic<Phase> phase_{Phase::unborn};
    std::atomic<bool> called_off_{false};
    std::atomic<bool> said_done_{false};
    std::atomic<bool> failed_{false};
    bool initialised_ = false;
    std::atomic<bool> firings_change_mode_{false};
    FloatMode float_mode_; // written without the lock, by a call that runs alone
};

// Takes an idle context, by preference the one that this worker used last. Null if there is none.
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
