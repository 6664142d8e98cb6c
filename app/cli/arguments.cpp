// The subcommands of danbi, with the arguments and flags of each.
#include "app/cli/command_table.h"
#include "app/cli/commands.h"
#include "app/cli/loading.h"
#include "app/services/advice/simulation.h"
#include "graphs/model/limits.h"
#include "runtime/src/base/run_flags.h"
#include "runtime/src/base/sizes.h"

#include <fmt/format.h>

#include <cmath>

namespace danbi::cli {
namespace {

// CLI::Range lets "nan" through.
CLI::Validator up_to_a_million()
{
    const auto fault = [](const std::string &text) {
        return std::isnan(std::strtod(text.c_str(), nullptr)) ? text + " is not a number" : "";
    };
    return CLI::Range(0.0, 1e6) & CLI::Validator(fault, "");
}

class CommandParser : public CommandTable {
public:
    explicit CommandParser(std::string_view first_word)
    {
        if (first_word == "run") { // Setting up all the others would add a millisecond to each run.
            add_run();
            return;
        }
        add_check();
        add_graph(add("stubs", "Write the missing kernel files", [&] { return stubs(run_.graph); }));
        add_run();
        add_debug();
        add_set();
        add_verify();
        add_compare();
        add_advise();
        add_runs();
        add_export();
        add_draw();
        add_fmt();
        add_merge();
        add_upgrade();
        add_kernels();
        add_devices();
        add_new();
    }

private:
    void add_graph(CLI::App *command)
    {
        add_argument(command, "GRAPH", run_.graph, "The .danbi file")->required();
    }

    static const runtime::RunFlag &run_flag(std::string_view name)
    {
        return *std::ranges::find(runtime::run_flags, name, &runtime::RunFlag::name);
    }

    static void add_repeated(CLI::App *command, const char *flag, std::vector<std::string> &values)
    {
        const auto keep = [&values](const std::string &value) { values.push_back(value); };
        const auto &[name, value, help, _] = run_flag(flag);
        command->add_option_function<std::string>(name, keep, help)->trigger_on_parse()->type_name(value);
    }

    void add_params(CLI::App *command) { add_repeated(command, "--param", run_.params); }

    void add_ports(CLI::App *command)
    {
        add_repeated(command, "--input", run_.ports.inputs);
        add_repeated(command, "--output", run_.ports.outputs);
    }

    void add_check()
    {
        CLI::App *command = add("check", "Report every problem of a graph",
                                [&] { return lists_live_ ? list_live(run_) : check(run_, lists_streams_); });
        add_graph(command);
        add_params(command);
        command->add_flag("--live", lists_live_, "List which parameters a run can change, or why not")
            ->excludes(
                command->add_flag("--streams", lists_streams_, "List what each queue is known to carry"));
    }

    CLI::Option *pass_on(CLI::App *command, const runtime::RunFlag &flag)
    {
        const auto keep = [this, flag](const std::string &value) {
            run_.passed_on.insert(run_.passed_on.end(), {flag.name, value});
        };
        if (*flag.value)
            return command->add_option_function<std::string>(flag.name, keep, flag.help)
                ->take_last()
                ->type_name(flag.value);
        return command->add_flag_callback(
            flag.name, [this, flag] { run_.passed_on.emplace_back(flag.name); }, flag.help);
    }

    void add_run()
    {
        CLI::App *command =
            add("run", "Check a graph, compile what changed, and run it", [&] { return run(run_); });
        add_graph(command);
        add_run_flags(command);
        command->add_option("--python-fd", run_.ports.python_fd)->group("");
    }

    void add_debug()
    {
        CLI::App *command = add("debug", "Step through a run, by commands on standard input",
                                [&] { return debug_run(run_, socket_); });
        add_argument(command, "GRAPH", run_.graph, "The .danbi file");
        add_value(command, "--attach", socket_, "SOCKET",
                  "Step a run that was started with --listen instead");
        add_run_flags(command);
        command->footer(
            "The command `help` lists the commands. Standard output stays the graph's. Its standard input "
            "is empty, or for a graph with no inputs of its own the FILE of --input.");
    }

    void add_set()
    {
        CLI::App *command = add("set", "Change live parameters of a run, or list them",
                                [&] { return set_params(socket_, run_.params); });
        add_argument(command, "SOCKET", socket_, "What the run's --listen names")->required();
        add_argument(command, "NAME=VALUE", run_.params,
                     "NAME is the graph's parameter, or KERNEL.PARAMETER");
    }

