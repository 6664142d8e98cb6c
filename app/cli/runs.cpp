// danbi runs: lists, shows, compares, pins and deletes recorded runs.
#include "app/cli/commands.h"
#include "app/cli/messages.h"
#include "app/cli/runs_text.h"
#include "app/services/history/history.h"
#include "app/services/history/run_json.h"
#include "runtime/src/base/sizes.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace danbi::cli {
namespace {

using history::RecordedRun;
using history::RunId;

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
    else if (action == "compare")
        command.compare();
    else if (action == "pin" || action == "unpin")
        command.pin(action == "pin");
    else if (action == "delete")
        command.remove();
    else
        throw Refusal(
            fmt::format("`danbi runs` takes list, show, compare, pin, unpin or delete, not '{}'{}", action,
                        action.ends_with(".danbi") ? "; did you mean --graph " + action + "?" : ""));
    return success;
}

} // namespace danbi::cli
