// Each kernel is computed twice, from the old values and from the new, and only what differs counts.
// Comparing with the running kernel would not do: one in a cycle was settled while some of its inputs were
// unknown.
#include "host/retuning.h"

#include "engine/signal_flow.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

bool has_same_centre(const danbi_signal &a, const danbi_signal &b)
{
    return a.has_centre == b.has_centre && (!a.has_centre || a.centre_frequency == b.centre_frequency);
}

bool has_same_shape(const Settlement &a, const Settlement &b)
{
    const auto same_padding = [](const Settlement::Input &x, const Settlement::Input &y) {
        return x.pad_before == y.pad_before && x.pad_after == y.pad_after;
    };
    const auto same_frames = [](const danbi_signal &x, const danbi_signal &y) {
        return x.sample_rate == y.sample_rate && x.channels == y.channels && x.width == y.width &&
               x.height == y.height;
    };
    return a.firings == b.firings && std::ranges::equal(a.inputs, b.inputs, same_padding) &&
           std::ranges::equal(a.outputs, b.outputs, same_frames);
}

// Feedback queues are left out. Kernels that still form a cycle keep the last place.
std::vector<std::size_t> places_downstream(const Netlist &shape)
{
    const auto leads_on = [&](QueueId queue) { return !shape.description.queues[queue].feedback; };
    std::vector<std::size_t> places(shape.kernels.size(), shape.kernels.size()), unplaced_writers;
    std::vector<KernelId> order;
    for (const auto &kernel : shape.kernels)
        if (unplaced_writers.emplace_back(std::ranges::count_if(kernel.inputs, leads_on)) == 0)
            order.push_back(unplaced_writers.size() - 1);
    for (std::size_t place = 0; place < order.size(); ++place) {
        places[order[place]] = place;
        for (const QueueId queue : shape.kernels[order[place]].outputs)
            if (const KernelId reader = shape.queues[queue].reader;
                leads_on(queue) && --unplaced_writers[reader] == 0)
                order.push_back(reader);
    }
    return places;
}

} // namespace

Retuning::Retuning(danbi_graph &graph, const Netlist &shape, const Run &run)
    : graph_(graph),
      description_(shape.description),
      run_(run),
      shape_(shape),
      places_(places_downstream(shape_)),
      copies_(shape.kernels.size())
{
    for (KernelId kernel = 0; kernel < copies_.size(); ++kernel) {
        const KernelDescription &own = description_.kernels[kernel];
        if (const std::size_t size = own.spec.function->kernel_size; size > 0)
            std::memcpy(copies_[kernel].at_least(size), own.fields.data(), size);
    }
}

danbi_signal Retuning::signal_of(QueueId queue, const State &state) const
{
    if (!run_.signals[queue].is_given())
        return {};
    danbi_signal signal = run_.signals[queue].signal;
    const auto &ends = shape_.queues[queue];
    const auto moved = state.moved.find(ends.writer);
    if (moved == state.moved.end())
        return signal;
    // What a kernel has described by itself stands, unless the graph's values move it.
    const danbi_signal &latest = moved->second.outputs[ends.output];
    if (!has_same_centre(latest, description_.kernels[ends.writer].settlement.outputs[ends.output])) {
        signal.has_centre = latest.has_centre;
        signal.centre_frequency = latest.centre_frequency;
    }
    return signal;
}

// Throws Error. A kernel that is not settled gets only as far as it can without its inputs.
Retuning::Trial Retuning::evaluate(KernelId kernel, const State &state)
{
    const KernelDescription &own = description_.kernels[kernel];
    const danbi_function &function = *own.spec.function;
    Trial trial{.settlement = blank_settlement(own)};
    char *fields = trial.fields.at_least(function.kernel_size);
    std::memcpy(fields, copies_[kernel].data(), function.kernel_size);

    const Parameters::Trial changed(graph_.parameters, state.values);
    std::swap(graph_.derived_values, trial.derived_values);
    if (const auto tune = graph_.tune_functions.find(kernel); tune != graph_.tune_functions.end())
        tune->second(&graph_, fields);
    if (const std::optional<Error> fault = std::exchange(graph_.fault, std::nullopt))
        trial.settlement.fault = fault->what();

    if (own.settle && !trial.settlement.fault && own.settlement.state == Settlement::State::settled) {
        // A centre that came round a cycle would move further with every change.
        static const State unmoved;
        for (const QueueId queue : shape_.kernels[kernel].inputs) {
            const auto &ends = shape_.queues[queue];
            const State &seen = description_.queues[queue].feedback ? unmoved : state;
            const auto moved = seen.moved.find(ends.writer);
            const Settlement &writer =
                moved == seen.moved.end() ? description_.kernels[ends.writer].settlement : moved->second;
            trial.settlement.inputs[ends.input] = {signal_of(queue, seen), writer.output_deals[ends.output]};
        }
        own.settle(fields, trial.settlement);
    }
    std::swap(graph_.derived_values, trial.derived_values);
    if (trial.settlement.fault)
        throw Error(exit_invalid, *trial.settlement.fault);
    if (own.settlement.state == Settlement::State::settled)
        for (std::size_t param = 0; param < function.live_param_count; ++param)
            trial.values.push_back(live_value_in(function, param, fields));
    return trial;
}

// The check has found all other ways in which a value could reach something that is not live.
void Retuning::refuse_move(KernelId kernel) const
{
    throw Error(exit_invalid, "that would move the centre frequency of the stream into '",
                description_.kernels[kernel].spec.name, "', which cannot follow it while it runs");
}

// Returns whether the kernel's outputs have moved.
bool Retuning::retune(KernelId kernel, const State &before, Outcome &outcome)
{
    const KernelDescription &own = description_.kernels[kernel];
    const danbi_function &function = *own.spec.function;
    const Trial old = evaluate(kernel, before);
    Trial trial = evaluate(kernel, outcome.state);
    for (auto &[name, value] : trial.derived_values)
        outcome.derived_values[name] = std::move(value);
    if (own.settlement.state != Settlement::State::settled)
        return false;

    copy_live_fields(function, old.fields.data(), trial.fields.data());
    if (std::memcmp(old.fields.data(), trial.fields.data(), function.kernel_size) != 0 ||
        !has_same_shape(old.settlement, trial.settlement))
        refuse_move(kernel);
    for (LiveValue &value : trial.values) {
        if (value == old.values[value.param])
            continue;
        const danbi_tunable *tunable =
            graph_.parameters.tunable(concat(own.spec.name, ".", function.live_params[value.param].name));
        if (!tunable || tunable->fixed_by)
            refuse_move(kernel);
        outcome.kernels[kernel].push_back(std::move(value));
    }
    if (std::ranges::equal(old.settlement.outputs, trial.settlement.outputs, has_same_centre))
        return false;
    outcome.state.moved[kernel] = std::move(trial.settlement);
    return true;
}

void Retuning::work_out(const State &before, const std::set<KernelId> &touched, bool spreads,
                        Outcome &outcome)
{
    std::set<std::pair<std::size_t, KernelId>> due;
    for (const KernelId kernel : touched)
        due.emplace(places_[kernel], kernel);
    while (!due.empty()) {
        const auto entry = due.extract(due.begin()).value();
        const KernelId kernel = entry.second;
        if (description_.kernels[kernel].is_host_port || !retune(kernel, before, outcome) || !spreads)
            continue;
        for (const QueueId queue : shape_.kernels[kernel].outputs)
            if (const KernelId reader = shape_.queues[queue].reader;
                std::pair(places_[reader], reader) > entry)
                due.emplace(places_[reader], reader);
    }
}

} // namespace danbi::runtime
