#include "kernels/script.h"

#include "kernels/batch.h"
#include "kernels/kernel.h"
#include "scheduling/worker.h"

namespace danbi::runtime {

bool StageCall::make(BlockContext &context, Worker &worker)
{
    const Kernel &called = context.kernel;
    if (called.run.cancelled())
        return false;
    worker.enter(called);
    const std::uint64_t made = called.has_failed() ? 0 : context.fire(first, firings).firings;
    duration = worker.leave();
    worker.count(called, made, worker.entered_at(), duration);
    if (called.run.errands) // a whole script is too long for the other ranks to wait
        called.run.errands->before_task(worker.entered_at() + duration);
    return made == firings;
}

void Script::clear()
{
    calls.clear();
    windows.clear();
    copies.clear();
    scratch_bytes = 0;
}

bool Script::perform(const Areas &inputs, const Areas &outputs,
                     const std::function<BlockContext &(std::size_t)> &context_for, Worker &worker)
{
    thread_local Workspace warm_memory; // scripts never run on a fiber
    char *const scratch = warm_memory.at_least(scratch_bytes);
    const auto address = [&](const Place &place) {
        const Areas &areas = place.side == Side::input ? inputs : outputs;
        return (place.side == Side::scratch ? scratch : areas[place.area].data()) + place.offset;
    };
    auto window = windows.begin();
    auto copy = copies.begin();
    for (std::size_t i = 0; i < calls.size(); ++i) {
        BlockContext &context = context_for(i);
        context.set_windows([&] { return address(*window++); });
        if (!calls[i].make(context, worker)) {
            for (StageCall &call : calls)
                call.firings = 0;
            return false;
        }
        for (; copy != copies.end() && copy->after_call == i; ++copy)
            std::memcpy(address(copy->to), address(copy->from), copy->bytes);
    }
    return true;
}

} // namespace danbi::runtime
