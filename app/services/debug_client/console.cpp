// Reads the user's lines, and waits for the run's answers. The commands are in console_commands.cpp.
#include "app/services/debug_client/console.h"

#include "app/services/debug_client/parsing.h"
#include "app/services/debug_client/reports.h"
#include "app/services/debug_client/setting.h"
#include "app/services/debug_client/targets.h"
#include "graphs/model/names.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <utility>

#include <unistd.h>

namespace danbi::debug_client {
namespace {

using Kind = RunClient::Event::Kind;

constexpr std::chrono::seconds patience_for_hello{30};
constexpr auto prompt = "(danbi) ";

template <class Message>
const Message *as(const RunClient::Event &event)
{
    return event.kind == Kind::message ? std::get_if<Message>(&event.message) : nullptr;
}

} // namespace

Console::Console(int socket, bool is_attached)
    : client_(socket), is_attached_(is_attached), is_terminal_(isatty(STDIN_FILENO))
{}

// An attached run chooses much of the text, and must not be able to send the terminal codes.
void Console::say(std::string_view text)
{
    std::string line(text);
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' ' && c != '\n'; }, '?');
    std::fputs((line + '\n').c_str(), stderr);
}

Console::Ending Console::converse(const PlanSource &plan_source)
{
    try {
        greet(plan_source);
        obey_all();
        if (is_attached_ || is_terminal_)
            return Ending::left;
        delete_breakpoint("all");
        for (was_interrupted_ = false; !was_interrupted_;)
            run_freely({});
        return Ending::interrupted;
    } catch (const Farewell &farewell) {
        return farewell.ending;
    } catch (const CommandError &error) {
        say(fmt::format("danbi: error: {}", error.what()));
        return Ending::mistake;
    }
}

void Console::greet(const PlanSource &plan_source)
{
    const auto deadline =
        is_attached_ ? std::optional(std::chrono::steady_clock::now() + patience_for_hello) : std::nullopt;
    const RunClient::Event first = next(deadline);
    if (first.kind == Kind::interrupt)
        throw Farewell{Ending::interrupted};
    const auto *hello = as<launch::Hello>(first);
    if (!hello)
        throw CommandError("the program on this socket does not answer as a run does");
    if (hello->protocol != launch::protocol_version)
        throw CommandError(
            fmt::format("the run speaks version {} of the protocol, and this command version {}",
                        hello->protocol, launch::protocol_version));
    pid_ = hello->pid;
    live_params_ = hello->params;

    if (is_attached_) {
        client_.send("graph");
        plan_ = plan_source(await<launch::GraphFiles>());
        if (!pause_)
            pause_run();
    } else {
        plan_ = plan_source({});
        await<launch::Paused>();
    }
    show_pause();
    if (is_terminal_)
        say("`help` lists the commands.");
}

void Console::obey_all()
{
    std::string last_step;
    int number = 0;
    while (const std::optional<std::string> line = read_line()) {
        ++number;
        const std::string_view text = trimmed(*line);
        if (is_terminal_ && !text.empty())
            last_step = text.starts_with("step") || text.starts_with("s ") || text == "s" ? text : "";
        try {
            was_interrupted_ = false;
            obey(text.empty() ? last_step : text);
        } catch (const CommandError &error) {
            if (!is_terminal_)
                throw CommandError(fmt::format("line {}: {}", number, error.what()));
            say(fmt::format("error: {}", error.what()));
        }
    }
}

void Console::obey(std::string_view line)
{
    if (line.size() > LineBuffer::longest_line || line.find('\0') != std::string_view::npos)
        throw CommandError("this is not a line of commands in UTF-8, or in UTF-16 with a byte-order mark");
    const std::string_view word = take_word(line);
    if (word.empty() || word.starts_with('#'))
        return;
    std::vector<std::string_view> names;
    for (const Command &command : commands()) {
        if (std::ranges::count(command.names, word) > 0) {
            if (command.obey != &Console::set) // A value in quotes may hold a '#'.
                line = line.substr(0, line.starts_with('#') ? 0 : line.find(" #"));
            if (command.arguments.empty() && command.obey != &Console::help)
                expect_end(line);
            (this->*command.obey)(line);
            return;
        }
        names.push_back(command.names.front());
    }
    const std::string nearest = graphs::nearest_name(word, names);
    throw CommandError(fmt::format("there is no command '{}'{}", word,
                                   nearest.empty() ? "; `help` lists them" : graphs::did_you_mean(nearest)));
}

