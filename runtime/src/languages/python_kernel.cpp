// A Python kernel as the runtime sees it: a blocking kernel whose functions pass each call on to an
// interpreter, and serve that call's requests until it returns.
#include "execution/kernel.h"
#include "languages/interpreter.h"
#include "languages/python_requests.h"

#include <sys/mman.h>

#include <cstring>
#include <deque>

namespace danbi::runtime {

namespace {

// A call that should end gets this long to do so by itself. After a cancel, the interpreter is then killed
// before the supervisor would abandon the run, so the other kernels still finish.
constexpr Nanos interrupt_python_after = 300 * millisecond;
constexpr Nanos kill_python_after = 1200 * millisecond;
constexpr int python_exit_patience_ms = 5000;

template <typename Value>
Value field_at(const void *k, std::size_t offset)
{
    Value value;
    std::memcpy(static_cast<void *>(&value), static_cast<const char *>(k) + offset, sizeof value);
    return value;
}

const KernelHead *head_of(const void *k)
{
    return static_cast<const KernelHead *>(k);
}

std::string_view bytes_of(const void *k, const danbi_python_value &value)
{
    if (value.item_size == 0)
        return field_at<const char *>(k, value.field);
    if (value.count_field == 0)
        return {static_cast<const char *>(k) + value.field, value.item_size};
    return {field_at<const char *>(k, value.field),
            field_at<std::size_t>(k, value.count_field) * value.item_size};
}

// A block kernel's ports have these rates. An output's two are the same.
struct PortRates {
    std::size_t step = 0, shown = 0;
};

PortRates rates_at(const void *k, const danbi_port_info &port, bool is_input)
{
    return {field_at<std::size_t>(k, port.rates),
            field_at<std::size_t>(k, port.rates + (is_input ? sizeof(std::size_t) : 0))};
}

class PythonKernel {
public:
    PythonKernel(const danbi_python_function &function, const Kernel &kernel, SocketPair main = {},
                 SocketPair control = {})
        : function_(function),
          kernel_(kernel),
          is_block_(kernel.function.form == DANBI_BLOCK),
          interpreter_(function, {main.far.get(), control.far.get()}),
          control_(std::move(control.near))
    {
        channels_.emplace_back(std::move(main.near), port_count());
    }

    pid_t process() const { return interpreter_.process(); }

    // `n` counts a block call's firings.
    danbi_status call(const void *k, ToPython hook, std::size_t n = 0)
    {
        if (interpreter_.was_killed() ||
            (hook != ToPython::fire && kernel_.has_failed() && interpreter_.has_ended()))
            return cut_short(k, hook);
        try {
            PythonChannel &channel = take_channel(hook);
            channel.begin(hook);
            channel.add(head_of(k)->first);
            channel.add(n);
            if (hook == ToPython::fire && is_block_)
                add_windows(channel, k, n);
            channel.send(hook == ToPython::fire || hook == ToPython::finish ? -1
                                                                            : values_file(k, hook).get());
            const danbi_status status = serve(channel, k, hook);
            const LockGuard hold(lock_);
            channel.is_taken = false;
            return status;
        } catch (const std::exception &error) {
            return danbi_fail(head_of(k), "%s", error.what());
        }
    }

    // Lets the interpreter exit as usual, so that it flushes its files and runs its exit handlers.
    void end(const void *k)
    {
        {
            const LockGuard hold(lock_);
            for (const PythonChannel &channel : channels_)
                channel.hang_up();
        }
        if (!interpreter_.ends_within(python_exit_patience_ms) && interpreter_.kill())
            danbi_warn(
                head_of(k),
                "its interpreter was killed, because a thread or an exit handler of %s kept it from exiting",
                interpreter_.file().c_str());
    }

private:
    std::size_t port_count() const { return kernel_.inputs.size() + kernel_.outputs.size(); }

