// What "readable" means, held against every example on a small laptop, and the panels that must leave it
// room.
#include "tests/app/studio/shell/studio_test.h"

#include "app/services/launch/resources.h"
#include "app/studio/canvas/routing/geometry.h"
#include "app/studio/canvas/scene/brush.h"
#include "app/studio/canvas/scene/card_text.h"
#include "app/studio/canvas/view/minimap.h"
#include "app/studio/shell/results_panel.h"

#include <QDockWidget>
#include <QScreen>
#include <QSettings>
#include <QStatusBar>
#include <QUndoStack>
#include <QWindow>

namespace danbi::test {
namespace {

using studio::Card;

// A screen of 1366 x 768, less the desktop's panel and the window's title bar.
constexpr QSize laptop_window(1366, 704);

class OnALaptop : public StudioTest {
protected:
    void SetUp() override
    {
        window.resize(laptop_window);
        trigger("Reset Layout");
    }

    studio::ResultsPanel &results() const { return *window.findChild<studio::ResultsPanel *>(); }

    static std::vector<std::filesystem::path> example_graphs()
    {
        std::vector<std::filesystem::path> files;
        for (const auto &entry : std::filesystem::recursive_directory_iterator(launch::resources().examples))
            if (entry.path().extension() == ".danbi")
                files.push_back(entry.path());
        std::ranges::sort(files);
        return files;
    }

    void expect_whole_names(double least_pixels) const
    {
        const studio::Drawing &drawing = canvas().view().drawing();
        for (const Card &card : document().diagram().cards) {
            if (card.kind == Card::Kind::note)
                continue;
            const studio::NameLines name = studio::lay_out_name(card, drawing.theme(), canvas().zoom());
            EXPECT_TRUE(name.is_whole) << card.name;
            EXPECT_GE(name.font->pixelSize() * canvas().zoom(), least_pixels) << card.name;
        }
    }

