// Implements <danbi/library.h>. Each instance has a thread of its own that supervises its engine.
#include "base/float_mode.h"
#include "engine/change_file.h"
#include "execution/host_port.h"
#include "host/set_requests.h"
#include "host/tuner.h"

#include <danbi/library.h>

#include <algorithm>
#include <climits>
#include <csignal>
#include <mutex>
#include <thread>

using namespace danbi::runtime;

namespace {

std::vector<std::string> listed_texts(const char *const *texts)
{
    std::vector<std::string> list;
    for (; texts && *texts; ++texts)
        if (**texts != '@') // Such an entry is a graph's text, which only the protocol needs.
            list.emplace_back(*texts);
    return list;
}

// Threads that start while this guard lives get none of the host's signals, so a write to a closed pipe only
// fails.
class SignalsHeld {
public:
    SignalsHeld()
    {
        sigset_t held;
        sigfillset(&held);
        for (const int signal :
             {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGPROF, Worker::interrupt_signal()})
            sigdelset(&held, signal);
        pthread_sigmask(SIG_BLOCK, &held, &before_);
    }
    ~SignalsHeld() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }
    SignalsHeld(const SignalsHeld &) = delete;
    SignalsHeld &operator=(const SignalsHeld &) = delete;

private:
    sigset_t before_{};
};

// A host that was compiled against an older header has fewer fields.
danbi_instance_options complete(const danbi_instance_options *options)
{
    danbi_instance_options all{};
    if (options)
        std::memcpy(&all, options,
                    std::clamp(options->size, offsetof(danbi_instance_options, inputs), sizeof all));
    return all;
}

void describe_inputs(Description &description, const danbi_signal *const *signals)
{
    for (KernelDescription &port : description.kernels) {
        const bool is_input = port.is_host_port && port.spec.function->output_count > 0;
        if (const danbi_signal *signal = signals && is_input ? *signals++ : nullptr;
            signal && (says_anything(*signal) || !is_valid(*signal)))
            port.settle = [copy = *signal](void *, Settlement &settlement) { settlement.outputs[0] = copy; };
    }
}

// Gives nothing for an input, and for an output that was popped to its end.
std::string loss_at(const HostPort &port)
{
    if (port.is_source())
        return {};
    const InputPort &input = port.inputs[0];
    if (const std::uint64_t left = input.queue->fill(); left > 0)
        return concat(port.was_cut_short() ? "at least " : "", counted(left, "item"), " of the output '",
                      input.name, "' never popped");
    return port.was_cut_short()
               ? concat("the output '", input.name, "' was closed before its stream had ended")
               : "";
}

Nanos deadline_after(int timeout_ms)
{
    constexpr Nanos for_ever = Nanos{1} << 62;
    return timeout_ms < 0 ? for_ever : now() + timeout_ms * millisecond;
}

} // namespace

struct danbi_instance {
    enum Phase : std::uint8_t { starting, running, ended };

    void start(const danbi_program &program, const char *const *defaults,
               const danbi_instance_options &options)
    {
        graph.parameters = Parameters(program, listed_texts(defaults), listed_texts(options.params),
                                      options.folder ? options.folder : "");
        graph.wire(program);
        say(graph.warnings);
        describe_inputs(graph.description, options.inputs);
        constexpr std::size_t most_workers = 4096;
        if (options.workers > most_workers)
            throw Error(exit_invalid, "there can be at most ", most_workers, " workers, not ",
                        options.workers);
        if (!std::isfinite(options.latency) || options.latency < 0)
            throw Error(exit_invalid,
                        "the latency must be a number of seconds above 0, or 0 for the default");
        engine.emplace(
            std::move(graph.description),
            Settings{.placement =
                         place_workers(options.workers > 0 ? std::optional(options.workers) : std::nullopt),
                     .strict = options.strict,
                     .memory_limit = options.memory_limit > 0 ? options.memory_limit : usable_memory() / 2,
                     .latency = options.latency > 0 ? std::optional(options.latency) : std::nullopt});
        tuner.emplace(program, graph, *engine);
        engine->changes().use_files(options.record_changes ? options.record_changes : "",
                                    options.replay_changes ? options.replay_changes : "");
        {
            const SignalsHeld held;
            engine->start();
            supervisor = std::thread([this] { supervise(); });
        }
        await(running);
        for (const auto &kernel : engine->run().kernels)
            if (auto *port = dynamic_cast<HostPort *>(kernel.get()))
                ports.push_back(port);
        is_closed_on_purpose = std::vector<std::atomic<bool>>(ports.size());
    }

