// Makes the reserves, commits and waits of one Firing that the inline code of <danbi/port.h> leaves to the
// runtime, and holds the firing's ticket.
#pragma once

#include "execution/port_handle.h"

namespace danbi::runtime {

struct FiringState;

// What all firings of one dynamic kernel share. They change it only under the unit's lock.
struct FiringOrder {
    std::vector<PortOrder> ports; // The inputs come first, and then the outputs.
    bool may_share = false;       // Several firings may be in flight.
    bool is_ending = false;
    std::uint64_t next_ticket = 0;
    std::uint64_t last_valid_ticket = never; // The firing with this ticket has ended the kernel.
};

class Reserver {
public:
    Reserver(Firing &firing, FiringOrder &order);

    void begin_task();
    void begin_firing();

    // ---- Kernel code calls these on the fiber, without the unit's lock ----
    void *reserve(PortHandle &handle, Request request);
    void commit(PortHandle &handle, std::optional<std::size_t> some);
    void keep_ticket(PortHandle &handle);
    void consume_ticket(PortHandle &handle);
    int wait_any(); // This waits for an item on one of `watched_inputs`.

    // ---- The caller of these holds the unit's lock, and the fiber is not running ----
    bool can_resume(Waits &waits) const;
    void describe(FiringState &state) const;
    bool awaits_turn() const { return awaited_ && awaited_->awaits_turn(); }
    bool awaits_only_input() const;
    bool holds_up_new_firings() const;
    bool holds_push() const;
    void release(bool ends_kernel, Waker &wakes); // This gives up all reservations and turns.

    bool has_had_turn_at_first_port() const { return ticket_ != never && !handles[0].is_listed(); }
    bool has_moved() const;
    bool has_seen_end_of_input() const;

    std::vector<PortHandle> handles; // They are in the order of FiringOrder::ports.
    std::vector<PortHandle *> watched_inputs;

private:
    enum class Answer { granted, refused, wait };

    // If the answer is to wait, these add the reason to `waits`.
    Answer answer(const PortHandle &handle, const Request &request, Waits *waits) const DANBI_REQUIRES(lock_);
    Answer answer_input(const PortHandle &handle, const Request &request, Waits *waits) const;
    Answer answer_output(const PortHandle &handle, const Request &request, Waits *waits) const;
    std::optional<int> first_with_item(Waits *waits) const DANBI_REQUIRES(lock_);

    void park_unlocked() DANBI_REQUIRES(lock_);
    void take_ticket() DANBI_REQUIRES(lock_);
    void pass_turn(PortHandle &handle, Waker &wakes) DANBI_REQUIRES(lock_);
    void flush_wakes(Nanos running_for) const;

    Firing &firing_;
    Kernel &kernel_;
    FiringOrder &order_;
    Lock &lock_;

    std::uint64_t ticket_ = never;

    // A parked firing waits at one port, or at any of the watched inputs, or at none.
    const PortHandle *awaited_ = nullptr;
    Request awaited_request_;
    bool awaits_any_ = false;
};

} // namespace danbi::runtime
