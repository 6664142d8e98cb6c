#include "execution/cycle_member.h"

#include "execution/block_kernel.h"
#include "execution/dynamic_kernel.h"
#include "execution/worker.h"

namespace danbi::runtime {

namespace {

bool reads_its_ring(const InputPort &input)
{
    return input.reserved() >= input.queue->first_in_ring;
}

// A copier's firing stays parked, so it would never meet a change.
bool is_copier(const Kernel &kernel)
{
    return kernel.spec.only_copies && !kernel.changes;
}

} // namespace

CycleMember::CycleMember(CycleRunner &runner, Kernel &kernel)
    : runner(runner), kernel(kernel), cursors_(kernel.inputs.size() + kernel.outputs.size())
{}

bool CycleMember::can_join() const
{
    const bool has_plain_inputs = std::ranges::all_of(kernel.inputs, reads_its_ring);
    if (kernel.function.form == DANBI_BLOCK) {
        const auto &block = static_cast<const BlockKernel &>(kernel);
        return block.in_flight() == 0 && block.may_fire() && has_plain_inputs;
    }
    const auto &dynamic = static_cast<const DynamicKernel &>(kernel);
    if (!is_copier(kernel))
        return dynamic.can_lend_firing();
    return dynamic.can_lend_firing() && dynamic.awaits_input() && has_plain_inputs &&
           kernel.inputs[0].queue->end.load() == never;
}

void CycleMember::seize(Worker &worker)
{
    const LockGuard hold(kernel.unit->lock);
    role = Role::absent;
    made = 0;
    has_stopped = false;
    if (!can_join())
        return;
    trusts_float_mode = kernel.begin_trusting_float_mode();
    if (kernel.function.form == DANBI_BLOCK) {
        auto &block = static_cast<BlockKernel &>(kernel);
        role = Role::block;
        first_ = block.claimed();
        left = block.firings_left();
        longest_call_ = block.batch_firings();
        context = &block.begin_laps(worker);
    } else {
        firing = static_cast<DynamicKernel &>(kernel).lend_firing(worker);
        role = is_copier(kernel) ? Role::copier : Role::dynamic;
        left = never;
        longest_call_ = UINT32_MAX;
        if (role == Role::dynamic)
            firing->join_cycle(*this, worker);
    }
    if (!std::exchange(has_widened_rings_, true))
        widen_rings();
}

// A span ends where its ring does, and with it the runner's task. So even a short queue gets a ring that
// lasts for many laps, unless memory is scarce. Its capacity stays as it is.
void CycleMember::widen_rings()
{
    constexpr std::uint64_t least_bytes = 64 << 10, share_of_budget = 256;
    for (OutputPort &output : kernel.outputs)
        if (const std::uint64_t slots = least_bytes / output.item_size;
            slots <= output.ring.most_slots() / share_of_budget)
            output.ring.grow(slots, output.reserved());
}

void CycleMember::borrow()
{
    if (role != Role::block && role != Role::copier)
        return;
    const auto *block = role == Role::block ? static_cast<const BlockKernel *>(&kernel) : nullptr;
    const auto field_of = [this](const danbi_port_info &port) -> void * {
        return static_cast<char *>(context->fields()) + port.field;
    };
    for (std::size_t i = 0; i < kernel.inputs.size(); ++i) {
        Queue &queue = *kernel.inputs[i].queue;
        // The ring of any other writer may grow meanwhile, so only the items that it has now can be read.
        const bool may_extend = is_fed_by_runner(i) && queue.end.load() == never;
        const std::uint64_t start = kernel.inputs[i].reserved();
        const std::uint64_t limit = std::max(start, std::min(queue.end.load(), queue.ring->written.load()));
        const InputRate rate = block ? block->pops[i] : InputRate();
        inputs()[i] = {.position = start,
                       .limit = limit,
                       .start = start,
                       .end = may_extend ? start + queue.ring->slots() : limit,
                       .rate = rate,
                       .firing_bytes = rate.pop * queue.ring->item_size,
                       .window = queue.ring->readable(start),
                       .field = block ? field_of(kernel.function.inputs[i]) : &copy_.in,
                       .published = queue.read.address(),
                       .written = may_extend ? &queue.ring->written : nullptr};
    }
    for (std::size_t i = 0; i < kernel.outputs.size(); ++i) {
        OutputPort &output = kernel.outputs[i];
        const std::uint64_t start = output.reserved(), push = block ? block->pushes[i] : 1;
        outputs()[i] = {.position = start,
                        .limit = start,
                        .start = start,
                        .end = start + output.ring.slots(),
                        .rate = {push, push},
                        .firing_bytes = push * output.item_size,
                        .window = output.ring.writable(start),
                        .field = block ? field_of(kernel.function.outputs[i]) : &copy_.out,
                        .published = output.ring.written.address(),
                        .output = &output};
    }
}

void *CycleMember::begin_laps()
{
    for (const Cursor &cursor : cursors_)
        cursor.show_window();
    if (role == Role::copier)
        return &copy_;
    context->begin(first_ + made);
    return context->fields();
}

bool CycleMember::borrow(PortHandle &handle) const
{
    const InputPort *input = handle.input;
    Queue &queue = *handle.queue();
    if (input && (!is_fed_by_runner(&handle - firing->reserver.handles.data()) || queue.end.load() != never))
        return false;
    const std::uint64_t start = handle.port().reserved();
    Ring &ring = *queue.ring;
    if (!handle.on_loan || !handle.published) {
        if (handle.is_open() || handle.refused || handle.order->exhausted || start < DANBI_PORT_OPEN ||
            (input && !reads_its_ring(*input)))
            return false;
        handle.take_span({ring.readable(start), 0, input ? queue.read.address() : ring.written.address()});
    }
    handle.farthest_limit = std::min(start + ring.slots(), handle.order->end_of_span(start));
    handle.written = input ? &ring.written : nullptr;
    return true;
}

void CycleMember::release(Worker &worker, Nanos start, Nanos duration)
{
    if (role == Role::dynamic)
        firing->leave_cycle(start, duration);
    else if (made > 0)
        worker.count(kernel, made, start, duration);

    const LockGuard hold(kernel.unit->lock);
    for (std::size_t i = 0; role != Role::dynamic && i < kernel.inputs.size(); ++i) {
        const Cursor &cursor = inputs()[i];
        kernel.inputs[i].take_back(cursor.position, worker.wakes);
        if (cursor.written)
            kernel.inputs[i].queue->count_fused(cursor.position - cursor.start);
    }
    for (std::size_t i = 0; role != Role::dynamic && i < kernel.outputs.size(); ++i)
        kernel.outputs[i].take_back(outputs()[i].position, worker.wakes);
    if (role == Role::block)
        static_cast<BlockKernel &>(kernel).end_laps(*context, duration, made);
    else
        firing->retire(worker);
}

} // namespace danbi::runtime
