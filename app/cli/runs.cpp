// danbi runs: lists, shows, compares, pins and deletes recorded runs.
#include "app/cli/commands.h"
#include "app/cli/messages.h"
#include "app/cli/table.h"
#include "app/services/history/comparison.h"
#include "app/services/history/history.h"
#include "app/services/history/run_json.h"
#include "app/services/launch/losses.h"
#include "runtime/src/base/sizes.h"
#include "runtime/src/policies/diagnosis.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <sstream>

namespace danbi::cli {
namespace {

using history::RecordedRun;
using history::RunId;
using launch::KernelStats;
using launch::QueueStats;

std::string duration(double seconds)
{
    if (seconds >= 100)
        return fmt::format("{:.0f} s", seconds);
    for (const char *unit : {"s", "ms", "us"}) {
        if (seconds >= 0.9995)
            return fmt::format("{:.3g} {}", seconds, unit);
        seconds *= 1000;
    }
    return fmt::format("{:.3g} ns", seconds);
}

std::string share(double part, double whole)
{
    return whole > 0 ? fmt::format("{:.0f}%", 100 * part / whole) : "-";
}

std::string change(double before, double after)
{
    return before > 0 ? fmt::format("{:+.1f}%", 100 * (after / before - 1)) : "";
}

std::string per_firing(const KernelStats &kernel)
{
    return kernel.firings ? duration(kernel.own_seconds() / kernel.firings) : "-";
}

std::string total(const launch::RunStats &stats, std::uint64_t KernelStats::*count)
{
    std::uint64_t sum = 0;
    for (const KernelStats &kernel : stats.kernels)
        sum += kernel.*count;
    return std::to_string(sum);
}

std::string facts_text(const RecordedRun &run)
{
    const history::Machine &machine = run.machine;
    Table facts{"ll"};
    facts.add({"Run", fmt::format("{}{}", run.summary.id, run.summary.pinned ? ", pinned" : "")});
    facts.add({"Graph", run.setup.graph});
    facts.add({"Started", history::time_text(run.setup.started) + " in " + run.setup.folder});
    facts.add({"Result", fmt::format("{} after {}", runtime::status_name(run.stats.status),
                                     duration(run.stats.seconds))});
    facts.add({"Flags", fmt::format("--workers {} --scheduler {} {}",
                                    run.stats.workers / std::max(run.stats.processes, 1), run.stats.scheduler,
                                    fmt::join(run.setup.flags, " "))});
    facts.add({"Machine", fmt::format("{}: {} x {}, {}, {}", machine.host, machine.cpus, machine.cpu,
                                      runtime::byte_size(machine.memory), machine.system)});
    facts.add({"Built with", fmt::format("danbi {}, {}", machine.version, machine.compiler)});
    const launch::Breakdown &time = run.stats.breakdown;
    if (const double all = run.stats.workers * run.stats.seconds; time.kernel_seconds > 0)
        facts.add({"Time", fmt::format("kernels {}, queues {}, scheduler {}, stalled {}, idle {}",
                                       share(time.kernel_seconds, all), share(time.queue_seconds, all),
                                       share(time.scheduler_seconds, all), share(time.stall_seconds, all),
                                       share(time.idle_seconds, all))});
    if (run.stats.latency)
        facts.add({"Clock", fmt::format("needs {} of real time, at a latency of {}",
                                        share(run.stats.real_time_share.value_or(0), 1),
                                        duration(*run.stats.latency))});
    for (const KernelStats &kernel : run.stats.kernels)
        if (const std::string losses = launch::losses_text(kernel); !losses.empty())
            facts.add({"Lost", kernel.name + ": " + losses});
    // Older statistics do not say which kernels are blocking and which queues close a loop.
    if (history::tells_cpu_time(run))
        if (const std::string verdict = runtime::diagnose(run.stats).text(); !verdict.empty())
            facts.add({"Verdict", verdict});
    return facts.text();
}

std::string parameters_text(const RecordedRun &run)
{
    Table table{"lll"};
    table.add({"Parameter", "Value"});
    for (const history::Parameter &parameter : run.setup.parameters)
        table.add({parameter.name, parameter.value, parameter.given ? "(--param)" : ""});
    return run.setup.parameters.empty() ? "" : '\n' + table.text();
}

std::string changes_text(const RecordedRun &run)
{
    constexpr std::size_t most = 20;
    Table table{"l", {{"Changes: kernel, position and values"}}};
    std::size_t count = 0;
    std::istringstream lines(run.setup.changes);
    for (std::string line; std::getline(lines, line);)
        if (!line.starts_with('#') && ++count <= most)
            table.add({line});
    if (count > most)
        table.add(
            {fmt::format("{} more; `danbi runs changes {}` prints all.", count - most, run.summary.id)});
    return count == 0 ? "" : '\n' + table.text();
}

// Gives "-" for a side that is missing.
template <typename Value, typename Describe>
void add_sides(std::vector<std::string> &row, const history::Pair<Value> &pair, Describe describe)
{
    row.push_back(pair.before ? describe(*pair.before) : "-");
    row.push_back(pair.after ? describe(*pair.after) : "-");
}

std::string compared_settings(const RecordedRun &before, const RecordedRun &after,
                              const history::Comparison &comparison)
{
    const launch::RunStats &old = before.stats, &now = after.stats;
    Table table{"llll"};
    table.add({"", fmt::format("Run {}", before.summary.id), fmt::format("Run {}", after.summary.id)});
    table.add({"started", history::time_text(before.setup.started), history::time_text(after.setup.started)});
    table.add({"status", runtime::status_name(old.status), runtime::status_name(now.status)});
    table.add({"time", duration(old.seconds), duration(now.seconds), change(old.seconds, now.seconds)});
    const auto add_figure = [&](const char *name, auto describe) {
        if (old.latency || now.latency)
            table.add({name, old.latency ? describe(old) : "-", now.latency ? describe(now) : "-"});
    };
    add_figure("real time", [](const auto &stats) { return share(stats.real_time_share.value_or(0), 1); });
    add_figure("dropped", [](const auto &stats) { return total(stats, &KernelStats::dropped); });
    add_figure("filled", [](const auto &stats) { return total(stats, &KernelStats::filled); });
    for (const auto &[name, first, second] : comparison.settings)
        table.add({name, first.value_or("-"), second.value_or("-")});
    std::string text = table.text();
    for (const std::string &caveat : comparison.caveats)
        text += caveat + '\n';
    return text;
}

std::string list_text(const std::vector<history::RunSummary> &runs)
{
    Table table{"rllllrrl"};
    table.add({"Run", "", "Started", "Graph", "Status", "Workers", "Time", "Parameters"});
    for (const history::RunSummary &run : runs)
        table.add({std::to_string(run.id), run.pinned ? "pinned" : "", history::time_text(run.started),
                   run.name, runtime::status_name(run.status), std::to_string(run.workers),
                   duration(run.seconds), run.given});
    return table.text();
}

std::string run_text(const RecordedRun &run)
{
    Table kernels{"lrrrrrrrr"};
    kernels.add({"Kernel", "Firings", "Work", "Each", "CPU", "No core", "No input", "No room", "No turn"});
    for (const KernelStats &kernel : run.stats.kernels) {
        const double life = kernel.life_seconds();
        kernels.add({kernel.name, std::to_string(kernel.firings), duration(kernel.own_seconds()),
                     per_firing(kernel), kernel.cpu_seconds ? duration(*kernel.cpu_seconds) : "-",
                     kernel.cpu_seconds ? duration(kernel.core_wait_seconds) : "-",
                     share(kernel.empty_seconds, life), share(kernel.full_seconds, life),
                     share(kernel.ticket_seconds, life)});
    }
    Table queues{"lrrrr"};
    queues.add({"Queue", "Pushed", "Left", "Capacity", "Mean fill"});
    for (const QueueStats &queue : run.stats.queues)
        queues.add({queue.name(), std::to_string(queue.pushed), std::to_string(queue.left),
                    std::to_string(queue.capacity), share(queue.fill_seconds, run.stats.seconds)});
    return facts_text(run) + parameters_text(run) + changes_text(run) + '\n' + kernels.text() + '\n' +
           queues.text();
}

std::string comparison_text(const RecordedRun &before, const RecordedRun &after)
{
    const history::Comparison comparison = history::compare(before, after);
    const auto titled = [&](const char *title, const RecordedRun &run) {
        return fmt::format("{} in {}", title, run.summary.id);
    };
    Table kernels{"lrrrrr"};
    kernels.add({"Kernel", titled("Firings", before), titled("Firings", after), titled("Work", before),
                 titled("Work", after), "Change"});
    for (const auto &pair : comparison.kernels) {
        std::vector<std::string> row{pair.name};
        add_sides(row, pair, [](const KernelStats &kernel) { return std::to_string(kernel.firings); });
        add_sides(row, pair, [](const KernelStats &kernel) { return duration(kernel.own_seconds()); });
        if (pair.before && pair.after)
            row.push_back(change(pair.before->own_seconds(), pair.after->own_seconds()));
        kernels.add(std::move(row));
    }
    Table queues{"lrrrr"};
    queues.add({"Queue", titled("Pushed", before), titled("Pushed", after), titled("Fill", before),
                titled("Fill", after)});
    for (const auto &pair : comparison.queues) {
        std::vector<std::string> row{pair.name};
        add_sides(row, pair, [](const QueueStats &queue) { return std::to_string(queue.pushed); });
        row.push_back(pair.before ? share(pair.before->fill_seconds, before.stats.seconds) : "-");
        row.push_back(pair.after ? share(pair.after->fill_seconds, after.stats.seconds) : "-");
        queues.add(std::move(row));
    }
    return compared_settings(before, after, comparison) + '\n' + kernels.text() + '\n' + queues.text();
}

class RunsCommand {
public:
    explicit RunsCommand(const RunsArguments &arguments) : arguments_(arguments), ids_(arguments.ids)
    {
        history_.on_warning = say_warning;
    }

