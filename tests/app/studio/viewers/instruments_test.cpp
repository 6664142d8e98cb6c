// What each instrument makes of known signals, and of numbers that no scale suits.
#include "tests/app/studio/viewers/instruments.h"

namespace danbi::studio {
namespace {

TEST_F(Instruments, AScopeRollsOverItemsInARowAndStartsAfreshAfterAGap)
{
    make(make_scope, "i16", {.points = 4});
    feed<std::int16_t>(0, {1, 2, 3});
    feed<std::int16_t>(3, {-4, 5});
    EXPECT_THAT(trace().values, ElementsAre(2, 3, -4, 5));
    EXPECT_EQ(summary(), "Items 1 to 4");
    EXPECT_TRUE(plot().shown_y().low < -4 && plot().shown_y().high > 5 && plot().shown_y().high < 7);
    feed<std::int16_t>(100, {9});
    EXPECT_THAT(trace().values, ElementsAre(9));
}

TEST_F(Instruments, ATriggeredScopeStandsStill)
{
    make(make_scope, "f64", {.points = 200, .trigger = true});
    for (const double phase : {0.133, 0.4271, 0.7788}) {
        feed(0, signal(400, [&](double i) { return std::sin(turn * (i / 100 + phase)); }));
        EXPECT_EQ(plot().shown_x(), (Interval{-20, 180}));
        ASSERT_GE(trace().values.size(), 200);
        for (std::size_t i = 0; i < trace().values.size(); ++i)
            ASSERT_NEAR(trace().values[i], std::sin(turn * trace().x(i) / 100), 1e-3) << i;
    }
}

TEST_F(Instruments, ARecordIsReadAsTheCompilerLaysItOut)
{
    const std::vector<Reading> items{{1, 2.5, {-3, 4}, {1, 2, 3, 4, 5, 6}},
                                     {0, 7, {8, 9}, {7, 8, 9, 10, 11, 12}}};
    make(make_scope, "reading", {.field = "at"});
    feed(0, items);
    EXPECT_THAT(trace(0).values, ElementsAre(-3, 8));
    EXPECT_EQ(trace(1).name, "at[1]");

    make(make_scope, "reading", {.field = "wave"});
    feed(0, items);
    EXPECT_EQ(trace().values, signal(12, [](double i) { return i + 1; })) << "a long array is one signal";

    make(make_text, "reading");
    feed(0, items);
    EXPECT_THAT(text(),
                HasSubstr("0: flag = 1, level = 2.5, at[0] = -3, at[1] = 4, wave = [1, 2, 3, 4, 5, 6]\n"));
    EXPECT_FALSE(fits(ViewKind::image, shape("reading")));
}

TEST_F(Instruments, ThePointerAndTheKeysReadAComplexSignalInSeconds)
{
    make(make_scope, "cf32", {.sample_rate = 1000});
    feed(0, signal(101, [](double i) { return std::complex<float>(static_cast<float>(i), -0.5F); }));
    EXPECT_EQ(hover({599, 100}), "100.0 ms, re: 100, im: -0.5");
    QTest::keyClick(&plot(), Qt::Key_Left);
    EXPECT_EQ(plot().reading().join(", "), "99.0 ms, re: 99, im: -0.5");
    QTest::keyClick(&plot(), Qt::Key_Plus);
    EXPECT_GT(plot().shown_x().low, 0.02);
    QTest::keyClick(&plot(), Qt::Key_F);
    EXPECT_EQ(plot().shown_x().low, 0);
}

TEST_F(Instruments, ASineReadsItsAmplitudeAtItsFrequency)
{
    make(make_spectrum, "f64", {.points = 1000, .sample_rate = 48000});
    feed(0, signal(1024, [](double i) { return 0.1 * std::sin(turn * i * 3000 / 48000); }));
    EXPECT_THAT(summary(), HasSubstr("Peak -20.0 dB at 3.00 kHz"));
    EXPECT_EQ(plot().shown_x().high, 24000);
    EXPECT_LT(trace().values[300], -120);
}

TEST_F(Instruments, AComplexToneLiesOnItsSideOfTheCentre)
{
    make(make_spectrum, "cf64", {.sample_rate = 2048e3, .centre_frequency = 100e6});
    feed(0, signal(1024, [](double i) { return std::polar(10.0, -turn * i / 8); }));
    EXPECT_THAT(summary(), HasSubstr("Peak 20.0 dB at 99.744 MHz"));
}

TEST_F(Instruments, ASpectrumAveragesPowerAndShowsAShortStream)
{
    make(make_spectrum, "f64", {.points = 64, .average = 2});
    feed(0, std::vector<double>(10, 10));
    EXPECT_NEAR(trace().values[0], 20, 1e-9);
    feed(100, std::vector<double>(64, 1));
    feed(200, std::vector<double>(64, 0));
    EXPECT_NEAR(trace().values[0], 10 * std::log10(0.5), 1e-9);
}

TEST_F(Instruments, AHistogramKeepsEveryCountAsItsRangeGrows)
{
    make(make_histogram, "i32", {.bins = 4});
    feed<std::int32_t>(0, {0, 1, 1, 3});
    EXPECT_THAT(trace().values, ElementsAre(1, 2, 0, 1));
    EXPECT_THAT(summary(), HasSubstr("All 4 items"));
    feed<std::int32_t>(10, {-1, 9});
    EXPECT_THAT(trace().values, ElementsAre(1, 4, 0, 1));
    EXPECT_EQ(hover({599, 100}), "8 to 11, 1");
    EXPECT_THAT(summary(), HasSubstr("A sample of 6 of 12 items · from -1 to 9"));
}

TEST_F(Instruments, AnyNumbersGetAScale)
{
    using Limits = std::numeric_limits<double>;
    const std::vector<std::vector<double>> streams{{0, 0},
                                                   {5},
                                                   {Limits::quiet_NaN()},
                                                   {Limits::infinity(), 1},
                                                   {-Limits::max(), Limits::max()},
                                                   {0, Limits::denorm_min()},
                                                   {1e18, 1e18 + 128}};
    const std::vector<ViewSettings> settings{
        {.points = 8},
        {.points = 8, .sample_rate = 1e15, .channels = 3, .trigger = true, .scale = "linear"},
        {.points = 8, .minimum = Limits::max(), .maximum = -Limits::max(), .samples_per_symbol = 1.5}};
    for (auto *maker : {make_scope, make_spectrum, make_histogram, make_waterfall, make_constellation,
                        make_eye, make_xy, make_meter, make_number})
        for (std::size_t i = 0; i < streams.size() * settings.size(); ++i) {
            const std::vector<double> &stream = streams[i % streams.size()];
            make(maker, "f64", settings[i / streams.size()]);
            instrument->display().resize(i % 2 == 0 ? QSize(200, 100) : QSize(3, 3));
            feed(0, stream);
            EXPECT_NE(summary(), "");
            feed(1ULL << 40, signal(40, [&](double n) { return stream[std::size_t(n) % stream.size()]; }));
            hover({100, 50});
            EXPECT_THAT(csv(), HasSubstr("\n"));
            if (const auto *shown = dynamic_cast<Plot *>(&instrument->display())) {
                for (const Interval span : {shown->shown_x(), shown->shown_y()})
                    EXPECT_TRUE(std::isfinite(span.low) && std::isfinite(span.high) && span.low < span.high)
                        << i;
            }
        }
    make(make_histogram, "f64");
    feed(0, streams[3]);
    EXPECT_THAT(summary(), HasSubstr("1 not finite"));
}

TEST_F(Instruments, AnImageTakesPackedColoursAndStretchesGrey)
{
    make(make_image, "u32", {.width = 2, .height = 1});
    feed<std::uint8_t>(4, {255, 0, 0, 255, 0, 20, 200, 255});
    EXPECT_EQ(picture.pixel(100, 150), qRgb(255, 0, 0));
    EXPECT_EQ(picture.pixel(500, 150), qRgb(0, 20, 200));
    EXPECT_EQ(hover({500, 150}), "x 1, y 0: 0, 20, 200, 255");
    EXPECT_THAT(summary(), HasSubstr("Frame 2"));

    make(make_image, "f32", {.width = 2, .height = 1});
    feed<float>(0, {-3, 7});
    feed<float>(2, {1});
    EXPECT_EQ(picture.pixel(100, 150), qRgb(0, 0, 0));
    EXPECT_EQ(picture.pixel(500, 150), qRgb(255, 255, 255)) << "a last piece leaves the whole frame standing";

    make(make_image, "u8", {.width = 5, .height = 2, .channels = 3});
    EXPECT_EQ(instrument->wanted().count, 30);
    EXPECT_EQ(instrument->wanted().align, 30);
}

TEST_F(Instruments, TextJoinsACutCharacterAndDeclaresAGap)
{
    make(make_text, "u8");
    instrument->feed(0, "<b>caf\xc3");
    instrument->feed(7, "\xa9\x01");
    instrument->feed(20, "end");
    EXPECT_EQ(text(), "<b>café·\n… 11 items not shown\nend");

    make(make_text, "u64");
    feed<std::uint64_t>(0, {18446744073709551615U});
    EXPECT_EQ(text(), "0: 18446744073709551615\n");
}

TEST(Axis, HasRoundTicksWithOnePrefix)
{
    const Ticks ticks = ticks_in({-300, 24000}, 5, false);
    EXPECT_THAT(ticks.values, ElementsAre(0, 5000, 10000, 15000, 20000));
    EXPECT_EQ(Quantity{.unit = "Hz"}.text(500, 500, 24000), "0.5 kHz");
    EXPECT_EQ(Quantity{}.text(0.05, 0.05, 0.2), "0.05");
    EXPECT_THAT(ticks_in({0, 2}, 10, true).values, ElementsAre(0, 1, 2));
}

} // namespace
} // namespace danbi::studio

int main(int argc, char **argv)
{
    testing::InitGoogleMock(&argc, argv);
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    return RUN_ALL_TESTS();
}
