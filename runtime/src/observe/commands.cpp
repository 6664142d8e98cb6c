#include "observe/commands.h"

#include "base/json_object.h"
#include "base/sizes.h"
#include "execution/kernel.h"
#include "execution/run.h"
#include "observe/live_params.h"
#include "observe/observed_run.h"
#include "observe/stepper.h"

#include <sys/prctl.h>

#include <algorithm>
#include <cmath>

namespace danbi::runtime {

namespace {

constexpr std::size_t most_probes = 64;

// Parses a command from left to right. A word that is missing or wrong throws Error.
class Words {
public:
    Words(std::string_view line, const Run &run) : rest_(line), run_(run) {}

    bool at_end() const { return rest_.find_first_not_of(' ') == rest_.npos; }

    std::string_view word(const char *what)
    {
        if (at_end())
            throw Error(exit_invalid, "the command lacks ", what);
        rest_.remove_prefix(rest_.find_first_not_of(' '));
        const std::string_view word = rest_.substr(0, rest_.find(' '));
        rest_.remove_prefix(word.size());
        return word;
    }

    std::size_t choice(std::initializer_list<std::string_view> choices)
    {
        std::string listed;
        for (const std::string_view choice : choices)
            listed += concat(listed.empty() ? "'" : " or '", choice, "'");
        const std::string_view given = word(listed.c_str());
        const auto *found = std::ranges::find(choices, given);
        if (found == choices.end())
            throw Error(exit_invalid, "the command takes ", listed, ", not '", given, "'");
        return static_cast<std::size_t>(found - choices.begin());
    }

    std::uint64_t number(const char *what)
    {
        const std::string_view text = word(what);
        if (const auto number = parse_number<std::uint64_t>(text))
            return *number;
        throw Error(exit_invalid, what, " is a whole number, not '", text, "'");
    }

    double rate()
    {
        const std::string_view text = word("a sample rate");
        if (const auto rate = parse_number<double>(text); rate && std::isfinite(*rate) && *rate >= 0)
            return *rate;
        throw Error(exit_invalid, "'", text, "' is not a sample rate");
    }

    const Kernel &kernel()
    {
        const std::string_view name = word("a kernel");
        const auto found = std::ranges::find(run_.kernels, name, &Kernel::name);
        if (found == run_.kernels.end())
            throw Error(exit_invalid, "there is no kernel '", name, "'");
        return **found;
    }

    const Queue &queue()
    {
        const std::string_view name = word("a queue");
        const auto found = std::ranges::find(run_.queues, name, &Queue::to);
        if (found == run_.queues.end())
            throw Error(exit_invalid, "no queue leads to '", name, "'");
        return *found;
    }

    std::string_view all_left() { return std::exchange(rest_, {}); }