    void list() const
    {
        take_ids(0, 0);
        std::vector<history::RunSummary> runs = history_.list({.graph = arguments_.graph});
        const std::size_t all = runs.size();
        runs.resize(arguments_.all ? all : std::min(all, arguments_.last));
        if (arguments_.json)
            fmt::print("{}\n", history::to_json(runs));
        else if (runs.empty())
            say(none_recorded());
        else
            fmt::print("{}", list_text(runs));
        std::fflush(stdout);
        if (!arguments_.json && runs.size() < all)
            say(fmt::format("{} more; --all lists them.", all - runs.size()));
    }

    void show() const
    {
        take_ids(0, 1);
        const RecordedRun run = load(id_of(ids_.empty() ? "last" : ids_[0]));
        fmt::print("{}", arguments_.json ? history::to_json(run) + '\n' : run_text(run));
    }

    void print_changes() const
    {
        take_ids(0, 1);
        const RecordedRun run = load(id_of(ids_.empty() ? "last" : ids_[0]));
        fmt::print("{}", run.setup.changes);
        if (run.setup.changes.empty())
            say(fmt::format("Nothing was changed in run {}.", run.summary.id));
    }

    void compare() const
    {
        take_ids(0, 2);
        const RecordedRun named = load(id_of(ids_.empty() ? "last" : ids_[0]));
        const RecordedRun other = load(ids_.size() == 2 ? id_of(ids_[1]) : newest_beside(named));
        const bool in_order = ids_.size() == 2 || named.summary.id < other.summary.id;
        const RecordedRun &before = in_order ? named : other, &after = in_order ? other : named;
        fmt::print("{}", arguments_.json
                             ? history::to_json(before, after, history::compare(before, after)) + '\n'
                             : comparison_text(before, after));
    }