    void add_run_flags(CLI::App *command)
    {
        add_params(command);
        add_ports(command);
        for (const runtime::RunFlag &flag : runtime::run_flags)
            if (flag.is_passed_on)
                pass_on(command, flag);
        pass_on(command, {"--monitor-fd", "N", ""})->group("");
        pass_on(command, {"--await-debugger", "", ""})->group("");
        command->add_flag("--debug", run_.debug, run_flag("--debug").help);
        const auto add_own = [&](const char *name, auto &value) {
            return add_value(command, name, value, run_flag(name).value, run_flag(name).help);
        };
        CLI::Option *ranks =
            add_own("--ranks", run_.ranks)->check(CLI::Range(1, static_cast<int>(graphs::limits::ranks)));
        add_own("--hostfile", run_.hostfile)->needs(ranks)->take_last();
        add_own("--profile", run_.profile)->needs(ranks);
        command->add_flag("--no-history", run_.unrecorded, "Keep this run out of `danbi runs`");
        add_value(command, "--sanitize", run_.sanitizer, "address|thread",
                  "Check the kernels for memory errors or data races")
            ->check(CLI::IsMember({"address", "thread"}));
        command->add_flag("--quiet", run_.quiet, run_flag("--quiet").help);
    }

    // Each of `verify` and `compare` varies one of --workers and --scheduler, and passes the other on.
    void add_trial_flags(CLI::App *command, const char *fixed_flag, double &seconds)
    {
        add_graph(command);
        add_params(command);
        add_ports(command);
        pass_on(command, run_flag(fixed_flag));
        pass_on(command, run_flag("--memory-limit"));
        const std::string help = fmt::format("Cut a run after this long; by default {}", seconds);
        add_value(command, "--seconds", seconds, "N", help.c_str())->check(up_to_a_million());
        command->add_flag("--json", run_.json, "Print the result as JSON");
        command->add_flag("--quiet", run_.quiet, "Print only the result, warnings and errors");
    }

    void add_verify()
    {
        CLI::App *command = add("verify", "Find the first item that differs between worker counts",
                                [&] { return verify_graph(run_, verify_); });
        add_list(command, "--workers", verify_.workers, "N,N,...", "The counts to run with; by default 1,2,8")
            ->check(CLI::Range(1, 4096));
        add_trial_flags(command, "--scheduler", verify_.limits.seconds);
        const auto keep = [this](const std::string &text) {
            verify_.limits.bytes = runtime::parse_size(text).value_or(0);
            if (verify_.limits.bytes == 0)
                throw Refusal("--keep takes a size such as 64M or 2G, not '" + text + "'");
        };
        command
            ->add_option_function<std::string>("--keep", keep,
                                               "How much of each output to compare; by default 512M in all")
            ->type_name("SIZE");
    }

    void add_compare()
    {
        CLI::App *command = add("compare", "Time a graph under each scheduler",
                                [&] { return compare_schedulers(run_, compare_); });
        add_list(command, "--schedulers", compare_.schedulers, "NAME,...", "By default, all")
            ->check(CLI::IsMember(advice::scheduler_names()));
        add_value(command, "--rounds", compare_.rounds, "N", "Take the median of so many runs; by default 3")
            ->check(CLI::Range(1, 1000));
        add_trial_flags(command, "--workers", compare_.seconds);
    }

    void add_advise()
    {
        CLI::App *command = add("advise", "Name a run's bottleneck, and predict other worker counts",
                                [&] { return advise(run_, advise_); });
        const CLI::Range worker_count(1, advice::most_workers);
        advice::Question &question = advise_.question;
        add_graph(command);
        add_value(command, "--stats", advise_.stats, "FILE REQUIRED",
                  "What `danbi run --workers 1 --stats FILE` wrote")
            ->required();
        add_params(command);
        add_ports(command);
        add_list(command, "--workers", question.workers, "N,N,...", "By default 1,2,4 and so on to 256")
            ->check(worker_count);
        add_value(command, "--scheduler", question.scheduler, "NAME", "The one to simulate");
        add_value(command, "--capacities-for", advise_.capacities_for, "N",
                  "Size the queues for so many workers")
            ->check(worker_count);
        add_list(command, "--faster", advise_.faster, "KERNEL[=FACTOR]", "What if it were twice as fast?");
        add_list(command, "--parallel", advise_.parallel, "KERNEL", "What if it were parallel?");
        add_list(command, "--collapse", advise_.collapsed, "KERNEL,KERNEL,...", "What if they were one?");
        add_value(command, "--line-ns", question.hardware.line_nanoseconds, "N",
                  "To move a cache line; by default 80")
            ->check(up_to_a_million());
        add_value(command, "--message-ns", advise_.message_nanoseconds, "N",
                  "To send a message; by default two lines")
            ->check(up_to_a_million());
        command->add_flag("--interrupts", question.hardware.interrupts,
                          "Messages reach a worker in the middle of a call");
        command->add_flag("--json", run_.json, "Print the advice as JSON");
    }

