// The Advice and Schedulers pages.
#include "tests/app/studio/profiler/planted.h"

#include "app/studio/panels/plot/plot.h"

#include <QComboBox>
#include <QLabel>
#include <QTreeWidget>
#include <QUndoStack>

namespace danbi::test {
namespace {

class Advised : public ProfilerTest {
protected:
    void SetUp() override
    {
        open_planted({.items = 60, .middle = "doze(k->params.cost);"});
        choose("Workers", "1");
        run_until_it_ends();
        go_to("Advice");
        wait_for_prediction();
    }

    // The speedup that the headline gives.
    double wait_for_prediction() const
    {
        wait_until([this] { return text_of("Prediction").startsWith("Predicted for"); });
        return text_of("Prediction").section(", or ", 1).section("×", 0, 0).toDouble();
    }
};

TEST_F(Advised, AWhatIfChangesThePredictionAndNotTheGraph)
{
    const double as_it_is = wait_for_prediction();
    EXPECT_THAT(text_of("About the prediction"), Says("middle runs on one worker at a time"));
    EXPECT_FALSE(widget("Parallel").isEnabled());
    select("middle");
    click("Parallel");
    EXPECT_GT(wait_for_prediction(), as_it_is);
    EXPECT_THAT(text_of("About the prediction"), Says("Supposing middle parallel"));
    EXPECT_FALSE(widget("Apply capacities").isEnabled());
    EXPECT_FALSE(document().is_modified());
    click("As it is");
    EXPECT_EQ(wait_for_prediction(), as_it_is);
}

TEST_F(Advised, NoEarlierCurveStandsWhileTheNextRunIsPredicted)
{
    const auto &curve = dynamic_cast<const studio::Plot &>(widget("Predicted speedup"));
    ASSERT_FALSE(curve.chart().traces.empty());
    EXPECT_THAT(text_of("About the prediction"), Says("middle is the bottleneck"));
    // An answer comes only between events, so there is none yet.
    const launch::RunStats stats = profile().totals();
    profile().feed(launch::End{stats});
    EXPECT_TRUE(curve.chart().traces.empty());
    wait_for_prediction();
    EXPECT_FALSE(curve.chart().traces.empty());
}

TEST_F(Advised, APredictedTimelineIsLabelledUntilTheNextRun)
{
    click("Show timeline");
    wait_until([this] { return text_of("Status").startsWith("A prediction, not a run: 16 workers"); });
    EXPECT_EQ(profile().threads().size(), 16);
    EXPECT_GT(profile().calls().count(), 60);
    profile().set_span(studio::Span{0, profile().length() / 2});
    EXPECT_THAT(text_of("Status"), Says("A prediction"));
    go_to("Breakdown");
    EXPECT_EQ(widget("Breakdown").findChild<QLabel *>()->text(), profile().prediction());

    run_until_it_ends();
    EXPECT_EQ(profile().prediction(), "");
    EXPECT_THAT(text_of("Status"), testing::Not(Says("prediction")));
}

TEST_F(Advised, CapacitiesAreAppliedAsOneStep)
{
    const std::string before = document().text();
    click("Apply capacities");
    EXPECT_NE(document().text(), before);
    EXPECT_TRUE(document().checked().plan);
    document().undo_stack().undo();
    EXPECT_EQ(document().text(), before);
}

TEST_F(ProfilerTest, SchedulersAreComparedAndOneIsChosen)
{
    open_planted({.items = 10});
    press("Ctrl+F7");
    const auto &table = *qobject_cast<QTreeWidget *>(&widget("Schedulers compared"));
    wait_until([&] { return table.topLevelItemCount() == 9; });
    EXPECT_THAT(text_of("About the comparison"), Says("was fastest"));
    EXPECT_THAT(table.topLevelItem(8)->text(0), Says("no steady state at kernel 'middle'"));
    click_row("Schedulers compared", 3);
    click("Use this one");
    run_until_it_ends();
    EXPECT_EQ(profile().totals().scheduler, "steal");
    EXPECT_EQ(qobject_cast<QComboBox *>(&widget("Scheduler"))->currentText(), "steal");
}

} // namespace
} // namespace danbi::test
