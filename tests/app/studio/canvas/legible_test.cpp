// What cards and lines show as they shrink or run, and the shapes that layouts and new subgraphs get.
#include "tests/app/studio/canvas/shown_canvas.h"

#include "app/studio/canvas/picture.h"
#include "app/studio/canvas/routing/geometry.h"
#include "app/studio/canvas/scene/brush.h"
#include "app/studio/canvas/scene/card_text.h"
#include "app/studio/canvas/scene/time_bar.h"
#include "app/studio/document/editing.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <set>

namespace danbi::studio {
namespace {

class Legibility : public ShownCanvas {
protected:
    static std::string library_kernel(const std::string &name, const std::string &use = "math.scale",
                                      const std::string &params = {})
    {
        return fmt::format("[[kernel]]\nname = '{}'\nuse = '{}'\ntype = 'f32'\nparams = {{ {} }}\n", name,
                           use, params);
    }

    static std::string wire(const std::string &from, const std::string &to, const std::string &keys = {})
    {
        return fmt::format("[[queue]]\nfrom = '{}'\nto = '{}'\n{}\n", from, to, keys);
    }

    // The kernels are k0, k1 and so on, and have no places. The one numbered `adder` has a second input.
    static std::string chain_of(int length, int adder = -1)
    {
        std::string text = "format = 2\n";
        for (int i = 0; i < length; ++i) {
            text += library_kernel(fmt::format("k{}", i), i == adder ? "math.add" : "math.scale");
            if (i > 0)
                text +=
                    wire(fmt::format("k{}.out", i - 1), fmt::format("k{}.in{}", i, i == adder ? "0" : ""));
        }
        return text;
    }

    double aspect() const
    {
        return document.diagram().bounds().width() / document.diagram().bounds().height();
    }