    void add_runs()
    {
        CLI::App *command = add("runs", "List, show and compare recorded runs", [&] { return runs(runs_); });
        add_argument(command, "ACTION", runs_.action, "list, show, changes, compare, pin, unpin or delete");
        add_argument(command, "RUN", runs_.ids, "A run's number, or `last`");
        command->add_option("--graph", runs_.graph, "Only runs of this .danbi file")->type_name("FILE");
        add_value(command, "--last", runs_.last, "N", "List this many; by default 20")
            ->check(CLI::Range(1, INT32_MAX));
        command->add_flag("--all", runs_.all, "List them all, or delete all that are not pinned");
        command->add_flag("--json", runs_.json, "Print JSON");
    }

    void add_export()
    {
        CLI::App *command = add("export", "Write a graph as a C project of its own",
                                [&] { return export_to(run_, folder_, as_library_); });
        add_graph(command);
        add_argument(command, "DIR", folder_, "A new folder, or an earlier export")->required();
        add_ports(command);
        command->add_flag("--library", as_library_,
                          "As a C library, whose host pushes and pops at the graph's own ports");
    }

    void add_draw()
    {
        CLI::App *command = add("draw", "Draw a graph as SVG, PNG, PDF or DOT", [&] { return draw(draw_); });
        add_argument(command, "GRAPH", draw_.graph, "The .danbi file")->required();
        add_value(command, "-o,--output", draw_.output, "FILE REQUIRED", "Its ending gives the format")
            ->required();
        add_value(command, "--stats", draw_.stats, "FILE", "Show this run's statistics as a heatmap");
        add_value(command, "--theme", draw_.theme, "light|dark", "The colours of a picture")
            ->check(CLI::IsMember({"light", "dark"}));
    }

    void add_fmt()
    {
        CLI::App *command = add("fmt", "Rewrite graphs as the editor would save them",
                                [&] { return format(graphs_, only_check_); });
        add_argument(command, "GRAPH", graphs_, "The .danbi files")->required();
        command->add_flag("--check", only_check_, "Change nothing, and exit with 1 if a file would change");
    }

    void add_merge()
    {
        CLI::App *command = add("merge", "Merge two versions of a graph, as Git's merge driver",
                                [&] { return merge(graphs_[0], graphs_[1], graphs_[2]); });
        add_argument(command, "GRAPH", graphs_, "Their ancestor, ours (which gets the result) and theirs")
            ->expected(3)
            ->required();
    }

    void add_upgrade()
    {
        CLI::App *command = add("upgrade", "Rewrite graphs and manifests in the newest format",
                                [&] { return upgrade(graphs_); });
        add_argument(command, "GRAPH", graphs_, "The .danbi or pack.toml files")->required();
    }

    void add_kernels()
    {
        CLI::App *command =
            add("kernels", "List the library's kernels, or describe one", [&] { return kernels(kernels_); });
        add_argument(command, "NAME", kernels_.name, "A pack, or a kernel such as flow.head");
        CLI::Option *json =
            command->add_flag("--json", kernels_.json, "Print all that the manifests say, as JSON");
        CLI::Option *markdown =
            command->add_flag("--markdown", kernels_.markdown, "Print it as a page of a manual")
                ->excludes(json);
        command
            ->add_option("--search", kernels_.search, "List those that these words find, as the palette does")
            ->type_name("WORDS")
            ->excludes(json, markdown);
    }

    void add_devices()
    {
        CLI::App *command = add("devices", "List the sound devices and radios that are there",
                                [&] { return devices(kernels_); });
        add_argument(command, "NAME", kernels_.name, "A pack, or a kernel such as audio.play");
        command->add_flag("--json", kernels_.json, "Print them as JSON");
    }

    void add_new()
    {
        CLI::App *command =
            add("new", "Start a graph or a pack", [&] { return create(run_.graph, is_pack_); });
        add_argument(command, "NAME", run_.graph, "The graph's file, or the pack's folder")->required();
        command->add_flag("--pack", is_pack_, "Start a pack of library kernels");
    }

    std::string folder_, socket_;
    bool as_library_ = false;
    bool lists_streams_ = false, lists_live_ = false;
    std::vector<std::string> graphs_;
    bool only_check_ = false;
    RunArguments run_;
    verify::Options verify_;
    compare::Options compare_;
    AdviseArguments advise_;
    RunsArguments runs_;
    DrawArguments draw_;
    KernelsArguments kernels_;
    bool is_pack_ = false;
};

} // namespace

int call_subcommand(int argc, char **argv)
{
    return CommandParser(argc > 1 ? argv[1] : "").call(argc, argv);
}

} // namespace danbi::cli
