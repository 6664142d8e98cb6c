// F5, and what the window shows while a graph runs, fails, hangs or floods.
#include "tests/app/studio/shell/studio_test.h"

#include "app/studio/document/editing.h"
#include "app/studio/panels/code/code_editor.h"
#include "app/studio/panels/console.h"
#include "app/studio/panels/problems_panel.h"

#include <QDialog>

namespace danbi::test {
namespace {

using Outcome = studio::RunSession::Outcome;
using State = studio::RunSession::State;
using testing::Not;

class Running : public StudioTest {
protected:
    // By a double-click on the canvas, then the keyboard.
    void add_block_kernel(QPoint where, const QString &name)
    {
        double_click_canvas(where);
        type("block\n");
        press("Esc");
        click_canvas(point_of(canvas(), graph().kernels.back().id));
        fill("Name", name);
    }

    State state() const { return controllers().runs.session().state(); }
};

constexpr auto slow = "for (volatile int i = 0; i < 200000; ++i) {}";

TEST_F(Running, AGraphDrawnByMouseWithFeedbackAndATicketRunsLive)
{
    press("Ctrl+N");
    add_block_kernel({60, 150}, "source");
    click("Details of → in");
    click("Remove in");
    fill("Ends after", "4000000000000");
    add_block_kernel({380, 150}, "mix");
    choose("Runs", "in parallel");
    click("Add an input");
    type("again\n");
    click("Add an output");
    type("back\n");
    add_block_kernel({740, 150}, "sink");
    click("Details of out →");
    click("Remove out");

    drag(port("source", "out"), port("mix", "in"));
    drag(port("mix", "out"), port("sink", "in"));
    drag(port("mix", "back"), port("mix", "again"));
    drag(port("mix", "in"), port("mix", "out"));
    ASSERT_EQ(graph().queues.size(), 3);
    ASSERT_EQ(graph().tickets.size(), 1);
    EXPECT_EQ(graph().tickets[0].issuer.text(), "mix.in");
    EXPECT_TRUE(queue_into("mix.again").feedback);
    click_canvas(point_of(canvas(), queue_into("mix.again").id));
    fill("Initial items", "0, 0, 0, 0");

    // A compiled cycle outruns the source's stub, so it takes a slow sink to fill the queues.
    folder.write("sink.c",
                 "#include \"sink.gen.h\"\n"
                 "danbi_status sink_fire(const sink_kernel *k, size_t n)\n"
                 "{ (void)k; for (volatile size_t i = 0; i < 200 * n; ++i) {} return DANBI_OK; }\n");
    expect_file_dialog(folder / "drawn");
    run_until_it_is_live();
    EXPECT_THAT(window.windowTitle(), Says("drawn.danbi"));
    EXPECT_TRUE(folder.has("mix.c"));
    wait_until([&] { return shown_fill(canvas(), queue_into("mix.in").id).has_value(); });
    select("mix");
    const QString firings = text_of("Firings");
    const QString clock = text_of("Elapsed time");
    wait_until([&] { return text_of("Firings") != firings && text_of("Elapsed time") != clock; });
    wait_until([&] { return shown_fill(canvas(), queue_into("mix.in").id) > 0.5; });

    press("Shift+F5");
    wait_for_the_end();
    EXPECT_EQ(outcome(), Outcome::stopped);
    EXPECT_TRUE(shown_fill(canvas(), queue_into("mix.in").id)) << "the overlay stays";
}

TEST_F(Running, TheQueueBeforeASlowKernelIsFullAndTheOneAfterItEmpty)
{
    open_chain(slow);
    run_until_it_is_live();
    wait_until([&] {
        return shown_fill(canvas(), queue_into("middle.in").id) > 0.8 &&
               shown_fill(canvas(), queue_into("sink.in").id).value_or(1) < 0.1 &&
               text_of("Status").startsWith("middle is the bottleneck");
    });

    press("Alt+4");
    click_row("Queues", 1);
    EXPECT_THAT(document().selection(), testing::ElementsAre(queue_into("sink.in").id));
}

TEST_F(Running, ACompilerErrorShowsAtItsLineAndNothingRuns)
{
    open_chain("puts(\"ran\");", "firings = 1");
    run_until_it_ends();
    ASSERT_THAT(text_of("Output"), Says("ran\n"));

    folder.write("middle.c", middle_code("no_such_name += 1;"));
    run_until_it_ends();
    EXPECT_EQ(outcome(), Outcome::build_failed);
    ASSERT_FALSE(problems().empty());
    EXPECT_EQ(problems()[0].place, "middle.c:8");
    click_row("Problems", 0);
    EXPECT_THAT(window.windowTitle(), Says("middle.c"));
    EXPECT_THAT(text_of("Counts"), Says("line 8,"));
    EXPECT_THAT(editor().annotation(7), Says("no_such_name"));
    press("Alt+5");
    EXPECT_THAT(text_of("Output"), Not(Says("ran\n")));

    press("Alt+0");
    press("Home");
    type("//");
    run_until_it_ends();
    EXPECT_EQ(outcome(), Outcome::finished);
    EXPECT_EQ(editor().annotation(7), "");
}

TEST_F(Running, ADeadlocksCapacityIsAppliedByAClick)
{
    open(folder.write("diamond.danbi", R"(format = 2
kernel = [
  { name = "source", firings = 1000, outputs = [{ name = "out", type = "i32", push = 1 }] },
  { name = "join", inputs = [{ name = "now", type = "i32", pop = 1 }, { name = "late", type = "i32", pop = 1 }] },
  { name = "lag", inputs = [{ name = "in", type = "i32", pop = 1, peek = 100 }], outputs = [{ name = "out", type = "i32", push = 1 }] },
]
queue = [
  { from = "source.out", to = "join.now", capacity = 4 },
  { from = "source.out", to = "lag.in", capacity = 256 },
  { from = "lag.out", to = "join.late" },
]
)"));
    page().run_options.strict = true;
    run_until_it_ends();
    ASSERT_EQ(outcome(), Outcome::deadlock);
    ASSERT_FALSE(problems().empty());

    // A runtime that cannot see the whole lag asks for more than once.
    while (outcome() == Outcome::deadlock) {
        const std::int64_t before = queue_into("join.now").capacity.integer();
        click(problems().at(0).fix_title);
        ASSERT_GT(queue_into("join.now").capacity.integer(), before);
        run_until_it_ends();
    }
    EXPECT_EQ(outcome(), Outcome::finished);
}

TEST_F(Running, ACrashIsListedAtItsLine)
{
    open_chain("if (*x == 5) abort();");
    run_until_it_ends();
    EXPECT_EQ(outcome(), Outcome::failed);
    ASSERT_FALSE(problems().empty());
    EXPECT_EQ(problems()[0].place, "middle.c:8");
    EXPECT_THAT(problems()[0].text, Says("during firing 5"));
    EXPECT_THAT(text_of("Status"), Says("middle crashed"));
}

TEST_F(Running, AKernelThatExitsIsNotMistakenForSuccess)
{
    open_chain("_Exit(7);");
    run_until_it_ends();
    EXPECT_EQ(outcome(), Outcome::failed);
    EXPECT_FALSE(problems().empty());
}

TEST_F(Running, AHungKernelIsStoppedThenCancelledThenKilled)
{
    open_chain("puts(\"hanging\"); fflush(stdout); for (volatile int i = 0;;) (void)i;");
    run_until_it_is_live();
    wait_until([&] { return text_of("Output").contains("hanging"); });
    press("Shift+F5");
    EXPECT_EQ(state(), State::stopping);
    select("middle");
    fill("Label", "still editable");
    EXPECT_EQ(kernel("middle").label, "still editable");
    press("Shift+F5");
    wait_for_the_end();
    EXPECT_THAT(outcome(), testing::AnyOf(Outcome::killed, Outcome::stopped));
}

TEST_F(Running, AFloodOfTextIsBoundedAndDeclared)
{
    open_chain("printf(\"line %d of a flood\\n\", *x);", "firings = 2000000");
    run_until_it_ends();
    EXPECT_EQ(outcome(), Outcome::finished);
    EXPECT_THAT(text_of("Output"), Says("line 1999999 of"));
    EXPECT_LE(text_of("Output").count('\n'), studio::Console::kept_lines);
    EXPECT_TRUE(shows("left out") || shows("lines are kept"));
}

TEST_F(Running, BinaryOutputIsCountedAndNotShown)
{
    open_chain("fwrite(x, 4, 1, stdout);", "firings = 262144");
    run_until_it_ends();
    EXPECT_THAT(text_of("Output left out"), Says("1.00 MiB of binary data"));
    EXPECT_THAT(text_of("Output"), Not(Says(QChar(QChar::ReplacementCharacter))));
}

TEST_F(Running, TheToolbarAndTheOptionsReachTheRun)
{
    open_chain({}, "firings = \"$count\"\n[params]\ncount = 5");
    choose("Workers", "3");
    choose("Scheduler", "qes");
    expect_dialog([&](QDialog &) {
        fill("count", "42");
        type("\n");
    });
    std::string scheduler;
    QObject::connect(&controllers().runs.session(), &studio::RunSession::received,
                     [&](const launch::Message &message) {
                         if (const auto *end = std::get_if<launch::End>(&message))
                             scheduler = end->stats.scheduler;
                     });
    press("Ctrl+F5");
    wait_for_the_end();
    EXPECT_EQ(controllers().runs.live().kernel("numbers").value().firings, 42);
    EXPECT_EQ(controllers().runs.live().figures().workers, 3);
    EXPECT_EQ(scheduler, "qes");
    EXPECT_FALSE(page().is_modified());
}

TEST_F(Running, OnAGermanDesktopTheOptionsTakeDecimalCommasInNumbersAlone)
{
    QLocale::setDefault(QLocale(QLocale::German));
    open_chain({}, "firings = 1\n[params]\ngain = 1.0\ntaps = [1.0]\ncolumns = ''");
    expect_dialog([&](QDialog &dialog) {
        for (const auto &[name, text] : {std::pair{"gain", "0,5"}, {"taps", "0,5; 2"}, {"columns", "1,2"}}) {
            widget(name).setFocus();
            type(text);
        }
        dialog.accept();
    });
    press("Ctrl+F5");
    const auto &given = page().run_options.parameters;
    EXPECT_EQ(given.value("gain") + '|' + given.value("taps") + '|' + given.value("columns"),
              "0.5|0.5; 2|1,2");
    QLocale::setDefault(QLocale(QLocale::English, QLocale::UnitedStates));
}

TEST_F(Running, AGraphWithErrorsIsRefused)
{
    open_chain({}, "colour = 1");
    press("Alt+5");
    press("F5");
    EXPECT_EQ(state(), State::idle);
    EXPECT_THAT(text_of("Status"), Says("has errors"));
    EXPECT_TRUE(shows("has errors") && find("Output") == nullptr) << "Problems comes to the front";
}

TEST_F(Running, ASubgraphCanBeEnteredWhileItRuns)
{
    open_chain(slow);
    select("middle");
    ASSERT_EQ(studio::make_subgraph(document(), "band"), "");
    run_until_it_is_live();
    double_click_canvas(point_of(canvas(), kernel("band").id));
    EXPECT_THAT(window.windowTitle(), Says("band.danbi"));
    select("middle");
    const QString firings = text_of("Firings");
    wait_until([&] { return text_of("Firings") != firings; });
    press("Alt+Left");
    EXPECT_THAT(window.windowTitle(), Says("chain.danbi"));
}

TEST_F(Running, ClosingTheGraphEndsItsRun)
{
    open_chain(slow);
    run_until_it_is_live();
    const std::string process = "/proc/" + std::to_string(controllers().runs.session().process_id());
    press("Ctrl+W");
    EXPECT_EQ(state(), State::idle);
    wait_until([&] { return !std::filesystem::exists(process); });
}

} // namespace
} // namespace danbi::test
