// The profiler's two bounded stores, against plain sums.
#include "app/studio/profiler/model/profile.h"

#include <gtest/gtest.h>

#include <random>

namespace danbi::studio {
namespace {

using launch::Call;
using Times = std::map<std::uint32_t, Nanos>;

std::vector<Call> random_calls(std::size_t count)
{
    std::mt19937 random(1);
    std::vector<Call> calls;
    for (std::uint64_t time = 0; calls.size() < count; time += calls.back().duration) {
        time += random() % 50;
        const std::uint32_t kernel = random() % 8;
        calls.push_back({time, std::uint32_t(1 + random() % 1000), kernel == 7 ? Call::stall : kernel});
    }
    return calls;
}

Times plain_sum(const std::vector<Call> &calls, Span span)
{
    Times times;
    for (const Call &call : calls)
        if (const Span own = span_of(call); own.overlaps(span))
            times[call.kernel] += std::min(own.to, span.to) - std::max(own.from, span.from);
    return times;
}

Times sum_of(const CallStore &store, Span span)
{
    Times times;
    store.sum(0, span, times);
    return times;
}

std::size_t kept_calls(const CallStore &store)
{
    std::size_t count = 0;
    for (std::size_t thread = 0; thread < store.threads(); ++thread)
        store.visit(thread, store.span(), [&](const Call &) { ++count; });
    return count;
}

TEST(CallStore, SumsAnySpanExactlyAndFindsItsCalls)
{
    const std::vector<Call> calls = random_calls(40'000);
    CallStore store(1);
    store.add({0, calls});
    EXPECT_EQ(kept_calls(store), calls.size());
    std::mt19937 random(2);
    for (int i = 0; i < 60; ++i) {
        const Nanos from = Nanos(random()) % store.span().to;
        const Span span{from, from + (Nanos{1} << (i % 25))};
        ASSERT_EQ(sum_of(store, span), plain_sum(calls, span));
        const auto next = std::ranges::upper_bound(calls, std::uint64_t(from), {}, &Call::start);
        ASSERT_EQ(store.first_after(0, from).value().start, next->start);
        ASSERT_EQ(store.last_by(0, from).value().start, next[-1].start);
    }
    EXPECT_FALSE(store.first_after(0, store.span().to));
    EXPECT_FALSE(store.last_by(0, -1));
}

TEST(CallStore, StaysWithinItsLimitAndKeepsTheSumsAndTheNewestCalls)
{
    constexpr std::size_t limit = 256 << 10;
    const std::vector<Call> calls = random_calls(300'000);
    CallStore store(2, limit);
    for (auto call = calls.begin(); call != calls.end(); call += 1000)
        for (const std::uint32_t thread : {0, 1}) {
            store.add({thread, {call, call + 1000}});
            ASSERT_LE(store.bytes(), limit);
        }
    EXPECT_GT(store.summarised(), 0);
    EXPECT_LE(kept_calls(store) * sizeof(Call), limit);
    EXPECT_EQ(kept_calls(store) + store.summarised(), 2 * calls.size());
    EXPECT_EQ(sum_of(store, store.span()), plain_sum(calls, store.span()));
    EXPECT_EQ(store.last_by(0, store.span().to).value().start, calls.back().start);
    EXPECT_FALSE(store.last_by(0, 1000));
}

TEST(CallStore, CountsWhatMakesNoSenseAndPutsTheRestInOrder)
{
    CallStore store(1);
    store.add({.thread = 5, .calls = {{0, 10, 0}}, .dropped = 100});
    store.add({0, {{100, 50, 0}, {120, 50, 1}, {0, 0, 2}, {~std::uint64_t{0}, 9, 0}}});
    EXPECT_EQ(store.missed(), 102);
    EXPECT_EQ(sum_of(store, {0, 1000}), (Times{{0, 50}, {1, 20}, {2, 1}}));
}

// `a` works for the first ten seconds, and not after.
launch::RunStats sample_of_tick(int tick)
{
    const double seconds = tick / 20.0;
    return {.workers = 1,
            .seconds = seconds,
            .kernels = {{.name = "a",
                         .firings = 50U * std::min(tick, 200),
                         .work_seconds = std::min(seconds, 10.0)}},
            .breakdown = {.kernel_seconds = std::min(seconds, 10.0),
                          .idle_seconds = std::max(seconds - 10, 0.0)}};
}

TEST(SampleHistory, GivesTheCountersOfAnySpan)
{
    SampleHistory history;
    for (int tick = 1; tick <= 400; ++tick)
        history.add(sample_of_tick(tick));
    const launch::RunStats middle = history.between(9.025, 12);
    EXPECT_NEAR(middle.seconds, 2.975, 1e-9);
    EXPECT_NEAR(middle.kernels[0].work_seconds, 0.975, 1e-9);
    EXPECT_NEAR(double(middle.kernels[0].firings), 975, 1);
    EXPECT_NEAR(middle.breakdown.idle_seconds, 2, 1e-9);
    EXPECT_NEAR(history.between(0, 0.01).kernels[0].work_seconds, 0.01, 1e-9);
    EXPECT_EQ(history.between(0, 99).kernels[0].firings, 10'000);
}

TEST(SampleHistory, ThinsALongRunEvenlyAndKeepsItsEnd)
{
    SampleHistory history(32 << 10);
    for (int tick = 1; tick <= 9999; ++tick)
        history.add(sample_of_tick(tick));
    const auto &samples = history.samples();
    EXPECT_LE(samples.size() * sizeof(launch::RunStats), 32 << 10);
    EXPECT_EQ(history.latest().seconds, 9999 / 20.0);
    for (std::size_t i = 1; i + 1 < samples.size(); ++i)
        EXPECT_NEAR(samples[i].seconds - samples[i - 1].seconds, double(history.stride()) / 20, 1e-6) << i;
}

TEST(Profile, TakesTheWorkOfAShortSpanFromTheCalls)
{
    Profile profile;
    profile.feed(launch::Hello{.threads = {"worker 0"}});
    profile.feed(launch::Calls{0, {{0, 1000, 0}, {1000, 1000, 1}}});
    profile.feed(
        launch::End{{.seconds = 2e-6,
                     .kernels = {{.name = "a", .work_seconds = 1e-6}, {.name = "b", .work_seconds = 1e-6}}}});
    profile.set_span(Span{1200, 1700});
    EXPECT_EQ(profile.stats().kernels[0].work_seconds, 0);
    EXPECT_DOUBLE_EQ(profile.stats().kernels[1].work_seconds, 500e-9);
}

TEST(Profile, DeclaresWhatItHasDropped)
{
    Profile profile(64 << 10);
    profile.feed(launch::Hello{.threads = {"worker 0"}});
    profile.feed(launch::Calls{0, random_calls(100)});
    EXPECT_TRUE(profile.losses().isEmpty());
    profile.feed(launch::Calls{0, random_calls(20'000), 1234});
    EXPECT_TRUE(profile.losses().contains("1,234 calls"));
    EXPECT_TRUE(profile.losses().contains("only as sums"));
}

TEST(Moments, HaveAsManyDigitsAsTheyNeed)
{
    EXPECT_EQ(format_moment(1'250'031'000, 50'000'000).toStdString(), "1.25 s");
    EXPECT_EQ(format_moment(1'250'031'000, 1000).toStdString(), "1.250031 s");
    EXPECT_EQ(format_moment(200'000'000, 100'000'000).toStdString(), "200 ms");
    EXPECT_EQ(format_moment(0, 0).toStdString(), "0 ns");
}

} // namespace
} // namespace danbi::studio
