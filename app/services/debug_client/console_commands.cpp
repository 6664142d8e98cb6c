// What each command of `danbi debug` does.
#include "app/services/debug_client/console.h"

#include "app/services/debug_client/gdb.h"
#include "app/services/debug_client/parsing.h"
#include "app/services/debug_client/pause_text.h"
#include "app/services/debug_client/reports.h"
#include "app/services/debug_client/setting.h"
#include "app/services/debug_client/targets.h"
#include "app/services/launch/socket.h"

#include <fmt/format.h>

namespace danbi::debug_client {
namespace {

constexpr std::uint64_t usual_items = 20;
constexpr double longest_wait = 1e6;

bool starts_with_digit(std::string_view text)
{
    return !text.empty() && text.front() >= '0' && text.front() <= '9';
}

} // namespace

const std::vector<Console::Command> &Console::commands()
{
    static const std::vector<Command> all{
        {{"step", "s"},
         "[firing|op] [KERNEL] [TIMES]",
         "Let one firing end, or one reserve or commit happen",
         &Console::step},
        {{"continue", "c", "resume", "run"},
         "[SECONDS]",
         "Run until a breakpoint, Ctrl-C or the end, or for so long",
         &Console::resume},
        {{"pause"}, "", "Pause a run that another viewer has resumed", &Console::interrupt},
        {{"break", "b"}, "WHERE", "Set a breakpoint; see below", &Console::add_breakpoint},
        {{"delete", "d"}, "NUMBER|all", "Remove a breakpoint", &Console::delete_breakpoint},
        {{"breakpoints"}, "", "List the breakpoints", &Console::list_breakpoints},
        {{"firings", "f"},
         "",
         "List each firing in flight, with its reservations",
         &Console::list<firings_report>},
        {{"kernels"}, "", "List the kernels, and how often each has fired", &Console::list<kernels_report>},
        {{"queues"},
         "",
         "List what each queue was given, has passed on and holds",
         &Console::list<queues_report>},
        {{"items", "i", "print", "p"}, "QUEUE [[FIRST] COUNT]", "Show a queue's items", &Console::list_items},
        {{"set"}, "[NAME=VALUE...]", "Change live parameters together, or list them", &Console::set},
        {{"gdb"}, "KERNEL", "Open the run in gdb, at the kernel's next call", &Console::open_gdb},
        {{"stop"}, "", "End the sources, and let the queues drain", &Console::stop},
        {{"quit", "q", "exit"}, "", "Cancel the run, or leave an attached one running", &Console::quit},
        {{"help", "h", "?"}, "", "Print this", &Console::help},
    };
    return all;
}

void Console::step(std::string_view arguments)
{
    std::string_view word = take_word(arguments);
    std::string command = word == "op" ? "step op" : "step firing";
    if (word == "op" || word == "firing")
        word = take_word(arguments);
    if (!word.empty() && !starts_with_digit(word)) {
        command += ' ' + find_kernel(plan_, word).name;
        word = take_word(arguments);
    }
    const std::uint64_t times = word.empty() ? 1 : to_count(word, "a number of steps");
    expect_end(arguments);
    for (std::uint64_t made = 0; made < times && !was_interrupted_; ++made) {
        step_once(command);
        if (pause().reason != launch::Paused::Reason::step)
            break;
    }
    show_pause();
}

void Console::resume(std::string_view arguments)
{
    using namespace std::chrono;
    RunClient::Deadline deadline;
    if (const std::string_view text = trimmed(arguments); !text.empty()) {
        const double seconds = parse_number<double>(text).value_or(-1);
        if (!(seconds >= 0 && seconds <= longest_wait)) // NOLINT(readability-simplify-boolean-expr): nan
            throw CommandError(fmt::format("expected a number of seconds, not '{}'", text));
        deadline = steady_clock::now() + duration_cast<nanoseconds>(duration<double>(seconds));
    }
    run_freely(deadline);
    show_pause();
}

void Console::interrupt(std::string_view)
{
    if (!pause_)
        pause_run();
    show_pause();
}

void Console::add_breakpoint(std::string_view arguments)
{
    const Breakpoint breakpoint = parse_breakpoint(plan_, arguments);
    client_.send(breakpoint.command(++last_breakpoint_));
    catch_up();
    breakpoints_.emplace(last_breakpoint_, breakpoint);
    say(fmt::format("Set breakpoint {}: {}", last_breakpoint_, breakpoint.text()));
}

void Console::delete_breakpoint(std::string_view arguments)
{
    const std::string_view word = trimmed(arguments);
    const std::uint64_t wanted = word == "all" ? 0 : to_count(word, "a breakpoint's number, or all");
    if (word != "all" && !breakpoints_.contains(wanted))
        throw CommandError(fmt::format("there is no breakpoint {}; `breakpoints` lists them", wanted));
    std::erase_if(breakpoints_, [&](const auto &each) {
        const bool goes = wanted == 0 || each.first == wanted;
        if (goes)
            client_.send(fmt::format("delete {}", each.first));
        return goes;
    });
}

void Console::list_breakpoints(std::string_view)
{
    Rows rows;
    for (const auto &[id, breakpoint] : breakpoints_)
        rows.push_back({std::to_string(id), breakpoint.text()});
    say(rows.empty() ? "  No breakpoint is set." : table_text(rows));
}

void Console::list_items(std::string_view arguments)
{
    const graphs::PlanQueue &queue = find_queue(plan_, take_word(arguments));
    const std::string input = queue.to.text();
    const launch::QueueStats *found = queue_into(pause().stats, input);
    if (!found)
        throw CommandError("the run has no queue into " + input);
    const launch::QueueStats stats = *found;

    std::uint64_t first = stats.popped, count = usual_items;
    if (const std::string_view word = take_word(arguments); !arguments.empty()) {
        first = to_count(word, "an item's number");
        count = to_count(arguments, "a number of items");
    } else if (!word.empty()) {
        count = to_count(word, "a number of items");
    }
    say(stats.left == 0 ? fmt::format("{} is empty.", input)
                        : fmt::format("{} holds {} of {}: items {} to {}, of type {}.", input, stats.left,
                                      stats.capacity, stats.popped, stats.pushed - 1, queue.type));
    if (const launch::Items items = ask_for_items(input, first, count); !items.bytes.empty())
        say(items_report(pause(), items, queue.type, plan_.records));
    for (const Claim &claim : claims_on(pause(), input))
        if (claim.kind == Claim::Kind::pushed && claim.end > claim.first)
            say(fmt::format("  {} is writing from item {} to item {}.", claim.holder, claim.first,
                            claim.end - 1));
}

void Console::set(std::string_view arguments)
{
    std::vector<launch::Assignment> values;
    try {
        values = param_value::split_assignments(arguments);
    } catch (const param_value::Fault &fault) {
        throw CommandError(fault.what());
    }
    client_.send(launch::set_command(values));
    catch_up();
    std::vector<launch::LiveParam> shown = live_params_;
    std::erase_if(shown, [&](const launch::LiveParam &param) {
        return !values.empty() && std::ranges::count(values, param.name, &launch::Assignment::name) == 0;
    });
    say(live_params_report(shown));
}

void Console::open_gdb(std::string_view arguments)
{
    const launch::CommandLine command = gdb_command(pid_, plan_, trimmed(arguments));
    client_.send("allow-debugger");
    catch_up();
    const bool is_here = !is_attached_ || launch::peer_of(client_.socket()) == pid_;
    if (!is_terminal_ || !is_here) {
        say(fmt::format("Run this {}, and then `continue` here:\n  {}",
                        is_here ? "in a terminal" : "on the run's machine", shell_text(command)));
        return;
    }
    run_gdb_here(command, pid_, [this] { client_.send("resume"); });
    client_.forget_interrupts(); // they were for gdb
    pause_run();
    show_pause();
}

void Console::stop(std::string_view)
{
    delete_breakpoint("all");
    client_.send("stop");
    pause_.reset();
    run_freely({});
    show_pause();
}

void Console::quit(std::string_view)
{
    throw Farewell{Ending::left};
}

void Console::help(std::string_view)
{
    Rows rows;
    for (const Command &command : commands())
        rows.push_back({fmt::format("{} {}", command.names.front(), command.arguments),
                        command.names.size() > 1 ? std::string(command.names[1]) : "",
                        std::string(command.help)});
    say(table_text(rows));
    say("\nA QUEUE is named by the input that it feeds, such as merge.in. A breakpoint's WHERE is one of:");
    say(table_text(
        {{"KERNEL firing N", "Before that firing, counted from 0"},
         {"QUEUE full", "When a commit leaves too little room for a firing"},
         {"QUEUE empty", "When a commit leaves too few items for a firing"},
         {"QUEUE if CONDITION", "When such an item comes: value > 3, or re > 0 && (im < 0 || im > 1)"}}));
    say("\nOn a terminal, an empty line repeats a step.");
}

} // namespace danbi::debug_client
