// Each command of `danbi debug`, on a real run.
#include "tests/app/services/debug_client/debug_test.h"

#include <csignal>

namespace danbi::test {
namespace {

using ::testing::ContainsRegex;
using Debug = DebugTest;

const std::string copying = smoothing("1");

// A row of a table, whatever the widths of its columns.
auto has_row(const Words &cells)
{
    std::string pattern = "\n";
    for (const std::string &cell : cells)
        pattern += " +" + cell;
    return ContainsRegex(pattern + "[ \n]");
}

TEST_F(Debug, StandardOutputIsTheGraphsAndTheEndOfTheScriptLetsItFinish)
{
    const CommandResult result =
        debug(chain("500", copying), "break middle firing 400\nstep 3 # and so on\n");
    EXPECT_THAT(result, exits(0, "Set breakpoint 1: middle firing 400"));
    EXPECT_EQ(items_in(result.out), sequence(0, 500));
}

TEST_F(Debug, AScriptMayBeUtf16)
{
    std::string script = "\xff\xfe";
    for (const char letter : std::string_view("# first\r\nbreak middle firing 400\r\nstpe"))
        script += {letter, '\0'};
    EXPECT_THAT(debug(chain("500", copying), script),
                exits(2, "Set breakpoint 1: middle firing 400", "line 3: there is no command 'stpe'"));
    EXPECT_THAT(debug(chain("500", copying), script + '!'),
                exits(2, "line 3: this is not a line of commands in UTF-8"));
    EXPECT_THAT(debug(chain("500", copying), script.substr(2)),
                exits(2, "line 1", "UTF-16 with a byte-order mark"));
}

TEST_F(Debug, TheGraphReadsTheFileOfInputAndNeverTheCommands)
{
    const GraphText graph = GraphText().io("read", "-").io("write", "-").queues("read > write");
    folder.write("data", "payload");
    EXPECT_EQ(debug(graph, "continue\n", {"--input", "data"}).out, "payload");
    EXPECT_EQ(debug(graph, "continue\nhelp\n").out, "");
    EXPECT_THAT(debug(graph, "", {"--input", "absent"}), exits(2, "absent", "No such file"));
}

TEST_F(Debug, AStepIsOneFiringOfTheChosenKernel)
{
    const CommandResult result =
        debug(chain("500", copying), "step ramp 5\nstep middle 2\nkernels\nqueues\nquit\n");
    EXPECT_THAT(result, exits(0));
    EXPECT_THAT(result.err, has_row({"ramp", "5"}));
    EXPECT_THAT(result.err, has_row({"middle", "2"}));
    EXPECT_THAT(result.err, has_row({"ramp.out", "middle.in", "5", "2", "3"}));
    EXPECT_THAT(result.err, has_row({"middle.out", "write.in", "2", "0", "2"}));
}

TEST_F(Debug, AFiringInFlightShowsItsTicketAndWhatItWaitsFor)
{
    const std::string said =
        debug(chain("500", uses("stutter")), "step ramp 2\nstep middle\nstep op middle\nquit\n").err;
    EXPECT_THAT(said, has_row({"middle #1", "ticket 1", "is paused"}));
}

TEST_F(Debug, AReserveMarksItsItems)
{
    const std::string said = debug(chain("500", smoothing("1", "3", "2")),
                                   "step ramp 5\nstep op middle\nfirings\nitems middle\nitems write\nquit\n")
                                 .err;
    EXPECT_THAT(said,
                HasSubstr("pops items 0 to 1 of middle.in and peeks to 2; pushes item 0 into write.in"));
    EXPECT_THAT(said, has_row({"1", "1", "reserved by middle #0"}));
    EXPECT_THAT(said, has_row({"2", "2", "peeked by middle #0"}));
    EXPECT_THAT(said, ContainsRegex("\n +3 +3\n"));
    EXPECT_THAT(said, HasSubstr("middle #0 is writing from item 0 to item 0"));
}

TEST_F(Debug, AStepThatCannotBeMadeSaysWhatBlocksIt)
{
    const GraphText graph = chain("500", uses("stutter"), "capacity = 4");
    const CommandResult starved = debug(graph, "step middle\nkernels\nquit\n", {"--strict"});
    EXPECT_THAT(starved.err, ContainsRegex("middle[^\n]*item[^\n]*middle.in"));
    EXPECT_THAT(starved.err, has_row({"middle", "0"}));

    const CommandResult stuffed = debug(graph, "step ramp 400\nqueues\n", {"--strict"});
    EXPECT_THAT(stuffed.err, ContainsRegex("ramp[^\n]*room[^\n]*middle.in"));
    EXPECT_THAT(stuffed.err, has_row({"ramp.out", "middle.in", "4", "0", "4", "4"}));
    EXPECT_EQ(stuffed.out, output_of(graph));
}

TEST_F(Debug, AFiringBreakpointStopsBeforeThatFiring)
{
    for (const std::string &middle : {copying, uses("stutter")}) {
        const CommandResult result = debug(
            chain("", middle), "break middle firing 7000\ncontinue\nkernels\nquit\n", {"--workers", "1"});
        EXPECT_THAT(result, exits(0, "Breakpoint 1: middle firing 7000"));
        EXPECT_THAT(result.err, has_row({"middle", "7000"}));
    }
}

TEST_F(Debug, AQueueBreakpointStopsWhenItIsFullOrEmpty)
{
    const std::string said = debug(chain("500", copying, "capacity = 4"),
                                   "break middle.in full\nstep ramp 100\nqueues\n"
                                   "delete 1\nbreak middle.in empty\nstep middle 100\nqueues\nquit\n",
                                   {"--strict"})
                                 .err;
    EXPECT_THAT(said, HasSubstr("Breakpoint 1: middle.in full"));
    EXPECT_THAT(said, has_row({"ramp.out", "middle.in", "4", "0", "4"}));
    EXPECT_THAT(said, HasSubstr("Breakpoint 2: middle.in empty"));
    EXPECT_THAT(said, has_row({"ramp.out", "middle.in", "4", "4", "0"}));
}

TEST_F(Debug, AnItemBreakpointStopsWithTheItemInTheQueue)
{
    const CommandResult number =
        debug(chain("", smoothing("-2")), "break write if value < -9000\ncontinue\nquit\n");
    EXPECT_THAT(number, exits(0, "Breakpoint 1: write.in if value < -9000"));
    EXPECT_THAT(number.err, has_row({"4501", "-9002"}));

    // 512 is the first item that needs ten trips.
    const CommandResult field = debug(record_loop("2000"), "break middle.pending if bits == 10\ncontinue\n"
                                                           "items middle.pending\nqueues\nquit\n");
    EXPECT_THAT(field.err, has_row({"item", "bits", "rest"}));
    EXPECT_THAT(field.err, has_row({"[0-9]+", "10", "0"}));
    EXPECT_THAT(field.err, has_row({"ramp.out", "middle.in", "[0-9]+", "513"}));
}

TEST_F(Debug, ADeletedBreakpointStopsNothing)
{
    const CommandResult result =
        debug(chain("500", copying), "b middle firing 9\nb ramp firing 20\nd 1\nbreakpoints\nc\nc\n");
    EXPECT_THAT(result, exits(0, "Breakpoint 2"));
    EXPECT_THAT(result.err, Not(HasSubstr("Breakpoint 1")));
    EXPECT_THAT(result.err, ContainsRegex("20\n  2  ramp firing 20\n"));
}

TEST_F(Debug, CtrlCPausesAndStopDrains)
{
    Command command(debug_line(chain("", smoothing("1", "4096", "4096"))), here("continue\nkernels\nstop\n"));
    const std::int64_t first_sum = 4095 * 4096 / 2;
    ASSERT_TRUE(command.wait_for_output({reinterpret_cast<const char *>(&first_sum), sizeof first_sum}));
    command.signal(SIGINT);
    const CommandResult result = command.finish();
    EXPECT_THAT(result, exits(130, "in flight"));
    EXPECT_EQ(items_in(result.out), sequence(first_sum, result.out.size() / 8, 4096 * 4096));
}

TEST_F(Debug, AMistakeEndsAScriptAndNamesItsLine)
{
    const GraphText graph = chain("", copying);
    EXPECT_THAT(debug(graph, "# first\n\nstpe\n"), exits(2, "line 3", "did you mean 'step'"));
    EXPECT_THAT(debug(graph, "step\r\nstep op midle"), exits(2, "line 2", "did you mean 'middle'"));
    EXPECT_THAT(debug(graph, "\xef\xbb\xbf# first\rstep\xc2\xa0op\rstpe\r"), exits(2, "line 3"));
    EXPECT_THAT(debug(graph, "continue soon\n"), exits(2, "seconds, not 'soon'"));
    EXPECT_THAT(debug(graph, "delete 4\n"), exits(2, "no breakpoint 4"));
    EXPECT_THAT(debug(graph, std::string(100'000, 'x')), exits(2, "line 1"));
    EXPECT_THAT(debug(graph, "help\nquit\n"), exits(0, "QUEUE if CONDITION"));
}

TEST_F(Debug, WhatKeepsARunFromStartingHasTheStatusOfRun)
{
    EXPECT_THAT(debug(ramp_graph("5"), "step\n"), exits(2, "write.in"));
    EXPECT_THAT(debug(chain("5", copying), "step\n", {"--workers", "none"}), exits(2, "--workers"));
    EXPECT_THAT(danbi({"debug"}), exits(2, "GRAPH or --attach"));
    EXPECT_THAT(danbi({"debug", "--attach", "absent"}), exits(2, "absent", "--listen"));
}

} // namespace
} // namespace danbi::test
