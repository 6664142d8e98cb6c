// The view pack's kernels and the user's probes, on real runs.
#include "tests/app/studio/shell/studio_test.h"

#include "app/studio/document/editing.h"
#include "app/studio/panels/plot/plot.h"

#include <QApplication>
#include <QContextMenuEvent>
#include <QMenu>

namespace danbi::test {
namespace {

using testing::ElementsAre;

constexpr auto short_delay = "for (volatile int i = 0; i < 20000; ++i) {}";
constexpr auto probed = "middle.out → sink.in";

class Viewing : public StudioTest {
protected:
    // Adds kernels of the view pack, each fed by `numbers`.
    void open_with_views(const std::string &source_keys, const std::map<std::string, std::string> &views)
    {
        open_chain();
        press("Ctrl+W");
        std::string text = chain_graph(source_keys);
        for (const auto &[kind, params] : views)
            text += "\n[[kernel]]\nname = '" + kind + "'\nuse = 'view." + kind +
                    "'\ntype = 'i32'\nparams = {" + params + "}\n[[queue]]\nfrom = 'numbers.out'\nto = '" +
                    kind + ".in'\n";
        open(folder.write("chain.danbi", text));
    }

    void select_queue(const std::string &input) { click_canvas(point_of(canvas(), queue_into(input).id)); }
    QString summary(const QString &title) const { return text_of("Summary of " + title); }
    const std::vector<double> &values(const QString &name) const
    {
        return dynamic_cast<studio::Plot &>(widget(name)).chart().traces.at(0).values;
    }
};

TEST_F(Viewing, EveryViewShowsAShortRunAndStaysAfterIt)
{
    window.resize(2200, 950);
    open_with_views("firings = 12\n[params]\nn = 2", {{"scope", "points = '$(2 * n)'"},
                                                      {"spectrum", "sample_rate = 8000"},
                                                      {"histogram", ""},
                                                      {"image", "width = 4, height = 3"},
                                                      {"text", ""}});
    page().run_options.parameters["n"] = "3";
    run_until_it_ends();
    EXPECT_THAT(values("Scope of scope"), ElementsAre(6, 7, 8, 9, 10, 11));
    EXPECT_THAT(summary("spectrum"), Says("Peak"));
    EXPECT_EQ(values("Histogram of histogram"), std::vector<double>(12, 1));
    EXPECT_EQ(summary("image"), "Frame 0 · 4 × 3 · black 0, white 11");
    EXPECT_THAT(text_of("Text of text"), Says("10: 10\n11: 11\n"));

    press("Alt+7"); // A page that the user chose does not fold by itself.
    trigger("Clear the Last Run");
    EXPECT_EQ(find("Scope of scope"), nullptr);
    press("Ctrl+W");
    EXPECT_TRUE(shows("right-click it and choose Probe"));
}

TEST_F(Viewing, AQueueIsProbedDuringARunFrozenAndRemoved)
{
    open_chain(short_delay);
    int catches = 0, samples = 0;
    QObject listener;
    QObject::connect(&controllers().runs.session(), &studio::RunSession::received, &listener,
                     [&](const launch::Message &message) {
                         catches += std::holds_alternative<launch::Probe>(message);
                         samples = std::holds_alternative<launch::Probe>(message) ? 0 : samples + 1;
                     });
    run_until_it_is_live();
    EXPECT_EQ(catches, 0);
    select_queue("sink.in");
    press("Ctrl+1");
    const std::vector<double> first = values(QString("Scope of ") + probed);
    EXPECT_EQ(first.back() - first.front() + 1, first.size());
    wait_until([&] { return values(QString("Scope of ") + probed).back() > first.back(); });
    EXPECT_FALSE(page().is_modified());

    click("Freeze");
    const QString frozen = summary(probed);
    wait_until([&] { return samples > 5; }); // the run no longer sends any
    EXPECT_EQ(summary(probed), frozen);
    click("Freeze");
    wait_until([&] { return !frozen.endsWith(summary(probed)); });

    click("Remove the probe");
    wait_until([&] { return samples > 5; });
    EXPECT_TRUE(shows("right-click it and choose Probe"));
}

TEST_F(Viewing, AProbeFromTheContextMenuWaitsForTheNextRunAndCanBeShownAnotherWay)
{
    open_chain({}, "firings = 3");
    select_queue("sink.in");
    QContextMenuEvent menu_key(QContextMenuEvent::Keyboard, {}, {});
    QCoreApplication::sendEvent(QApplication::focusWidget(), &menu_key);
    auto &menu = dynamic_cast<QMenu &>(*QApplication::activePopupWidget());
    ASSERT_EQ(menu.findChild<QMenu *>()->actions().at(4)->text(), "Text");
    menu.findChild<QMenu *>()->actions().at(4)->trigger();
    menu.close();
    wait_until([&] { return shows("Press F5"); });

    run_until_it_ends();
    EXPECT_EQ(text_of(QString("Text of ") + probed), "0: 0\n1: 1\n2: 2\n");
    click("View settings");
    choose("Show as", "Scope");
    fill("Points", "2");
    EXPECT_THAT(values(QString("Scope of ") + probed), ElementsAre(1, 2));

    click("Move to or from its own window");
    run_until_it_ends();
    EXPECT_THAT(values(QString("Scope of ") + probed), ElementsAre(1, 2));
    widget(probed).close();
    EXPECT_FALSE(widget(probed).isWindow());
}

TEST_F(Viewing, AQueueIntoASubgraphIsProbedByItsNameInTheRun)
{
    open_chain({}, "firings = 2");
    select("middle");
    ASSERT_EQ(studio::make_subgraph(document(), "band"), "");
    select_queue("band.in");
    trigger("Text");
    run_until_it_ends();
    EXPECT_EQ(text_of("Text of numbers.out → band/middle.in"), "0: 0\n1: 1\n");
}

TEST_F(Viewing, TheOtherViewsShowAShortRunAndSaveIt)
{
    window.resize(2200, 950);
    open_with_views("firings = 12", {{"waterfall", "points = 8, sample_rate = 8"},
                                     {"constellation", "samples_per_symbol = 4, offset = 1"},
                                     {"xy", ""},
                                     {"eye", "samples_per_symbol = 2"},
                                     {"number", "unit = '=V'"},
                                     {"meter", "scale = 'linear'"}});
    run_until_it_ends();
    EXPECT_THAT(summary("waterfall"), Says("Bins of 1.00 Hz"));
    EXPECT_THAT(summary("constellation"), Says("3 symbols"));
    EXPECT_EQ(summary("xy"), "Items 0 to 11");
    EXPECT_THAT(summary("eye"), Says("4 sweeps"));
    EXPECT_EQ(widget("Number of number").accessibleDescription(), "11 =V");
    EXPECT_EQ(summary("meter"), "Highest 11");

    const auto save = [this](const QString &title, int action, const std::string &file) {
        QContextMenuEvent menu_key(QContextMenuEvent::Keyboard, {}, {});
        QCoreApplication::sendEvent(&widget(title), &menu_key);
        auto &menu = dynamic_cast<QMenu &>(*QApplication::activePopupWidget());
        menu.hide();
        expect_file_dialog(folder.path() / file);
        menu.actions().at(action)->trigger();
        return folder.read(file);
    };
    EXPECT_EQ(save("number", 0, "n.csv"), "\"items\",\"'=V\"\n11,11\n");
    EXPECT_THAT(save("eye", 1, "e.png"), testing::StartsWith("\x89PNG"));
}

TEST_F(Viewing, ASingleShotCatchesOneItemOfAFastStreamWithTheSameTimeOfAnotherQueue)
{
    open_with_views("firings = 3000000",
                    {{"scope", "points = 4, mode = 'single', level = 1234567, pre_trigger = 0.5"}});
    run_until_it_ends();
    EXPECT_THAT(values("Scope of scope"), ElementsAre(1234565, 1234566, 1234567, 1234568));

    select_queue("sink.in");
    trigger("Add to the Last Scope");
    run_until_it_ends();
    const std::vector<studio::Trace> &traces =
        dynamic_cast<studio::Plot &>(widget("Scope of scope")).chart().traces;
    ASSERT_EQ(traces.size(), 2);
    EXPECT_EQ(traces[1].name, "middle.out");
    EXPECT_THAT(traces[1].values, ElementsAre(1234565, 1234566, 1234567, 1234568));
}

TEST_F(Viewing, ASpectrumsAxisMarkerAndRangeFollowTheRunsParameters)
{
    open(folder.write("tuner.danbi", R"(format = 2
params = { shift = 0.0, top = 10.0 }
kernel = [
    { name = "tone", use = "io.read", type = "cf32", params = { path = "/dev/zero", sample_rate = 8000, centre_frequency = 1e5 } },
    { name = "pace", use = "flow.throttle", type = "cf32" },
    { name = "mix", use = "dsp.mixer", type = "cf32", params = { frequency = "$shift" } },
    { name = "band", use = "view.spectrum", type = "cf32", params = { click_sets = "shift", minimum = -90, maximum = "$top" } },
]
queue = [{ from = "tone.out", to = "pace.in" }, { from = "pace.out", to = "mix.in" }, { from = "mix.out", to = "band.in" }]
)"));
    run_until_it_is_live();
    const auto &plot = dynamic_cast<studio::Plot &>(widget("Spectrum of band"));
    EXPECT_EQ(plot.chart().marker.value().label, "shift 0 Hz");
    controllers().runs.session().send("set shift=-1500 top=20");
    wait_until([&] { return plot.shown_x().low == 97500; });
    wait_until([&] { return plot.chart().marker.value().value == -1500; });
    EXPECT_EQ(plot.shown_y(), (studio::Interval{-90, 20}));
}

TEST_F(Viewing, SaysWhatIsInTheWay)
{
    open_with_views("firings = 2", {{"scope", "field = 'x'"}});
    press("Ctrl+2");
    EXPECT_THAT(text_of("Status"), Says("Select the queue"));
    run_until_it_ends();
    EXPECT_TRUE(shows("i32 has no field 'x'"));
}

} // namespace
} // namespace danbi::test
