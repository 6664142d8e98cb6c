// The running program's end of the protocol: any bytes from a viewer, through a socket, to a real run.
#include "app/services/launch/protocol.h"
#include "observe/server.h"
#include "tests/fuzz/target.h"
#include "tests/runtime/test_graph.h"

#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>

namespace danbi::fuzz {
namespace {

using namespace test;

danbi_status add_to_sum(const Dynamic *k)
{
    const auto item = pop(k->in[0]), sum = pop(k->in[1]);
    return item && sum && push(k->out[0], *item) && push(k->out[1], *item ^ *sum) ? DANBI_OK : DANBI_DONE;
}

// Endless, with both forms of kernel, a peek, a fan-out and a cycle.
void draw(TestGraph &graph)
{
    const auto drop = [](const Block *, std::size_t) { return DANBI_OK; };
    graph.count("count", std::nullopt)
        .copy("copy")
        .add("sum", DynamicKernel{.inputs = 2, .outputs = 2, .fire = add_to_sum})
        .add("drop", BlockKernel{.inputs = {{2, 3}, {2}}, .fire = drop})
        .chain({"count", "copy", "sum", "drop"}, 16)
        .queue("copy", "drop.in1")
        .queue("sum.out1", "sum.in1", {.feedback = true, .initial = {0}});
}

// Says `bytes`, and gives all that the program answers until it closes the connection or ends.
std::string converse(runtime::Engine &engine, std::string_view bytes)
{
    std::array<int, 2> ends{};
    require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends.data()) == 0, "there is a socket");
    const auto [ours, theirs] = ends;
    runtime::Server server(engine, "fuzzed", {{"fuzzed.danbi", "format = 1\n"}});
    server.add_client(theirs, false);

    std::string answers;
    for (bool is_open = true; is_open && !engine.done();) {
        const ssize_t sent = send(ours, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        bytes.remove_prefix(std::max<ssize_t>(sent, 0));
        if (bytes.empty())
            shutdown(ours, SHUT_WR);

        std::vector<pollfd> interests = server.poll_entries();
        engine.poll(interests, 0);
        server.handle_events(interests);

        std::array<char, 1 << 16> block;
        ssize_t count = 0;
        while ((count = read(ours, block.data(), block.size())) > 0)
            answers.append(block.data(), count);
        is_open = count != 0;
    }
    close(ours);
    return answers;
}

} // namespace

void try_input(std::string_view bytes)
{
    TestGraph graph;
    draw(graph);
    runtime::Settings settings = with_workers(2);
    settings.paused = true;

    std::optional<std::string> answers;
    const Outcome outcome = graph.run(settings, [&](runtime::Engine &engine) {
        if (!answers) {
            answers = converse(engine, bytes);
            engine.run().cancel();
            engine.stop();
        }
    });
    require(outcome.status == runtime::exit_stopped, "no command fails the run",
            status_name(outcome.stats.status));
    require(answers->starts_with(R"({"type": "hello")"), "the program greets", *answers);
    require(std::ssize(launch::MessageReader().feed(*answers)) == std::ranges::count(*answers, '\n'),
            "a viewer understands every answer", *answers);
}

} // namespace danbi::fuzz
