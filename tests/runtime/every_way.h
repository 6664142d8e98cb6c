// A fixture for what must hold however a graph is run: at several worker counts, with parallel dynamic
// kernels running alone on spans or sharing their ports under tickets.
#pragma once

#include "observe/probe.h"
#include "tests/runtime/test_graph.h"

#include <gmock/gmock.h>

#include <numeric>

namespace danbi::test {

using runtime::Event;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Way {
    std::size_t workers;
    bool shared;
};

inline void PrintTo(const Way &way, std::ostream *out)
{
    *out << way.workers << (way.shared ? "_shared" : "_alone");
}

class EveryWay : public testing::TestWithParam<Way> {
protected:
    EveryWay() { settings.tuning.share_above = GetParam().shared ? 0 : 100 * runtime::second; }

    Outcome run() { return graph.run(settings); }

    // Runs to a clean end with nothing to warn of.
    Outcome finish()
    {
        Outcome outcome = run();
        EXPECT_EQ(outcome.status, runtime::exit_finished)
            << outcome.messages(Event::Kind::failure) << outcome.messages(Event::Kind::deadlock);
        EXPECT_EQ(outcome.messages(Event::Kind::warning), "");
        return outcome;
    }

    runtime::Settings settings = with_workers(GetParam().workers);
    TestGraph graph;
    Items items;
};

#define DANBI_TEST_EVERY_WAY(Suite)                                                                          \
    using Suite = EveryWay; /* NOLINT(bugprone-macro-parentheses): a name */                                 \
    INSTANTIATE_TEST_SUITE_P(, Suite,                                                                        \
                             testing::Values(Way{1, false}, Way{1, true}, Way{2, false}, Way{8, true}),      \
                             testing::PrintToStringParamName())

inline Items as_items(const runtime::Capture &caught)
{
    Items items(caught.bytes.size() / sizeof(std::int64_t));
    std::copy_n(caught.bytes.data(), caught.bytes.size(), reinterpret_cast<char *>(items.data()));
    return items;
}

// Passes items on, one a firing.
inline danbi_status relay(const Dynamic *k)
{
    const std::optional<std::int64_t> value = pop(k->in[0]);
    return value && push(k->out[0], *value) ? DANBI_OK : DANBI_DONE;
}

inline danbi_status add_inputs(const Block *k, std::size_t n)
{
    for (std::size_t i = 0; i < n; ++i)
        k->out[0][i] = k->in[0][i] + k->in[1][i];
    return DANBI_OK;
}

inline BlockKernel adder()
{
    return {.inputs = {{1}, {1}}, .outputs = {1}, .parallel = true, .fire = add_inputs};
}

inline BlockKernel window_sum(std::size_t peek, std::size_t pop)
{
    return {
        .inputs = {{pop, peek}}, .outputs = {1}, .parallel = true, .fire = [](const Block *k, std::size_t n) {
            const auto [step, length] = k->pops[0];
            for (std::size_t i = 0; i < n; ++i)
                k->out[0][i] =
                    std::accumulate(k->in[0] + i * step, k->in[0] + i * step + length, std::int64_t{0});
            return DANBI_OK;
        }};
}

inline DynamicKernel head(std::int64_t limit)
{
    return {.fire = [limit](const Dynamic *k) {
        for (std::int64_t i = 0; i < limit && relay(k) == DANBI_OK; ++i) {
        }
        return DANBI_DONE;
    }};
}

} // namespace danbi::test
