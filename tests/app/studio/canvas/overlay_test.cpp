// What a run shows on the canvas and in a picture.
#include "tests/app/studio/canvas/shown_canvas.h"

#include "app/studio/canvas/picture.h"
#include "app/studio/canvas/scene/overlay.h"
#include "app/studio/canvas/theme.h"
#include "app/studio/document/editing.h"

#include <QXmlStreamReader>

#include <gmock/gmock.h>

namespace danbi::studio {
namespace {

using testing::HasSubstr;

// One second of a run in which the middle kernel is slow.
launch::RunStats slow_middle(const std::string &middle = "work")
{
    return {.workers = 2,
            .seconds = 1,
            .kernels = {{.name = "read", .work_seconds = 0.1, .active_seconds = 0.1, .full_seconds = 0.9},
                        {.name = middle, .parallel = true, .work_seconds = 1.8, .active_seconds = 1},
                        {.name = "write", .work_seconds = 0.1, .active_seconds = 0.1, .empty_seconds = 0.9}},
            .queues = {{.from = "read.out",
                        .to = middle + ".in",
                        .item_size = 4,
                        .capacity = 100,
                        .pushed = 41'000'000,
                        .left = 100,
                        .fill_seconds = 0.97},
                       {.from = middle + ".out",
                        .to = "write.in",
                        .item_size = 4,
                        .pushed = 4100,
                        .fill_seconds = 0.02}}};
}

class OverlayTest : public ShownCanvas {
protected:
    void SetUp() override
    {
        ShownCanvas::SetUp();
        remove(document, {id("loose"), kernel("work").inputs[1].id, kernel("work").outputs[1].id});
        canvas.set_live_run(&run);
    }

    const CardState &state_of(std::string_view name) const { return drawing().card(id(name))->state; }
    const EdgeState &state_into(std::string_view input) const
    {
        return drawing().edge(queue_into(input).id)->state;
    }

    std::string tag_on(ElementId element) const
    {
        const auto found = std::ranges::find(drawing().tags, element, &Tag::element);
        return found == drawing().tags.end() ? "" : found->text.toStdString();
    }

