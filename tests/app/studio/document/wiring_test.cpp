// Which lines may be drawn, and what drawing them writes.
#include "tests/app/studio/document/open_document.h"

#include "app/studio/document/adding.h"
#include "app/studio/document/editing.h"

#include <gmock/gmock.h>

namespace danbi::studio {
namespace {

using testing::HasSubstr;

class WiringTest : public OpenDocument {
protected:
    void SetUp() override { open(pipeline); }

    bool wire(std::string_view from, std::string_view to)
    {
        return drop_wire(document, {socket(from)}, socket(to));
    }
    std::string fault(std::string_view from, std::string_view to)
    {
        return drop_fault(document, {socket(from)}, socket(to));
    }
    ElementId add(std::string_view key) { return add_node(document, {std::string(key)}, {0, 600}); }

    bool wire_to_card(std::string_view from, std::string_view node)
    {
        const LooseWire wire{socket(from)};
        return drop_wire(document, wire, drop_target(document, wire, id(node)).value());
    }
};

TEST_F(WiringTest, AQueueThatClosesACycleIsFeedback)
{
    ASSERT_TRUE(wire("work.rest", "loose.in"));
    ASSERT_TRUE(wire("loose.out", "work.side"));
    EXPECT_FALSE(queue_into("loose.in").feedback);
    EXPECT_TRUE(queue_into("work.side").feedback);
}

TEST_F(WiringTest, SaysWhyAWireCannotEndThere)
{
    folder.write("loose.c", "");
    folder.write("work.c", "");
    EXPECT_THAT(fault("work.rest", "loose.in"), HasSubstr("work gives i32, but loose takes f32"));
    EXPECT_THAT(fault("work.rest", "write.in"), HasSubstr("one queue"));
    EXPECT_THAT(fault("work.rest", "read.out"), HasSubstr("both ends are outputs"));
    EXPECT_FALSE(wire("work.rest", "write.in"));
    EXPECT_EQ(steps(), 0);
}

TEST_F(WiringTest, AFreshKernelTakesTheTypeOnAllItsPorts)
{
    ASSERT_TRUE(wire("read.out", "loose.in"));
    EXPECT_EQ(kernel("loose").inputs[0].type, "i32");
    EXPECT_EQ(kernel("loose").outputs[0].type, "i32");
    EXPECT_EQ(kernel("read").type, "i32");
}

TEST_F(WiringTest, AGenericKernelTakesTheTypeOnlyWhileNoQueueBindsIt)
{
    add("io.write");
    ASSERT_TRUE(wire("write2.in", "work.rest"));
    EXPECT_EQ(kernel("write2").type, "i32");

    folder.write("loose.c", "");
    EXPECT_THAT(fault("read.out", "loose.in"), HasSubstr("gives i32"));
}

TEST_F(WiringTest, ADropOnACardTakesAFreePortOrAddsOne)
{
    ASSERT_TRUE(wire_to_card("read.out", "loose"));
    EXPECT_EQ(kernel("loose").inputs.size(), 1U);
    ASSERT_TRUE(wire_to_card("work.rest", "loose"));
    EXPECT_EQ(queue_into("loose.in2").from.text(), "work.rest");
    EXPECT_EQ(kernel("loose").inputs[1].pop.integer(), 1);
    EXPECT_FALSE(wire_to_card("work.rest", "write"));
}

TEST_F(WiringTest, TicketLinksGrowFromAnInputOfAParallelKernel)
{
    EXPECT_THAT(fault("loose.in", "loose.out"), HasSubstr("parallel"));
    ASSERT_TRUE(wire("work.in", "work.out"));
    ASSERT_TRUE(wire("work.in", "work.side"));
    ASSERT_EQ(graph().tickets.size(), 1U);
    EXPECT_EQ(graph().tickets[0].servers.size(), 2U);
    EXPECT_THAT(fault("work.side", "work.rest"), HasSubstr("already"));
}

TEST_F(WiringTest, ARewiredQueueKeepsItsSettings)
{
    const Edge edge = *document.diagram().edge(queue_into("write.in").id);
    ASSERT_TRUE(drop_wire(document, {edge.to, edge}, socket("work.rest")));
    EXPECT_EQ(queue_into("write.in").from.text(), "work.rest");
    EXPECT_EQ(queue_into("write.in").capacity.integer(), 64);
    EXPECT_EQ(graph().queues.size(), 2U);
}

TEST_F(WiringTest, TiesBuffersAndTheGraphsOwnPorts)
{
    add(palette_key::buffer);
    add(palette_key::graph_input);
    add(palette_key::graph_output);
    EXPECT_THAT(fault("table", "work.side"), HasSubstr("buffer"));
    ASSERT_TRUE(wire_to_card("table", "work"));
    ASSERT_TRUE(wire("in", "work.side"));
    ASSERT_TRUE(wire("work.rest", "out"));
    EXPECT_EQ(kernel("work").buffers.at(0).buffer, "table");
    EXPECT_EQ(graph().inputs[0].to.at(0).text(), "work.side");
    EXPECT_EQ(graph().outputs[0].from.text(), "work.rest");

    for (const char *pin : {"table", "work.side", "out"})
        disconnect(document, socket(pin));
    EXPECT_EQ(document.diagram().edges.size(), 2U);
    EXPECT_EQ(graph().inputs.size(), 1U);
}

TEST_F(WiringTest, AKernelGoesIntoAQueueAndTheRestMakesRoom)
{
    const ElementId queue = queue_into("write.in").id;
    ASSERT_NE(add_into_queue(document, {std::string(palette_key::block_kernel), "scale"}, queue, {540, 60}),
              0U);
    EXPECT_EQ(queue_into("scale.in").from.text(), "work.out");
    EXPECT_EQ(queue_into("write.in").from.text(), "scale.out");
    EXPECT_EQ(kernel("scale").outputs[0].type, "i32");
    EXPECT_GE(card("scale").rect.left() - card("work").rect.right(), 90);
    EXPECT_GE(card("write").rect.left() - card("scale").rect.right(), 90);
    EXPECT_EQ(steps(), 1);
    EXPECT_FALSE(fits_into_queue(document, "io.write", queue));
}

TEST_F(WiringTest, AKernelInAFeedbackQueueLeavesOneFeedbackQueue)
{
    ASSERT_TRUE(wire("work.rest", "work.side"));
    insert_into_queue(document, id("loose"), queue_into("work.side").id, {300, 300});
    EXPECT_TRUE(queue_into("work.side").feedback);
    EXPECT_FALSE(queue_into("loose.in").feedback);
}

TEST_F(WiringTest, OffersOnlyWhatFitsAWire)
{
    std::vector<std::string> keys;
    for (const PaletteEntry &entry : palette_entries(document))
        if (fits_on_wire(document, entry.key, socket("work.rest")))
            keys.push_back(entry.key);
    EXPECT_THAT(keys, testing::IsSupersetOf({"io.write", "new:block", "new:output"}));
    for (const char *unfit : {"io.read", "new:buffer", "new:note", "new:input"})
        EXPECT_THAT(keys, testing::Not(testing::Contains(unfit)));
}

TEST_F(WiringTest, ANewKernelAvoidsOtherCardsAndOtherGraphsCode)
{
    folder.write("block.c", "");
    add_node(document, {std::string(palette_key::block_kernel)}, card("work").rect.center());
    EXPECT_FALSE(card("block2").rect.intersects(card("work").rect));
}

} // namespace
} // namespace danbi::studio
