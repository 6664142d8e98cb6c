#include "observe/leftovers.h"

#include "base/components.h"
#include "execution/kernel.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

constexpr double endless = INFINITY;

// What became of one queue's stream. Counts are doubles, since they may be endless or scaled by a rate.
struct Remains {
    double popped = 0, left = 0;
    double surplus = 0; // This adds what the writer would still have pushed, had it not been called off.
    double slack = 0;   // Windows and delays upstream may have changed the stream's length by this much.
    double pop = 1, overlap = 0;
    double shift = 0;          // The reader's own padding and window change the length by this much.
    double firings_left = 0;   // The surplus would have been enough for this many more firings.
    bool is_padded = false;    // The reader has said how it treats the stream's ends.
    bool is_generated = false; // All of it comes from sources that never end by themselves.
    bool is_cut = false;       // A kernel such as flow.head has set its length.
};

class LossFinder {
public:
    explicit LossFinder(Run &run) : run_(run), remains_(run.queues.size()), is_wanted_(run.kernels.size())
    {
        Edges edges(run.kernels.size());
        for (const Queue &queue : run.queues) {
            measure(queue);
            if (!queue.feedback)
                edges[queue.writer->index].push_back(queue.reader->index);
        }
        const std::vector<std::size_t> order = upstream_first(strong_components(edges));
        for (const std::size_t kernel : order)
            pass_on(*run.kernels[kernel]);
        std::for_each(order.rbegin(), order.rend(),
                      [&](std::size_t kernel) { is_wanted_[kernel] = is_wanted(*run.kernels[kernel]); });
    }

    void warn() const
    {
        for (const Queue &queue : run_.queues) {
            const Remains &remains = remains_[queue.index];
            const Kernel &reader = *queue.reader;
            // What goes round a cycle of fixed rates is the loop's memory.
            const bool is_memory = is_block(reader) && reader.cycle && reader.cycle == queue.writer->cycle;
            if (!is_wanted_[reader.index] || is_memory || remains.is_generated || remains.surplus == 0)
                continue;
            if (const std::string cause = remains.firings_left == 0 ? lost_tail(queue) : lost_rest(queue);
                !cause.empty())
                run_.log.add(
                    {Event::Kind::warning, "",
                     concat(queue.writer->ending.cause == Ending::Cause::called_off ? "at least " : "",
                            counted(static_cast<std::uint64_t>(std::min(remains.surplus, 1e19)), "item"),
                            " left unread in ", queue.name(), ": '", reader.name, "' ", cause)});
        }
    }

private:
    static bool is_block(const Kernel &kernel) { return kernel.function.form == DANBI_BLOCK; }
    const Remains &of(const InputPort &input) const { return remains_[input.queue->index]; }

    double items_a_second(const Queue &queue) const
    {
        return runtime::items_a_second(run_.signals[queue.index].signal);
    }

    // Gives the items that a dynamic kernel pushes for each that it pops, or 0 if nothing states that.
    double stated_ratio(const Queue &input, const Queue &output) const
    {
        if (items_a_second(input) > 0)
            return items_a_second(output) / items_a_second(input);
        const Settlement &settlement = output.writer->description.settlement;
        const bool is_plain = settlement.inputs.size() == 1 && settlement.outputs.size() == 1;
        return is_plain && settlement.takes_after_input ? 1 : 0;
    }

    void measure(const Queue &queue)
    {
        const GraphShape::Edge &edge = run_.shape.queues[queue.index];
        const Ending::Input &read = queue.reader->ending.inputs[edge.input];
        const std::uint64_t padding = padding_of(queue);
        Remains &remains = remains_[queue.index];
        remains.popped = static_cast<double>(read.popped);
        remains.left = static_cast<double>(queue.writer->ending.outputs[edge.output].written - queue.start -
                                           read.popped);
        remains.pop = static_cast<double>(edge.pop);
        remains.overlap = static_cast<double>(read.overlap);
        remains.shift = std::abs(static_cast<double>(padding + edge.initial) - remains.overlap);
        remains.is_padded = padding > 0;
        add_surplus(queue, 0);
    }

    std::uint64_t padding_of(const Queue &queue) const
    {
        const Settlement::Input &input =
            queue.reader->description.settlement.inputs[run_.shape.queues[queue.index].input];
        return input.pad_before + input.pad_after;
    }

    void add_surplus(const Queue &queue, double unwritten)
    {
        Remains &remains = remains_[queue.index];
        const Ending &reader = queue.reader->ending;
        remains.surplus = remains.left + unwritten;
        if (!is_block(*queue.reader)) {
            remains.firings_left =
                reader.inputs[run_.shape.queues[queue.index].input].was_refused && unwritten == 0
                    ? 0
                    : remains.surplus;
            return;
        }
        const double real = remains.popped + remains.surplus;
        const double length = real > 0 ? real + static_cast<double>(padding_of(queue)) : 0;
        remains.firings_left = std::max(
            std::floor((length - remains.overlap) / remains.pop) - static_cast<double>(reader.firings), 0.0);
    }

    // A source that reads no file and has no length, and that went on until nothing read it, has no end.
    static bool is_endless_source(const Kernel &source, const Ending::Output &output)
    {
        return output.expected == DANBI_ENDLESS ||
               (is_block(source) && source.ending.cause == Ending::Cause::called_off &&
                source.ending.most_firings == never && !source.description.uses_files);
    }

