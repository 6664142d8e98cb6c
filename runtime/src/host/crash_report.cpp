#include "host/crash_report.h"

#include "base/descriptor.h"
#include "base/json_object.h"
#include "execution/block_context.h"
#include "execution/item_numbers.h"
#include "execution/tracked_call.h"
#include "execution/worker.h"
#include "host/signals.h"
#include "host/stack_trace.h"

#include <fcntl.h>

#include <algorithm>
#include <fstream>

namespace danbi::runtime {

namespace {

constexpr std::uint64_t most_printed_items = 8, most_sent_bytes = 256 << 10;

struct CrashedCall {
    CallRecord record;
    std::vector<CallWindow> windows;
};

// A compiled loop keeps its items in registers, so only its firings are known.
CrashedCall crashed_call(const Worker &worker, const Kernel &kernel)
{
    CrashedCall call;
    const Context *context = worker.context_in_call();
    if (worker.contexts_in_loop)
        context = worker.contexts_in_loop[kernel.place_in_loop];
    if (!context || &context->kernel != &kernel)
        return call;
    if (context->tracked) {
        call.record = context->tracked->record();
        call.windows.assign(call.record.windows, call.record.windows + call.record.window_count);
    } else {
        context->describe_call(call.record, call.windows);
    }
    if (worker.contexts_in_loop)
        call.windows.clear();
    return call;
}

// The kernel may have spoilt its own pointers, so the system reads them, which cannot crash.
std::string bytes_in(const CallWindow &window, std::size_t item_size)
{
    std::string bytes(
        std::min(window.shown, std::max<std::uint64_t>(most_sent_bytes / item_size, 1)) * item_size, '\0');
    const Descriptor memory(open("/proc/self/mem", O_RDONLY | O_CLOEXEC));
    const ssize_t count = pread(memory.get(), bytes.data(), bytes.size(),
                                static_cast<off_t>(reinterpret_cast<std::uintptr_t>(window.items)));
    bytes.resize(static_cast<std::size_t>(std::max<ssize_t>(count, 0)) / item_size * item_size);
    return bytes;
}

std::string input_line(const Kernel &kernel, const CallWindow &window, std::string_view bytes)
{
    const Queue &queue = kernel.run.queues[window.queue];
    const auto port = std::ranges::find(kernel.inputs, &queue, &InputPort::queue) - kernel.inputs.begin();
    const std::size_t size = queue.ring->item_size;
    const std::uint64_t count = window.use == CallWindow::Use::has_popped ? window.count : window.shown;
    const std::uint64_t printed = std::min<std::uint64_t>(bytes.size() / size, most_printed_items);
    std::string line = count == 1 ? concat("item ", window.first)
                                  : concat("items ", window.first, " to ",
                                           window.first + static_cast<std::int64_t>(count) - 1);
    for (std::uint64_t i = 0; i < printed; ++i)
        line += concat(i == 0 ? ": " : ", ",
                       item_text(kernel.function.inputs[port].layout, bytes.substr(i * size, size)));
    return concat("  ", queue.to, window.use == CallWindow::Use::has_popped ? " had given " : " gave ", line,
                  printed > 0 && printed < count ? ", ...\n" : "\n");
}

// Quotes the innermost line of the kernel's own code, as a compiler would.
std::string quoted_line(const std::vector<TracedCall> &calls)
{
    constexpr std::size_t longest = 200;
    const auto call = std::ranges::find_if(calls, &TracedCall::is_in_kernel);
    if (call == calls.end())
        return "";
    const std::size_t colon = call->place.rfind(':');
    const long number = std::strtol(call->place.c_str() + colon + 1, nullptr, 10);
    std::ifstream file(call->place.substr(0, colon));
    std::string line;
    for (long i = 0; i < number && std::getline(file, line); ++i) {
    }
    std::ranges::replace_if(line, [](unsigned char each) { return each < ' '; }, ' ');
    line.erase(0, line.find_first_not_of(' '));
    return file && number > 0 ? concat("  ", number, " | ", line.substr(0, longest), "\n") : "";
}

} // namespace

Event crash_report(const Crash &crash)
{
    const std::vector<TracedCall> calls = calls_at(crash.frames());
    Event event{Event::Kind::failure, crash.kernel ? crash.kernel->name : "",
                concat("crashed: ", crash.cause, "\n", trace_text(calls), quoted_line(calls))};
    const CrashedCall call =
        crash.worker && crash.kernel ? crashed_call(*crash.worker, *crash.kernel) : CrashedCall();
    if (call.record.firings == 0)
        return event;

    event.message += concat("  during ", call.record.firings > 1 ? "one of " : "",
                            firings_text(call.record.first, call.record.firings), "\n");
    const auto add_window = [&](const CallWindow &window) {
        constexpr std::array uses{"pops", "pushes", "has_popped"};
        const Queue &queue = crash.kernel->run.queues[window.queue];
        const std::string bytes = bytes_in(window, queue.ring->item_size);
        if (window.use != CallWindow::Use::pushes && window.shown > 0)
            event.message += input_line(*crash.kernel, window, bytes);
        return JsonObject()
            .text("to", queue.to)
            .text("use", uses[static_cast<std::size_t>(window.use)])
            .raw("first", std::to_string(window.first))
            .count("count", window.count)
            .count("shown", window.shown)
            .base64("bytes", bytes)
            .close();
    };
    event.call = JsonObject()
                     .count("first", call.record.first)
                     .count("firings", call.record.firings)
                     .list("windows", call.windows, add_window)
                     .close();
    const bool lacks_input = !crash.kernel->is_source() &&
                             std::ranges::count(call.windows, CallWindow::Use::pops, &CallWindow::use) == 0;
    if (!crash.kernel->run.settings.debug && (call.record.firings > 1 || lacks_input))
        event.message += "  a run with --debug tells the very firing and its items\n";
    return event;
}

} // namespace danbi::runtime
