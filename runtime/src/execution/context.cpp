#include "execution/context.h"

#include "execution/kernel.h"
#include "execution/tracked_call.h"

namespace danbi::runtime {

Context::Context(Kernel &kernel)
    : kernel(kernel), tracked(kernel.run.settings.debug ? std::make_unique<TrackedCall>(*this) : nullptr)
{
    copy_fields();
}

Context::~Context() = default;

void Context::describe_call(CallRecord &record, std::vector<CallWindow> &) const
{
    record.kernel = kernel.index;
    record.first = record.firings = 0;
}

void Context::copy_fields()
{
    const std::size_t size = kernel.function.kernel_size;
    std::memcpy(fields_.at_least(size), kernel.fields.data(), size);
    set_field<danbi_firing *>(offsetof(KernelHead, danbi_self), this);
}

danbi_status Context::call_hook(Job hook)
{
    const danbi_entry entry = hook == Job::init ? kernel.function.init : kernel.function.finish;
    if (!entry)
        return DANBI_OK;
    if (tracked)
        tracked->begin();
    kernel.enter_code();
    const danbi_status status = call_kernel<danbi_status(void *)>(entry, fields());
    kernel.leave_code(hook);
    if (tracked)
        tracked->change_to(CallRecord::State::ended);
    if (hook == Job::init) // Later contexts start from what init has set.
        std::memcpy(kernel.fields.data(), fields(), kernel.function.kernel_size);
    return status;
}

void Context::check(danbi_status status)
{
    if (status != DANBI_OK && status != DANBI_DONE && !kernel.has_failed())
        fail(concat("it returned ", static_cast<int>(status),
                    "; return DANBI_OK, DANBI_DONE or danbi_fail(k, \"why\")"));
}

danbi_status Context::fail(const std::string &message)
{
    if (job == Job::check) {
        refusal = message;
        return DANBI_FAILED;
    }
    // Firings in flight tend to meet the same fault, so only the first is reported.
    if (kernel.note_failure() || job == Job::finish)
        kernel.run.fail(kernel.name, message);
    return DANBI_FAILED;
}

void *Context::scratch(std::size_t bytes, void (*release)(void *))
{
    release_ = release;
    return scratch_.at_least(bytes);
}

void Context::release_scratch()
{
    if (!release_ || !scratch_.data())
        return;
    if (job == Job::check) // Firings go on meanwhile, and may change the kernel's floating-point mode.
        return std::exchange(release_, nullptr)(scratch_.data());
    kernel.enter_code();
    std::exchange(release_, nullptr)(scratch_.data());
    kernel.leave_code(Job::finish);
}

bool Context::wait_for_descriptor(int descriptor, short events, bool draining)
{
    constexpr int until_next_look_ms = 50;
    while (!gives_up_waiting(draining))
        if (is_ready(descriptor, events, until_next_look_ms))
            return true;
    return false;
}

bool Context::is_ready(int descriptor, short events, int timeout_ms)
{
    pollfd polled{descriptor, events, 0};
    // poll would wait for ever on a negative descriptor, so the kernel's own call is left to report it.
    return descriptor < 0 || poll(&polled, 1, timeout_ms) > 0;
}

bool Context::gives_up_waiting(bool draining) const
{
    return kernel.is_called_off() || (!draining && kernel.run.state() == DANBI_STOPPING);
}

} // namespace danbi::runtime
