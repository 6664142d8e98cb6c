// A recipe's kernels as the runtime runs them. The items themselves choose among the ways to use the API.
#include "execution/kernel.h"
#include "tests/stress/compiled_loops.h"
#include "tests/stress/knobs.h"
#include "tests/stress/meddler.h"
#include "tests/stress/random_clocks.h"
#include "tests/stress/recipe.h"
#include <mutex>

namespace danbi::test {

namespace {

using runtime::concat;

std::int64_t salt_of(const auto *k)
{
    return static_cast<const Salt *>(k->state)->with(k->gain);
}

// Every rank that makes firings of a kernel has a salt of its own.
class Salts {
public:
    template <typename Kernel>
    Kernel added_to(std::size_t node, Kernel kernel)
    {
        kernel.init = [this, init = kernel.init](auto *k) {
            const std::scoped_lock hold(mutex_);
            k->state = &salts_.emplace_back();
            return init(k);
        };
        if (Knobs::has_check(node))
            kernel.check_change = [node](const auto *k) {
                return Knobs::is_refused(node, k->gain) ? danbi_fail(k, "no") : DANBI_OK;
            };
        kernel.change = [](const auto *k, const auto *old) {
            static_cast<Salt *>(k->state)->change(old->gain, k->first);
            return DANBI_OK;
        };
        return kernel;
    }

private:
    std::mutex mutex_;
    std::deque<Salt> salts_;
};

struct Memory {
    std::int64_t remember(const NodeRecipe &node, std::int64_t result)
    {
        return node.parallel ? result : state = mix(state, result);
    }

