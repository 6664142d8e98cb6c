// The danbi command: reads the arguments and calls one subcommand.
#include "app/cli/commands.h"
#include "app/cli/debug.h"
#include "app/cli/messages.h"
#include "app/services/advice/simulation.h"
#include "graphs/model/limits.h"
#include "graphs/model/names.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <cmath>
#include <csignal>

#include <fcntl.h>
#include <unistd.h>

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

class CommandParser {
public:
    CommandParser()
    {
        app_.set_version_flag("--version", "danbi " DANBI_VERSION, "Print the version and exit");
        app_.require_subcommand(0, 1);
        add_check();
        add_graph(add("stubs", "Write the missing kernel files", [&] { return stubs(graph_); }), graph_);
        add_run();
        add_debug();
        add_verify();
        add_compare();
        add_advise();
        add_runs();
        add_export();
        add_draw();
        add_fmt();
        add_upgrade();
        add_kernels();
        add_new();
    }

    int call(int argc, char **argv)
    {
        if (argc > 1 && argv[1][0] != '-' && !is_subcommand(argv[1]))
            return bad_input;
        try {
            app_.parse(argc, argv);
        } catch (const CLI::Success &request) {
            return app_.exit(request);
        } catch (const CLI::ParseError &fault) {
            const auto chosen = app_.get_subcommands();
            say_error(fault.what());
            say("Try `danbi " + (chosen.empty() ? "" : chosen.front()->get_name() + ' ') + "--help`.");
            return bad_input;
        }
        if (action_)
            return action_();
        say(app_.help());
        return bad_input;
    }

private:
    bool is_subcommand(const std::string &word) const
    {
        if (std::ranges::find(names_, word) != names_.end())
            return true;
        const std::string nearest =
            word.ends_with(".danbi") ? "run " + word : graphs::nearest_name(word, names_);
        say_error("there is no command '" + word + "'; " +
                  (nearest.empty() ? "`danbi --help` lists them" : "did you mean `danbi " + nearest + "`?"));
        return false;
    }

    CLI::App *add(const char *name, const char *summary, const std::function<int()> &action)
    {
        names_.emplace_back(name);
        return app_.add_subcommand(name, summary)->callback([this, action] { action_ = action; });
    }

    static void add_graph(CLI::App *command, std::string &file)
    {
        command->add_option("GRAPH", file, "The .danbi file")->required()->type_name("");
    }

    static void add_params(CLI::App *command, std::vector<std::string> &params)
    {
        const auto keep = [&params](const std::string &assignment) { params.push_back(assignment); };
        command->add_option_function<std::string>("--param", keep, "Override one of the graph's parameters")
            ->trigger_on_parse()
            ->type_name("NAME=VALUE");
    }

    template <typename Value>
    static CLI::Option *add_list(CLI::App *command, const char *flag, std::vector<Value> &values,
                                 const char *form, const char *help)
    {
        return command->add_option(flag, values, help)
            ->delimiter(',')
            ->allow_extra_args(false)
            ->option_text(form);
    }

    void add_check()
    {
        CLI::App *command =
            add("check", "Report every problem of a graph", [&] { return check(graph_, run_.params); });
        add_graph(command, graph_);
        add_params(command, run_.params);
    }

    CLI::Option *pass_on(CLI::App *command, const std::string &flag, const char *value_name, const char *help)
    {
        const auto keep = [this, flag](const std::string &value) {
            run_.passed_on.insert(run_.passed_on.end(), {flag, value});
        };
        return command->add_option_function<std::string>(flag, keep, help)
            ->take_last()
            ->type_name(value_name);
    }

    void add_run()
    {
        CLI::App *command =
            add("run", "Check a graph, compile what changed, and run it", [&] { return run(run_); });
        add_graph(command, run_.graph);
        add_run_flags(command);
        CLI::Option *ranks =
            command->add_option("--ranks", run_.ranks, "Run as N processes, which mpirun starts")
                ->check(CLI::Range(1, static_cast<int>(graphs::limits::ranks)))
                ->option_text("N");
        pass_on(command, "--hostfile", "FILE", "With --ranks, the machines, as mpirun takes them")
            ->needs(ranks)
            ->option_text("FILE");
        command
            ->add_option("--profile", run_.profile,
                         "With --ranks, place kernels by this --stats file; by default, by the last run")
            ->needs(ranks)
            ->option_text("FILE");
    }

    void add_debug()
    {
        CLI::App *command = add("debug", "Step through a run, by commands on standard input",
                                [&] { return debug_run(debug_, run_); });
        command->add_option("GRAPH", run_.graph, "The .danbi file")->type_name("");
        command->add_option("--attach", debug_.socket, "Step a run that was started with --listen instead")
            ->type_name("SOCKET");
        command->add_option("--input", debug_.input, "The graph's standard input; by default it is empty")
            ->type_name("FILE");
        add_run_flags(command);
        command->footer("The command `help` lists the commands. Standard output stays the graph's.");
    }

