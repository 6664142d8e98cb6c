// Each misuse is an error that names the kernel, the port and the fix, however the kernel is run.
#include "tests/runtime/every_way.h"

namespace danbi::test {
namespace {

DANBI_TEST_EVERY_WAY(Misuse);

struct Fault {
    const char *words;
    void (*commit)(const Dynamic *k);
};

const std::array faults{
    Fault{"reserved twice on port 'out0' in one firing, and the first reserve passed its turn on; call "
          "danbi_keep_ticket",
          [](const Dynamic *k) { pop(k->in[0]), push(k->out[0], 0), push(k->out[0], 0); }},
    Fault{"reserved twice on port 'in0'",
          [](const Dynamic *k) { pop(k->in[0]), danbi_keep_ticket(k->in[0]), pop(k->in[0]); }},
    Fault{"reserved on port 'out0' before port 'in0', which issues its ticket",
          [](const Dynamic *k) { push(k->out[0], 0); }},
    Fault{"committed on port 'in0' with no reservation open",
          [](const Dynamic *k) { pop(k->in[0]), danbi_commit_pop(k->in[0]); }},
    Fault{"reserved on port 'in0' with a reservation still open",
          [](const Dynamic *k) {
              danbi_keep_ticket(k->in[0]), (void)danbi_reserve_pop(k->in[0], 1), pop(k->in[0]);
          }},
    Fault{"port 'in0' to pop 3 items but peek only 2",
          [](const Dynamic *k) { (void)danbi_reserve_peek_pop(k->in[0], 2, 3); }},
    Fault{"port 'in0' for 18446744073709551615 items, a size that overflows",
          [](const Dynamic *k) { (void)danbi_reserve_pop(k->in[0], SIZE_MAX); }},
    Fault{"port 'out0' for 9223372036854775807 items, a size that overflows",
          [](const Dynamic *k) { pop(k->in[0]), (void)danbi_reserve_push(k->out[0], SIZE_MAX / 2); }},
    Fault{"returned with a reservation open on port 'in0'; call danbi_commit_pop",
          [](const Dynamic *k) { (void)danbi_reserve_pop(k->in[0], 1); }},
    Fault{"reserved on port 'out0' after danbi_consume_ticket",
          [](const Dynamic *k) { pop(k->in[0]), danbi_consume_ticket(k->out[0]), push(k->out[0], 0); }},
    Fault{"committed part of a reservation on port 'in0'",
          [](const Dynamic *k) { (void)danbi_reserve_pop(k->in[0], 2), danbi_commit_pop_some(k->in[0], 1); }},
    Fault{"committed 3 items on port 'in0' but had reserved 2",
          [](const Dynamic *k) {
              danbi_keep_ticket(k->in[0]), (void)danbi_reserve_pop(k->in[0], 2),
                  danbi_commit_pop_some(k->in[0], 3);
          }},
    Fault{"danbi_wait_any on port 'in0'", [](const Dynamic *k) { danbi_wait_any(k->in[0]); }},
    Fault{"danbi_set_firings is for block kernels", [](const Dynamic *k) { danbi_set_firings(k, 1); }},
    Fault{"danbi_done_after is for block kernels", [](const Dynamic *k) { danbi_done_after(k, 1); }},
};

TEST_P(Misuse, OfADynamicKernelIsNamedOnTheFirstFiringAndOnALateOne)
{
    for (const Fault &fault : faults) {
        for (const int faulty_firing : {0, 2000}) { // the late one is in the middle of a span
            std::atomic<int> firings = 0;
            bool finished = false;
            TestGraph faulty;
            faulty.count("count", std::nullopt).collect("sink", items);
            faulty.add("faulty",
                       DynamicKernel{.parallel = true,
                                     .fire =
                                         [&](const Dynamic *k) {
                                             return firings++ == faulty_firing ? (fault.commit(k), DANBI_OK)
                                                                               : relay(k);
                                         },
                                     .finish =
                                         [&](Dynamic *k) {
                                             return finished = danbi_run_state(k) == DANBI_CANCELLED,
                                                    DANBI_OK;
                                         }});
            const Outcome outcome = faulty.chain({"count", "faulty", "sink"}).run(settings);
            EXPECT_EQ(outcome.stats.status, runtime::RunStatus::failed);
            EXPECT_THAT(outcome.messages(Event::Kind::failure),
                        testing::AllOf(testing::StartsWith("faulty: "), HasSubstr(fault.words)));
            EXPECT_TRUE(finished);
        }
    }
}

TEST_P(Misuse, ReservingInInit)
{
    graph.count("count", 1).add("early", DynamicKernel{.outputs = 0, .init = [](Dynamic *k) {
                                                           return pop(k->in[0]), DANBI_OK;
                                                       }});
    EXPECT_THAT(graph.queue("count", "early").run(settings).messages(Event::Kind::failure),
                HasSubstr("port 'in0' in init"));
}

TEST_P(Misuse, OfABlockKernelIsNamed)
{
    const auto failure_of = [this](bool parallel, danbi_status (*fire)(const Block *, std::size_t)) {
        return TestGraph()
            .add("faulty", BlockKernel{.parallel = parallel, .fire = fire})
            .run(settings)
            .messages(Event::Kind::failure);
    };
    EXPECT_THAT(failure_of(true, [](const Block *k, std::size_t) { return danbi_done_after(k, 0); }),
                HasSubstr("needs a sequential kernel"));
    EXPECT_THAT(failure_of(false, [](const Block *k, std::size_t n) { return danbi_done_after(k, n + 1); }),
                HasSubstr("pass at most n"));
    EXPECT_THAT(failure_of(false, [](const Block *, std::size_t) { return DANBI_DONE; }),
                HasSubstr("return danbi_done_after"));
    EXPECT_THAT(failure_of(false, [](const Block *, std::size_t) { return DANBI_FAILED; }),
                HasSubstr("it returned 2"));
    EXPECT_THAT(
        failure_of(false, [](const Block *k, std::size_t) { return danbi_set_firings(k, 1), DANBI_OK; }),
        HasSubstr("belongs in init"));
}

} // namespace
} // namespace danbi::test
