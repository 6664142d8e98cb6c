// Breakpoints on lines, stepping through a real gdb, and crashes, by mouse and keyboard.
#include "app/studio/panels/code/code_editor.h"
#include "app/studio/panels/code/gutter.h"
#include "tests/app/studio/shell/studio_test.h"
#include "tests/support/graph_text.h"

#include <QTest>
#include <QTreeWidget>

#include <csignal>
#include <fstream>

namespace danbi::test {
namespace {

using studio::Gutter;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::Not;

// Each firing takes two items from a short queue, and pushes in the order of its ticket.
constexpr auto pairs_code = R"(#include "middle.gen.h"
typedef struct { int32_t terms[2], sum; } pair;
inline int32_t add(const int32_t *x)
{
    pair p = {{x[0], x[1]}, 0};
    p.sum = p.terms[0] + p.terms[1];
    return p.sum;
}
danbi_status middle_init(middle_kernel *k)
{
    k->state = NULL;
    return DANBI_OK;
}
danbi_status middle_fire(const middle_kernel *k)
{
    const int32_t *x = danbi_reserve_pop(k->in, 2);
    if (!x) return DANBI_DONE;
    int32_t sum = add(x);
    danbi_commit_pop(k->in);
    int32_t *y = danbi_reserve_push(k->out, 1);
    if (!y) return DANBI_DONE;
    *y = sum;
    danbi_commit_push(k->out);
    return DANBI_OK;
}
)";

class SteppingLines : public StudioTest {
protected:
    studio::LineDebugger &lines() const { return controllers().debugging.lines().debugger(); }

    void open_pairs(const std::string &middle_keys = {}, const std::string &source_keys = "firings = 400")
    {
        open_chain();
        press("Ctrl+W");
        folder.write("middle.c", pairs_code);
        open(folder.write(
            "pairs.danbi",
            GraphText()
                .kernel("numbers", "outputs = [{ name = 'out', type = 'i32', push = 1 }]\n" + source_keys)
                .kernel("middle", "inputs = [{ name = 'in', type = 'i32' }]\n"
                                  "outputs = [{ name = 'out', type = 'i32' }]\n" +
                                      middle_keys)
                .io("write", "", "i32")
                .queues("numbers > middle > write", "capacity = 2")));
        open(folder / "middle.c");
    }

    void click_gutter(int line)
    {
        activate();
        QTest::mouseClick(editor().viewport(), Qt::LeftButton, {},
                          {editor().marginWidth(0) + 8, (line - 1) * editor().textHeight(0) + 5});
    }

    QList<int> marked(Gutter::Marker marker) const
    {
        QList<int> found;
        for (int line = 0; line < editor().lines(); ++line)
            if (editor().markersAtLine(line) & (1U << marker))
                found << line + 1;
        return found;
    }

    // Returns the marked line, or 0.
    int until_it_stops(const QString &keys)
    {
        int stops = 0;
        const QObject context;
        QObject::connect(&lines(), &studio::LineDebugger::stopped, &context, [&] { ++stops; });
        if (!keys.isEmpty())
            press(keys);
        wait_until([&] { return stops > 0; });
        return (marked(Gutter::present_line) + marked(Gutter::crashed_line)).value(0);
    }

    QTreeWidget &tree(const QString &name) const { return dynamic_cast<QTreeWidget &>(widget(name)); }

    // Each as its two cells, those inside others too.
    QStringList rows(const QString &name) const
    {
        QStringList found;
        for (QTreeWidgetItemIterator row(&tree(name)); *row; ++row)
            found << (*row)->text(0) + '|' + (*row)->text(1);
        return found;
    }

    void wait_for_variable(const QString &row) const
    {
        wait_until([&, this] { return rows("Variables").contains(row); });
    }

    void unfold(const QString &variable) const
    {
        const auto found = [&, this] { return tree("Variables").findItems(variable, Qt::MatchRecursive); };
        wait_until([&] { return !found().isEmpty(); });
        found().front()->setExpanded(true);
    }

    std::uint64_t firing() const { return lines().stop()->call.value().first; }

