// A fiber on which a dynamic kernel's code runs, with that code's view of the ports. As a task it makes one
// firing, a slice of many when the kernel runs alone, or a call of a hook.
#pragma once

#include "base/text.h"
#include "execution/context.h"
#include "execution/description.h"
#include "execution/descriptor_watch.h"
#include "execution/unit.h"
#include "fibers/fiber.h"
#include "queues/port.h"

#include <optional>

namespace danbi::runtime {
class DynamicKernel;
class Firing;
struct FiringState;
struct PortOrder;
} // namespace danbi::runtime

struct danbi_rob : danbi::runtime::BufferDescription {
    danbi::runtime::Firing *user;
};

namespace danbi::runtime {

// What a port handle points at.
struct Access : danbi_port, ListNode<Access> {
    static Access &of(danbi_port *handle) { return *static_cast<Access *>(handle); }

    std::uint64_t open_inline() const { return use < DANBI_PORT_OPEN ? 0 : use - position; }
    bool is_open() const { return open_inline() > 0 || reservation.is_listed(); }
    bool has_moved() const { return open_inline() > 0 ? moved_before == use : (use & DANBI_PORT_MOVED) != 0; }
    bool is_spent() const { return open_inline() == 0 && (use & DANBI_PORT_SPENT) != 0; }
    static bool is_tried(std::uint64_t use) { return (use & ~std::uint64_t{DANBI_PORT_SPENT}) != 0; }

    Firing *firing = nullptr;
    PortOrder *order = nullptr;
    InputPort *input = nullptr; // one of these two
    OutputPort *output = nullptr;
    bool ticketed = false; // so it allows one reserve a firing, unless the ticket is kept

    Reservation reservation; // unless it was made inline
    bool on_loan = false;
    Nanos lent_at = 0; // by the firing's own clock

    bool kept = false;
    bool consumed = false;
    bool refused = false; // in this firing
    bool ever_refused = false;
    bool promised = false; // danbi_wait_any has said that an item is here

    // The window of a kernel in the paper's style.
    char *window = nullptr;
    std::size_t window_items = 0;
};

// A reserve: it waits for `least` items or slots, and takes up to `most`.
struct Demand {
    std::size_t peeked() const { return most - taken; }

    std::size_t least = 0, most = 0;
    std::size_t taken = 0;      // of `most`; the rest is only shown
    std::size_t *got = nullptr; // if set, it is told the count, and fewer will do at the end of the stream
};

class Firing final : public Context, public Task {
public:
    explicit Firing(DynamicKernel &kernel);

    // For the kernel, under its lock.
    void begin(Job next_job, std::uint64_t number, std::uint64_t most_firings);
    bool can_resume(Waits &waits);
    FiringState state(); // while it is parked
    bool awaits_turn() const;
    bool holds_up_new_firings() const;
    bool holds_push() const;
    bool has_taken(std::size_t port) const;
    bool has_reserved(std::size_t port) const
    {
        return accesses_[port].reservation.is_listed() && accesses_[port].reservation.count > 0;
    }
    bool was_ever_refused(std::size_t port) const { return accesses_[port].ever_refused; }
    bool hook_succeeded() const { return hook_succeeded_; }
    void recall(); // end the slice and the spans soon; the firing may be running

    void run(Worker &worker) override;
    Kernel &retire(Worker &worker) override;

    // For kernel code, on the fiber. In reserving.cpp.
    void *reserve(Access &access, Demand demand);
    void commit(Access &access, std::optional<std::size_t> some);
    void keep_ticket(Access &access);
    void consume_ticket(Access &access);
    std::vector<Access *> &listed_inputs() { return listed_inputs_; }
    int wait_any(); // of the listed inputs
    bool wait_for_descriptor(int descriptor, short events, bool draining) override;

    // These never return to the kernel's code.
    template <typename... Parts>
    [[noreturn]] void misuse(const Parts &...parts)
    {
        fail(concat(parts...));
        leave_with(DANBI_FAILED);
    }
    [[noreturn]] void leave_with(danbi_status status);

private:
    enum class Verdict { granted, refused, wait };

    // What a parked firing waits for. With nothing set, it only made way for others.
    struct Awaited {
        Access *port = nullptr;
        Demand demand;
        bool any_input = false;
        bool descriptor = false;
        bool draining = false;
    };

    static void body(void *firing);
    void fire_slice();
    danbi_status fire_while_plain();
    danbi_status fire_in_paper_style();
    bool conclude_firing(danbi_status status);
    void reset_ports();
    void mark_unusual() { __atomic_store_n(&slice_.last, 0, __ATOMIC_RELAXED); } // more than inline calls
    void end_firing(WakeList &wakes);
    void park();

    // In reserving.cpp.
    void wait(const Awaited &awaited);
    void check_reserve(const Access &access, const Demand &demand);
    void check_commit(const Access &access, std::optional<std::size_t> some);
    Verdict judge(Access &access, const Demand &demand, Waits *waits);
    Verdict judge_input(const Access &access, const Demand &demand, Waits *waits) const;
    Verdict judge_output(const Access &access, const Demand &demand, Waits *waits) const;
    std::optional<int> first_with_item(Waits *waits) const;
    void *grant(Access &access, const Demand &demand);
    void refuse(Access &access, const Demand &demand);
    void take_ticket();
    void pass_turn(Access &access, WakeList &wakes);
    void lend(Access &access, std::uint64_t just_moved, Nanos own_clock);
    void settle(Access &access, WakeList &wakes);
    void tell_others(Nanos running_for);
    bool has_moved() const;

    DynamicKernel &owner_;
    Fiber fiber_;
    std::vector<Access> accesses_;
    std::vector<danbi_port *> handles_; // the arrays of the paper's style
    std::vector<danbi_rob *> rob_handles_;
    std::deque<danbi_rob> robs_;
    std::vector<Access *> listed_inputs_;
    Worker *worker_ = nullptr; // changes whenever it parks

    bool alone_ = false;
    std::uint64_t first_number_ = never; // of the slice
    std::uint64_t most_firings_ = 0;
    danbi_slice slice_{};
    std::atomic<bool> recalled_{false}; // relaxed: it only hurries things
    std::uint64_t ticket_ = never;
    bool ends_kernel_ = false;
    bool hook_succeeded_ = false;

    bool parked_ = false;
    bool should_make_way_ = false;
    Awaited awaited_;
    DescriptorWatch::Interest interest_;

    std::uint64_t counted_ = 0; // of the slice's firings, by workers
    Nanos own_clock_ = 0;       // stands still while it is parked
    Nanos slice_began_ = 0;
};

} // namespace danbi::runtime
