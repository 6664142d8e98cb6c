// The C functions behind <danbi/kernel.h>.
#include "execution/block_kernel.h"
#include "execution/cycle_runner.h"
#include "execution/dynamic_kernel.h"
#include "execution/kernel_changes.h"

#include <cstdarg>
#include <cstdlib>

using namespace danbi::runtime;

namespace {

// Gives kernel code its errno back, on whichever thread it goes on.
class KeepErrno {
public:
    KeepErrno() : saved_(errno) {}
    ~KeepErrno() { errno = saved_; }
    KeepErrno(const KeepErrno &) = delete;
    KeepErrno &operator=(const KeepErrno &) = delete;

private:
    int saved_;
};

Reserver &reserver_of(danbi_port *port)
{
    return PortHandle::of(port).firing->reserver;
}

void *reserve_at(danbi_port *port, const Request &request)
{
    PortHandle &handle = PortHandle::of(port);
    if (CycleMember *member = handle.firing->in_cycle)
        if (void *window = member->runner.serve(*member, handle, request))
            return window;
    const KeepErrno keep;
    return handle.firing->reserver.reserve(handle, request);
}

} // namespace

extern "C" {

[[gnu::noinline]] int *danbi_errno_location(void)
{
    int *location = __errno_location();
    // The barrier keeps every compiler from treating this function as pure.
    asm volatile("" : "+r"(location));
    return location;
}

danbi_status danbi_firing_fail(danbi_firing *firing, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const std::string message = formatted(format, arguments);
    va_end(arguments);
    return Context::of(firing).fail(message);
}

danbi_status danbi_firing_fail_draining(danbi_firing *firing, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const std::string message = formatted(format, arguments);
    va_end(arguments);
    Context &context = Context::of(firing);
    if (context.job == Job::init || context.job == Job::finish ||
        context.job == Job::check) // Nothing drains there.
        return context.fail(message);
    // Later batches of a parallel block kernel may be done already, so the failed one would leave a gap.
    if (context.job == Job::fire && context.kernel.function.form == DANBI_BLOCK &&
        context.kernel.spec.parallel)
        return context.fail(message);
    if (context.kernel.note_failure())
        context.kernel.run.fail_draining(context.kernel.name, message);
    return DANBI_FAILED;
}

void danbi_firing_warn(danbi_firing *firing, const char *format, ...)
{
    const KeepErrno keep;
    va_list arguments;
    va_start(arguments, format);
    const std::string message = formatted(format, arguments);
    va_end(arguments);
    const Kernel &kernel = Context::of(firing).kernel;
    kernel.run.log.add({Event::Kind::warning, kernel.name, message});
}

void *danbi_firing_scratch(danbi_firing *firing, size_t bytes, void (*release)(void *))
{
    Context &context = Context::of(firing);
    try {
        return context.scratch(bytes, release);
    } catch (const std::bad_alloc &) {
        context.fail(concat("there is no memory for a scratch of ", byte_size(bytes)));
    }
    if (auto *on_fiber = dynamic_cast<Firing *>(&context))
        on_fiber->leave_with(DANBI_FAILED);
    std::abort(); // A block call has no fiber to abandon.
}

danbi_state danbi_firing_run_state(const danbi_firing *firing)
{
    return static_cast<const Context *>(firing)->kernel.run.state();
}

bool danbi_firing_change_is_due(danbi_firing *firing)
{
    const Kernel &kernel = Context::of(firing).kernel;
    if (!kernel.changes)
        return false;
    const LockGuard hold(kernel.unit->lock);
    return kernel.changes->has_staged();
}

int danbi_firing_open_output(danbi_firing *firing, const char *path)
{
    Context &context = Context::of(firing);
    try {
        return context.kernel.run.files.open_output(context.kernel.name, path);
    } catch (const Error &error) {
        context.fail(error.what());
        return -1;
    }
}

void danbi_firing_discard_output(danbi_firing *firing, const char *path)
{
    const Kernel &kernel = Context::of(firing).kernel;
    kernel.run.files.discard_output(kernel.name, path);
}

danbi_status danbi_firing_claim_input(danbi_firing *firing, const char *path)
{
    Context &context = Context::of(firing);
    try {
        return context.kernel.run.files.claim_input(context.kernel.name, path) ? DANBI_OK : DANBI_DONE;
    } catch (const Error &error) {
        return context.fail(error.what());
    }
}

void danbi_firing_set_limit(danbi_firing *firing, uint64_t count)
{
    Context &context = Context::of(firing);
    if (context.kernel.function.form != DANBI_BLOCK) {
        context.fail("danbi_set_firings is for block kernels; a dynamic kernel ends by returning DANBI_DONE");
    } else if (context.job != Job::init) {
        context.fail("danbi_set_firings belongs in init; to end later, return danbi_done_after(k, m)");
    } else if (auto *kernel = dynamic_cast<BlockKernel *>(&context.kernel)) { // A proxy keeps no limit.
        const LockGuard hold(kernel->unit->lock);
        kernel->limit_firings(count);
        if (kernel->is_source() && kernel->firings_left() == DANBI_ENDLESS)
            for (OutputPort &output : kernel->outputs)
                output.expected_items.store(DANBI_ENDLESS);
    }
}

danbi_status danbi_firing_done_after(danbi_firing *firing, size_t firings)
{
    Context &context = Context::of(firing);
    if (auto *block = dynamic_cast<BlockContext *>(&context))
        return block->done_after(firings);
    return context.fail(
        "danbi_done_after is for block kernels; a dynamic kernel ends by returning DANBI_DONE");
}

bool danbi_firing_wait_fd(danbi_firing *firing, int fd, int events, bool draining)
{
    const KeepErrno keep;
    return Context::of(firing).wait_for_descriptor(fd, static_cast<short>(events), draining);
}

void *danbi_runtime_reserve(danbi_port *port, size_t shown, size_t taken)
{
    return reserve_at(port, {.least = shown, .most = shown, .taken = taken});
}

void *danbi_runtime_reserve_some(danbi_port *port, size_t most, bool wait_for_all, size_t *got)
{
    const size_t least = wait_for_all ? most : std::min<size_t>(most, 1);
    return reserve_at(port, {.least = least, .most = most, .taken = most, .got = got});
}

void danbi_runtime_commit(danbi_port *port)
{
    const KeepErrno keep;
    reserver_of(port).commit(PortHandle::of(port), std::nullopt);
}

void danbi_port_commit_some(danbi_port *port, size_t n)
{
    const KeepErrno keep;
    reserver_of(port).commit(PortHandle::of(port), n);
}

void danbi_port_keep_ticket(danbi_port *port)
{
    reserver_of(port).keep_ticket(PortHandle::of(port));
}

void danbi_port_consume_ticket(danbi_port *port)
{
    const KeepErrno keep;
    reserver_of(port).consume_ticket(PortHandle::of(port));
}

void danbi_port_expect_items(danbi_port *port, uint64_t count)
{
    PortHandle::of(port).output->expected_items.store(count);
}

int danbi_port_wait_any(void *first, ...)
{
    const KeepErrno keep;
    Reserver &reserver = reserver_of(static_cast<danbi_port *>(first));
    std::vector<PortHandle *> &inputs = reserver.watched_inputs;
    inputs.clear();
    va_list others;
    va_start(others, first);
    for (void *handle = first; handle; handle = va_arg(others, void *))
        inputs.push_back(&PortHandle::of(static_cast<danbi_port *>(handle)));
    va_end(others);
    return reserver.wait_any();
}

} // extern "C"