    void expect_all_in_view_and_apart() const
    {
        const studio::Drawing &drawing = canvas().view().drawing();
        for (const auto &[id, item] : drawing.cards()) {
            const QRectF shown = item->footprint_at(canvas().zoom());
            EXPECT_TRUE(drawing.in_view.contains(shown)) << item->card().name;
            for (const auto &[other_id, other] : drawing.cards())
                EXPECT_TRUE(id == other_id || !studio::overlap(shown, other->footprint()))
                    << item->card().name << " covers " << other->card().name;
        }
    }
};

TEST_F(OnALaptop, EveryExampleCanBeReadAsItOpens)
{
    const auto files = example_graphs();
    ASSERT_GT(files.size(), 20U);
    for (const std::filesystem::path &file : files) {
        SCOPED_TRACE(file.filename().string());
        open(file);
        EXPECT_TRUE(results().is_folded());
        EXPECT_GE(studio::detail_at(canvas().zoom()), studio::Detail::brief)
            << "its settings are not shown at " << canvas().zoom();
        expect_whole_names(9);
        expect_all_in_view_and_apart();
        for (const auto &[id, item] : canvas().view().drawing().cards())
            if (item->card().kind == Card::Kind::note) {
                EXPECT_TRUE(
                    studio::lay_out_note(item->card(), canvas().zoom(), item->state.room_below).is_whole)
                    << "the note " << item->card().name << " is cut short";
            }

        press("Ctrl+J");
        EXPECT_GE(studio::detail_at(canvas().zoom()), studio::Detail::titles);
        expect_whole_names(9);
        press("Ctrl+J");

        SCOPED_TRACE("after Tidy Layout");
        trigger("Tidy Layout");
        expect_whole_names(9);
        expect_all_in_view_and_apart();
        document().undo_stack().undo();
        press("Ctrl+W");
    }
}

TEST_F(OnALaptop, ALargeGraphOpensAtItsStartWithNamesAndAMap)
{
    std::string text = "format = 2\n";
    for (int i = 0; i < 200; ++i) {
        const std::string name = "k" + std::to_string(i);
        text += "[[kernel]]\nname = '" + name + "'\nuse = 'math.scale'\ntype = 'f32'\n";
        if (i > 0)
            text += "[[queue]]\nfrom = 'k" + std::to_string(i - 1) + ".out'\nto = '" + name + ".in'\n";
    }
    open(folder.write("large.danbi", text));
    const studio::CanvasView &view = canvas().view();
    EXPECT_EQ(studio::detail_at(canvas().zoom()), studio::Detail::titles);
    EXPECT_TRUE(view.visible_rect().contains(document().diagram().card(kernel("k0").id)->rect));
    EXPECT_TRUE(view.minimap().isVisible());

    press("F");
    EXPECT_TRUE(view.visible_rect().contains(document().diagram().bounds()));
    EXPECT_FALSE(view.minimap().isVisible());
}

TEST_F(OnALaptop, TheWindowFitsWhateverIsShown)
{
    const auto expect_a_fit = [&](const QString &shown) {
        EXPECT_EQ(window.size(), laptop_window) << shown.toStdString();
        EXPECT_LE(window.minimumSizeHint().width(), 1024) << shown.toStdString();
        EXPECT_LE(window.minimumSizeHint().height(), 600) << shown.toStdString();
        EXPECT_TRUE(window.rect().contains(window.statusBar()->geometry())) << shown.toStdString();
    };
    expect_a_fit("the start page");
    open_chain();
    int pages = 0;
    for (const studio::ResultsPanel::Group &group : results().groups())
        for (const QWidget *page : group.pages) {
            trigger(page->accessibleName());
            expect_a_fit(page->accessibleName());
            ++pages;
        }
    EXPECT_GE(pages, 14);
    open(folder / "middle.c");
    press("Ctrl+H");
    expect_a_fit("code");
}

TEST_F(OnALaptop, TheKeyboardReachesEveryPageOfResults)
{
    open_chain();
    press("Alt+6");
    for (const studio::ResultsPanel::Group &group : results().groups())
        for (const QWidget *page : group.pages) {
            EXPECT_TRUE(page->isVisible()) << page->accessibleName().toStdString();
            press("Alt+PgDown");
        }
    EXPECT_NE(find("Problems"), nullptr);
    press("Ctrl+J");
    EXPECT_EQ(find("Problems"), nullptr);
    EXPECT_TRUE(canvas().view().hasFocus());
}

TEST_F(OnALaptop, TheResultsUnfoldForAProblemAndFoldWhenItIsMended)
{
    open_chain();
    const int full_height = canvas().height();
    document().edit("Break", [](graphs::Graph &graph) { graph.kernels[1].inputs[0].type = "nonsense"; });
    widget("Problems");
    wait_until([&] { return canvas().height() < full_height - 100; });

    document().undo_stack().undo();
    wait_until([&] { return canvas().height() == full_height; });
    EXPECT_TRUE(results().is_folded());
}

TEST_F(OnALaptop, UnfoldedResultsCoverNoPartOfAGraphThatWasAllInView)
{
    open(launch::resources().examples / "filterbank/filterbank.danbi");
    select("sum");
    press("Alt+5");
    expect_all_in_view_and_apart();
}

TEST_F(OnALaptop, TheResultsUnfoldWhenARunWritesAndFoldWhenItIsCleared)
{
    open_chain(R"(puts("hello");)", "firings = 1");
    run_until_it_ends();
    EXPECT_THAT(text_of("Output"), Says("hello"));
    trigger("Clear the Last Run");
    wait_until([this] { return results().is_folded(); });
}

// A plain QMainWindow with these three docks saves what the editor's first release did.
TEST_F(OnALaptop, ALayoutFromALargerScreenLeavesAUsableWindow)
{
    QMainWindow large;
    large.setCentralWidget(new QWidget);
    QList<QDockWidget *> docks;
    for (const auto &[name, area] : {std::pair{"palette", Qt::LeftDockWidgetArea},
                                     {"inspector", Qt::RightDockWidgetArea},
                                     {"results", Qt::BottomDockWidgetArea}}) {
        docks << new QDockWidget;
        docks.back()->setObjectName(name);
        docks.back()->setWidget(new QWidget);
        large.addDockWidget(area, docks.back());
    }
    large.setGeometry(300, 200, 2400, 1400);
    large.show();
    large.resizeDocks(docks.first(2), {600, 900}, Qt::Horizontal);
    large.resizeDocks(docks.last(1), {800}, Qt::Vertical);
    QCoreApplication::processEvents();
    QSettings().setValue("window/geometry", large.saveGeometry());
    QSettings().setValue("window/docks", large.saveState());
    large.hide();

    studio::MainWindow next;
    next.show();
    QCoreApplication::processEvents();
    const QRect screen = next.screen()->availableGeometry();
    EXPECT_EQ(next.size().boundedTo(screen.size()), next.size());
    // The platform may shift a window by the width of its frame.
    EXPECT_TRUE(screen.marginsAdded(next.windowHandle()->frameMargins()).contains(next.geometry()))
        << next.geometry().right() << ", " << next.geometry().bottom();
    EXPECT_GE(next.centralWidget()->width(), next.width() * 2 / 5);
    EXPECT_GE(next.centralWidget()->height(), next.height() * 2 / 3);
}

} // namespace
} // namespace danbi::test