    void add_run_flags(CLI::App *command)
    {
        add_params(command, run_.params);
        pass_on(command, "--workers", "N", "Worker threads; by default, one for each usable core");
        pass_on(command, "--scheduler", "NAME", "How workers choose the next kernel");
        command->add_flag_callback(
            "--strict", [&] { run_.passed_on.emplace_back("--strict"); }, "Never grow a queue");
        pass_on(command, "--memory-limit", "SIZE", "For all queues together, such as 64M");
        pass_on(command, "--stats", "FILE", "Write the run's statistics as JSON");
        pass_on(command, "--trace", "FILE", "Write every call as a trace that Perfetto opens");
        command->add_flag("--no-history", run_.unrecorded, "Keep this run out of `danbi runs`");
        command->add_option("--sanitize", run_.sanitizer, "Check the kernels for memory errors or data races")
            ->check(CLI::IsMember({"address", "thread"}))
            ->option_text("address|thread");
        command->add_flag("--quiet", run_.quiet, "Print only warnings and errors");
        pass_on(command, "--listen", "SOCKET", "Let the editor or `danbi debug` attach at this path");
        command->add_flag_callback(
            "--paused", [&] { run_.passed_on.emplace_back("--paused"); },
            "Wait for a viewer before the first firing");
        pass_on(command, "--monitor-fd", "N", "")->group("");
    }

    void add_verify()
    {
        CLI::App *command = add("verify", "Find the first item that differs between worker counts",
                                [&] { return verify_graph(run_, verify_); });
        add_graph(command, run_.graph);
        add_params(command, run_.params);
        add_list(command, "--workers", verify_.workers, "N,N,...", "The counts to run with; by default 1,2,8")
            ->check(CLI::Range(1, 4096));
        pass_on(command, "--scheduler", "NAME", "How workers choose the next kernel");
        pass_on(command, "--memory-limit", "SIZE", "For all queues together, such as 64M");
        command->add_option("--seconds", verify_.seconds, "Cut a run after this long; by default 10")
            ->check(up_to_a_million())
            ->option_text("N");
        command
            ->add_option("--keep", verify_.keep, "How much of each output to compare; by default 512M in all")
            ->type_name("SIZE");
        command->add_flag("--json", verify_.json, "Print the result as JSON");
        command->add_flag("--quiet", run_.quiet, "Print only the result, warnings and errors");
    }

    void add_compare()
    {
        CLI::App *command = add("compare", "Time a graph under each scheduler",
                                [&] { return compare_schedulers(run_, compare_); });
        add_graph(command, run_.graph);
        add_params(command, run_.params);
        add_list(command, "--schedulers", compare_.schedulers, "NAME,...", "By default, all")
            ->check(CLI::IsMember(advice::scheduler_names()));
        pass_on(command, "--workers", "N", "Worker threads; by default, one for each usable core");
        pass_on(command, "--memory-limit", "SIZE", "For all queues together, such as 64M");
        command->add_option("--rounds", compare_.rounds, "Take the median of so many runs; by default 3")
            ->check(CLI::Range(1, 1000))
            ->option_text("N");
        command->add_option("--seconds", compare_.seconds, "Cut a run after this long; by default 3")
            ->check(up_to_a_million())
            ->option_text("N");
        command->add_flag("--json", compare_.json, "Print the result as JSON");
        command->add_flag("--quiet", run_.quiet, "Print only the result, warnings and errors");
    }

    void add_advise()
    {
        CLI::App *command = add("advise", "Name a run's bottleneck, and predict other worker counts",
                                [&] { return advise(run_, advise_); });
        const CLI::Range worker_count(1, advice::most_workers);
        add_graph(command, run_.graph);
        command->add_option("--stats", advise_.stats, "What `danbi run --workers 1 --stats FILE` wrote")
            ->required()
            ->type_name("FILE");
        add_params(command, run_.params);
        add_list(command, "--workers", advise_.workers, "N,N,...", "By default 1,2,4 and so on to 256")
            ->check(worker_count);
        command->add_option("--scheduler", advise_.scheduler, "The one to simulate")->type_name("NAME");
        command->add_option("--capacities-for", advise_.capacities_for, "Size the queues for so many workers")
            ->check(worker_count)
            ->option_text("N");
        add_list(command, "--faster", advise_.faster, "KERNEL[=FACTOR]", "What if it were twice as fast?");
        add_list(command, "--parallel", advise_.parallel, "KERNEL", "What if it were parallel?");
        add_list(command, "--collapse", advise_.collapsed, "KERNEL,KERNEL,...", "What if they were one?");
        command->add_option("--line-ns", advise_.line_nanoseconds, "To move a cache line; by default 80")
            ->check(up_to_a_million())
            ->option_text("N");
        command
            ->add_option("--message-ns", advise_.message_nanoseconds,
                         "To send a message; by default two lines")
            ->check(up_to_a_million())
            ->option_text("N");
        command->add_flag("--interrupts", advise_.interrupts,
                          "Messages reach a worker in the middle of a call");
        command->add_flag("--json", advise_.json, "Print the advice as JSON");
    }

