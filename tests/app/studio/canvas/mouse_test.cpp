// Every gesture of the mouse.
#include "tests/app/studio/canvas/shown_canvas.h"

#include "app/studio/canvas/view/minimap.h"
#include "app/studio/document/palette.h"

#include <QApplication>
#include <QMimeData>
#include <QToolTip>
#include <QTreeWidget>
#include <QWheelEvent>

#include <gmock/gmock.h>

namespace danbi::studio {
namespace {

using testing::ElementsAre, testing::HasSubstr, testing::UnorderedElementsAre;

class Mouse : public ShownCanvas {
protected:
    void drop_entry(std::string_view key, QPoint point)
    {
        QMimeData data;
        data.setData(palette_mime_type, QByteArray(key.data(), key.size()));
        QDragEnterEvent enter(point, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent drop(point, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(canvas.surface(), &enter);
        QApplication::sendEvent(canvas.surface(), &drop);
    }

    void click_first_choice()
    {
        const QTreeWidget *list = canvas.findChildren<QTreeWidget *>().back();
        click(list->viewport()->mapTo(&canvas, list->visualItemRect(list->topLevelItem(0)).center()));
    }

    QPoint add_handle(std::string_view name, Side side) const
    {
        return in_view(drawing().point_of({id(name), side, int(card(name).pins(side).size())}));
    }
};

TEST_F(Mouse, AloneDrawsKernelsPortsAFeedbackQueueAndATicketLink)
{
    open("format = 2\n");
    double_click({300, 200});
    click_first_choice();
    drag(at("block.out"), {600, 200});
    click_first_choice();
    click(add_handle("block", Side::input));
    drag(at("block2.out"), at("block.in2"));
    drag(at("block"), at("block"), Qt::RightButton);
    choose("Parallel");
    drag(at("block.in"), at("block.out"));

    EXPECT_FALSE(queue_into("block2.in").feedback);
    EXPECT_TRUE(queue_into("block.in2").feedback);
    ASSERT_EQ(graph().tickets.size(), 1U);
    EXPECT_EQ(graph().tickets[0].issuer.text(), "block.in");
    EXPECT_EQ(graph().tickets[0].servers.at(0).text(), "block.out");
    EXPECT_EQ(steps(), 6);
}

TEST_F(Mouse, DrawsASelfLoopFromOutputToInput)
{
    drag(at("work.rest"), at("work.side"));
    EXPECT_TRUE(queue_into("work.side").feedback);
    EXPECT_TRUE(graph().tickets.empty());
}

TEST_F(Mouse, AnIllegalTargetSaysWhyAndTakesNothing)
{
    drag(at("work.rest"), at("write.in"));
    EXPECT_THAT(hint.toStdString(), HasSubstr("An input takes one queue"));
    EXPECT_EQ(steps(), 0);
}

TEST_F(Mouse, LegalTargetsLightUpWhileAWireIsDragged)
{
    const auto beside = [&](std::string_view port) {
        return canvas.grab().toImage().pixel(at(port) + QPoint(-5, -6));
    };
    const QRgb legal = beside("loose.in"), illegal = beside("write.in");
    press(at("work.rest"));
    move_to(at("work.rest") + QPoint(30, 90));
    EXPECT_NE(beside("loose.in"), legal);
    EXPECT_EQ(beside("write.in"), illegal);
    release(at("work"));
}

TEST_F(Mouse, OneDragIsOneStepSnapsAndCanBeCancelled)
{
    drag(at("write"), at("write") + QPoint(23, 108));
    EXPECT_EQ(card("write").rect.topLeft(), QPointF(640, 110));
    EXPECT_EQ(steps(), 1);

    press(at("write"));
    move_to(at("write") + QPoint(0, 100));
    EXPECT_EQ(drawing().card(id("write"))->rect().top(), 210);
    key(Qt::Key_Escape);
    release(at("write"));
    EXPECT_EQ(drawing().card(id("write"))->rect().top(), 110);
    EXPECT_EQ(steps(), 1);
}

TEST_F(Mouse, SelectsByClickShiftClickAndRubberBand)
{
    click(at("read"));
    click(at("write"), Qt::ShiftModifier);
    EXPECT_THAT(document.selection(), ElementsAre(id("read"), id("write")));
    click(at("read"), Qt::ShiftModifier);
    EXPECT_THAT(document.selection(), ElementsAre(id("write")));

    drag(in_view({-30, -30}), in_view({330, 200}));
    EXPECT_THAT(document.selection(), UnorderedElementsAre(id("read"), id("work"), queue_into("work.in").id));
    drag(at("read"), at("read") + QPoint(0, 50));
    EXPECT_EQ(card("work").rect.top(), 50);
    click(empty_place());
    EXPECT_TRUE(document.selection().empty());
}

TEST_F(Mouse, RewiresTheNearerEndOfAQueue)
{
    drag(at("write.in") - QPoint(20, 0), at("loose.in"));
    EXPECT_EQ(queue_into("loose.in").from.text(), "work.out");
    EXPECT_EQ(queue_into("loose.in").capacity.integer(), 64);
    drag(at("read.out") + QPoint(20, 0), at("work.rest"));
    EXPECT_EQ(queue_into("work.in").from.text(), "work.rest");
}

TEST_F(Mouse, DropsPaletteEntriesOnTheCanvasAndIntoAQueue)
{
    drop_entry(palette_key::buffer, empty_place());
    drag(point_of_port(canvas, id("table"), ""), at("loose"));
    EXPECT_EQ(kernel("loose").buffers.at(0).buffer, "table");

    drop_entry(palette_key::dynamic_kernel, on_queue("write.in"));
    EXPECT_EQ(queue_into("write.in").from.text(), "dynamic.out");
}

TEST_F(Mouse, DragsALooseKernelIntoAQueue)
{
    drag(at("loose"), on_queue("work.in"));
    EXPECT_EQ(queue_into("work.in").from.text(), "loose.out");
    EXPECT_EQ(drawing().card(id("loose"))->rect(), card("loose").rect);
    EXPECT_EQ(steps(), 1);
}

TEST_F(Mouse, SelectsAndDeletesATicketLink)
{
    drag(at("work.in"), at("work.out"));
    click(empty_place());
    click(in_view(card("work").rect.topLeft() + QPointF(card("work").ticket_lane, card_metrics::first_row)));
    key(Qt::Key_Delete);
    EXPECT_TRUE(graph().tickets.empty());
    EXPECT_EQ(graph().kernels.size(), 4U);
}

TEST_F(Mouse, ABadgeOffersTheFix)
{
    drag(at("work.rest"), at("work.side"));
    key(Qt::Key_B, Qt::ShiftModifier);
    ASSERT_FALSE(queue_into("work.side").feedback);
    click(in_view(drawing().edge(queue_into("work.side").id)->badge_point()));
    choose("feedback");
    EXPECT_TRUE(queue_into("work.side").feedback);
}

TEST_F(Mouse, APortsMenuDisconnectsAndDeletesIt)
{
    drag(at("work.in"), at("work.in"), Qt::RightButton);
    choose("Disconnect");
    EXPECT_EQ(graph().queues.size(), 1U);
    drag(at("work.side"), at("work.side"), Qt::RightButton);
    choose("Delete Port");
    EXPECT_EQ(kernel("work").inputs.size(), 1U);
}

TEST_F(Mouse, ADoubleClickOpensAKernelsCode)
{
    ElementId opened = 0;
    QObject::connect(&canvas, &Canvas::code_requested, [&](ElementId kernel) { opened = kernel; });
    double_click(at("work"));
    EXPECT_EQ(opened, id("work"));
}

TEST_F(Mouse, ZoomsAtThePointerPansAndJumpsByTheMinimap)
{
    const QPoint held = at("write.in");
    QWheelEvent wheel(held, canvas.mapToGlobal(held), {}, {0, 4 * 120}, {}, {}, Qt::NoScrollPhase, false);
    QApplication::sendEvent(canvas.surface(), &wheel);
    EXPECT_EQ(canvas.zoom(), 2);
    EXPECT_LE((at("write.in") - held).manhattanLength(), 2);

    const QPoint before = at("write");
    drag({500, 500}, {430, 540}, Qt::MiddleButton);
    EXPECT_EQ(at("write"), before + QPoint(-70, 40));

    ASSERT_FALSE(canvas.rect().contains(at("read")));
    const Minimap &minimap = canvas.view().minimap();
    ASSERT_TRUE(minimap.isVisible());
    click(minimap.mapTo(&canvas, QPoint(25, 18)));
    EXPECT_TRUE(canvas.rect().contains(at("read")));
    EXPECT_EQ(steps(), 0);
}

TEST_F(Mouse, ATooltipShowsMarkupAsText)
{
    document.edit("Note", [](graphs::Graph &graph) { graph.kernels[1].note = "<b>bold</b>"; });
    QHelpEvent help(QEvent::ToolTip, at("work"), canvas.mapToGlobal(at("work")));
    QApplication::sendEvent(canvas.surface(), &help);
    EXPECT_THAT(QToolTip::text().toStdString(), HasSubstr("&lt;b&gt;bold"));
    QToolTip::hideText();
}

} // namespace
} // namespace danbi::studio