    void supervise()
    {
        try {
            while (!engine->run().started())
                engine->poll({}, 100 * microsecond);
            enter(running);
            while (!engine->done()) {
                engine->poll();
                set_requests.serve(*tuner);
                take_events();
                tell_of_signals(engine->settler().streams_concluded());
            }
            engine->conclude();
            engine->run().settle_files();
            engine->changes().close();
        } catch (const std::exception &error) { // An exception that left this thread would end the host.
            engine->run().fail("", error.what());
        }
        set_requests.close();
        enter(ended);
        tell_of_signals(UINT32_MAX);
    }

    void tell_of_signals(std::size_t count)
    {
        if (const auto news = static_cast<std::uint32_t>(count); signal_news.exchange(news) != news)
            futex_wake(signal_news, INT_MAX);
    }

    void enter(Phase next)
    {
        phase.store(next);
        futex_wake(phase, INT_MAX);
    }

    void await(Phase wanted, Nanos deadline = deadline_after(-1))
    {
        for (std::uint32_t seen = phase.load(); seen < wanted && now() < deadline; seen = phase.load())
            futex_wait_at_most(std::max<Nanos>(deadline - now(), 0), phase, seen);
    }

    // An output that closed at once would call off the kernels before it, and the items in them would go
    // unnoticed. The patience is for a source that gives neither an item nor its end.
    void close_all_ports()
    {
        constexpr int patience_ms = 2000;
        for (HostPort *port : ports)
            port->close_at_next_item();
        await(ended, deadline_after(patience_ms));
        for (HostPort *port : ports)
            port->close();
    }

    void say(const std::string &line)
    {
        constexpr std::size_t most_bytes = 1 << 20;
        if (messages.size() < most_bytes || line.starts_with("error"))
            messages += line;
    }

    void take_events()
    {
        const std::scoped_lock hold(mutex);
        for (const Event &event : engine ? engine->run().log.take() : std::vector<Event>())
            if (event.kind != Event::Kind::grew)
                say(line_for(event));
    }

    void warn_of_unpopped_items()
    {
        for (std::size_t i = 0; i < ports.size() && !engine->run().cancelled(); ++i)
            if (const std::string loss = loss_at(*ports[i]);
                !loss.empty() && !is_closed_on_purpose[i].exchange(true))
                engine->run().log.add({Event::Kind::warning, "", loss});
    }

    int set(const auto &read_assignments)
    {
        std::optional<std::string> why_not = "the graph has not started";
        try {
            if (engine)
                why_not = set_requests.ask(read_assignments(), engine->run().doorbell);
        } catch (const std::exception &error) {
            why_not = error.what();
        }
        if (!why_not)
            return exit_finished;
        const std::scoped_lock hold(mutex);
        say(concat("refused: ", *why_not, "\n"));
        return exit_invalid;
    }

    void refuse(ExitStatus status, std::string_view why)
    {
        engine.reset();
        refusal = status;
        say(concat("error: ", why, "\n"));
    }

    danbi_graph graph;
    std::optional<Engine> engine; // A run that was refused has none.
    std::optional<Tuner> tuner;
    SetRequests set_requests;
    ExitStatus refusal = exit_finished;
    std::vector<HostPort *> ports;
    std::vector<std::atomic<bool>> is_closed_on_purpose;
    std::mutex mutex; // It guards `messages`.
    std::string messages;
    std::atomic<std::uint32_t> phase{starting};
    std::atomic<std::uint32_t> signal_news{0}; // It changes when a stream is described, and at the end.
    std::thread supervisor;
};