    void pin(bool pinned) const
    {
        for (const RunId id : existing_ids())
            history_.set_pinned(id, pinned);
    }

    void remove() const
    {
        if (!arguments_.all) {
            for (const RunId id : existing_ids())
                history_.remove(id);
            return;
        }
        if (!ids_.empty())
            throw Refusal("give `danbi runs delete` either runs or --all");
        for (const history::RunSummary &run : history_.list({.graph = arguments_.graph}))
            if (!run.pinned)
                history_.remove(run.id);
    }

private:
    void take_ids(std::size_t least, std::size_t most) const
    {
        if (ids_.size() < least)
            throw Refusal(fmt::format("`danbi runs {}` needs a run's number, or `last`", arguments_.action));
        if (ids_.size() > most)
            throw Refusal(fmt::format("`danbi runs {}` has no use for '{}'", arguments_.action, ids_[most]));
    }

    std::string none_recorded() const
    {
        return arguments_.graph.empty() ? "No run is recorded."
                                        : "No run of " + arguments_.graph + " is recorded.";
    }

    RunId id_of(const std::string &word) const
    {
        if (word == "last") {
            const auto runs = history_.list({.graph = arguments_.graph, .most = 1});
            if (runs.empty())
                throw Refusal("there is no last run. " + none_recorded());
            return runs[0].id;
        }
        if (const auto id = runtime::parse_number<RunId>(word))
            return *id;
        throw Refusal(fmt::format("'{}' is neither a run's number nor `last`", word));
    }

    static Refusal no_such_run(RunId id)
    {
        return Refusal(fmt::format("there is no run {}; `danbi runs` lists them", id));
    }

    RecordedRun load(RunId id) const
    {
        auto run = history_.find(id);
        if (!run)
            throw no_such_run(id);
        return std::move(*run);
    }

    RunId newest_beside(const RecordedRun &run) const
    {
        for (const history::RunSummary &other : history_.list({.graph = run.summary.graph, .most = 2}))
            if (other.id != run.summary.id)
                return other.id;
        throw Refusal(fmt::format("run {} is the only one of its graph; name two runs", run.summary.id));
    }

    // All are looked up first, so that a mistyped one changes nothing.
    std::vector<RunId> existing_ids() const
    {
        take_ids(1, SIZE_MAX);
        const std::vector<history::RunSummary> runs = history_.list();
        std::vector<RunId> ids;
        for (const std::string &word : ids_)
            if (std::ranges::count(runs, ids.emplace_back(id_of(word)), &history::RunSummary::id) == 0)
                throw no_such_run(ids.back());
        return ids;
    }

    const RunsArguments &arguments_;
    std::span<const std::string> ids_;
    history::History history_;
};

} // namespace

int runs(const RunsArguments &arguments)
{
    const RunsCommand command(arguments);
    const std::string &action = arguments.action;
    if (action == "list")
        command.list();
    else if (action == "show")
        command.show();
    else if (action == "changes")
        command.print_changes();
    else if (action == "compare")
        command.compare();
    else if (action == "pin" || action == "unpin")
        command.pin(action == "pin");
    else if (action == "delete")
        command.remove();
    else
        throw Refusal(
            fmt::format("`danbi runs` takes list, show, changes, compare, pin, unpin or delete, not '{}'{}",
                        action, action.ends_with(".danbi") ? "; did you mean --graph " + action + "?" : ""));
    return success;
}

} // namespace danbi::cli
