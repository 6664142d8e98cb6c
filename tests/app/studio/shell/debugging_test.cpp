// Stepping, breakpoints, items and attaching, by mouse and keyboard.
#include "app/studio/canvas/theme.h"
#include "app/studio/panels/code/code_editor.h"
#include "tests/app/studio/shell/studio_test.h"
#include "tests/support/command.h"
#include "tests/support/graph_text.h"

#include <QApplication>
#include <QDialog>
#include <QLineEdit>
#include <QMenu>
#include <QTest>
#include <QTreeView>
#include <QTreeWidget>

namespace danbi::test {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Outcome = studio::RunSession::Outcome;
using Reason = launch::Paused::Reason;

class Debugging : public StudioTest {
protected:
    studio::Debugger &debugger() const { return controllers().debugging.debugger(); }

    const launch::Paused &wait_for_pause() const
    {
        wait_until([this] { return debugger().pause() && !debugger().is_waiting(); });
        return *debugger().pause();
    }

    const launch::Paused &step(const QString &keys, int times = 1)
    {
        for (int i = 0; i < times; ++i) {
            press(keys);
            wait_for_pause();
        }
        return *debugger().pause();
    }

    // Each as its cells, between bars.
    QStringList rows_of(const QString &table) const
    {
        const QAbstractItemModel &model = *dynamic_cast<QTreeView &>(widget(table)).model();
        QStringList rows;
        for (int row = 0; row < model.rowCount(); ++row) {
            QStringList cells;
            for (int column = 0; column < model.columnCount(); ++column)
                cells << model.index(row, column).data().toString();
            rows << cells.join('|');
        }
        return rows;
    }

    QPoint gauge(const std::string &input) const { return point_of(canvas(), queue_into(input).id); }

    void choose_from_context_menu(QPoint point, const QString &text)
    {
        activate();
        QTest::mouseClick(canvas().surface(), Qt::RightButton, {}, point);
        wait_until([] { return QApplication::activePopupWidget() != nullptr; });
        auto &menu = dynamic_cast<QMenu &>(*QApplication::activePopupWidget());
        for (QAction *action : menu.actions())
            if (action->text() == text)
                return QTest::mouseClick(&menu, Qt::LeftButton, {}, menu.actionGeometry(action).center());
        throw std::runtime_error("the menu has no " + text.toStdString());
    }

    int pixels_of(const QColor &colour) const
    {
        const QImage image = canvas().surface()->grab().toImage();
        int count = 0;
        for (int y = 0; y < image.height(); ++y)
            for (int x = 0; x < image.width(); ++x)
                count += image.pixel(x, y) == colour.rgb();
        return count;
    }

