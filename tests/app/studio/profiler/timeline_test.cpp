// The timeline and the charts, by mouse and keyboard, on a made-up run whose every call is known.
#include "tests/app/studio/profiler/planted.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/panels/plot/plot.h"
#include "app/studio/profiler/colors.h"
#include "app/studio/profiler/timeline/timeline.h"

#include <QHeaderView>
#include <QListWidget>
#include <QTest>
#include <QTreeWidget>

namespace danbi::test {
namespace {

using studio::Nanos, studio::Span;
using testing::AllOf, testing::ElementsAre, testing::IsEmpty;

constexpr Nanos second = 1'000'000'000;

// For a second `source` has worker 0 and the first queue is empty. For another, `middle` has it and the queue
// is full. Worker 1 gives 3 µs to `middle` and 1 µs to `sink` in turn for 0.2 s, and stalls in the last half.
launch::RunStats sample_at(double seconds)
{
    const double early = std::min(seconds, 1.0), late = seconds - early;
    return {
        .workers = 2,
        .seconds = seconds,
        .kernels = {{.name = "source",
                     .firings = 1,
                     .work_seconds = early,
                     .active_seconds = early,
                     .full_seconds = late},
                    {.name = "middle", .firings = 4, .work_seconds = late, .histogram = {0, 0, 0, 3, 0, 1}},
                    {.name = "sink"}},
        .queues = {{.from = "source.out", .to = "middle.in", .fill_seconds = late},
                   {.from = "middle.out", .to = "sink.in"}},
        .breakdown = {.kernel_seconds = seconds, .stall_seconds = late, .idle_seconds = early}};
}

class Timelines : public ProfilerTest {
protected:
    void SetUp() override
    {
        open_planted({});
        controllers().runs.hand_to(page());
        const auto receive = [this](const launch::Message &message) {
            emit controllers().runs.session().received(message);
        };
        receive(launch::Hello{.threads = {"worker 0", "worker <b>1"}});
        receive(launch::Calls{0, {{0, second, 0}, {second, second, 1}}});
        launch::Calls turns{1};
        for (std::uint64_t time = 0; time < second / 5; time += 4000)
            turns.calls.insert(turns.calls.end(), {{time, 3000, 1}, {time + 3000, 1000, 2}});
        turns.calls.push_back({3 * second / 2, second / 2, launch::Call::stall});
        receive(turns);
        for (int tick = 1; tick < 40; ++tick)
            receive(launch::Sample{sample_at(tick / 20.0)});
        receive(launch::End{sample_at(2)});
        go_to("Timeline");
    }

    studio::Timeline &timeline() const { return dynamic_cast<studio::Timeline &>(widget("Lanes")); }

    void click_at(std::size_t thread, Nanos time)
    {
        QTest::mouseClick(timeline().viewport(), Qt::LeftButton, {}, timeline().point_of(thread, time));
    }

    void drag_over(Nanos from, Nanos to, Qt::MouseButton button = Qt::LeftButton)
    {
        QWidget *surface = timeline().viewport();
        const QPoint end = timeline().point_of(0, to);
        QTest::mousePress(surface, button, {}, timeline().point_of(0, from));
        QMouseEvent move(QEvent::MouseMove, end, surface->mapToGlobal(end), Qt::NoButton, button, {});
        QCoreApplication::sendEvent(surface, &move);
        QTest::mouseRelease(surface, button, {}, end);
    }

