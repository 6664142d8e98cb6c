#include "tests/runtime/test_graph.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <numeric>

namespace danbi::test {

namespace {

constexpr std::array<const char *, most_ports> input_names{"in0", "in1", "in2"};
constexpr std::array<const char *, most_ports> output_names{"out0", "out1", "out2"};

template <typename Kernel, auto member, typename... Rest>
danbi_status dispatch(void *fields, Rest... rest)
{
    auto *k = static_cast<std::conditional_t<std::is_same_v<Kernel, BlockKernel>, Block, Dynamic> *>(fields);
    const auto &function = static_cast<const Kernel *>(k->behaviour)->*member;
    return function ? function(k, rest...) : DANBI_OK;
}

template <typename Kernel, auto member, typename... Rest>
danbi_entry entry()
{
    return reinterpret_cast<danbi_entry>(&dispatch<Kernel, member, Rest...>);
}

std::string with_port(const std::string &end, const char *port)
{
    return end.find('.') == std::string::npos ? end + "." + port : end;
}

} // namespace

void abort_for_lost_wakeup(const char *kernel)
{
    std::fprintf(stderr, "lost wake-up: '%s' can run, but is not scheduled and all workers rest\n", kernel);
    std::abort();
}

runtime::Settings with_workers(std::size_t workers)
{
    return {.placement = {.workers = workers, .crowded = workers > 2},
            .tuning = {.rescues = false, .on_lost_wakeup = abort_for_lost_wakeup}};
}

template <typename FieldsType, typename Kernel>
FieldsType &TestGraph::describe(const std::string &name, const Kernel &kernel, std::size_t inputs,
                                std::size_t outputs)
{
    Function &function = functions_.emplace_back(Function{name});
    for (std::size_t i = 0; i < inputs; ++i)
        function.inputs.push_back({input_names.at(i), sizeof(std::int64_t),
                                   offsetof(FieldsType, in) + i * sizeof(void *),
                                   offsetof(FieldsType, pops) + i * 2 * sizeof(std::size_t)});
    for (std::size_t i = 0; i < outputs; ++i)
        function.outputs.push_back({output_names.at(i), sizeof(std::int64_t),
                                    offsetof(FieldsType, out) + i * sizeof(void *),
                                    offsetof(FieldsType, pushes) + i * sizeof(std::size_t)});
    function.description = {.kernel_size = sizeof(FieldsType),
                            .inputs = function.inputs.data(),
                            .input_count = inputs,
                            .outputs = function.outputs.data(),
                            .output_count = outputs,
                            .init = entry<Kernel, &Kernel::init>(),
                            .finish = entry<Kernel, &Kernel::finish>()};
    if (kernel.check_change)
        function.description.check_change = entry<Kernel, &Kernel::check_change>();
    if (kernel.change)
        function.description.change = entry<Kernel, &Kernel::change, const FieldsType *>();

    runtime::KernelDescription &description = description_.kernels.emplace_back();
    description.spec = {
        .name = function.name.c_str(), .function = &function.description, .parallel = kernel.parallel};
    auto &fields = *reinterpret_cast<FieldsType *>(description.fields.at_least(sizeof(FieldsType)));
    fields.behaviour = &kernel;
    return fields;
}

TestGraph &TestGraph::add(const std::string &name, BlockKernel kernel)
{
    const BlockKernel &kept = blocks_.emplace_back(std::move(kernel));
    Block &fields = describe<Block>(name, kept, kept.inputs.size(), kept.outputs.size());
    for (std::size_t i = 0; i < kept.inputs.size(); ++i)
        fields.pops[i] = {kept.inputs[i].pop, kept.inputs[i].peek};
    std::ranges::copy(kept.outputs, fields.pushes);
    functions_.back().description.form = DANBI_BLOCK;
    functions_.back().description.fire = entry<BlockKernel, &BlockKernel::fire, std::size_t>();
    description_.kernels.back().spec.limited = kept.firings.has_value();
    description_.kernels.back().spec.firings = kept.firings.value_or(0);
    return *this;
}

TestGraph &TestGraph::add(const std::string &name, DynamicKernel kernel)
{
    const DynamicKernel &kept = dynamics_.emplace_back(std::move(kernel));
    describe<Dynamic>(name, kept, kept.inputs, kept.outputs);
    functions_.back().description.form = DANBI_DYNAMIC;
    functions_.back().description.fire = entry<DynamicKernel, &DynamicKernel::fire>();
    description_.kernels.back().spec.unordered = kept.unordered;
    description_.kernels.back().spec.blocking = kept.blocking;
    return *this;
}

TestGraph &TestGraph::count(const std::string &name, std::optional<std::uint64_t> firings)
{
    return add(name,
               BlockKernel{.outputs = {1}, .firings = firings, .fire = [](const Block *k, std::size_t n) {
                               std::iota(k->out[0], k->out[0] + n, static_cast<std::int64_t>(k->first));
                               return DANBI_OK;
                           }});
}

TestGraph &TestGraph::copy(const std::string &name)
{
    return add(name, BlockKernel{.inputs = {{1}},
                                 .outputs = {1},
                                 .parallel = true,
                                 .fire = [](const Block *k, std::size_t n) {
                                     std::copy_n(k->in[0], n, k->out[0]);
                                     return DANBI_OK;
                                 }});
}

TestGraph &TestGraph::collect(const std::string &name, Items &items)
{
    return add(name, BlockKernel{.inputs = {{1}}, .fire = [&items](const Block *k, std::size_t n) {
                                     items.insert(items.end(), k->in[0], k->in[0] + n);
                                     return DANBI_OK;
                                 }});
}

TestGraph &TestGraph::settled_by(std::function<void(void *, runtime::Settlement &)> settle)
{
    description_.kernels.back().settle = std::move(settle);
    return *this;
}

TestGraph &TestGraph::padded(std::uint64_t before, std::uint64_t after)
{
    return settled_by([=](void *, runtime::Settlement &settlement) {
        settlement.inputs[0].pad_before = before;
        settlement.inputs[0].pad_after = after;
    });
}

TestGraph &TestGraph::live()
{
    static constexpr danbi_live_param params[]{
        {"gain", "i64", offsetof(Block, gain)},
        {"level", "f64", offsetof(Block, level)},
        {"is_on", "bool", offsetof(Block, is_on)},
        {"label", "string", offsetof(Block, label)},
        {"taps", "cf32[]", offsetof(Block, taps), offsetof(Block, taps_count)}};
    functions_.back().description.live_params = params;
    functions_.back().description.live_param_count = std::size(params);
    return *this;
}

TestGraph &TestGraph::describing()
{
    description_.kernels.back().described_outputs = {0};
    return *this;
}

TestGraph &TestGraph::queue(const std::string &from, const std::string &to, const QueueOptions &options)
{
    const auto *initial = reinterpret_cast<const char *>(options.initial.data());
    description_.queues.push_back({with_port(from, "out0"),
                                   with_port(to, "in0"),
                                   options.capacity,
                                   options.feedback,
                                   {initial, initial + options.initial.size() * sizeof(std::int64_t)}});
    return *this;
}

TestGraph &TestGraph::chain(const std::vector<std::string> &ends, std::uint64_t capacity)
{
    for (std::size_t i = 1; i < ends.size(); ++i)
        queue(ends[i - 1], ends[i], {capacity});
    return *this;
}

TestGraph &TestGraph::ticket(const std::string &issuer, std::vector<std::string> servers)
{
    description_.tickets.push_back({issuer, std::move(servers)});
    return *this;
}

Outcome TestGraph::run(const runtime::Settings &settings,
                       const std::function<void(runtime::Engine &)> &meanwhile)
{
    runtime::Engine engine(std::move(description_), settings);
    if (before_start)
        before_start(engine);
    engine.start();
    while (!engine.done()) {
        engine.poll();
        if (meanwhile)
            meanwhile(engine);
    }
    const runtime::ExitStatus status = engine.conclude();
    engine.changes().close();
    return {status, engine.stats(true), engine.run().log.take(), engine.changes().recorded()};
}

std::string Outcome::messages(runtime::Event::Kind kind) const
{
    std::string text;
    for (const runtime::Event &event : events)
        if (event.kind == kind)
            text += (event.kernel.empty() ? "" : event.kernel + ": ") + event.message + "\n";
    return text;
}

const runtime::QueueStats &Outcome::queue(std::string_view to) const
{
    return stats.queues.at(static_cast<std::size_t>(
        std::ranges::find(stats.queues, to, &runtime::QueueStats::to) - stats.queues.begin()));
}

const runtime::KernelStats &Outcome::kernel(std::string_view name) const
{
    return stats.kernels.at(static_cast<std::size_t>(
        std::ranges::find(stats.kernels, name, &runtime::KernelStats::name) - stats.kernels.begin()));
}

std::optional<std::int64_t> pop(danbi_i64_input in)
{
    const std::int64_t *item = danbi_reserve_pop(in, 1);
    if (!item)
        return std::nullopt;
    const std::int64_t value = *item;
    danbi_commit_pop(in);
    return value;
}

bool push(danbi_i64_output out, std::int64_t value)
{
    std::int64_t *slot = danbi_reserve_push(out, 1);
    if (!slot)
        return false;
    *slot = value;
    danbi_commit_push(out);
    return true;
}

runtime::LiveValues gain_of(std::int64_t gain)
{
    return {{0, {reinterpret_cast<const char *>(&gain), sizeof gain}}};
}

Items sequence(std::int64_t count, std::int64_t first)
{
    Items items(static_cast<std::size_t>(count));
    std::iota(items.begin(), items.end(), first);
    return items;
}

} // namespace danbi::test
