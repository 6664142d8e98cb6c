// The Runs page: recorded runs are listed, pinned, deleted, shown and compared.
#include "tests/app/studio/profiler/planted.h"

#include "app/services/history/history.h"
#include "app/studio/canvas/view/canvas_view.h"

#include <QTreeWidget>

namespace danbi::test {
namespace {

class Recorded : public ProfilerTest {
protected:
    void SetUp() override
    {
        open_planted({.items = 10, .middle = "doze(k->params.cost);"});
        go_to("Runs");
    }

    void TearDown() override
    {
        ProfilerTest::TearDown();
        std::filesystem::remove(history::History().file());
    }

    void run_with_cost(const QString &microseconds)
    {
        const int listed = table().topLevelItemCount();
        page().run_options.parameters["cost"] = microseconds;
        run_until_it_ends();
        wait_for_rows(listed + 1);
    }

    QTreeWidget &table() const { return *widget("Runs").findChild<QTreeWidget *>(); }

    void wait_for_rows(int count) const
    {
        wait_until([&] { return table().topLevelItemCount() == count; });
    }

    void wait_for_text(const QString &name, const QString &part) const
    {
        wait_until([&] { return text_of(name).contains(part); });
    }

    const studio::CardOverlay &overlay_of(const std::string &name) const
    {
        return canvas().view().drawing().card(kernel(name).id)->state.overlay.value();
    }
};

TEST_F(Recorded, TwoRunsAreComparedOnTheDiagramAndOneIsShown)
{
    run_with_cost("0");
    const double first_work = overlay_of("middle").figures.work_seconds();
    run_with_cost("100000");
    const double second_work = overlay_of("middle").figures.work_seconds();

    click_row("Runs", 0);
    press("Shift+Down");
    wait_for_text("About the run", "param cost: 0 → 100000");
    click("Compare");
    wait_for_text("Status", "The work of middle changed most");
    EXPECT_NEAR(overlay_of("middle").baseline.value().work_seconds(), first_work, 1e-6);
    EXPECT_NEAR(overlay_of("middle").figures.work_seconds(), second_work, 1e-6);
    EXPECT_NEAR(overlay_of("middle").heat, 1 - first_work / second_work, 1e-3);

    click_row("Runs", 1);
    press("Return");
    wait_for_text("Status", " took ");
    EXPECT_FALSE(overlay_of("middle").baseline);
    EXPECT_NEAR(overlay_of("middle").figures.work_seconds(), first_work, 1e-6);
}

TEST_F(Recorded, APinnedRunStaysAndAnotherCanBeDeleted)
{
    run_with_cost("1");
    run_with_cost("2");
    click_row("Runs", 1);
    click("Pin");
    widget("Unpin");
    EXPECT_FALSE(widget("Delete").isEnabled());
    click_row("Runs", 0);
    click("Delete");
    wait_for_rows(1);
    const auto runs = history::History().list();
    ASSERT_EQ(runs.size(), 1);
    EXPECT_TRUE(runs[0].pinned);
    EXPECT_EQ(runs[0].given, "cost=1");
}

TEST_F(Recorded, ARunOfAGraphThatHasChangedIsShownOnItsOwnCopy)
{
    run_with_cost("1");
    const QString own_file = page().path();
    select("middle");
    fill("Name", "renamed");
    click_row("Runs", 0);
    click("Show");
    wait_for_text("Status", " took ");
    EXPECT_NE(page().path(), own_file);
    EXPECT_GE(overlay_of("middle").figures.firings, 10);
    EXPECT_EQ(table().topLevelItemCount(), 1);
}

TEST_F(Recorded, ARunThatIsRestartedIsRecordedToo)
{
    press("F6");
    wait_until([this] { return controllers().runs.session().pause().has_value(); });
    run_until_it_ends();
    go_to("Runs");
    wait_for_rows(2);
}

TEST_F(Recorded, ADamagedDatabaseIsNamed)
{
    const std::filesystem::path file = history::History().file();
    std::filesystem::create_directories(file.parent_path());
    std::filesystem::copy_file(folder.write("damaged", std::string(8192, 'x')), file);
    click("All graphs");
    wait_until([this] { return shows("the history was damaged") && shows("damaged-1.db"); });
}

} // namespace
} // namespace danbi::test
