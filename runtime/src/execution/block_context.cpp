#include "execution/block_context.h"

#include "execution/tracked_call.h"

namespace danbi::runtime {

// Each call makes one firing, unless that would cost a system call or a trip to Python for each item.
std::uint64_t BlockContext::fire_for_debugger(std::uint64_t first, std::uint64_t firings)
{
    const std::uint64_t step = kernel.function.has_slow_calls || kernel.is_in_block_form() ? firings : 1;
    std::uint64_t made = 0;
    std::ptrdiff_t moved = 0;
    for (; made < firings && !kernel.has_said_done() && !kernel.run.cancelled(); ++moved) {
        begin(first + made);
        offer(step);
        tracked->begin();
        made += call(first + made, step, false);
        tracked->change_to(CallRecord::State::ended);
        move_windows(1);
    }
    move_windows(-moved);
    return made;
}

void BlockContext::move_windows(std::ptrdiff_t firings)
{
    const auto move = [&](const danbi_port_info &port, std::size_t items) {
        set_field(port.field,
                  field<char *>(port.field) + firings * static_cast<std::ptrdiff_t>(items * port.item_size));
    };
    for (std::size_t i = 0; i < kernel.function.input_count; ++i)
        move(kernel.function.inputs[i], input_rate(kernel.description, i).pop);
    for (std::size_t i = 0; i < kernel.function.output_count; ++i)
        move(kernel.function.outputs[i], output_rate(kernel.description, i));
}

void BlockContext::describe_call(CallRecord &record, std::vector<CallWindow> &windows) const
{
    Context::describe_call(record, windows);
    if (job != Job::fire || offered_ == 0)
        return;
    record.first = field<std::uint64_t>(offsetof(KernelHead, first));
    record.firings = offered_;
    for (std::size_t i = 0; i < kernel.inputs.size(); ++i) {
        const InputRate rate = input_rate(kernel.description, i);
        const InputPort &input = kernel.inputs[i];
        windows.push_back({input.queue->index, CallWindow::Use::pops,
                           static_cast<std::int64_t>(record.first * rate.pop - input.pad_before),
                           offered_ * rate.pop, (offered_ - 1) * rate.pop + rate.peek,
                           field<const char *>(kernel.function.inputs[i].field)});
    }
    for (std::size_t i = 0; i < kernel.outputs.size(); ++i) {
        const std::uint64_t push = output_rate(kernel.description, i);
        const Queue &queue = *kernel.outputs[i].ring.queues.front();
        windows.push_back({queue.index, CallWindow::Use::pushes,
                           static_cast<std::int64_t>(record.first * push + queue.initial_count()),
                           offered_ * push, offered_ * push,
                           field<const char *>(kernel.function.outputs[i].field)});
    }
}

std::uint64_t BlockContext::conclude(danbi_status status, std::uint64_t firings)
{
    if (status != DANBI_DONE) {
        check(status);
        kernel.note_done(); // After danbi_fail_draining the run goes on, and the kernel must not fire again.
        return 0;
    }
    if (made_ == never)
        fail("a block kernel returned DANBI_DONE; return danbi_done_after(k, m) to say how many firings it "
             "made");
    else if (made_ > firings)
        fail(concat("danbi_done_after(k, ", made_, ") is more than the ", firings,
                    " firings of this call; pass at most n"));
    kernel.note_done();
    return made_ > firings ? 0 : made_;
}

danbi_status BlockContext::done_after(std::uint64_t count)
{
    if (job != Job::fire)
        return fail("danbi_done_after belongs in the fire function; in init, call danbi_set_firings");
    if (kernel.spec.parallel)
        return fail("danbi_done_after needs a sequential kernel; set parallel = false, or call "
                    "danbi_set_firings in init");
    made_ = std::min(count, never - 1);
    return DANBI_DONE;
}

} // namespace danbi::runtime