    std::int64_t state = 0;
    std::uint64_t firings = 0;
    bool has_described = false;
};

// Only sequential kernels describe, and any failure shows as that of the run.
danbi_status describe_if(Describes now, const NodeRecipe &node, Memory &memory, const auto *k)
{
    const danbi_signal signal{.channels = 2};
    return node.describes == now && !std::exchange(memory.has_described, true)
               ? danbi_describe(k, out[0], &signal)
               : DANBI_OK;
}

// The rates are set only by settling, so a batch that came before it would go wrong.
void settle_late(TestGraph &graph, const Recipe &recipe, std::size_t index)
{
    const NodeRecipe &node = recipe.nodes[index];
    if (node.describes != Describes::not_at_all)
        graph.describing();
    if (node.role == Role::block)
        std::ranges::fill(reinterpret_cast<Block *>(graph.description().kernels.back().fields.data())->pushes,
                          0);
    graph.settled_by([&recipe, &node, index](void *fields, runtime::Settlement &settlement) {
        if (node.role == Role::block)
            std::ranges::copy(node.outputs, static_cast<Block *>(fields)->pushes);
        for (const EdgeRecipe &edge : recipe.edges)
            if (edge.to == index)
                settlement.inputs[edge.input] = {.pad_before = edge.pad_before, .pad_after = edge.pad_after};
    });
}

void fill(std::int64_t *window, std::size_t output, std::int64_t result, std::size_t first, std::size_t count)
{
    for (std::size_t i = 0; i < count; ++i)
        window[i] = mix(result, static_cast<std::int64_t>(10 * output + first + i));
}

danbi_status fire_block(const NodeRecipe &node, Memory &memory, const Block *k, std::size_t n)
{
    const bool ends = node.ends_itself && k->first + n > *node.firings;
    const std::size_t made = ends ? *node.firings - k->first : n;
    for (std::size_t firing = 0; firing < made; ++firing) {
        auto result = static_cast<std::int64_t>(k->first + firing);
        for (std::size_t i = 0; i < node.inputs.size(); ++i)
            result = mix_all(result, k->in[i] + firing * k->pops[i].pop, k->pops[i].peek);
        result = memory.remember(node, result) ^ salt_of(k);
        for (std::size_t output = 0; output < node.outputs.size(); ++output)
            fill(k->out[output] + firing * k->pushes[output], output, result, 0, k->pushes[output]);
    }
    return ends ? danbi_done_after(k, made) : DANBI_OK;
}

enum class Style { whole, one_by_one, too_much, shun };

bool emit(danbi_i64_output out, std::size_t output, std::int64_t result, std::size_t count, Style style)
{
    if (style == Style::shun && count == 0) {
        danbi_consume_ticket(out);
        return true;
    }
    if (style == Style::one_by_one || style == Style::too_much)
        danbi_keep_ticket(out);
    const std::size_t step = style == Style::one_by_one ? 1 : count;
    for (std::size_t done = 0; done < count || (done == 0 && step == 0);
         done += std::max<std::size_t>(step, 1)) {
        std::int64_t *window = danbi_reserve_push(out, step + (style == Style::too_much ? 2 : 0));
        if (!window)
            return false;
        fill(window, output, result, done, step);
        if (style == Style::too_much)
            danbi_commit_push_some(out, step);
        else
            danbi_commit_push(out);
    }
    return true;
}

danbi_status fire_steered(const NodeRecipe &node, Memory &memory, const Dynamic *k)
{
    const std::int64_t *control = danbi_reserve_pop(k->in[0], 1);
    if (!control)
        return DANBI_DONE;
    std::int64_t result = *control;
    const Steering steering(result);
    const bool holds_control = steering.roll(10, 2) == 0;
    if (!holds_control)
        danbi_commit_pop(k->in[0]);

    // Room that is reserved before the data is there is dropped again if the data never comes.
    const bool reserves_early = steering.roll(11, 3) == 0;
    std::int64_t *early = reserves_early ? danbi_reserve_push(k->out[0], steering.pushes(0)) : nullptr;
    if (reserves_early && !early)
        return DANBI_DONE;
    if (node.inputs.size() > 1) {
        const std::int64_t *data = danbi_reserve_peek_pop(k->in[1], steering.peek(), steering.pop());
        if (!data)
            return DANBI_DONE;
        result = mix_all(result, data, steering.peek());
        danbi_commit_pop(k->in[1]);
    }
    result = memory.remember(node, result) ^ salt_of(k);
    if (early) {
        fill(early, 0, result, 0, steering.pushes(0));
        danbi_commit_push(k->out[0]);
    }
    for (std::size_t output = early ? 1 : 0; output < node.outputs.size(); ++output)
        if (!emit(k->out[output], output, result, steering.pushes(output),
                  static_cast<Style>(steering.roll(12 + static_cast<int>(output), 4))))
            return DANBI_DONE;
    if (holds_control && Steering(*control).dice != steering.dice)
        return danbi_fail(k, "an open window changed");
    if (holds_control)
        danbi_commit_pop(k->in[0]);
    return DANBI_OK;
}

danbi_status fire_burst(const NodeRecipe &node, Memory &memory, const Dynamic *k)
{
    if (memory.firings == node.firings)
        return DANBI_DONE;
    const auto firing = static_cast<std::int64_t>(memory.firings++);
    return emit(k->out[0], 0, firing ^ salt_of(k), Steering(firing).pushes(0), static_cast<Style>(firing % 4))
               ? DANBI_OK
               : DANBI_DONE;
}

danbi_status fire_chunks(const NodeRecipe &node, const Dynamic *k)
{
    std::size_t got = 0;
    const std::int64_t *items = danbi_reserve_pop_up_to(k->in[0], node.size, &got);
    if (!items || !push(k->out[0], mix_all(salt_of(k), items, got)))
        return DANBI_DONE;
    danbi_commit_pop(k->in[0]);
    return DANBI_OK;
}

danbi_status fire_countdown(const Dynamic *k)
{
    const std::optional<std::int64_t> value = pop(k->in[0]);
    bool open = value && push(k->out[0], *value ^ salt_of(k));
    danbi_keep_ticket(k->out[1]);
    for (std::size_t i = 0; open && i < rounds_after(*value); ++i)
        open = push(k->out[1], *value - 1);
    return open ? DANBI_OK : DANBI_DONE;
}

danbi_status fire_delay(const NodeRecipe &node, Memory &memory, const Dynamic *k)
{
    if (memory.firings++ < node.size)
        return push(k->out[0], 0) ? DANBI_OK : DANBI_DONE;
    std::size_t count = 1;
    const std::int64_t *items = memory.firings % 3 == 0 ? danbi_reserve_pop_available(k->in[0], 5, &count)
                                                        : danbi_reserve_pop(k->in[0], 1);
    std::int64_t *room = items ? danbi_reserve_push(k->out[0], count) : nullptr;
    if (!room)
        return DANBI_DONE;
    std::transform(items, items + count, room, [k](std::int64_t item) { return item ^ salt_of(k); });
    danbi_commit_push(k->out[0]);
    danbi_commit_pop(k->in[0]);
    return DANBI_OK;
}

void add_dynamic(TestGraph &graph, std::size_t index, const NodeRecipe &node, Memory &memory, Salts &salts)
{
    const std::string name = concat("k", index);
    DynamicKernel kernel{
        .inputs = node.inputs.size(), .outputs = node.outputs.size(), .parallel = node.parallel};
    kernel.init = [&node, &memory](Dynamic *k) { return describe_if(Describes::in_init, node, memory, k); };
    kernel.fire = [&node, &memory](const Dynamic *k) {
        describe_if(Describes::in_a_firing, node, memory, k);
        switch (node.role) {
        case Role::burst:
            return fire_burst(node, memory, k);
        case Role::steered:
            return fire_steered(node, memory, k);
        case Role::chunks:
            return fire_chunks(node, k);
        case Role::delay:
            return fire_delay(node, memory, k);
        default:
            return fire_countdown(k);
        }
    };
    if (node.role == Role::chunks)
        kernel.finish = [](Dynamic *k) { return push(k->out[0], -1), DANBI_OK; };
    graph.add(name, salts.added_to(index, kernel));
    graph.description().kernels.back().spec.only_copies = node.is_plain_delay;

    if (!node.drawn_ticket)
        return;
    std::vector<std::string> servers;
    servers.reserve(node.outputs.size() + 1);
    for (std::size_t output = 0; output < node.outputs.size(); ++output)
        servers.push_back(concat(name, ".out", output));
    if (node.inputs.size() > 1)
        servers.push_back(name + ".in1");
    graph.ticket(name + ".in0", servers);
}

// Any placement that keeps each cycle together must do.
std::vector<runtime::Home> random_homes(runtime::Description &description, const runtime::Settings &settings,
                                        std::size_t ranks, std::uint64_t seed)
{
    runtime::estimate_rates(description);
    const runtime::Netlist netlist(description, settings.placement.workers);
    const std::vector<std::size_t> &cycles = netlist.components;
    std::vector<runtime::Home> homes = runtime::distribute(netlist, runtime::estimate_workload(netlist),
                                                           std::vector<std::size_t>(ranks, 1), settings);
    for (std::size_t i = 0; seed % 4 != 0 && i < homes.size(); ++i)
        homes[i].rank = Steering(static_cast<std::int64_t>(seed))
                            .roll(static_cast<int>(cycles[i] / (seed % 4)), static_cast<std::int64_t>(ranks));
    return homes;
}

// Each firing of a block kernel must have moved its rates, however it was made.
std::string fault_in_ledger(const Recipe &recipe, const runtime::Stats &stats)
{
    for (std::size_t i = 0; i < recipe.edges.size(); ++i) {
        const EdgeRecipe &edge = recipe.edges[i];
        const runtime::QueueStats &queue = stats.queues[i];
        const NodeRecipe &writer = recipe.nodes[edge.from], &reader = recipe.nodes[edge.to];
        if (queue.popped > queue.pushed)
            return "more was popped than pushed at " + queue.to;
        if ((writer.role == Role::block &&
             queue.pushed != edge.options.initial.size() +
                                 stats.kernels[edge.from].firings * writer.outputs[edge.output]) ||
            (reader.role == Role::block && edge.pad_before + edge.pad_after == 0 &&
             queue.popped != stats.kernels[edge.to].firings * reader.inputs[edge.input].pop))
            return "the firings do not match the items at " + queue.to;
    }
    return "";
}

} // namespace

extern "C" danbi_status node_fire(const node_kernel *k, std::size_t n)
{
    static_assert(sizeof(Block) == sizeof *k && offsetof(Block, pushes) == offsetof(node_kernel, rates.out0));
    Block block;
    std::memcpy(&block, k, sizeof block);
    ++(runtime::Context::of(k->danbi_self).kernel.cycle ? loop_calls.in_cycles : loop_calls.in_stages);
    return static_cast<const BlockKernel *>(block.behaviour)->fire(&block, n);
}

Streams execute(const Recipe &recipe, const Retuning &retuning, const runtime::Settings &settings,
                std::size_t ranks, std::uint64_t seed, std::string &failure)
{
    Streams streams{std::vector<Items>(recipe.nodes.size())};
    std::vector<Memory> memories(recipe.nodes.size());
    Salts salts;
    TestGraph graph;
    for (std::size_t i = 0; i < recipe.nodes.size(); ++i) {
        const NodeRecipe &node = recipe.nodes[i];
        const auto fire = [&node, &memory = memories[i]](const Block *k, std::size_t n) {
            describe_if(Describes::in_a_firing, node, memory, k);
            return fire_block(node, memory, k, n);
        };
        const auto init = [&node, &memory = memories[i]](Block *k) {
            return describe_if(Describes::in_init, node, memory, k);
        };
        if (node.role == Role::sink)
            graph.collect(concat("k", i), streams.sinks[i]);
        else if (node.role == Role::block)
            graph.add(
                concat("k", i),
                salts.added_to(i, BlockKernel{node.inputs, node.outputs, node.parallel,
                                              node.ends_itself ? std::nullopt : node.firings, fire, init}));
        else
            add_dynamic(graph, i, node, memories[i], salts);
        if (std::ranges::count(retuning.live_nodes, i) > 0)
            graph.live();
        if (recipe.settles)
            settle_late(graph, recipe, i);
    }
    for (const EdgeRecipe &edge : recipe.edges)
        graph.queue(concat("k", edge.from, ".out", edge.output), concat("k", edge.to, ".in", edge.input),
                    edge.options);

    for (const auto &[seed_of_loop, loop, kernels] : std::span(offered_loops, offered_loop_count))
        if (seed_of_loop == recipe.loops)
            graph.description().loops.push_back({loop, {kernels, kernels + loop->member_count}});

    RandomClocks clocks(graph.description(), seed + settings.placement.workers);
    Meddler meddler(seed, settings.paused ? 60 : 0);
    Knobs knobs(seed, retuning);
    graph.before_start = [&](runtime::Engine &engine) { engine.changes().replay("replay", retuning.replay); };
    const auto meanwhile = [&](runtime::Engine &engine) {
        knobs.turn(engine);
        clocks.change_paces(engine.run());
        if (ranks == 1)
            meddler.meddle(engine);
    };
    const Outcome outcome =
        ranks > 1 ? graph.run_on_ranks(settings, random_homes(graph.description(), settings, ranks, seed),
                                       ranks, meanwhile)
                  : graph.run(settings, meanwhile);
    streams.changes = outcome.changes;
    failure = meddler.fault + knobs.fault_in(outcome.changes);
    if (outcome.status != runtime::exit_finished)
        failure = status_name(outcome.stats.status) + ": " + outcome.messages(runtime::Event::Kind::failure) +
                  outcome.messages(runtime::Event::Kind::deadlock);
    for (const runtime::QueueStats &queue : outcome.stats.queues)
        streams.pushed.push_back(queue.pushed);
    if (failure.empty())
        failure = fault_in_ledger(recipe, outcome.stats);
    return streams;
}

} // namespace danbi::test