    // Each channel has a thread in the interpreter. The first has the main thread, which a sequential kernel
    // keeps for all its firings, since some modules work only there.
    PythonChannel &take_channel(ToPython hook)
    {
        const LockGuard hold(lock_);
        auto free =
            std::find_if(channels_.begin() + (hook == ToPython::check_change ? 1 : 0), channels_.end(),
                         [](const PythonChannel &channel) { return !channel.is_taken; });
        if (free == channels_.end()) {
            SocketPair pair;
            send_message(control_.get(), std::array<std::int64_t, 1>{}, std::array{pair.far.get()});
            channels_.emplace_back(std::move(pair.near), port_count());
            free = channels_.end() - 1;
        }
        free->is_taken = true;
        return *free;
    }

    template <typename Visit>
    void for_each_port(Visit visit) const
    {
        const danbi_function &function = kernel_.function;
        for (std::size_t i = 0; i < port_count(); ++i)
            visit(i,
                  i < function.input_count ? function.inputs[i] : function.outputs[i - function.input_count],
                  i < function.input_count);
    }

    void add_windows(PythonChannel &channel, const void *k, std::size_t n) const
    {
        for_each_port([&](std::size_t number, const danbi_port_info &port, bool is_input) {
            const PortRates rates = rates_at(k, port, is_input);
            channel.add_window(number, field_at<const void *>(k, port.field),
                               (n - 1) * rates.step + rates.shown, port.item_size);
        });
    }

    // The file holds pieces, each of which is its size and then its bytes, both on a boundary of 64 bytes.
    Descriptor values_file(const void *k, ToPython hook) const
    {
        Descriptor file(memfd_create("danbi-values", MFD_CLOEXEC));
        const auto add = [&](std::string_view bytes) {
            constexpr std::size_t boundary = 64;
            std::array<char, boundary> head{}, padding{};
            const std::uint64_t size = bytes.size();
            std::memcpy(head.data(), &size, sizeof size);
            if (!write_all(file.get(), {head.data(), head.size()}) || !write_all(file.get(), bytes) ||
                !write_all(file.get(), {padding.data(), -size % boundary}))
                throw Error(exit_failed, "cannot pass its values on to Python: ", last_system_error());
        };
        add(function_.interface);
        add(kernel_.name);
        std::vector<PortRates> rates;
        if (is_block_)
            for_each_port([&](std::size_t, const danbi_port_info &port, bool is_input) {
                rates.push_back(rates_at(k, port, is_input));
            });
        add({reinterpret_cast<const char *>(rates.data()), rates.size() * sizeof(PortRates)});
        for (const danbi_python_value &value :
             std::span(function_.values,
                       function_.param_count + (hook == ToPython::init ? function_.buffer_count : 0)))
            add(bytes_of(k, value));
        return file;
    }

    danbi_status serve(PythonChannel &channel, const void *k, ToPython hook)
    {
        for (Overdue overdue;;) {
            const PythonChannel::Received received = channel.receive();
            if (received == PythonChannel::Received::nothing_yet && !interpreter_.has_ended()) {
                hurry(overdue, k, hook);
            } else if (received != PythonChannel::Received::request) {
                return interpreter_.was_killed() ? cut_short(k, hook) : report_ending(k);
            } else if (channel.request.kind == FromPython::returned) {
                for (std::size_t i = kernel_.inputs.size();
                     is_block_ && hook == ToPython::fire && i < port_count(); ++i)
                    channel.copy_back(i);
                return channel.request.first == DANBI_OK ? DANBI_OK : DANBI_DONE;
            } else if (channel.request.kind == FromPython::failed) {
                return danbi_fail(head_of(k), "%s", channel.request.text.c_str());
            } else if (channel.request.kind == FromPython::failed_draining) {
                return danbi_fail_draining(head_of(k), "%s", channel.request.text.c_str());
            } else if (channel.request.kind == FromPython::interrupted) {
                return cut_short(k, hook);
            } else {
                serve_python_request(channel, k);
                hurry(overdue, k, hook);
            }
        }
    }

