#include "host/tuner.h"

#include "base/fraction_hint.h"
#include "base/nearest_name.h"
#include "base/param_array.h"
#include "engine/change_file.h"
#include "observe/connection.h"

#include <algorithm>

namespace danbi::runtime {

namespace {

// Gives "a, b, c", cut short if there are many.
std::string some_of(const std::vector<std::string_view> &names)
{
    constexpr std::size_t most = 20;
    std::string text;
    for (std::size_t i = 0; i < std::min(names.size(), most); ++i)
        text += concat(i == 0 ? "" : ", ", names[i]);
    return names.size() > most ? concat(text, " and ", names.size() - most, " more") : text;
}

bool follows_any(const danbi_tunable &tunable, const std::vector<Assignment> &assignments)
{
    for (const char *const *source = tunable.follows; source && *source; ++source)
        if (std::ranges::count(assignments, *source, &Assignment::name) > 0)
            return true;
    return false;
}

void hold_to_length(std::string_view type, const std::string &array, const char *old)
{
    const auto length_of = [is_complex = type.starts_with('c'), type](std::string_view text) {
        std::size_t length = 0;
        param_value::with_array(text, type, is_complex, [&](const auto &parts) { length = parts.size(); });
        return is_complex ? length / 2 : length;
    };
    if (old && length_of(old) != length_of(array))
        throw param_value::Fault(concat("must keep its ", counted(length_of(old), "item"),
                                        ", since their number shapes the graph, and cannot take ",
                                        length_of(array)));
}

// Lets an Error of `step` say which parameters were being set.
void naming(const std::vector<Assignment> &assignments, const auto &step)
{
    try {
        step();
    } catch (const Error &error) {
        std::string names;
        for (const Assignment &each : assignments)
            names += concat(names.empty() ? "'" : ", '", each.name, "'");
        throw Error(exit_invalid, "cannot set ", names, ": ", error.what());
    }
}

} // namespace

Tuner::Tuner(const danbi_program &program, danbi_graph &graph, Engine &engine)
    : program_(program),
      graph_(graph),
      engine_(engine),
      derived_values_(std::exchange(graph.derived_values, {}))
{
    engine.live_params = this;
    for (const danbi_tunable &tunable : tunables_of(program))
        if (!tunable.fixed_by)
            live_.push_back(&tunable);
    if (tunables_of(program).empty())
        return;
    engine.changes().vet = [this](KernelId kernel, const std::vector<Assignment> &assignments) {
        outcome_of(at_kernel(kernel, assignments), {}, false);
    };
    if (live_.empty())
        return;
    retuning_.emplace(graph, engine.settler().netlist(), engine.run());
    engine.changes().when_settled = [this](const std::vector<KernelId> &wave) { catch_up(wave); };
    engine.changes().when_applied = [this](const AppliedChange &change) { follow_replay(change); };
}

// Gives the value as it was written, or null if it is not known yet.
const char *Tuner::text_of(const danbi_tunable &tunable) const
{
    if (const auto set = state_.values.find(tunable.name); set != state_.values.end())
        return set->second.c_str();
    if (!tunable.is_derived)
        return graph_.parameters.text(tunable.name);
    const auto derived = derived_values_.find(tunable.name);
    return derived == derived_values_.end() ? nullptr : derived->second.c_str();
}

// Gives the value in its usual spelling. It leaves out one that is too long for any viewer to send back.
std::optional<std::string> Tuner::value_of(const danbi_tunable &tunable) const
{
    const char *text = text_of(tunable);
    if (!text || std::strlen(text) > Connection::longest_set)
        return std::nullopt;
    try {
        return live_text(tunable.type, live_bytes(tunable.type, text));
    } catch (const param_value::Fault &) { // A run may start with an infinity, which no change can give.
        return text;
    }
}

std::vector<LiveParams::Entry> Tuner::list() const
{
    std::unordered_map<std::string_view, const char *> notes;
    for (const danbi_param_info &param : std::span(program_.params, program_.param_count))
        if (param.note)
            notes.emplace(param.name, param.note);
    std::vector<Entry> entries;
    entries.reserve(live_.size());
    for (const danbi_tunable *tunable : live_)
        entries.push_back({tunable, value_of(*tunable), notes[tunable->name]});
    return entries;
}

std::string Tuner::unknown_name_fault(const std::string &name) const
{
    const std::string prefix = name.substr(0, name.rfind('.') + 1);
    std::vector<std::string_view> all, beside;
    for (const danbi_tunable *tunable : live_) {
        all.emplace_back(tunable->name);
        if (!prefix.empty() && all.back().starts_with(prefix))
            beside.push_back(all.back().substr(prefix.size()));
    }
    const std::string owner = prefix.substr(0, prefix.size() - 1);
    const auto is_owner = [&](const KernelDescription &kernel) {
        return kernel.spec.name == owner || std::string_view(kernel.spec.name).starts_with(owner + '/');
    };
    const bool has_owner = !prefix.empty() && std::ranges::any_of(engine_.description().kernels, is_owner);
    if (graph_.parameters.declares(name))
        return concat("it is not live; ",
                      beside.empty()
                          ? concat("no parameter of '", owner, "' is")
                          : concat("'", owner, "' has the live ",
                                   beside.size() == 1 ? "parameter " : "parameters ", some_of(beside)));
    const std::string meant = has_owner ? spelling::nearest_name(name.substr(prefix.size()), beside)
                                        : spelling::nearest_name(name, all);
    const std::string fault =
        has_owner ? concat("'", owner, "' has no live parameter of that name") : "there is no such parameter";
    if (!meant.empty())
        return concat(fault, "; did you mean '", has_owner ? prefix : "", meant, "'?");
    const std::vector<std::string_view> &others = has_owner ? beside : all;
    if (others.empty())
        return concat(fault, has_owner ? ", nor of any other" : ", and nothing in this graph is live");
    return concat(fault, has_owner ? "; it has " : "; the live ones are ", some_of(others));
}

const danbi_tunable &Tuner::live_tunable(const std::string &name) const
{
    const danbi_tunable *tunable = graph_.parameters.tunable(name);
    if (!tunable)
        throw Error(exit_invalid, unknown_name_fault(name));
    if (tunable->fixed_by)
        throw Error(exit_invalid, "it is not live, since ", tunable->fixed_by);
    return *tunable;
}

// Gives the value in its usual spelling.
std::string Tuner::checked_value(const danbi_tunable &tunable, const std::string &text) const
{
    const std::string_view type = tunable.type;
    if (text.find('\0') != text.npos)
        throw Error(exit_invalid, "a value cannot hold a zero byte");
    try {
        std::string value = live_text(type, live_bytes(type, text));
        hold_to_bounds(tunable, value);
        if (tunable.keeps_length)
            hold_to_length(type, value, text_of(tunable));
        return value;
    } catch (const param_value::Fault &fault) {
        const bool is_of_the_graph = std::string_view(tunable.name).find('.') == std::string_view::npos;
        throw Error(exit_invalid, "it ", fault.what(),
                    is_of_the_graph ? param_value::fraction_hint(type, text) : "");
    }
}

// Throws Error, which names the parameter at fault, or else all of them.
Retuning::Outcome Tuner::outcome_of(const std::vector<Assignment> &assignments, const Retuning::State &before,
                                    bool spreads)
{
    Retuning::Outcome outcome{before};
    // The latest change wins, so what was set by its own name follows its sources again.
    std::erase_if(outcome.state.values, [&](const auto &entry) {
        return follows_any(*graph_.parameters.tunable(entry.first), assignments);
    });
    std::set<KernelId> touched;
    for (const auto &[name, text] : assignments) {
        try {
            outcome.state.values[name] = checked_value(live_tunable(name), text);
        } catch (const Error &error) {
            throw Error(exit_invalid, "cannot set '", name.substr(0, 300), "': ", error.what());
        }
        const std::vector<std::size_t> &kernels = graph_.tuned_kernels[name];
        touched.insert(kernels.begin(), kernels.end());
    }
    naming(assignments, [&] { retuning_->work_out(before, touched, spreads, outcome); });
    return outcome;
}

void Tuner::hand_over(const Retuning::Outcome &outcome)
{
    std::vector<Change> changes;
    changes.reserve(outcome.kernels.size());
    for (const auto &[kernel, values] : outcome.kernels)
        changes.push_back({kernel, values});
    if (!changes.empty())
        engine_.changes().make(changes);
}

void Tuner::adopt(Retuning::Outcome outcome)
{
    std::map<const danbi_tunable *, std::optional<std::string>> before;
    const auto note = [&](const std::string &name) {
        if (const danbi_tunable *tunable = graph_.parameters.tunable(name); !tunable->fixed_by)
            before.emplace(tunable, value_of(*tunable));
    };
    for (const auto &[name, value] : outcome.state.values)
        if (const auto old = state_.values.find(name); old == state_.values.end() || old->second != value)
            note(name);
    for (const auto &entry : outcome.derived_values)
        note(entry.first);

    state_ = std::move(outcome.state);
    for (auto &[name, value] : outcome.derived_values)
        derived_values_[name] = std::move(value);
    for (const auto &[tunable, old] : before)
        if (std::optional<std::string> value = value_of(*tunable); value && value != old)
            news_[tunable->name] = std::move(*value);
}

void Tuner::set(const std::vector<Assignment> &assignments)
{
    if (assignments.empty())
        return;
    Retuning::Outcome outcome = outcome_of(assignments, state_, true);
    naming(assignments, [&] { hand_over(outcome); });
    has_been_set_ = true;
    adopt(std::move(outcome));
}

// Every rank, and a replay, settles a kernel with the values that the run began with. So what has been set
// since reaches it as a change before its first item.
void Tuner::catch_up(const std::vector<KernelId> &wave)
{
    for (auto &[name, value] : std::exchange(graph_.derived_values, {}))
        derived_values_[name] = std::move(value);
    std::set<KernelId> settled;
    for (const KernelId kernel : wave)
        if (engine_.description().kernels[kernel].settlement.state == Settlement::State::settled)
            settled.insert(kernel);
    if (!has_been_set_)
        return;
    try {
        Retuning::Outcome outcome{state_};
        retuning_->work_out({}, settled, false, outcome);
        hand_over(outcome);
        adopt(std::move(outcome));
    } catch (const Error &error) {
        engine_.run().log.add(
            {Event::Kind::warning, "",
             concat("the kernels that have waited for a header keep the values that the run "
                    "began with, and not those set since: ",
                    error.what())});
    }
}

std::vector<Assignment> Tuner::at_kernel(KernelId kernel, std::vector<Assignment> assignments) const
{
    for (Assignment &each : assignments)
        each.name = concat(engine_.description().kernels[kernel].spec.name, ".", each.name);
    return assignments;
}

// A replay has a line for each kernel, so this only keeps the names and the statistics up to date.
void Tuner::follow_replay(const AppliedChange &change)
{
    if (!change.is_replayed)
        return;
    const danbi_function &function = *engine_.description().kernels[change.kernel].spec.function;
    std::vector<Assignment> assignments;
    assignments.reserve(change.values.size());
    for (const LiveValue &value : change.values)
        assignments.push_back(assignment_of(function, value));
    try {
        adopt(outcome_of(at_kernel(change.kernel, std::move(assignments)), state_, true));
    } catch (const Error &) { // NOLINT(bugprone-empty-catch): a kernel downstream keeps its centre frequency
    }
}

std::vector<Assignment> Tuner::take_news()
{
    std::vector<Assignment> news;
    for (auto &[name, value] : std::exchange(news_, {}))
        news.push_back({name, std::move(value)});
    return news;
}

void Tuner::add_to(Stats &stats) const
{
    for (const auto &entry : state_.moved) {
        for (const QueueId queue : retuning_->shape().kernels[entry.first].outputs) {
            const danbi_signal signal = retuning_->signal_of(queue, state_);
            stats.queues[queue].centre_frequency =
                signal.has_centre ? std::optional(signal.centre_frequency) : std::nullopt;
        }
    }
}

} // namespace danbi::runtime
