// The dialogue of `danbi debug`: commands from standard input, and answers on standard error.
#pragma once

#include "app/services/debug_client/breakpoint.h"
#include "app/services/debug_client/line_buffer.h"
#include "app/services/debug_client/run_client.h"
#include "graphs/analysis/plan.h"

#include <functional>
#include <map>

namespace danbi::debug_client {

class Console {
public:
    enum class Ending {
        ended,       // the run has, or never began
        left,        // by `quit`, or at the end of the commands of an attached run
        mistake,     // in a script, or the socket is not a run's
        interrupted, // by Ctrl-C, where that cannot pause
    };

    // Gives the plan of the run, or throws a CommandError. `graph` is as the run has sent it.
    using PlanSource = std::function<graphs::Plan(const launch::GraphFiles &graph)>;

    // A run of our own was started paused. An attached one is paused now.
    Console(int socket, bool is_attached);

    Ending converse(const PlanSource &plan_source);

    // How the run said that it ended.
    std::optional<launch::RunStatus> status() const { return status_; }

private:
    struct Command {
        std::vector<std::string_view> names;
        std::string_view arguments;
        std::string_view help;
        void (Console::*obey)(std::string_view arguments);
    };
    struct Farewell {
        Ending ending;
    };

    static const std::vector<Command> &commands();
    static void say(std::string_view text);

    void greet(const PlanSource &plan_source);
    void obey_all();
    void obey(std::string_view line);
    std::optional<std::string> read_line();

    // These wait for the run, and throw a Farewell if it ends meanwhile.
    RunClient::Event next(RunClient::Deadline deadline = {}, int input = -1);
    template <class Answer>
    Answer await();
    launch::Items ask_for_items(const std::string &input, std::uint64_t first, std::uint64_t count);
    void catch_up();
    void step_once(const std::string &command);
    void pause_run();
    void run_freely(RunClient::Deadline deadline);
    const launch::Paused &pause() const;
    void show_pause();

    void step(std::string_view arguments);
    void resume(std::string_view arguments);
    void interrupt(std::string_view arguments);
    void add_breakpoint(std::string_view arguments);
    void delete_breakpoint(std::string_view arguments);
    void list_breakpoints(std::string_view arguments);
    template <std::string report(const launch::Paused &)>
    void list(std::string_view)
    {
        say(report(pause()));
    }
    void list_items(std::string_view arguments);
    void set(std::string_view arguments);
    void open_gdb(std::string_view arguments);
    void stop(std::string_view arguments);
    void quit(std::string_view arguments);
    void help(std::string_view arguments);

    RunClient client_;
    bool is_attached_;
    bool is_terminal_;
    graphs::Plan plan_;
    std::int64_t pid_ = 0;
    std::vector<launch::LiveParam> live_params_;
    std::optional<launch::Paused> pause_;
    std::optional<launch::RunStatus> status_;
    std::map<std::uint64_t, Breakpoint> breakpoints_;
    std::uint64_t last_breakpoint_ = 0;
    bool was_interrupted_ = false;
    LineBuffer lines_;
};

} // namespace danbi::debug_client