std::optional<std::string> Console::read_line()
{
    bool needs_prompt = true;
    for (;;) {
        if (std::optional<std::string> line = lines_.take())
            return line;
        if (is_terminal_ && std::exchange(needs_prompt, false))
            std::fputs(prompt, stderr);
        const RunClient::Event event = next({}, STDIN_FILENO);
        if (event.kind == Kind::input) {
            std::array<char, 4096> bytes;
            const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size());
            if (count <= 0 && is_terminal_)
                say("");
            lines_.add({bytes.data(), static_cast<std::size_t>(std::max<ssize_t>(count, 0))});
            if (count <= 0)
                return lines_.take();
        } else if (event.kind == Kind::interrupt && !is_terminal_) {
            throw Farewell{Ending::interrupted};
        } else if (event.kind == Kind::interrupt) {
            say("\n`quit` or Ctrl-D leaves.");
            needs_prompt = true;
        } else if (as<launch::Paused>(event) || as<launch::Resumed>(event)) {
            say(pause_ ? '\n' + capitalised(pause_->message) : "\nAnother viewer has resumed the run.");
            needs_prompt = true;
        }
    }
}

RunClient::Event Console::next(RunClient::Deadline deadline, int input)
{
    RunClient::Event event = client_.next(deadline, input);
    if (const auto *end = as<launch::End>(event))
        status_ = end->stats.status;
    if (status_ || event.kind == Kind::closed)
        throw Farewell{Ending::ended};
    if (const auto *refused = as<launch::Refused>(event))
        throw CommandError(refused->message);
    if (const auto *paused = as<launch::Paused>(event))
        pause_ = *paused;
    else if (as<launch::Resumed>(event))
        pause_.reset();
    else if (const auto *changed = as<launch::Changed>(event))
        take_changes(live_params_, *changed);
    if (!is_attached_)
        return event; // our own run says the rest on standard error itself
    if (const auto *warning = as<launch::Warning>(event))
        say("warning: " + warning->message);
    else if (const auto *failure = as<launch::Failure>(event))
        say("error: " + failure->kernel + ": " + failure->message);
    else if (const auto *deadlock = as<launch::Deadlock>(event))
        say("error: " + deadlock->message);
    return event;
}

// The first Ctrl-C only ends a repeated step, since the answer is on its way.
template <class Answer>
Answer Console::await()
{
    for (;;) {
        const RunClient::Event event = next();
        if (const Answer *answer = as<Answer>(event))
            return *answer;
        if (event.kind == Kind::interrupt && std::exchange(was_interrupted_, true))
            throw Farewell{Ending::interrupted};
    }
}

launch::Items Console::ask_for_items(const std::string &input, std::uint64_t first, std::uint64_t count)
{
    client_.send(fmt::format("items {} {} {}", input, first, count));
    return await<launch::Items>();
}

// The run obeys in order, so once it has answered this, it has answered all that went before.
void Console::catch_up()
{
    client_.send("graph");
    await<launch::GraphFiles>();
}

void Console::step_once(const std::string &command)
{
    client_.send(command);
    await<launch::Paused>();
}

// A breakpoint may be hit just now, and then two pauses come.
void Console::pause_run()
{
    client_.send("pause");
    await<launch::Paused>();
    catch_up();
}

void Console::run_freely(RunClient::Deadline deadline)
{
    if (pause_)
        client_.send("resume");
    for (;;) {
        const RunClient::Event event = next(deadline);
        if (as<launch::Paused>(event))
            return;
        if (event.kind != Kind::message) {
            was_interrupted_ = event.kind == Kind::interrupt;
            pause_run();
            return;
        }
    }
}

const launch::Paused &Console::pause() const
{
    if (!pause_)
        throw CommandError("the run is not paused; `pause` pauses it");
    return *pause_;
}

void Console::show_pause()
{
    const launch::Paused shown = pause();
    say(capitalised(shown.message));
    if (const auto hit = breakpoints_.find(shown.breakpoint.value_or(0)); hit != breakpoints_.end()) {
        say(fmt::format("Breakpoint {}: {}", hit->first, hit->second.text()));
        if (shown.item) {
            const graphs::PlanQueue &queue = find_queue(plan_, hit->second.target);
            say(items_report(shown, ask_for_items(queue.to.text(), *shown.item, 1), queue.type,
                             plan_.records));
        }
    }
    if (!shown.firings.empty())
        say(waits_report(shown));
}

} // namespace danbi::debug_client