    void end()
    {
        if (!at_end())
            throw Error(exit_invalid, "the command goes on after its end, with '", word(""), "'");
    }

private:
    std::string_view rest_;
    const Run &run_;
};

Breakpoint read_breakpoint(Words &words)
{
    Breakpoint breakpoint{.id = words.number("an ID")};
    breakpoint.kind = static_cast<Breakpoint::Kind>(words.choice({"firing", "full", "empty", "item"}));
    if (breakpoint.kind == Breakpoint::Kind::firing) {
        breakpoint.kernel = &words.kernel();
        breakpoint.firing = words.number("a firing's number");
    } else {
        breakpoint.queue = &words.queue();
    }
    if (breakpoint.kind == Breakpoint::Kind::item) {
        breakpoint.condition = words.all_left();
        breakpoint.test = item_condition(breakpoint.queue->ring->item_size, breakpoint.condition);
    }
    words.end();
    return breakpoint;
}

void step(Words &words, Stepper &stepper)
{
    const auto stride = static_cast<Stride>(words.choice({"op", "firing"}));
    const Kernel *kernel = words.at_end() ? nullptr : &words.kernel();
    words.end();
    stepper.step(stride, kernel);
}

void show_items(Words &words, Client &client, Stepper &stepper)
{
    const Queue &queue = words.queue();
    const std::uint64_t first = words.number("the first item");
    const std::uint64_t count = words.number("a count");
    words.end();
    if (!stepper.is_paused())
        throw Error(exit_invalid, "the run is not paused; pause it to see a queue's items");
    client.connection.send(
        items_json(JsonObject("items").text("to", queue.to), stepper.items(queue, first, count)));
}

void make_room_for_probe(std::uint64_t id, Client &client)
{
    client.probes.erase(id);
    client.sweeps.erase(id);
    if (client.probes.size() + client.sweeps.size() == most_probes)
        throw Error(exit_invalid, "a viewer has at most ", most_probes, " probes");
}

void add_probe(Words &words, Client &client)
{
    const std::uint64_t id = words.number("an ID");
    const Queue &queue = words.queue();
    const std::uint64_t count = words.number("a count");
    const std::uint64_t align = words.number("an alignment");
    words.end();
    make_room_for_probe(id, client);
    client.probes.try_emplace(id, queue, count, align);
}

Sweep::Trigger read_trigger(Words &words, std::size_t item_size, bool is_single)
{
    Sweep::Trigger trigger{.is_single = is_single};
    trigger.before = words.number("a count of frames");
    trigger.channel = words.number("a channel");
    const std::uint64_t offset = words.number("an offset");
    trigger.elements = words.number("a count of numbers");
    trigger.step = words.number("a step");
    if (trigger.elements == 0 || trigger.step == 0 || trigger.elements > item_size / trigger.step)
        throw Error(exit_invalid, "an item of ", counted(item_size, "byte"), " has no such numbers");
    const std::size_t room = item_size - (trigger.elements - 1) * trigger.step;
    const std::string_view type = words.word("a type");
    const bool rises = words.choice({"falling", "rising"}) == 1;
    trigger.fires = item_test(room, offset, type, rises ? ">=" : "<=", words.word("a level"));
    trigger.arms = item_test(room, offset, type, rises ? "<" : ">", words.word("a level that arms"));
    return trigger;
}

void add_sweep(Words &words, Client &client)
{
    const std::uint64_t id = words.number("an ID");
    const std::uint64_t frames = words.number("a count of frames");
    std::vector<Sweep::Source> sources;
    std::size_t next = 0;
    while (next == 0) {
        sources.push_back({&words.queue(), words.number("a count of channels"), words.rate()});
        next = words.choice({"and", "free", "normal", "single"});
    }
    std::optional<Sweep::Trigger> trigger;
    if (next > 1)
        trigger = read_trigger(words, sources[0].queue->ring->item_size, next == 3);
    words.end();
    make_room_for_probe(id, client);
    client.sweeps.try_emplace(id, frames, sources, std::move(trigger));
}

void set_params(std::string_view assignments, ObservedRun &engine)
{
    try {
        const std::vector<Assignment> list = param_value::split_assignments(assignments);
        if (engine.live_params)
            engine.live_params->set(list);
        else if (!list.empty())
            throw Error(exit_invalid, "cannot set '", list.front().name, "': nothing in this graph is live");
    } catch (const param_value::Fault &fault) {
        throw Error(exit_invalid, fault.what());
    }
}

void execute_or_throw(std::string_view line, Client &client, ObservedRun &engine,
                      const std::vector<GraphFile> &files)
{
    if (line.size() > Connection::limit_for(line))
        throw Error(exit_invalid, "a command has at most ", Connection::limit_for(line), " bytes");
    if (Connection::is_set(line))
        return set_params(line.substr(std::size("set") - 1), engine);
    Words words(line, engine.run());
    Stepper &stepper = engine.stepper();
    const std::string_view command = words.word("a name");
    const auto is_bare = [&](std::string_view name) { return command == name && (words.end(), true); };
    client.controls_run =
        client.controls_run || command == "pause" || command == "step" || command == "break";
    if (is_bare("graph")) {
        client.connection.send(graph_json(files));
    } else if (is_bare("pause")) {
        stepper.pause();
    } else if (is_bare("resume")) {
        stepper.resume();
    } else if (is_bare("allow-debugger")) {
        prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY); // This fails harmlessly where ptrace is unrestricted.
    } else if (command == "calls") {
        client.wants_calls = words.choice({"off", "on"}) == 1;
    } else if (command == "step") {
        step(words, stepper);
    } else if (command == "break") {
        stepper.set(read_breakpoint(words));
    } else if (command == "delete") {
        if (const std::uint64_t id = words.number("an ID"); !stepper.remove(id))
            throw Error(exit_invalid, "there is no breakpoint ", id);
    } else if (command == "items") {
        show_items(words, client, stepper);
    } else if (command == "probe") {
        add_probe(words, client);
    } else if (command == "sweep") {
        add_sweep(words, client);
    } else if (command == "unprobe") {
        const std::uint64_t id = words.number("an ID");
        client.probes.erase(id);
        client.sweeps.erase(id);
    } else {
        throw Error(exit_invalid, "there is no command '", command.substr(0, 40), "'");
    }
}

} // namespace

bool execute_command(std::string_view command, Client &client, ObservedRun &engine,
                     const std::vector<GraphFile> &files)
{
    try {
        execute_or_throw(command, client, engine, files);
        return true;
    } catch (const Error &error) {
        client.connection.send(
            refused_json(error.what(), command.substr(0, std::min<std::size_t>(command.find(' '), 40))));
        return false;
    }
}

} // namespace danbi::runtime