    struct Overdue {
        Nanos interrupt_at = 0, kill_at = 0;
    };

    // A parallel block call cannot commit a part of its firings, so it goes on unless nobody will read them.
    void hurry(Overdue &overdue, const void *k, ToPython hook)
    {
        const bool may_end_early = hook == ToPython::fire && !(is_block_ && kernel_.spec.parallel);
        if (hook == ToPython::finish || !(may_end_early ? kernel_.is_told_to_end() : kernel_.is_called_off()))
            return;
        if (overdue.interrupt_at == 0)
            overdue.interrupt_at = now() + interrupt_python_after;
        if (overdue.kill_at == 0 && kernel_.run.cancelled())
            overdue.kill_at = now() + kill_python_after;
        if (now() >= overdue.interrupt_at && hook != ToPython::check_change)
            interpreter_.interrupt();
        if (overdue.kill_at != 0 && now() >= overdue.kill_at && interpreter_.kill())
            danbi_warn(head_of(k), "it did not return when the run was cancelled, so its interpreter was "
                                   "killed, and its finish has not run");
    }

    danbi_status cut_short(const void *k, ToPython hook) const
    {
        if (hook != ToPython::fire || (is_block_ && kernel_.spec.parallel))
            return DANBI_OK;
        return is_block_ ? danbi_done_after(head_of(k), 0) : DANBI_DONE;
    }

    // A process closes its sockets a moment before its status is known.
    danbi_status report_ending(const void *k) const
    {
        const std::string ending = interpreter_.ends_within(python_exit_patience_ms)
                                       ? interpreter_.ending()
                                       : "it has closed its connection to the runtime";
        return danbi_fail(head_of(k), "%s: %s", interpreter_.file().c_str(), ending.c_str());
    }

    const danbi_python_function &function_;
    const Kernel &kernel_;
    const bool is_block_;
    Interpreter interpreter_;
    Descriptor control_; // The interpreter starts a thread for each socket that it gets through this one.
    Lock lock_;
    std::deque<PythonChannel> channels_;
};

PythonKernel *python_kernel_of(const void *k)
{
    return static_cast<PythonKernel *>(head_of(k)->state);
}

} // namespace

extern "C" {

void danbi_share_queues(void)
{
    MirroredMemory::share_from_now_on();
}

danbi_status danbi_python_init(void *k, const danbi_python_function *function)
{
    auto *const head = static_cast<KernelHead *>(k);
    Kernel &kernel = Context::of(head->danbi_self).kernel;
    try {
        head->state = new PythonKernel(*function, kernel);
    } catch (const std::exception &error) {
        return danbi_fail(head, "%s", error.what());
    }
    const danbi_status status = python_kernel_of(k)->call(k, ToPython::init);
    if (kernel.has_failed()) { // No finish will follow.
        python_kernel_of(k)->end(k);
        delete static_cast<PythonKernel *>(std::exchange(head->state, nullptr));
    } else {
        kernel.interpreter.start(python_kernel_of(k)->process());
    }
    return status;
}

danbi_status danbi_python_fire(const void *k, size_t n)
{
    return python_kernel_of(k)->call(k, ToPython::fire, n);
}

danbi_status danbi_python_check_change(const void *k)
{
    return python_kernel_of(k)->call(k, ToPython::check_change);
}

danbi_status danbi_python_change(const void *k)
{
    return python_kernel_of(k)->call(k, ToPython::change);
}

danbi_status danbi_python_finish(const void *k)
{
    Context::of(head_of(k)->danbi_self).kernel.interpreter.stop();
    const danbi_status status = python_kernel_of(k)->call(k, ToPython::finish);
    python_kernel_of(k)->end(k);
    delete python_kernel_of(k);
    return status;
}

} // extern "C"

} // namespace danbi::runtime
