// Everything that the mouse does, done with keys.
#include "tests/app/studio/canvas/shown_canvas.h"

#include <QAccessible>
#include <QAction>
#include <QClipboard>
#include <QContextMenuEvent>
#include <QGuiApplication>

#include <gmock/gmock.h>

namespace danbi::studio {
namespace {

using testing::ElementsAre, testing::HasSubstr;

class Keyboard : public ShownCanvas {
protected:
    void find(std::string_view name)
    {
        key(Qt::Key_F, Qt::ControlModifier);
        enter(name);
    }

    void command(Qt::Key letter, std::string_view answer)
    {
        key(letter);
        enter(answer);
    }
};

TEST_F(Keyboard, AloneDrawsAPipelineWithAFeedbackQueueAndATicketLink)
{
    open("format = 2\n");
    command(Qt::Key_A, "io.read");
    command(Qt::Key_A, "average.c");
    command(Qt::Key_A, "write");
    key(Qt::Key_Left);
    for (const Qt::Key letter : {Qt::Key_I, Qt::Key_O, Qt::Key_P})
        key(letter);
    command(Qt::Key_T, "average.out2");
    find("average");
    command(Qt::Key_C, "out2 in2");

    EXPECT_EQ(queue_into("average.in").from.text(), "read.out");
    EXPECT_EQ(queue_into("write.in").from.text(), "average.out");
    EXPECT_TRUE(queue_into("average.in2").feedback);
    EXPECT_EQ(graph().tickets.at(0).servers.at(0).text(), "average.out2");
}

TEST_F(Keyboard, AChooserOutlastsACheckOfTheGraph)
{
    open("format = 2\n");
    key(Qt::Key_A);
    document.recheck();
    enter("average.c");
    ASSERT_EQ(document.graph().kernels.size(), 1U);
    EXPECT_EQ(document.graph().kernels[0].name, "average");
}

TEST_F(Keyboard, ArrowsSelectExtendAndNudge)
{
    find("read");
    key(Qt::Key_Right);
    key(Qt::Key_Down, Qt::ControlModifier);
    EXPECT_THAT(document.selection(), ElementsAre(id("work"), id("loose")));
    for (int i = 0; i < 3; ++i)
        key(Qt::Key_Right, Qt::ShiftModifier);
    EXPECT_EQ(card("loose").rect.left(), 330);
    EXPECT_EQ(steps(), 1);
}

TEST_F(Keyboard, StepsThroughQueuesToRewireInsertAndDelete)
{
    find("work");
    key(Qt::Key_Q);
    EXPECT_THAT(document.selection(), ElementsAre(queue_into("write.in").id));
    command(Qt::Key_C, "rest");
    EXPECT_EQ(queue_into("write.in").from.text(), "work.rest");
    key(Qt::Key_Q);
    command(Qt::Key_A, "scale.c");
    EXPECT_EQ(queue_into("work.in").from.text(), "scale.out");
    key(Qt::Key_Q);
    key(Qt::Key_Delete);
    EXPECT_FALSE(card("work").inputs[0].connected);
}

TEST_F(Keyboard, RenamesButNotToANameThatIsTaken)
{
    find("work");
    command(Qt::Key_F2, "read");
    EXPECT_EQ(steps(), 0);
    enter("er");
    EXPECT_EQ(queue_into("reader.in").from.text(), "read.out");
}

TEST_F(Keyboard, CutsAndPastesTheFilesOwnText)
{
    key(Qt::Key_A, Qt::ControlModifier);
    key(Qt::Key_X, Qt::ControlModifier);
    EXPECT_TRUE(graph().kernels.empty());
    EXPECT_THAT(QGuiApplication::clipboard()->text().toStdString(), HasSubstr("# Reads the samples."));
    key(Qt::Key_V, Qt::ControlModifier);
    EXPECT_EQ(queue_into("write.in").capacity.integer(), 64);
    key(Qt::Key_D, Qt::ControlModifier);
    EXPECT_EQ(graph().kernels.size(), 8U);
    EXPECT_EQ(drawing().edges().size(), 4U);
}

TEST_F(Keyboard, WritesANoteInPlace)
{
    command(Qt::Key_A, "note");
    key(Qt::Key_Return);
    enter("a first line");
    enter("<i>");
    key(Qt::Key_Return, Qt::ControlModifier);
    EXPECT_EQ(graph().stickies.at(0).text, "a first line\n<i>\n");
    EXPECT_EQ(steps(), 2);
}

TEST_F(Keyboard, MakesASubgraphAndEntersIt)
{
    ElementId entered = 0;
    QObject::connect(&canvas, &Canvas::subgraph_requested, [&](ElementId kernel) { entered = kernel; });
    find("work");
    key(Qt::Key_G, Qt::ControlModifier);
    enter("band");
    key(Qt::Key_Return);
    EXPECT_EQ(entered, id("band"));
    EXPECT_TRUE(folder.has("band.danbi"));
}

TEST_F(Keyboard, ZoomsFitsAndFindsWhatIsOutOfView)
{
    for (int i = 0; i < 8; ++i)
        key(Qt::Key_Plus, Qt::ShiftModifier);
    EXPECT_EQ(canvas.zoom(), 4);
    ASSERT_FALSE(canvas.rect().contains(at("write")));
    find("io.write");
    EXPECT_TRUE(canvas.rect().contains(at("write")));
    key(Qt::Key_F);
    EXPECT_TRUE(canvas.view().visible_rect().contains(document.diagram().bounds()));
}

TEST_F(Keyboard, TheMenuKeyOpensTheMenuOfTheSelection)
{
    find("loose");
    QContextMenuEvent menu_key(QContextMenuEvent::Keyboard, {}, {});
    QCoreApplication::sendEvent(&canvas.view(), &menu_key);
    choose("Add Output");
    EXPECT_EQ(kernel("loose").outputs.size(), 2U);
}

TEST_F(Keyboard, EveryCommandIsInAMenuAndFollowsTheSelection)
{
    CanvasActions actions;
    actions.set_canvas(&canvas);
    for (std::size_t index = 0; const CanvasCommandInfo &info : canvas_commands()) {
        EXPECT_EQ(static_cast<std::size_t>(info.command), index++);
        EXPECT_TRUE(actions.menu(info.menu).contains(actions.action(info.command)));
    }
    EXPECT_FALSE(actions.action(CanvasCommand::align_right)->isEnabled());
    document.select({id("read"), id("write")});
    actions.action(CanvasCommand::align_right)->trigger();
    EXPECT_EQ(card("read").rect.right(), card("write").rect.right());
}

TEST_F(Keyboard, AScreenReaderGetsEveryCardAndQueue)
{
    find("work");
    const QAccessibleInterface *list = QAccessible::queryAccessibleInterface(&canvas.view());
    EXPECT_EQ(list->child(1)->text(QAccessible::Name), "Kernel work");
    EXPECT_TRUE(list->child(1)->state().selected);
    EXPECT_THAT(list->child(1)->text(QAccessible::Description).toStdString(), HasSubstr("side"));
    EXPECT_EQ(list->child(4)->text(QAccessible::Name), "Queue read.out → work.in");
}

} // namespace
} // namespace danbi::studio
