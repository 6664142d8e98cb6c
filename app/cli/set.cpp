// danbi set changes the live parameters of a run that listens on a socket, and danbi check --live lists a
// graph's.
#include "app/cli/loading.h"
#include "app/cli/table.h"
#include "app/services/debug_client/run_client.h"
#include "app/services/debug_client/setting.h"
#include "app/services/launch/socket.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

namespace danbi::cli {
namespace {

using debug_client::RunClient;

// Gives the first message that is a `Wanted` and passes `is_it`, or nothing if none comes in time.
template <class Wanted>
std::optional<Wanted> await_from_run(RunClient &client, std::chrono::seconds patience, const auto &is_it)
{
    using enum RunClient::Event::Kind;
    for (const auto deadline = std::chrono::steady_clock::now() + patience;;) {
        const RunClient::Event event = client.next(deadline);
        if (event.kind == timeout)
            return std::nullopt;
        if (event.kind == interrupt)
            throw Refusal("", interrupted);
        if (event.kind == closed || std::holds_alternative<launch::End>(event.message))
            throw Refusal("the run has ended");
        if (const auto *refused = std::get_if<launch::Refused>(&event.message)) {
            std::string why = refused->message;
            std::ranges::replace_if(why, [](unsigned char c) { return c < ' '; }, '?');
            throw Refusal(why);
        }
        if (const auto *wanted = std::get_if<Wanted>(&event.message); wanted && is_it(*wanted))
            return *wanted;
    }
}

} // namespace

int set_params(const std::string &socket, const std::vector<std::string> &assignments)
{
    using namespace std::chrono_literals;
    std::vector<launch::Assignment> values;
    values.reserve(assignments.size());
    for (const std::string &assignment : assignments)
        values.push_back(param_value::assignment_in(assignment));

    std::string error;
    const int link = launch::connect_to_run(socket, error);
    if (link < 0)
        throw Refusal(error);
    RunClient client(link);
    // Nothing is sent to a run that is frozen, or it would take the values long after they were given up on.
    auto hello = await_from_run<launch::Hello>(client, 5s, [](const auto &) { return true; });
    if (!hello)
        throw Refusal(
            fmt::format("nothing answers on {}, so nothing was changed; is the run suspended?", socket));

    client.send(launch::set_command(values));
    const auto answer =
        await_from_run<launch::Changed>(client, 20s, std::mem_fn(&launch::Changed::is_answer));
    if (!answer)
        throw Refusal("the run has not answered within 20 seconds, and may still take the values",
                      runtime::exit_failed);
    if (values.empty()) {
        debug_client::take_changes(hello->params, *answer);
        fmt::print("{}\n", debug_client::live_params_report(hello->params));
    }
    return success;
}

int list_live(const RunArguments &arguments)
{
    const auto loaded = load_with_problems(arguments.graph, arguments.params);
    Table table{"lll", {{"Parameter", "Type", "Live"}}};
    for (const graphs::Tunable &tunable : loaded.checked.tunables())
        table.add({tunable.name, tunable.type, tunable.is_live() ? "yes" : "no: " + tunable.fixed_by});
    fmt::print("{}", table.text());
    return loaded.checked.plan ? success : bad_input;
}

} // namespace danbi::cli