    // Works out each output's remains from those of the inputs.
    void pass_on(const Kernel &kernel)
    {
        const Ending &ending = kernel.ending;
        bool is_generated = !kernel.is_source(),
             is_cut = ending.cause == Ending::Cause::chose && !kernel.is_source();
        double firings_left = ending.most_firings == never
                                  ? endless
                                  : static_cast<double>(ending.most_firings - ending.firings);
        bool is_fed = false;
        for (const InputPort &input : kernel.inputs) {
            if (input.queue->feedback)
                continue;
            is_fed = true;
            is_generated = is_generated && of(input).is_generated;
            is_cut = is_cut || (of(input).is_cut && of(input).firings_left == 0);
            firings_left = std::min(firings_left, of(input).firings_left);
        }
        // A cycle that nothing enters feeds itself for ever.
        if (!is_fed && !kernel.is_source() && !(kernel.cycle && kernel.cycle->entering.empty())) {
            is_generated = false;
            firings_left = 0;
        }
        for (const QueueId index : run_.shape.kernels[kernel.index].outputs) {
            const Queue &queue = run_.queues[index];
            const Ending::Output &output = ending.outputs[run_.shape.queues[index].output];
            Remains &remains = remains_[index];
            remains.is_generated = kernel.is_source() ? is_endless_source(kernel, output) : is_generated;
            remains.is_cut = is_cut;
            remains.slack = queue.feedback ? 0 : slack_of(queue);
            if (ending.cause == Ending::Cause::called_off && !queue.feedback)
                add_surplus(queue, unwritten(queue, output, firings_left));
        }
    }

    // Nobody knows what a dynamic kernel would have made of the rest of its input.
    double unwritten(const Queue &queue, const Ending::Output &output, double firings_left) const
    {
        const Kernel &writer = *queue.writer;
        const std::uint64_t pushed = output.written - queue.ring->origin();
        if (remains_[queue.index].is_generated && firings_left == endless)
            return endless;
        if (writer.is_source())
            return static_cast<double>(output.expected - std::min(output.expected, pushed));
        return is_block(writer) ? firings_left * static_cast<double>(run_.shape.queues[queue.index].push) : 0;
    }

    double slack_of(const Queue &queue) const
    {
        const Kernel &writer = *queue.writer;
        const Remains &remains = remains_[queue.index];
        const double pushed = remains.popped + remains.left - static_cast<double>(queue.initial_count());
        double slack = 0;
        for (const InputPort &input : writer.inputs) {
            const Remains &from = of(input);
            const double items = from.slack + from.shift + from.pop - 1;
            // Where a dynamic kernel states its rate, any other change of the length is a delay.
            if (is_block(writer))
                slack = std::max(slack,
                                 items / from.pop * static_cast<double>(run_.shape.queues[queue.index].push));
            else if (const double ratio = stated_ratio(*input.queue, queue); ratio > 0)
                slack = std::max(slack, items * ratio + std::abs(pushed - from.popped * ratio));
            else
                slack = std::max(slack, items * pushed / std::max(from.popped, 1.0));
        }
        return slack;
    }

    // What a kernel has left matters only if a sink would have taken more of its results.
    bool is_wanted(const Kernel &kernel) const
    {
        const auto wants_more = [this](QueueId queue) {
            return run_.queues[queue].feedback ||
                   (is_wanted_[run_.queues[queue].reader->index] && remains_[queue].firings_left == 0);
        };
        return kernel.ending.cause == Ending::Cause::ran_out &&
               (kernel.outputs.empty() ||
                std::ranges::any_of(run_.shape.kernels[kernel.index].outputs, wants_more));
    }

    // The input has less than a firing left. A signal may end anywhere, but in other data every item counts.
    std::string lost_tail(const Queue &queue) const
    {
        const Remains &remains = remains_[queue.index];
        if (remains.is_cut ||
            (queue.feedback &&
             remains.surplus <= remains.overlap + static_cast<double>(queue.initial_count())))
            return "";
        const auto is_empty = [this](const InputPort &input) {
            return of(input).popped + of(input).surplus == 0;
        };
        if (remains.popped == 0 && !remains.is_padded && std::ranges::none_of(queue.reader->inputs, is_empty))
            return "never fired, because the whole stream is too short for one firing";
        if (remains.overlap > 0 || remains.is_padded || items_a_second(queue) > 0)
            return "";
        return "ended when its input had too few for another firing";
    }

    // Another input has ended the kernel. Windows and delays on the two ways may explain the difference.
    std::string lost_rest(const Queue &queue) const
    {
        const auto slack_in_firings = [](const Remains &each) {
            return (each.slack + each.shift) / each.pop;
        };
        const Remains &remains = remains_[queue.index];
        const InputPort *shortest = nullptr;
        for (const InputPort &input : queue.reader->inputs) {
            const Remains &other = of(input);
            if (other.firings_left > 0)
                continue;
            if (other.is_cut ||
                remains.firings_left <= std::ceil(slack_in_firings(remains) + slack_in_firings(other)))
                return "";
            shortest = shortest ? shortest : &input;
        }
        return shortest ? concat("ended with its shorter input '", shortest->name, "'") : "has ended";
    }

    Run &run_;
    std::vector<Remains> remains_;
    std::vector<bool> is_wanted_;
};

} // namespace

void warn_of_lost_items(Run &run)
{
    for (const auto &kernel : run.kernels)
        if (const std::uint64_t dropped = run.pacing.kernels[kernel->index].dropped.load())
            run.log.add(
                {Event::Kind::warning, kernel->name, concat("it dropped ", counted(dropped, "item"))});
    // A run that was stopped has cut all its streams at random.
    if (run.state() == DANBI_RUNNING && (!run.settings.part || run.settings.part->is_first()))
        LossFinder(run).warn();
}

} // namespace danbi::runtime
