#include "execution/change_call.h"

#include "execution/kernel.h"

namespace danbi::runtime {

namespace {

thread_local const Kernel *kernel_in_check = nullptr;

} // namespace

const Kernel *ChangeCall::checked_on_this_thread()
{
    return kernel_in_check;
}

ChangeCall::ChangeCall(Kernel &kernel, const LiveValues &values) : context_(kernel)
{
    storage_.store(kernel.function, values, context_.fields());
}

// Firings may go on meanwhile, so the hook gets the default floating-point mode, and leaves none behind.
std::optional<std::string> ChangeCall::check()
{
    assert(Lock::none_held());
    const Kernel &kernel = context_.kernel;
    if (!kernel.function.check_change)
        return std::nullopt;
    context_.job = Job::check;
    kernel_in_check = &kernel;
    const auto status =
        call_kernel<danbi_status(const void *)>(kernel.function.check_change, context_.fields());
    kernel_in_check = nullptr;
    leave_float_mode();
    context_.release_scratch();
    if (status == DANBI_OK)
        return std::nullopt;
    return concat("'", kernel.name, "' refuses the change", context_.refusal.empty() ? "" : ": ",
                  context_.refusal);
}

void ChangeCall::make(std::uint64_t first_firing)
{
    Kernel &kernel = context_.kernel;
    if (!kernel.function.change)
        return;
    Context old(kernel);
    for (Context *each : {&old, &context_}) {
        each->job = Job::change;
        each->set_field(offsetof(KernelHead, first), first_firing);
    }
    kernel.enter_code();
    const auto status = call_kernel<danbi_status(const void *, const void *)>(
        kernel.function.change, context_.fields(), old.fields());
    kernel.leave_code(Job::change);
    context_.check(status);
    context_.release_scratch();
}

void ChangeCall::commit()
{
    Kernel &kernel = context_.kernel;
    kernel.assert_locked();
    copy_live_fields(kernel.function, context_.fields(), kernel.fields.data());
    kernel.live_storage.take_over(storage_);
    kernel.load_live_values();
}

} // namespace danbi::runtime