    void expect_cards_apart() const
    {
        for (const Card &a : document.diagram().cards)
            for (const Card &b : document.diagram().cards)
                EXPECT_TRUE(a.id == b.id || !a.rect.intersects(b.rect)) << a.name << " covers " << b.name;
    }
};

TEST_F(Legibility, ANameStaysWholeAndLegibleForAsLongAsAnyTextIsDrawn)
{
    for (const char *name : {"sum", "demodulate", "second_phase", "to_the_output"}) {
        Card card{.title = name};
        fit_to_contents(card);
        for (const double zoom : {0.79, 0.6, 0.5, 0.42, 0.35, 0.3}) {
            const NameLines lines = lay_out_name(card, Theme::current(), zoom);
            EXPECT_TRUE(lines.is_whole) << name << " at " << zoom;
            EXPECT_EQ(lines.lines.join("").toStdString(), name);
            EXPECT_GE(lines.font->pixelSize() * zoom, 9) << name << " at " << zoom;
        }
    }
    Card endless{.title = std::string(100, 'x')};
    fit_to_contents(endless);
    EXPECT_FALSE(lay_out_name(endless, Theme::current(), 0.3).is_whole);
}

TEST_F(Legibility, ANoteGrowsOnlyIntoFreeRoom)
{
    const std::string note =
        "[[sticky]]\nname = 'n'\nwidth = 200\ntext = 'It takes several lines to say all of this.'\n";
    for (const int below : {70, 400}) {
        open("format = 2\n" + library_kernel("k") + note +
             fmt::format("[layout]\n'sticky.n' = [0, 0]\nk = [0, {}]\n", below));
        const CardItem &item = *drawing().card(id("n"));
        EXPECT_LT(item.footprint_at(0.45).bottom(), below);
        EXPECT_EQ(lay_out_note(item.card(), 0.45, item.state.room_below).is_whole, below == 400);
    }
}

TEST_F(Legibility, ARunsFiguresStandBesideTheSettings)
{
    open("format = 2\n" + library_kernel("tone", "flow.sine", "sample_rate = 2_400_000, count = 12345") +
         library_kernel("write", "io.write", "path = 'out.raw'") + wire("tone.out", "write.in"));
    const launch::RunStats stats{
        .workers = 1,
        .seconds = 1,
        .kernels = {{.name = "tone", .work_seconds = 0.75, .active_seconds = 0.75, .full_seconds = 0.25},
                    {.name = "write"}}};
    ASSERT_EQ(draw_to_file(document, folder / "run.svg", {.stats = &stats}), std::nullopt);
    for (const char *text : {">sample_rate<", ">2.4M<", ">12345<", ">out.raw<", ">work 75%<"})
        EXPECT_NE(folder.read("run.svg").find(text), std::string::npos) << text;
}

TEST_F(Legibility, SharesOfTimeDifferInShapeAndNotOnlyInColour)
{
    std::set<std::vector<bool>> shapes;
    for (const TimeShare share :
         {TimeShare::working, TimeShare::input_empty, TimeShare::output_full, TimeShare::ticket_wait}) {
        QImage image(20, 8, QImage::Format_RGB32);
        image.fill(Qt::white);
        QPainter painter(&image);
        Brush brush(painter, Theme::light());
        paint_time_share(brush, image.rect(), share, Qt::white);
        std::vector<bool> inked(std::size_t{20} * 8);
        for (int i = 0; i < std::ssize(inked); ++i)
            inked[i] = image.pixelColor(i % 20, i / 20) != Qt::white;
        shapes.insert(inked);
    }
    EXPECT_EQ(shapes.size(), 4U);
}

TEST_F(Legibility, ADescriptionTouchesNoCard)
{
    for (const int gap : {30, 60, 200}) {
        open("format = 2\n" +
             library_kernel("read", "io.read", "path = 'a', sample_rate = 44100, channels = 2") +
             library_kernel("write", "io.write", "path = ''") + wire("read.out", "write.in") +
             fmt::format("[layout]\nread = [0, 0]\nwrite = [{}, 0]\n", 140 + gap));
        const EdgeItem &line = *drawing().edge(queue_into("write.in").id);
        QStringList shown;
        for (const auto &[text, box] : line.texts(Theme::current().small_font, false)) {
            shown << text;
            for (const char *name : {"read", "write"})
                EXPECT_FALSE(overlap(box.translated(line.route().gauge), card(name).rect)) << gap;
        }
        EXPECT_EQ(shown.join(' ').remove(',').toStdString(), "44.1 kHz 2 ch") << gap;
    }
}

TEST_F(Legibility, ATagAtTheEdgeOfTheViewIsWhole)
{
    CanvasView &view = canvas.view();
    view.look_at(card("read").rect.topLeft() + QPointF(canvas.width(), canvas.height()) / 2);
    drawing().tags = {{id("read"), "A long tag, which is far wider than the card that it marks"}};
    const QRectF place = place_tags(drawing(), canvas.zoom()).front();
    EXPECT_TRUE(view.visible_rect().contains(place));
    EXPECT_FALSE(overlap(place, card("read").rect));

    view.look_at({5000, 5000});
    EXPECT_FALSE(overlap(view.visible_rect(), place_tags(drawing(), canvas.zoom()).front()));
}

TEST_F(Legibility, ALongChainIsFoldedIntoRowsButNotInsideALoop)
{
    open(chain_of(4));
    EXPECT_EQ(card("k0").rect.top(), card("k3").rect.top());
    for (const int length : {12, 60}) {
        open(chain_of(length));
        expect_cards_apart();
        EXPECT_THAT(aspect(), testing::AllOf(testing::Gt(1), testing::Lt(3))) << length;
    }
    for (int adder = 1; adder < 11; ++adder) {
        const std::string first = fmt::format("k{}", adder), second = fmt::format("k{}", adder + 1);
        open(chain_of(12, adder) + wire(second + ".out", first + ".in1", "feedback = true"));
        EXPECT_LT(card(first).rect.right(), card(second).rect.left()) << adder;
    }
}

TEST_F(Legibility, ManyBranchesStandInTwoColumns)
{
    std::string text =
        "format = 2\n" + library_kernel("first") + library_kernel("sum", "math.add", "ways = 10");
    for (int i = 0; i < 10; ++i)
        text += library_kernel(fmt::format("b{}", i)) + wire("first.out", fmt::format("b{}.in", i)) +
                wire(fmt::format("b{}.out", i), fmt::format("sum.in{}", i));
    open(text);
    expect_cards_apart();
    EXPECT_GT(aspect(), 0.8);
    for (const auto &[key, line] : drawing().edges())
        EXPECT_TRUE(line->route().corners.empty())
            << "a line has to go round, into " << line->edge.input.text();
}

TEST_F(Legibility, MakeSubgraphCrossesNoLinesAndCoversNoCard)
{
    // The file lists the lower branch first, and `between` stands where the middle of the two is.
    std::string text = "format = 2\n" + library_kernel("between");
    for (const std::string row : {"low", "high"})
        text += library_kernel(row + "_in") + library_kernel(row) + library_kernel(row + "_out") +
                wire(row + "_in.out", row + ".in") + wire(row + ".out", row + "_out.in");
    open(text + "[layout]\nhigh_in = [0, 0]\nhigh = [300, 0]\nhigh_out = [600, 0]\nbetween = [300, 200]\n"
                "low_in = [0, 400]\nlow = [300, 400]\nlow_out = [600, 400]\n");
    document.select({id("low"), id("high")});
    ASSERT_EQ(make_subgraph(document, "both"), "");
    expect_cards_apart();
    ASSERT_EQ(document.diagram().edges.size(), 4U);
    for (const Edge &edge : document.diagram().edges) {
        const bool enters = edge.to.node == id("both");
        const std::string &other = document.diagram().card(enters ? edge.from.node : edge.to.node)->name;
        EXPECT_EQ((enters ? edge.to : edge.from).row, other.starts_with("high") ? 0 : 1) << other;
    }

    ASSERT_EQ(document.open(folder / "both.danbi"), std::nullopt);
    expect_cards_apart();
    for (const auto &[key, line] : drawing().edges())
        EXPECT_EQ(line->request().from.y(), line->request().to.y());
}

} // namespace
} // namespace danbi::studio