extern "C" {

danbi_instance *danbi_start(const danbi_program *program, const char *const *defaults,
                            const danbi_instance_options *options)
{
    const DefaultFloatMode mode; // The wiring needs this mode, and the threads that start here inherit it.
    auto *instance = new (std::nothrow) danbi_instance;
    if (!instance)
        return nullptr;
    try {
        instance->start(*program, defaults, complete(options));
    } catch (const Error &error) {
        instance->refuse(error.status, error.what());
    } catch (const std::exception &error) { // The system has refused memory or a thread.
        instance->refuse(exit_stuck, error.what());
    }
    return instance;
}

ptrdiff_t danbi_push(danbi_instance *instance, size_t port, const void *items, size_t count, int timeout_ms)
{
    if (port >= instance->ports.size() || !instance->ports[port]->is_source())
        return -1;
    HostPort &input = *instance->ports[port];
    const Nanos deadline = deadline_after(timeout_ms);
    std::size_t pushed = 0;
    for (;;) {
        char *rest =
            const_cast<char *>(static_cast<const char *>(items)) + pushed * input.outputs[0].item_size;
        const std::optional<std::size_t> moved = input.move(rest, count - pushed, deadline);
        pushed += moved.value_or(0);
        if (moved.value_or(0) == 0 || pushed == count)
            return moved || pushed > 0 ? static_cast<ptrdiff_t>(pushed) : -1;
    }
}

ptrdiff_t danbi_pop(danbi_instance *instance, size_t port, void *items, size_t most, int timeout_ms)
{
    if (port >= instance->ports.size() || instance->ports[port]->is_source())
        return -1;
    const auto moved =
        instance->ports[port]->move(static_cast<char *>(items), most, deadline_after(timeout_ms));
    return moved ? static_cast<ptrdiff_t>(*moved) : -1;
}

void danbi_close(danbi_instance *instance, size_t port)
{
    if (port >= instance->ports.size())
        return;
    instance->is_closed_on_purpose[port].store(true);
    instance->ports[port]->close();
}

int danbi_signal_at(danbi_instance *instance, size_t port, danbi_signal *signal, int timeout_ms)
{
    if (port >= instance->ports.size() || instance->ports[port]->is_source())
        return -1;
    const AwaitedSignal &awaited =
        instance->engine->run().signals[instance->ports[port]->inputs[0].queue->index];
    for (const Nanos deadline = deadline_after(timeout_ms);;) {
        const std::uint32_t news = instance->signal_news.load();
        const bool has_ended = instance->phase.load() == danbi_instance::ended;
        if (has_ended || !awaited.is_pending())
            break;
        if (now() >= deadline)
            return 0;
        futex_wait_at_most(std::max<Nanos>(deadline - now(), 0), instance->signal_news, news);
    }
    if (!awaited.is_given())
        return -1;
    *signal = awaited.signal;
    return 1;
}

int danbi_set(danbi_instance *instance, const char *const *assignments)
{
    return instance->set([&] {
        std::vector<Assignment> list;
        for (; assignments && *assignments; ++assignments)
            list.push_back(danbi::param_value::assignment_in(*assignments));
        return list;
    });
}

int danbi_set_value(danbi_instance *instance, const char *name, const char *type, const void *items,
                    size_t size)
{
    return instance->set([&] {
        return std::vector<Assignment>{{name, live_text(type, {static_cast<const char *>(items), size})}};
    });
}

void danbi_stop(danbi_instance *instance)
{
    if (instance->engine && !instance->engine->done())
        instance->engine->run().stop();
}

void danbi_cancel(danbi_instance *instance)
{
    if (instance->engine && !instance->engine->done())
        instance->engine->run().cancel();
}

int danbi_instance_status(danbi_instance *instance)
{
    return instance->engine ? instance->engine->run().status() : instance->refusal;
}

int danbi_wait(danbi_instance *instance)
{
    if (instance->engine) {
        instance->close_all_ports();
        instance->await(danbi_instance::ended);
        instance->warn_of_unpopped_items();
    }
    return danbi_instance_status(instance);
}

size_t danbi_messages(danbi_instance *instance, char *text, size_t size)
{
    instance->take_events();
    const std::scoped_lock hold(instance->mutex);
    if (size > 0)
        text[instance->messages.copy(text, size - 1)] = '\0';
    return instance->messages.size();
}

void danbi_free(danbi_instance *instance)
{
    if (!instance)
        return;
    danbi_cancel(instance);
    danbi_wait(instance);
    if (instance->supervisor.joinable())
        instance->supervisor.join();
    delete instance;
}

} // extern "C"