    void turn_wheel(QPoint point, int notches)
    {
        QWheelEvent event(point, point, {}, {0, 120 * notches}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(timeline().viewport(), &event);
    }

    // How many pixels of the column at this time have the kernel's colour.
    int pixels_of(std::uint32_t kernel, Nanos time) const
    {
        const QImage image = timeline().viewport()->grab().toImage();
        const studio::Theme &theme = studio::Theme::current();
        const QColor colour = kernel == launch::Call::stall
                                  ? studio::stall_colour(theme)
                                  : studio::kernel_colour(theme, profile().colours().of(kernel));
        int count = 0;
        for (int y = 0; y < image.height(); ++y)
            count += image.pixelColor(timeline().point_of(0, time).x(), y) == colour;
        return count;
    }

    QTreeWidget &table(const QString &page)
    {
        go_to(page);
        return *widget(page).findChild<QTreeWidget *>();
    }

    double workers_on(const std::string &kernel) const
    {
        return controllers().runs.live().kernel(kernel)->workers;
    }
};

TEST_F(Timelines, AFarViewShowsTheMixOfCallsInEachColumn)
{
    const int lane = pixels_of(0, second / 2);
    ASSERT_GT(lane, 20);
    EXPECT_NEAR(pixels_of(1, second / 7), lane * 0.75, 1);
    EXPECT_NEAR(pixels_of(2, second / 7), lane * 0.25, 1);
    EXPECT_EQ(pixels_of(launch::Call::stall, 7 * second / 4), lane);
    EXPECT_THAT(timeline().describe(timeline().point_of(1, second / 7)),
                AllOf(Says("worker <b>1"), Says("75% middle"), Says("25% sink")));
}

TEST_F(Timelines, TheWheelZoomsAtThePointerDownToOneCall)
{
    const QPoint point = timeline().point_of(1, second / 10);
    turn_wheel(point, 3);
    EXPECT_NEAR(timeline().point_of(1, second / 10).x(), point.x(), 2);
    turn_wheel(point, 27);
    EXPECT_LT(timeline().view().length(), 20'000);
    const Nanos call = (timeline().view().from / 4000 + 1) * 4000;
    EXPECT_THAT(timeline().describe(timeline().point_of(1, call + 1500)), Says("middle for 3.0 µs"));

    QTest::mouseDClick(timeline().viewport(), Qt::LeftButton, {}, timeline().point_of(1, call + 3500));
    EXPECT_EQ(timeline().view(), (Span{call + 2875, call + 4125}));
    drag_over(call + 3500, call + 3000, Qt::MiddleButton);
    EXPECT_NEAR(timeline().view().from, call + 3375, 5);
    click("Show the whole run (Home)");
    EXPECT_EQ(timeline().view(), (Span{0, 2 * second}));
}

TEST_F(Timelines, TheSelectionGoesBothWays)
{
    click_at(0, 3 * second / 2);
    EXPECT_THAT(document().selection(), ElementsAre(kernel("middle").id));
    EXPECT_TRUE(timeline().hasFocus());
    click_at(1, second);
    EXPECT_THAT(document().selection(), IsEmpty());
    click_row("Legend", 2);
    EXPECT_THAT(document().selection(), ElementsAre(kernel("sink").id));

    select("source");
    EXPECT_GT(pixels_of(0, second / 2), 0);
    EXPECT_EQ(pixels_of(1, 5 * second / 4), 0) << "the others fade";
}

TEST_F(Timelines, DraggingReplaysThatSpanOnTheDiagram)
{
    const auto fill = [this] { return shown_fill(canvas(), queue_into("middle.in").id).value(); };
    EXPECT_NEAR(fill(), 0.5, 1e-6);
    drag_over(9 * second / 5, 6 * second / 5);
    EXPECT_NEAR(fill(), 1, 1e-6);
    EXPECT_NEAR(workers_on("source"), 0, 1e-6);
    EXPECT_THAT(text_of("Status"),
                AllOf(Says("Replaying 1.20 s to 1.80 s"), Says("middle is the bottleneck")));
    go_to("Breakdown");
    EXPECT_EQ(text_of("Stall, share"), "50.0%");
    EXPECT_EQ(text_of("Total, share"), "100.0%");

    go_to("Timeline");
    drag_over(2 * second / 5, 4 * second / 5);
    EXPECT_NEAR(fill(), 0, 1e-6);
    EXPECT_THAT(text_of("Status"), Says("source is the bottleneck"));
    press("Esc");
    EXPECT_NEAR(fill(), 0.5, 1e-6);
}

TEST_F(Timelines, TheKeysDoWhatTheMouseDoes)
{
    press("Alt+9");
    ASSERT_TRUE(timeline().hasFocus());
    for (int i = 0; i < 4; ++i)
        press("Shift+Right");
    EXPECT_EQ(profile().span(), (Span{second, 6 * second / 5}));
    EXPECT_NEAR(workers_on("middle"), 1, 1e-6);
    press("Return");
    EXPECT_EQ(timeline().view().length(), second / 4);
    press("-");
    EXPECT_EQ(timeline().view().length(), second / 2);
    press("Home");
    press("Esc");
    EXPECT_FALSE(profile().span());

    press("Down");
    press("Ctrl+Left");
    EXPECT_THAT(document().selection(), ElementsAre(kernel("sink").id));
    press("Ctrl+Left");
    EXPECT_THAT(document().selection(), ElementsAre(kernel("middle").id));
    press("Return");
    EXPECT_EQ(timeline().view().length(), 3750);
}

TEST_F(Timelines, DroppedCallsAreDeclared)
{
    EXPECT_FALSE(find("Losses"));
    profile().feed(launch::Calls{.dropped = 5000});
    EXPECT_THAT(text_of("Losses"), Says("5,000 calls"));
}

TEST_F(Timelines, NoTwoKernelsShareAColourAndTheLegendShowsThemAll)
{
    launch::RunStats stats = sample_at(2);
    for (int i = 0; i < 40; ++i)
        stats.kernels.push_back(
            {.name = "one_of_many_" + std::to_string(i), .work_seconds = i == 39 ? 0.5 : 0.001});
    profile().feed(launch::End{stats});
    const studio::KernelColours &colours = profile().colours();
    EXPECT_EQ(std::set(colours.owners().begin(), colours.owners().end()).size(), colours.count);
    EXPECT_EQ(colours.of(1), 1);
    EXPECT_NE(colours.of(42), colours.others);
    EXPECT_EQ(colours.of(41), colours.others);

    const auto &legend = dynamic_cast<const QListWidget &>(widget("Legend"));
    wait_until([&] {
        return std::cmp_equal(legend.count(), colours.count + 3) &&
               legend.viewport()->rect().contains(legend.visualItemRect(legend.item(legend.count() - 1)));
    });
    EXPECT_THAT(legend.item(colours.count)->text(), Says("27 more"));
}

TEST_F(Timelines, TheChartsSortAndFollowTheSelection)
{
    const QTreeWidget &firings = table("Firings");
    EXPECT_EQ(firings.topLevelItem(1)->text(2), "< 16 ns");
    EXPECT_EQ(firings.topLevelItem(1)->text(3), "< 64 ns");
    const QHeaderView &header = *firings.header();
    QTest::mouseClick(header.viewport(), Qt::LeftButton, {},
                      QPoint(header.sectionViewportPosition(1) + 30, 8));
    EXPECT_EQ(firings.topLevelItem(0)->text(0), "sink") << "0 ns, 250 ms, 1.0 s";
    click_row("Firings", 2);
    EXPECT_THAT(document().selection(), ElementsAre(kernel("source").id));

    const QTreeWidget &fills = table("Fill");
    EXPECT_EQ(fills.topLevelItem(0)->text(1), "50%");
    EXPECT_EQ(fills.topLevelItem(0)->text(2), "100%");
    click_canvas(point_of(canvas(), queue_into("sink.in").id));
    EXPECT_THAT(fills.selectedItems(), ElementsAre(fills.topLevelItem(1)));
    EXPECT_EQ(dynamic_cast<const studio::Plot &>(widget("Fill, plot")).chart().traces.at(0).name,
              "middle.out → sink.in");
}

} // namespace
} // namespace danbi::test