    void attach_to(const std::filesystem::path &socket)
    {
        expect_dialog([&, this](QDialog &) { fill("Socket", studio::qt_path(socket) + '\n'); });
        press("Ctrl+F6");
    }
};

TEST_F(Debugging, APlainRunNeverLooksPausedAndPausesOnRequest)
{
    open_chain();
    int pauses = 0;
    const QObject context;
    QObject::connect(&debugger(), &studio::Debugger::pause_changed, &context, [&] { ++pauses; });
    run_until_it_is_live();
    EXPECT_EQ(pauses, 0);

    EXPECT_EQ(step("F6").reason, Reason::pause);
    EXPECT_EQ(text_of("Status"), text_of("Pause"));
    press("F6");
    wait_until([this] { return shows("Running. F6 pauses."); });
    step("F6");
    press("Shift+F5");
    wait_for_the_end();
    EXPECT_EQ(outcome(), Outcome::stopped);
    EXPECT_EQ(debugger().pause(), nullptr);
}

TEST_F(Debugging, StepsShowTheFiringsAndTheReservedItems)
{
    open_chain({}, "firings = 50");
    EXPECT_EQ(step("F6").reason, Reason::start);
    select("middle");
    EXPECT_EQ(step("Ctrl+F10").reason, Reason::blocked);
    EXPECT_THAT(text_of("Pause"), Says("middle.in"));

    select("numbers");
    EXPECT_EQ(step("Ctrl+F10", 3).stats.queues.at(0).left, 3U);
    choose_from_context_menu(point_of(canvas(), kernel("middle").id), "Step Its Queue Operation");
    wait_for_pause();
    EXPECT_THAT(rows_of("Firings in flight"), Contains(Says("middle #0|")));

    click_canvas(gauge("middle.in"));
    wait_until([this] { return !rows_of("Items").isEmpty(); });
    EXPECT_THAT(rows_of("Items"), ElementsAre("0|0|reserved by middle #0", "1|1|", "2|2|"));
    click("Show as a plot");
    EXPECT_NE(find("Plot of the items"), nullptr);

    EXPECT_EQ(step("F10").reason, Reason::step);
    EXPECT_EQ(step("F11").reason, Reason::step);
    press("F6");
    wait_for_the_end();
    EXPECT_EQ(outcome(), Outcome::finished);
}

TEST_F(Debugging, ABreakpointIsCheckedMarkedHitAndKeptForTheNextRun)
{
    open_chain({}, "firings = 100000");
    const int unmarked = pixels_of(studio::Theme::current().error);
    click_canvas(gauge("sink.in"));
    expect_dialog([this](QDialog &) {
        type("value == 2.5\n");
        EXPECT_THAT(text_of("Note"), Says("whole number"));
        fill("Condition", "value == 70000\n");
    });
    press("F9");
    EXPECT_GT(pixels_of(studio::Theme::current().error), unmarked);

    for (int run = 0; run < 2; ++run) {
        press("F5");
        EXPECT_EQ(wait_for_pause().stats.queues.at(1).pushed, 70001U);
        EXPECT_THAT(rows_of("Breakpoints"), ElementsAre("sink.in if value == 70000|1"));
        const auto &items = dynamic_cast<QTreeView &>(widget("Items"));
        wait_until([&] { return items.currentIndex().siblingAtColumn(1).data() == "70000"; });
    }

    click_row("Breakpoints", 0);
    expect_dialog([this](QDialog &) { fill("Condition", "value > 70001\n"); });
    press("Return");
    ASSERT_THAT(rows_of("Breakpoints"), ElementsAre("sink.in if value > 70001|0"));
    press("F6");
    wait_until(
        [this] { return debugger().pause() && debugger().pause()->stats.queues.at(1).pushed == 70003; });

    click_row("Breakpoints", 0);
    press("Space");
    press("F6");
    wait_for_the_end();
    press("Del");
    EXPECT_THAT(rows_of("Breakpoints"), IsEmpty());
    EXPECT_EQ(graph().queues.size(), 2U);
}

TEST_F(Debugging, AConditionTakesTheDecimalCommaOfAGermanDesktop)
{
    QLocale::setDefault(QLocale(QLocale::German));
    open(folder.write("floats.danbi",
                      GraphText().io("read", "", "f32").io("write", "", "f32").queues("read > write")));
    document().select({queue_into("write.in").id});
    expect_dialog([this](QDialog &) { fill("Condition", "value>-0,5\n"); });
    press("F9");
    const auto tables = window.findChildren<QTreeWidget *>();
    EXPECT_TRUE(std::ranges::any_of(tables, [](const QTreeWidget *table) {
        return !table->findItems("write.in if value > -0.5", Qt::MatchExactly).isEmpty();
    }));
    QLocale::setDefault(QLocale(QLocale::English, QLocale::UnitedStates));
}

TEST_F(Debugging, BreakpointsComeFromTheContextMenuAndF9TakesThemAway)
{
    open_chain();
    choose_from_context_menu(gauge("middle.in"), "Break When Full");
    select("middle");
    expect_dialog([this](QDialog &) { type("12\n"); });
    press("F9");
    step("F6");
    EXPECT_THAT(rows_of("Breakpoints"), ElementsAre("middle.in full|0", "middle firing 12|0"));

    click_canvas(gauge("middle.in"));
    press("F9");
    press("F6");
    wait_until([this] { return debugger().pause() && debugger().pause()->reason == Reason::breakpoint; });
    EXPECT_EQ(debugger().pause()->stats.kernels.at(1).firings, 12U);
}

TEST_F(Debugging, AnAttachedRunBringsItsGraphWhichCanBeSteppedButNeverBuilt)
{
    open_chain({}, "firings = 50");
    press("Ctrl+W");
    Command program(
        {danbi_program(), "run", folder / "chain.danbi", "--listen", folder / "socket", "--paused"});
    wait_until([this] { return folder.has("socket"); });
    attach_to(folder / "socket");
    EXPECT_EQ(wait_for_pause().reason, Reason::start);
    EXPECT_THAT(page().title(), Says("chain.danbi (attached)"));

    select("numbers");
    step("Ctrl+F10", 2);
    click_canvas(gauge("middle.in"));
    wait_until([this] { return rows_of("Items").size() == 2; });

    press("F5");
    EXPECT_THAT(text_of("Status"), Says("came from an attached run"));
    double_click_canvas(point_of(canvas(), kernel("middle").id));
    EXPECT_FALSE(std::filesystem::exists(document().folder() / "middle.c"));

    select("middle");
    const graphs::Graph received = graph();
    for (const char *keys : {"Del", "I", "P", "Ctrl+D"})
        press(keys);
    EXPECT_TRUE(shows("so it cannot be changed"));
    select("middle");
    fill("Label", "mine");
    EXPECT_NE(text_of("Label"), "mine");
    press("Ctrl+T");
    EXPECT_TRUE(editor().isReadOnly());
    press("Ctrl+T");
    EXPECT_TRUE(graph() == received);
    select("middle");
    press("Shift+Down");
    EXPECT_GT(kernel("middle").position->y, received.kernels.at(1).position->y);

    press("Ctrl+Shift+F6");
    EXPECT_EQ(outcome(), Outcome::detached);
    EXPECT_EQ(program.finish().status, 0);
}

TEST_F(Debugging, AttachingToNothingSaysWhyAndKeepsTheRun)
{
    open_chain();
    run_until_it_is_live();
    expect_dialog([this](QDialog &dialog) {
        fill("Socket", studio::qt_path(folder / "absent") + '\n');
        EXPECT_THAT(text_of("Note"), Says("--listen"));
        dialog.reject();
    });
    press("Ctrl+F6");
    EXPECT_TRUE(debugger().is_live());
}

} // namespace
} // namespace danbi::test