    static bool has_children()
    {
        std::string child;
        return bool(std::ifstream("/proc/thread-self/children") >> child);
    }
};

TEST_F(SteppingLines, AClickInTheGutterStopsTheRunWhichStepsOverIntoAndOut)
{
    open_pairs();
    click_gutter(18);
    EXPECT_THAT(marked(Gutter::breakpoint), ElementsAre(18));
    EXPECT_EQ(until_it_stops("F5"), 18);
    EXPECT_EQ(until_it_stops("F6"), 18);
    EXPECT_EQ(text_of("Pause"), "Stopped at middle.c:18 in firing 1 of 'middle'.");
    EXPECT_EQ(text_of("Status"), text_of("Pause"));
    EXPECT_THAT(rows("Open windows"), ElementsAre("middle.in|pops items 2 to 3", "2|2", "3|3"));
    EXPECT_THAT(rows("Breakpoints"), ElementsAre("middle.c:18|2"));

    EXPECT_EQ(until_it_stops("F11"), 5);
    EXPECT_THAT(rows("Stack"), ElementsAre("add|middle.c:5", "middle_fire|middle.c:18"));
    EXPECT_EQ(until_it_stops("F10"), 6);
    unfold("p");
    unfold("terms");
    wait_for_variable("1|3");
    EXPECT_EQ(until_it_stops("F10"), 7);
    wait_for_variable("sum|5");
    click_row("Stack", 1);
    EXPECT_THAT(marked(Gutter::calling_line), ElementsAre(18));
    unfold("k");
    wait_for_variable("state|0x0");

    EXPECT_EQ(until_it_stops("Shift+F11"), 18); // Its assignment is still to come.
    // Stepping into a call of the runtime goes on to the next line.
    for (const int line : {19, 20, 21, 22, 23})
        EXPECT_EQ(until_it_stops("F11"), line);
    EXPECT_THAT(rows("Open windows"), ElementsAre("middle.in|has popped items 2 to 3", "2|2", "3|3",
                                                  "→ write.in|pushes item 1", "1|5"));
    EXPECT_EQ(until_it_stops("Shift+F11"), 0);
    EXPECT_THAT(text_of("Pause"), Says("Firing 1 of 'middle' has ended"));
    EXPECT_EQ(until_it_stops("F10"), 16);
    EXPECT_EQ(firing(), 2U);

    click_gutter(18);
    press("F6");
    wait_for_the_end();
    EXPECT_EQ(outcome(), studio::RunSession::Outcome::finished);
    EXPECT_THAT(marked(Gutter::present_line), IsEmpty());
}

TEST_F(SteppingLines, AStepStaysInItsFiringWhileThatWaitsAndOthersMeetTheBreakpoint)
{
    open_pairs("parallel = true", "");
    controllers().runs.workers = 4;
    click_gutter(16);
    until_it_stops("F5");
    int waits = 0;
    for (int round = 0; round < 2 || waits == 0; ++round) {
        const std::uint64_t mine = firing();
        for (int line = 17; line <= 25; ++line) {
            ASSERT_EQ(until_it_stops(line % 2 == round % 2 && line != 19 ? "F11" : "F10"), line);
            ASSERT_EQ(firing(), mine);
            waits += text_of("Pause").contains("It had to wait");
        }
        ASSERT_EQ(until_it_stops("F10"), 0);
        ASSERT_EQ(until_it_stops("F6"), 16);
    }
    press("Shift+F5");
    wait_for_the_end();
    EXPECT_EQ(outcome(), studio::RunSession::Outcome::stopped);
    wait_until([] { return !has_children(); });
}

TEST_F(SteppingLines, ABlockKernelIsCalledForOneFiringAtATimeAndAHookStopsToo)
{
    open_pairs();
    click_gutter(10); // Its code starts on the next line.
    open(folder / "numbers.c");
    click_gutter(6);
    EXPECT_EQ(until_it_stops("F5"), 11);
    EXPECT_THAT(text_of("Pause"), Says("middle.c:11 in a hook of 'middle'"));
    EXPECT_THAT(marked(Gutter::breakpoint), ElementsAre(11));
    for (const std::uint64_t expected : {0, 1, 2}) {
        EXPECT_EQ(until_it_stops("F6"), 6);
        EXPECT_EQ(firing(), expected);
    }
    wait_for_variable("n|1");
    EXPECT_THAT(rows("Open windows"), ElementsAre("→ middle.in|pushes item 2", "2|2"));

    EXPECT_EQ(until_it_stops("F5"), 11); // A restart ends the run that was stopped.
    window.close();
    wait_until([] { return !has_children(); });
}

TEST_F(SteppingLines, BreakpointsFollowEditsAndOneInAnOptimisedRunOffersARestart)
{
    open_pairs({}, "");
    run_until_it_is_live();
    open(folder / "middle.c");
    editor().setCursorPosition(21, 0);
    press("F9");
    wait_until([this] { return shows("This run is optimised"); });
    click("Restart now");
    EXPECT_EQ(until_it_stops({}), 22);

    editor().insertAt("// one\n// two\n", 1, 0);
    wait_until([this] { return marked(Gutter::breakpoint) == QList{24}; });
    EXPECT_THAT(marked(Gutter::present_line), ElementsAre(24));
    click_gutter(21); // The program has this line as its 19th.
    EXPECT_EQ(until_it_stops("F6"), 21);
    EXPECT_THAT(rows("Stack"), ElementsAre("middle_fire|middle.c:19"));

    click_row("Breakpoints", 0);
    press("Space");
    EXPECT_THAT(marked(Gutter::idle_breakpoint), ElementsAre(24));
    EXPECT_EQ(until_it_stops("F6"), 21);
    editor().undo();
    wait_until([this] { return rows("Breakpoints") == QStringList{"middle.c:22|1", "middle.c:19|2"}; });
    press("Ctrl+Shift+F9");
    EXPECT_THAT(rows("Breakpoints"), IsEmpty());
}

TEST_F(SteppingLines, ACppKernelShowsItsContainersAndIsNotFollowedIntoThem)
{
    folder.write("gather.cpp", R"(#include "gather.gen.h"
#include <vector>
class Store { public: int seen = 7; std::vector<int> all; };
danbi_status gather_fire(const gather_kernel *k, size_t n)
{
    Store store;
    store.all.push_back(41);
    k->out[0] = store.all[0] + int(n);
    return DANBI_OK;
}
)");
    open(folder.write("gather.danbi",
                      GraphText()
                          .kernel("gather", "source = 'gather.cpp'\nfirings = 3\n"
                                            "outputs = [{ name = 'out', type = 'i32', push = 1 }]")
                          .io("write", "", "i32")
                          .queues("gather > write")));
    open(folder / "gather.cpp");
    click_gutter(7);
    EXPECT_EQ(until_it_stops("F5"), 7);
    EXPECT_THAT(rows("Stack"), ElementsAre("gather_fire|gather.cpp:7"));
    EXPECT_EQ(until_it_stops("F11"), 8);
    unfold("store");
    wait_for_variable("seen|7");
    unfold("all");
    wait_for_variable("[0]|41");
}

TEST_F(SteppingLines, ACrashLeadsToItsLineAndItemsAndTheDebuggerStopsAtIt)
{
    open_chain("int seen = *x; if (seen == 5000) abort();");
    EXPECT_EQ(until_it_stops("F5"), 8);
    EXPECT_THAT(text_of("Pause"), AllOf(Says("'middle' crashed: SIGABRT"), Says("during firing 5000")));
    EXPECT_THAT(rows("Open windows"), ElementsAre("middle.in|pops item 5000", "5000|5000"));
    EXPECT_THAT(editor().annotation(7), Says("SIGABRT"));

    EXPECT_EQ(until_it_stops("Ctrl+Shift+F5"), 8);
    EXPECT_EQ(text_of("Pause"), "Crashed with SIGABRT at middle.c:8 in firing 5000 of 'middle'.");
    wait_for_variable("seen|5000");
    press("F6");
    wait_for_the_end();
    EXPECT_EQ(outcome(), studio::RunSession::Outcome::failed);
}

TEST_F(SteppingLines, WhereGdbCannotAttachTheRunGoesOnAndSaysWhy)
{
    const auto gdb = folder.write("bin/gdb", R"sh(#!/bin/sh
while read -r line; do
    case $line in
    *-target-attach*) echo "${line%%-*}^error,msg=\"ptrace: Operation not permitted.\"" ;;
    *) echo "${line%%-*}^done" ;;
    esac
done
)sh");
    std::filesystem::permissions(gdb, std::filesystem::perms::owner_all);
    const QByteArray path = qgetenv("PATH");
    qputenv("PATH", gdb.parent_path().c_str() + (':' + path));
    open_pairs({}, "");
    click_gutter(18);
    press("F5");
    wait_until([this] { return shows("gdb cannot attach to the run (ptrace: Operation not permitted.)"); });
    wait_until([this] {
        return controllers().runs.live().kernel("middle").value_or(studio::KernelFigures{}).firings > 0;
    });

    qputenv("PATH", (folder / "absent").c_str());
    click_gutter(19);
    EXPECT_THAT(text_of("Status"), Says("needs gdb"));
    qputenv("PATH", path);
}

} // namespace
} // namespace danbi::test