    void add_runs()
    {
        CLI::App *command = add("runs", "List, show and compare recorded runs", [&] { return runs(runs_); });
        command->add_option("ACTION", runs_.action, "list, show, compare, pin, unpin or delete")
            ->type_name("");
        command->add_option("RUN", runs_.ids, "A run's number, or `last`")->type_name("");
        command->add_option("--graph", runs_.graph, "Only runs of this .danbi file")->type_name("FILE");
        command->add_option("--last", runs_.last, "List this many; by default 20")
            ->check(CLI::Range(1, INT32_MAX))
            ->option_text("N");
        command->add_flag("--all", runs_.all, "List them all, or delete all that are not pinned");
        command->add_flag("--json", runs_.json, "Print JSON");
    }

    void add_export()
    {
        CLI::App *command = add("export", "Write a graph as a C project of its own",
                                [&] { return export_to(graph_, folder_, as_library_); });
        add_graph(command, graph_);
        command->add_option("DIR", folder_, "A new folder, or an earlier export")->required()->type_name("");
        command->add_flag("--library", as_library_,
                          "As a C library, whose host pushes and pops at the graph's own ports");
    }

    void add_draw()
    {
        CLI::App *command = add("draw", "Draw a graph as SVG, PNG, PDF or DOT", [&] { return draw(draw_); });
        add_graph(command, draw_.graph);
        command->add_option("-o,--output", draw_.output, "Its ending gives the format")
            ->required()
            ->type_name("FILE");
        command->add_option("--stats", draw_.stats, "Show this run's statistics as a heatmap")
            ->type_name("FILE");
        command->add_option("--theme", draw_.theme, "The colours of a picture")
            ->check(CLI::IsMember({"light", "dark"}))
            ->option_text("light|dark");
    }

    void add_fmt()
    {
        CLI::App *command = add("fmt", "Rewrite graphs as the editor would save them",
                                [&] { return format(graphs_, only_check_); });
        command->add_option("GRAPH", graphs_, "The .danbi files")->required()->type_name("");
        command->add_flag("--check", only_check_, "Change nothing, and exit with 1 if a file would change");
    }

    void add_upgrade()
    {
        CLI::App *command = add("upgrade", "Rewrite graphs and manifests in the newest format",
                                [&] { return upgrade(graphs_); });
        command->add_option("GRAPH", graphs_, "The .danbi or pack.toml files")->required()->type_name("");
    }

    void add_kernels()
    {
        CLI::App *command =
            add("kernels", "List the library's kernels, or describe one", [&] { return kernels(kernels_); });
        command->add_option("NAME", kernels_.name, "A pack, or a kernel such as flow.head")->type_name("");
        CLI::Option *json =
            command->add_flag("--json", kernels_.json, "Print all that the manifests say, as JSON");
        command->add_flag("--markdown", kernels_.markdown, "Print it as a page of a manual")->excludes(json);
    }

    void add_new()
    {
        CLI::App *command = add("new", "Start a graph or a pack", [&] { return create(graph_, is_pack_); });
        command->add_option("NAME", graph_, "The graph's file, or the pack's folder")
            ->required()
            ->type_name("");
        command->add_flag("--pack", is_pack_, "Start a pack of library kernels");
    }

    CLI::App app_{"Checks, runs, draws and exports DANBI stream graphs.", "danbi"};
    std::vector<std::string_view> names_;
    std::function<int()> action_;
    std::string graph_;
    std::string folder_;
    bool as_library_ = false;
    std::vector<std::string> graphs_;
    bool only_check_ = false;
    RunArguments run_;
    DebugArguments debug_;
    VerifyArguments verify_;
    CompareArguments compare_;
    AdviseArguments advise_;
    RunsArguments runs_;
    DrawArguments draw_;
    KernelsArguments kernels_;
    bool is_pack_ = false;
};

// A file that is opened later must not take the place of a closed standard stream. The stand-in is open
// the wrong way round, so using it fails as it did before.
void hold_closed_streams()
{
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

} // namespace
} // namespace danbi::cli

int main(int argc, char **argv)
{
    using namespace danbi::cli;
    hold_closed_streams();
    std::signal(SIGCHLD, SIG_DFL); // if it came ignored, no compiler could be waited for
    try {
        if (argc == 2 && argv[1] == std::string_view("record-run")) // for programs, so no help lists it
            return record_run();
        const int status = CommandParser().call(argc, argv);
        if (std::fflush(stdout) != 0 || std::ferror(stdout))
            throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
        return status;
    } catch (const std::bad_alloc &) {
        say_error("out of memory");
        return bad_input;
    } catch (const std::exception &fault) {
        say_error(fault.what());
        return bad_input;
    }
}
