#include "tests/bench/plain/loop.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <span>

namespace danbi::plain {
namespace {

struct Head {
    DANBI_KERNEL_HEAD;
};

// Pop and peek, or push.
const std::size_t *rates_of(const Port &port)
{
    return reinterpret_cast<const std::size_t *>(port.kernel->fields + port.info->rates);
}

void set_field(const Port &port, const void *pointer)
{
    std::memcpy(port.kernel->fields + port.info->field, &pointer, sizeof pointer);
}

danbi_status call(danbi_entry entry, char *fields)
{
    return entry ? reinterpret_cast<danbi_status (*)(void *)>(entry)(fields) : DANBI_OK;
}

class Graph {
public:
    Graph(runtime::Description &graph, std::size_t block_bytes)
    {
        for (runtime::KernelDescription &kernel : graph.kernels)
            add_kernel(kernel, block_bytes);
        for (const runtime::QueueDescription &queue : graph.queues)
            add_queue(queue);
    }

    std::deque<Kernel> kernels;

private:
    void add_kernel(runtime::KernelDescription &description, std::size_t block_bytes)
    {
        const danbi_function &function = *description.spec.function;
        if (function.form == DANBI_PAPER)
            throw std::runtime_error("the plain loop runs no kernel in the paper's style");
        Kernel &kernel = kernels.emplace_back();
        kernel.spec = &description.spec;
        kernel.fields = description.fields.data();
        kernel.limit = description.spec.limited ? description.spec.firings : UINT64_MAX;
        reinterpret_cast<Head *>(kernel.fields)->danbi_self = reinterpret_cast<danbi_firing *>(&kernel);
        for (const danbi_port_info &info : std::span(function.inputs, function.input_count))
            kernel.inputs.push_back({.kernel = &kernel, .info = &info});
        for (const danbi_port_info &info : std::span(function.outputs, function.output_count))
            kernel.outputs.push_back({.kernel = &kernel,
                                      .info = &info,
                                      .readers = &readers_.emplace_back(),
                                      .ring = &rings_.emplace_back(info.item_size)});

        std::size_t widest = 1;
        for (std::vector<Port> *side : {&kernel.inputs, &kernel.outputs}) {
            for (Port &port : *side) {
                ports_[std::string(kernel.spec->name) + '.' + port.info->name] = &port;
                if (function.form == DANBI_BLOCK)
                    widest = std::max(widest, rates_of(port)[0] * port.info->item_size);
                else
                    set_field(port, &port);
            }
        }
        kernel.block = std::max<std::size_t>(block_bytes / widest, 1);
    }

    void add_queue(const runtime::QueueDescription &queue)
    {
        if (!queue.initial.empty())
            throw std::runtime_error("the plain loop runs no queue with initial items");
        Port &output = *ports_.at(queue.from), &input = *ports_.at(queue.to);
        input.source = &output;
        output.readers->push_back(&input);
        output.ring->hold(0, 0, queue.feedback ? queue.capacity : 0);
    }

    std::map<std::string, Port *> ports_;
    std::deque<std::vector<Port *>> readers_;
    std::deque<Ring> rings_;
};

} // namespace

void Ring::hold(std::uint64_t oldest, std::uint64_t pushed, std::uint64_t end)
{
    const std::size_t needed = (end - oldest) * item_size_;
    if (oldest == pushed)
        origin_ = oldest; // so that one block's memory is used again and again
    if (!memories_.empty() && needed <= memories_.back()->size())
        return;
    const std::size_t kept = (pushed - oldest) * item_size_;
    auto larger =
        std::make_unique<runtime::MirroredMemory>(runtime::MirroredMemory::rounded(needed + kept + 1));
    if (!larger->mapped())
        throw std::bad_alloc();
    if (kept > 0)
        std::memcpy(larger->at(0), at(oldest), kept);
    memories_.push_back(std::move(larger));
    origin_ = oldest;
}

// A writer that is running is waiting for us in turn: their cycle has run dry.
bool Port::fill(std::size_t count) const
{
    Kernel &writer = *source->kernel;
    while (available() < count && !writer.has_ended && !writer.is_running)
        writer.fire(source, count - available());
    return available() >= count;
}

char *Port::room(std::size_t count) const
{
    std::uint64_t oldest = position;
    for (const Port *reader : *readers)
        if (!reader->kernel->has_ended)
            oldest = std::min(oldest, reader->position);
    ring->hold(oldest, position, position + count);
    return ring->at(position);
}

void Kernel::fire(const Port *output, std::size_t wanted)
{
    is_running = true;
    danbi_status status = DANBI_OK;
    if (spec->function->form == DANBI_BLOCK) {
        status = fire_block(output ? std::min(block, (wanted - 1) / rates_of(*output)[0] + 1) : block);
    } else {
        moved = starved = false;
        status = call(spec->function->fire, fields);
        if (starved && !moved)
            status = DANBI_DONE;
    }
    if (status != DANBI_OK)
        end();
    is_running = false;
}

danbi_status Kernel::fire_block(std::size_t count)
{
    count = std::min<std::uint64_t>(count, limit - firings);
    for (const Port &input : inputs) {
        const std::size_t pop = rates_of(input)[0], peek = rates_of(input)[1];
        if (count > 0 && !input.fill((count - 1) * pop + peek))
            count = input.available() < peek ? 0 : (input.available() - peek) / pop + 1;
    }
    if (count == 0)
        return DANBI_DONE;
    for (const Port &input : inputs)
        set_field(input, input.source->ring->at(input.position));
    for (const Port &output : outputs)
        set_field(output, output.room(count * rates_of(output)[0]));
    reinterpret_cast<Head *>(fields)->first = firings;
    committed = count;

    const auto entry = reinterpret_cast<danbi_status (*)(void *, std::size_t)>(spec->function->fire);
    const danbi_status status = entry(fields, count);
    firings += committed;
    for (std::vector<Port> *side : {&inputs, &outputs})
        for (Port &port : *side)
            port.position += committed * rates_of(port)[0];
    return status;
}

void Kernel::end()
{
    call(spec->function->finish, fields);
    has_ended = true;
}

double run(runtime::Description &description, std::size_t block_bytes)
{
    Graph graph(description, block_bytes);
    std::vector<Kernel *> sinks;
    for (Kernel &kernel : graph.kernels) {
        call(kernel.spec->function->init, kernel.fields);
        if (kernel.outputs.empty())
            sinks.push_back(&kernel);
    }
    const auto start = std::chrono::steady_clock::now();
    while (!sinks.empty()) {
        for (Kernel *sink : sinks)
            sink->fire();
        std::erase_if(sinks, [](const Kernel *sink) { return sink->has_ended; });
    }
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    for (Kernel &kernel : graph.kernels)
        if (!kernel.has_ended)
            kernel.end();
    return time.count();
}

} // namespace danbi::plain
