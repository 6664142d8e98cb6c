// A view in its tile: what it asks of the run, and what the mouse, the keys and the menu do to it.
#include "tests/app/studio/viewers/instruments.h"

#include "app/studio/viewers/view_tile.h"
#include "app/studio/viewers/views_panel.h"

#include <QFile>
#include <QMenu>
#include <QTemporaryDir>
#include <QToolButton>
#include <QXmlStreamReader>

namespace danbi::studio {
namespace {

streams::Stream described(double rate, double channels = 0, double centre = 0)
{
    return {{streams::Fact::of(rate), streams::Fact::of(channels), streams::Fact::of(centre)}};
}

ViewSpec spec_of(ViewKind kind, const std::string &name, const std::string &type,
                 const ViewSettings &settings = {})
{
    return {.kind = kind,
            .title = QString::fromStdString(name),
            .queue = name + ".in",
            .shape = shape(type),
            .settings = settings};
}

class Tiles : public testing::Test {
protected:
    void add(const ViewSpec &spec)
    {
        tile = &panel.add(spec);
        panel.resize(700, 360);
        panel.show();
        QObject::connect(&panel, &ViewsPanel::parameter_picked, [this](const QString &name, double value) {
            picks.emplace_back(name.toStdString(), value);
        });
    }

    View &view() const { return tile->view(); }
    Plot &plot() const { return dynamic_cast<Plot &>(*view().display()); }
    const Trace &trace(std::size_t index = 0) const { return plot().chart().traces.at(index); }
    std::string summary() const { return view().summary().toStdString(); }
    std::string command() const { return view().wanted().value().command(1); }

    QPoint pixel_of(double x, double y) const
    {
        QCoreApplication::processEvents();
        plot().grab();
        return plot().area().point_of(x, y).toPoint();
    }

    void drag(QPoint from, QPoint to) const
    {
        QTest::mousePress(&plot(), Qt::LeftButton, {}, from);
        QMouseEvent move(QEvent::MouseMove, to, to, Qt::NoButton, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&plot(), &move);
        QTest::mouseRelease(&plot(), Qt::LeftButton, {}, to);
    }

    void click(const QString &name) const
    {
        const QList<QToolButton *> buttons = tile->findChildren<QToolButton *>();
        (*std::ranges::find(buttons, name, &QWidget::accessibleName))->click();
    }

    void choose_in_menu(const QString &text) const
    {
        click("View menu");
        QWidget *menu = QApplication::activePopupWidget();
        const QList<QAction *> actions = menu->findChildren<QAction *>();
        const auto action = std::ranges::find(actions, text, &QAction::text);
        ASSERT_NE(action, actions.end());
        (*action)->trigger();
        menu->close();
        QCoreApplication::processEvents();
    }

