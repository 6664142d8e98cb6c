// Graphs with a planted fault or a known cost, and what the window says about each. The faults sleep rather
// than compute, so that they dwarf all else however loaded the machine is.
#include "tests/app/studio/profiler/planted.h"

#include <QLocale>

#include <numeric>

namespace danbi::test {
namespace {

using testing::AllOf, testing::ElementsAre, testing::Not;

class Diagnosis : public ProfilerTest {
protected:
    QString verdict_on(const Planted &planted, const QString &workers)
    {
        open_planted(planted);
        choose("Workers", workers);
        run_until_it_ends();
        return text_of("Status");
    }

    void verify()
    {
        press("Shift+F7");
        wait_until([this] { return !text_of("Verdict").startsWith("Verifying"); });
    }
};

TEST_F(Diagnosis, ASlowKernel)
{
    EXPECT_THAT(verdict_on({.middle = "doze(10000);"}, "2"),
                AllOf(Says("middle is the bottleneck"), Not(Says("ticket")), Not(Says("outside"))));
    EXPECT_THAT(tags(), ElementsAre("Bottleneck", Says("from source")));
}

TEST_F(Diagnosis, ASlowParallelKernelIsNoTicketStall)
{
    EXPECT_THAT(verdict_on({.middle_keys = "parallel = true", .middle = "doze(40000);"}, "4"),
                AllOf(Says("middle is the bottleneck"), Not(Says("ticket"))));
}

TEST_F(Diagnosis, ATicketStall)
{
    EXPECT_THAT(verdict_on({.middle_keys = "parallel = true",
                            .before_pop = "danbi_keep_ticket(k->in);",
                            .middle = "doze(10000);"},
                           "4"),
                AllOf(Says("middle is the bottleneck"), Says("waits for a ticket")));
}

TEST_F(Diagnosis, ASourceThatIsStarvedOnADescriptor)
{
    const std::string wait = R"(
        const int timer = timerfd_create(CLOCK_MONOTONIC, 0);
        timerfd_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = 100000000}, NULL);
        danbi_wait_fd(k, timer, POLLIN);
        close(timer);)";
    EXPECT_THAT(verdict_on({.items = 12, .source = wait}, "2"),
                Says("source is the bottleneck: it waits for something outside the graph"));
}

TEST_F(Diagnosis, ASourceThatIsStarvedInASystemCall)
{
    EXPECT_THAT(verdict_on({.items = 12, .source_keys = "blocking = true", .source = "doze(100000);"}, "2"),
                Says("source is the bottleneck: it waits for something outside the graph"));
    go_to("Breakdown");
    EXPECT_GT(text_of("Asleep, share").chopped(1).toDouble(), 50);
}

TEST_F(Diagnosis, ARacyParallelKernel)
{
    open_planted({.middle_keys = "parallel = true",
                  .middle = "shared = x; doze(5000); x = shared;",
                  .top = "static volatile int32_t shared;"});
    verify();
    EXPECT_THAT(text_of("Verdict"), Says("middle.out → sink.in differs"));
    EXPECT_THAT(document().selection(), ElementsAre(queue_into("sink.in").id));
    // One worker copies item N, which is N.
    const QString item = text_of("Verdict").section(' ', 1, 1);
    EXPECT_EQ(text_of("Differing item").section('\n', 0, 0).simplified(), "1 worker: " + item);
    EXPECT_THAT(tags(), ElementsAre(Says("Item " + item + ": " + item + " ≠ ")));

    select("source");
    click("Show the queue");
    EXPECT_THAT(document().selection(), ElementsAre(queue_into("sink.in").id));
}

TEST_F(Diagnosis, ASoundParallelKernelVerifies)
{
    open_planted({.middle_keys = "parallel = true", .middle = "doze(x % 3 * 500);"});
    verify();
    EXPECT_THAT(text_of("Status"), Says("the same items"));
    EXPECT_TRUE(tags().isEmpty());
}

TEST_F(Diagnosis, VerifyingSaysWhyAGraphCannotRunAndCanBeCancelled)
{
    open_planted({.middle = "no_such_name;"});
    verify();
    EXPECT_THAT(text_of("About the verdict"), Says("no_such_name"));

    write_planted(folder, {.items = -1, .middle = "doze(1000);"});
    press("Shift+F7");
    click("Start or cancel verifying");
    EXPECT_THAT(text_of("Status"), Says("cancelled"));
}

// The kernel times itself on the runtime's clock, so whatever delays it shows in both figures.
class KnownCost : public ProfilerTest, public testing::WithParamInterface<const char *> {};

TEST_P(KnownCost, IsMeasuredWithinATenthOnEveryPage)
{
    constexpr int items = 40;
    open_planted({.items = items,
                  .middle_keys = GetParam(),
                  .middle = "const double start = now(); doze(25000); *out = x; danbi_commit_push(k->out);"
                            "spent += (long)((now() - start) * 1e9); return DANBI_OK;",
                  .top = R"(static _Atomic long spent;
                      danbi_status middle_finish(const middle_kernel *k)
                      {
                          FILE *file = fopen("spent", "w");
                          fprintf(file, "%ld", (long)spent);
                          return fclose(file) ? danbi_fail(k, "cannot write") : DANBI_OK;
                      })"});
    choose("Workers", "2");
    profile_until_it_ends();
    const double spent = double(std::stoll(folder.read("spent"))) / 1e9;
    const launch::RunStats &totals = profile().totals();
    EXPECT_NEAR(controllers().runs.live().kernel("middle")->work_seconds() +
                    totals.kernels[1].core_wait_seconds,
                spent, spent / 10);

    std::map<std::uint32_t, studio::Nanos> times;
    for (std::size_t thread = 0; thread < profile().threads().size(); ++thread)
        profile().calls().sum(thread, {0, profile().length()}, times);
    EXPECT_NEAR(studio::in_seconds(times[1]), spent, spent / 10);

    // None of its firings with an item can take less than 2^24 ns.
    const auto &histogram = totals.kernels[1].histogram;
    ASSERT_GT(histogram.size(), 24);
    EXPECT_GE(std::accumulate(histogram.begin() + 24, histogram.end(), std::uint64_t{0}), items);

    go_to("Breakdown");
    EXPECT_NEAR(text_of("Total, share").chopped(1).toDouble(), 100, 0.5);
    EXPECT_GE(text_of("Kernel code, share").chopped(1).toDouble(), 90 * spent / (2 * totals.seconds));
    EXPECT_EQ(text_of("QES"), QLocale().toString(qulonglong{totals.decisions.qes}));
    EXPECT_GT(totals.decisions.qes, 0);
}

INSTANTIATE_TEST_SUITE_P(, KnownCost, testing::Values("parallel = false", "parallel = true"),
                         [](const auto &info) { return info.index == 0 ? "Sequential" : "Parallel"; });

} // namespace
} // namespace danbi::test