    LiveRun run;
};

TEST_F(OverlayTest, ShowsTheFullQueueTheStallAndTheBottleneck)
{
    const QPoint gauge_end = on_queue("work.in") + QPoint(14, 0);
    EXPECT_EQ(shown_fill(canvas, queue_into("work.in").id), std::nullopt);
    run.feed(launch::Sample{slow_middle()});

    EXPECT_EQ(shown_fill(canvas, queue_into("work.in").id), 0.97);
    EXPECT_EQ(canvas.grab().toImage().pixelColor(gauge_end), Theme::current().output_full);
    EXPECT_GT(state_into("work.in").weight, state_into("write.in").weight);
    EXPECT_DOUBLE_EQ(state_of("read").overlay->heat, -0.9 * Overlay::coolest_stall);
    EXPECT_DOUBLE_EQ(state_of("work").overlay->heat, 1);
    EXPECT_EQ(tag_on(id("work")), "Bottleneck");
    EXPECT_EQ(drawing().tags.front().tone, Tag::Tone::limit) << "only trouble is red";
    EXPECT_THAT(drawing().marks.culprit_cards, testing::ElementsAre(id("work")));

    canvas.set_heat_measure(HeatMeasure::workers);
    EXPECT_DOUBLE_EQ(state_of("work").overlay->heat, 0.9);
    run.finish();
    EXPECT_EQ(tag_on(id("work")), "Bottleneck");
    run.clear();
    EXPECT_FALSE(state_of("work").overlay);
}

TEST_F(OverlayTest, MarksTheCriticalPathWithItsDelay)
{
    launch::RunStats stats = slow_middle();
    stats.kernels[1].firings = stats.kernels[2].firings = 1000;
    stats.queues[0].popped = stats.queues[1].popped = 1000;
    stats.queues[0].item_seconds = 40;
    stats.queues[1].item_seconds = 2;
    run.feed(launch::End{stats});
    EXPECT_EQ(drawing().marks.path_lines.size(), 2);
    EXPECT_EQ(tag_on(id("write")), "42 ms from read");

    stats.seconds = 98e-6;
    run.feed(launch::End{stats});
    EXPECT_TRUE(drawing().marks.path_lines.empty() && drawing().marks.culprit_cards.empty());
    EXPECT_TRUE(drawing().tags.empty());
}

TEST_F(OverlayTest, MarksALoopAtItsFeedbackQueueAndInRedOnlyIfItMissesAClock)
{
    launch::RunStats stats = slow_middle();
    stats.kernels[1].work_seconds = 0.7;
    stats.queues[0].from = "write.out";
    stats.queues[0].feedback = true;
    stats.queues[0].initial = 2;
    stats.queues[0].item_seconds = stats.queues[0].loop_seconds = 1;
    stats.queues[0].popped = stats.queues[1].popped = 1000;
    run.feed(launch::End{stats});
    EXPECT_EQ(tag_on(queue_into("work.in").id), "Bottleneck: 2 items, 2.0 ms a lap");
    EXPECT_THAT(drawing().marks.culprit_cards, testing::UnorderedElementsAre(id("work"), id("write")));
    EXPECT_EQ(drawing().marks.culprit_lines.size(), 2);
    EXPECT_FALSE(drawing().marks.is_trouble);

    stats.kernels[0].clock = true;
    stats.kernels[0].cpu_seconds = 0.1;
    stats.kernels[0].signal_seconds = 0.5;
    run.feed(launch::End{stats});
    EXPECT_TRUE(drawing().marks.is_trouble);
    EXPECT_EQ(drawing().tags.front().tone, Tag::Tone::trouble);
}

TEST_F(OverlayTest, DrawsADeadlockAndAppliesItsFixOnAClick)
{
    run.feed(launch::Sample{slow_middle()});
    run.feed(launch::Deadlock{"deadlock",
                              {{"read", "read.out", "work.in", launch::Wants::room},
                               {"write", "work.out", "write.in", launch::Wants::items}},
                              launch::QueueCapacity{"read.out", "work.in", 500}});
    EXPECT_EQ(
        run.sentence(),
        "Deadlock: read and write wait for each other. The queue into work.in needs a capacity of 500.");
    EXPECT_EQ(shown_fill(canvas, queue_into("work.in").id), 1) << "what it holds, not its mean";
    EXPECT_EQ(tag_on(id("read")), "Waits for room");
    EXPECT_EQ(tag_on(id("work")), "");
    EXPECT_EQ(state_into("work.in").wait, EdgeState::Wait::along);
    EXPECT_EQ(state_into("write.in").wait, EdgeState::Wait::against);

    const QRectF button = place_tags(drawing(), canvas.zoom()).back();
    EXPECT_FALSE(button.intersects(card("work").rect));
    click(in_view(button.center()));
    EXPECT_EQ(queue_into("work.in").capacity.integer(), 500);
    EXPECT_EQ(tag_on(queue_into("work.in").id), "");
}

TEST_F(OverlayTest, MarksAKernelThatCrashedBeforeAnySample)
{
    run.feed(launch::Failure{"work", "work crashed with SIGSEGV"});
    EXPECT_EQ(tag_on(id("work")), "Crashed");
    EXPECT_TRUE(state_of("work").alarmed);
}

TEST_F(OverlayTest, ReachesIntoASubgraphAndSumsItOnItsCard)
{
    document.select({id("work")});
    ASSERT_EQ(make_subgraph(document, "band"), "");
    run.set_plan(document.checked().plan.value());
    run.feed(launch::Sample{slow_middle("band/work")});
    EXPECT_DOUBLE_EQ(state_of("band").overlay->figures.workers, 1.8);
    EXPECT_EQ(tag_on(id("band")), "work: Bottleneck");
    EXPECT_EQ(shown_fill(canvas, graph().queues[0].id), 0.97);

    ASSERT_EQ(document.open(folder / "band.danbi"), std::nullopt);
    canvas.set_live_run(&run, "band");
    EXPECT_EQ(tag_on(id("work")), "Bottleneck");
    EXPECT_EQ(shown_fill(canvas, graph().inputs.at(0).id), 0.97);
    EXPECT_EQ(shown_fill(canvas, graph().outputs.at(0).id), 0.02);
}

TEST_F(OverlayTest, FollowsTheTheme)
{
    for (const Theme *theme : {&Theme::light(), &Theme::dark()}) {
        Theme::set_current(*theme);
        EXPECT_EQ(canvas.grab().toImage().pixelColor(at("read") + QPoint(40, 30)), theme->card);
    }
}

TEST_F(OverlayTest, PicturesHoldTheHeatmapAndKeepUsersTextAsText)
{
    document.edit("Label", [](graphs::Graph &graph) { graph.kernels[1].label = "<b>&\x01"; });
    const launch::RunStats stats = slow_middle();
    for (const char *file : {"a.svg", "a.png", "a.pdf"})
        ASSERT_EQ(draw_to_file(document, folder / file, {.stats = &stats}), std::nullopt);

    QString words;
    QXmlStreamReader svg(QByteArray::fromStdString(folder.read("a.svg")));
    while (!svg.atEnd())
        if (svg.readNext() == QXmlStreamReader::Characters)
            words += svg.text();
    EXPECT_FALSE(svg.hasError());
    for (const char *expected : {"<b>&", "41 M/s", "work is the bottleneck", "output full"})
        EXPECT_THAT(words.toStdString(), HasSubstr(expected));
    EXPECT_TRUE(folder.read("a.pdf").starts_with("%PDF"));
    EXPECT_GT(QImage(QString::fromStdString((folder / "a.png").string())).width(), 2 * 760);
    EXPECT_THAT(draw_to_file(document, folder / "a.gif").value_or(""), HasSubstr("a.gif"));
    EXPECT_THAT(draw_to_file(document, folder / "absent/a.svg").value_or(""), HasSubstr("absent"));
}

} // namespace
} // namespace danbi::studio