    ViewsPanel panel;
    ViewTile *tile = nullptr;
    std::vector<std::pair<std::string, double>> picks;
};

TEST_F(Tiles, ASingleShotIsSoughtByTheRunAndKeptUntilItIsArmedAgain)
{
    add(spec_of(ViewKind::scope, "a", "cf32",
                {.points = 4,
                 .mode = "single",
                 .level = 2,
                 .slope = "falling",
                 .hysteresis = 0.5,
                 .pre_trigger = 0.5}));
    EXPECT_EQ(command(), "sweep 1 6 a.in 0 0 single 3 0 0 1 8 f32 falling 2 2.5");
    EXPECT_EQ(summary(), "Armed: no falling edge through 2 so far");
    const Request armed = *view().wanted();
    view().set_streams({described(10, 1, 5e6)});
    EXPECT_EQ(view().wanted(), armed) << "a new request would leave the trigger blind for a moment";

    view().set_held(true);
    view().feed(97, bytes_of<std::complex<float>>({5, 4, 3, 1, 0, 0}), 0, 100);
    view().set_held(false);
    EXPECT_EQ(summary(), "Single shot at 100 · Items 97 to 101");
    EXPECT_DOUBLE_EQ(trace().start, -0.25) << "the level is met half way between two items";

    ViewSpec wider = view().spec();
    wider.settings.points = 100;
    wider.settings.maximum = 9;
    view().set_spec(wider);
    EXPECT_EQ(view().wanted(), armed);
    EXPECT_THAT(summary(), HasSubstr("Single shot at 100"));
    EXPECT_EQ(plot().shown_y(), (Interval{0, 9}));

    click("Single shot");
    EXPECT_THAT(command(), HasSubstr("sweep 1 102 a.in 0 0 single"));
    EXPECT_THAT(summary(), HasSubstr("Armed"));
    click("Single shot");
    EXPECT_EQ(command(), "probe 1 a.in 200 0");
}

TEST_F(Tiles, ATriggerThatTheRunRefusesDoesNotSeemArmed)
{
    add(spec_of(ViewKind::scope, "a", "f32", {.mode = "single"}));
    view().note_refusal("the items of b.out -> ba.in do not pass rank 0");
    EXPECT_THAT(summary(), HasSubstr("Armed"));
    view().note_refusal("the items of b.out -> a.in do not pass rank 0");
    EXPECT_EQ(view().display(), nullptr);
    EXPECT_FALSE(view().is_armed());
    EXPECT_THAT(view().fault().toStdString(), HasSubstr("do not pass rank 0"));
    view().clear();
    EXPECT_TRUE(view().is_armed());
}

TEST_F(Tiles, TheLevelIsDraggedAlsoBeyondThePlotAndMovedByKeys)
{
    add(spec_of(ViewKind::scope, "a", "f64", {.points = 100, .trigger = true}));
    view().feed(0, bytes_of(signal(200, [](double i) { return std::sin(turn * i / 50); })));
    const Plot *before = &plot();
    drag(pixel_of(50, 0), pixel_of(50, 0.5));
    EXPECT_NEAR(view().spec().settings.level, 0.5, 0.01);
    EXPECT_EQ(&plot(), before);
    EXPECT_THAT(summary(), HasSubstr("Triggered · "));
    EXPECT_NEAR(trace().values[std::lround(-trace().start)], 0.5, 0.07);

    drag(pixel_of(50, 0.5), pixel_of(50, 3));
    EXPECT_NEAR(view().spec().settings.level, 3, 0.02);
    EXPECT_GT(plot().shown_y().high, 3);
    EXPECT_THAT(summary(), HasSubstr("never meets the level"));
    QTest::keyClick(&plot(), Qt::Key_Down, Qt::ShiftModifier);
    EXPECT_LT(view().spec().settings.level, 2.9);
}

TEST_F(Tiles, SeveralQueuesShareOneTimeOrSayThatTheyDoNot)
{
    ViewSpec spec = spec_of(ViewKind::scope, "a", "i32", {.points = 8});
    for (const char *name : {"slow", "late", "raw", "empty"})
        spec.others.push_back(spec_of(ViewKind::scope, name, "i16"));
    add(spec);
    view().set_streams({described(1000), described(250), described(1000), {}, described(1000)});
    EXPECT_EQ(command(),
              "sweep 1 8 a.in 0 0 and slow.in 0 0 and late.in 0 0 and raw.in 0 0 and empty.in 0 0 free");
    view().feed(102, bytes_of<std::int16_t>({1}), 3);
    view().feed(5, bytes_of<std::int16_t>({7, 8}), 2);
    view().feed(25, bytes_of<std::int16_t>({100, 104, 108}), 1);
    view().feed(102, bytes_of(signal(8, [](double i) { return std::int32_t(102 + i); })));
    EXPECT_THAT(trace(1).values, ElementsAre(100, 104, 108));
    EXPECT_DOUBLE_EQ(trace(1).x(1), trace(0).x(2));
    EXPECT_EQ(trace(2).name, "late (not aligned)");
    EXPECT_EQ(summary(),
              "Items 102 to 109 · late: not aligned · raw: aligned by item number · empty: no items");
    EXPECT_THAT(view().csv(), HasSubstr("\n0,102,-0.002,100,0,7,0,1,,\n"));

    view().set_spec(shown_as(view().spec(), ViewKind::xy));
    EXPECT_THAT(view().csv(), HasSubstr("\"a\",\"slow\"\n102,104\n103,104\n104,104\n"));
    choose_in_menu("Remove slow");
    EXPECT_THAT(command(), HasSubstr("a.in 0 0 and late.in 0 0 free"));
}

TEST_F(Tiles, AClickSetsTheChosenParameterAndAMarkerShowsItsValue)
{
    using testing::DoubleNear, testing::Pair;
    for (const ViewKind kind : {ViewKind::spectrum, ViewKind::waterfall}) {
        add(spec_of(kind, "a", "cf32"));
        view().set_streams({described(2.4e6, 1, 100e6)});
        view().set_live({{"gain", 2}, {"tune", 100.3e6}});
        view().feed(0, bytes_of(std::vector<std::complex<float>>(1024, 1)));
        picks.clear();
        const auto at = [this](double x) { return pixel_of(x, plot().shown_y().at(0.5)); };
        QTest::mouseClick(&plot(), Qt::LeftButton, {}, at(99.5e6));
        EXPECT_TRUE(picks.empty());

        choose_in_menu("tune");
        EXPECT_EQ(plot().chart().marker->label, "tune 100.3 MHz");
        QTest::mouseClick(&plot(), Qt::LeftButton, {}, at(99.5e6));
        ASSERT_FALSE(picks.empty());
        EXPECT_THAT(picks.back(), Pair("tune", DoubleNear(99.5e6, 4e3)));
        EXPECT_EQ(std::fmod(picks.back().second, 1000), 0);
        drag(at(99.5e6), at(99.9e6));
        EXPECT_THAT(picks.back(), Pair("tune", DoubleNear(99.5e6, 4e3))) << "that drag pans";
        drag(at(100.3e6), at(100.8e6));
        EXPECT_THAT(picks.back(), Pair("tune", DoubleNear(100.8e6, 4e3)));

        choose_in_menu("As an &Offset from the Centre");
        const Plot *before = &plot();
        view().set_streams({described(2.4e6, 1, 90e6)});
        view().set_live({{"tune", -200e3}});
        EXPECT_EQ(&plot(), before);
        EXPECT_EQ(plot().chart().marker->value, 89.8e6);
        QTest::mouseClick(&plot(), Qt::LeftButton, {}, at(90.4e6));
        EXPECT_THAT(picks.back(), Pair("tune", DoubleNear(400e3, 4e3)));

        click("Freeze");
        view().set_streams({described(2.4e6, 1, 80e6)});
        EXPECT_EQ(plot().shown_x().low, 88.8e6) << "a frozen picture keeps its frequencies";
        click("Freeze");
        EXPECT_EQ(plot().shown_x().low, 78.8e6);

        view().set_live({});
        EXPECT_THAT(summary(), HasSubstr("A click cannot set 'tune'"));
        panel.remove(*tile);
    }
}

TEST_F(Tiles, EveryKindSavesItsPictureAndItsData)
{
    const QTemporaryDir folder;
    add(spec_of(ViewKind::scope, "a <b> & c", "f32"));
    view().feed(0, bytes_of(signal(256, [](double i) { return float(std::sin(i)); })));
    for (const ViewKind kind : view_kinds) {
        view().set_spec(shown_as(view().spec(), kind));
        QCoreApplication::processEvents();
        ASSERT_EQ(tile->save_picture(folder.filePath("v.svg")), "");
        ASSERT_EQ(tile->save_data(folder.filePath("v.csv")), "");
        EXPECT_GT(QFile(folder.filePath("v.csv")).size(), 20) << int(kind);
        QFile svg(folder.filePath("v.svg"));
        ASSERT_TRUE(svg.open(QIODevice::ReadOnly));
        QXmlStreamReader xml(&svg);
        QStringList texts;
        while (!xml.atEnd())
            if (xml.readNext() == QXmlStreamReader::Characters)
                texts << xml.text().toString();
        EXPECT_FALSE(xml.hasError()) << int(kind);
        EXPECT_EQ(texts.count("a <b> & c"), 2) << "it is the file's title, and is written above the plot";
    }
    ASSERT_EQ(tile->save_picture(folder.filePath("v.png")), "");
    EXPECT_EQ(QImage(folder.filePath("v.png")).width(), 2 * plot().width());
    EXPECT_THAT(tile->save_picture(folder.filePath("v.gif")).toStdString(), HasSubstr(".svg, .png or .pdf"));
    EXPECT_THAT(tile->save_data(folder.filePath("none/v.csv")).toStdString(), HasSubstr("none/v.csv"));
}

TEST_F(Tiles, TilesStandInARowOrInColumnsAsThereIsRoom)
{
    for (const char *name : {"a", "b", "c"})
        add(spec_of(ViewKind::scope, name, "f32"));
    const auto places = [this](int width, int height) {
        panel.resize(width, height);
        for (int i = 0; i < 3; ++i)
            QCoreApplication::processEvents();
        std::vector<QRect> rects;
        for (const ViewTile *each : panel.tiles())
            rects.push_back(each->geometry());
        return rects;
    };
    EXPECT_THAT(places(1500, 300),
                ElementsAre(QRect(0, 0, 500, 300), QRect(500, 0, 500, 300), QRect(1000, 0, 500, 300)));
    EXPECT_THAT(places(1500, 900),
                ElementsAre(QRect(0, 0, 750, 450), QRect(0, 450, 750, 450), QRect(750, 0, 750, 900)));
}

} // namespace
} // namespace danbi::studio
