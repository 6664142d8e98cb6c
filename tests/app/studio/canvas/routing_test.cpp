// Lines stay clear of the cards, and of each other's lanes.
#include "tests/app/studio/canvas/shown_canvas.h"

#include "app/studio/canvas/routing/geometry.h"

#include <QCoreApplication>

#include <random>

namespace danbi::studio {
namespace {

QPointF output_of(const QRectF &card, double down = 60)
{
    return card.topRight() + QPointF(0, down);
}

QPointF input_of(const QRectF &card, double down = 60)
{
    return card.topLeft() + QPointF(0, down);
}

bool crosses(const QPainterPath &path, const QRectF &card)
{
    const QPolygonF points = path.toSubpathPolygons().value(0);
    for (qsizetype i = 1; i < points.size(); ++i)
        if (overlap(span(points[i - 1], points[i]), grown(card, -1)))
            return true;
    return false;
}

TEST(Router, JoinsNeighboursByACurveAndLoopsBackUnderThem)
{
    const QRectF a(0, 0, 140, 140), b(300, 0, 140, 140);
    Router router({a, b});
    EXPECT_TRUE(router.route({output_of(a), input_of(b), true}).corners.empty());
    const Route first = router.route({output_of(b, 90), input_of(a, 90), true});
    const Route second = router.route({output_of(b), input_of(a), true});
    EXPECT_GT(first.gauge.y(), a.bottom());
    EXPECT_GE(std::abs(second.gauge.y() - first.gauge.y()), 28);
}

TEST(Router, KeepsTheGaugesOfCrossingQueuesApart)
{
    Router router({});
    const Route down = router.route({{0, 0}, {200, 150}, true}),
                up = router.route({{0, 150}, {200, 0}, true});
    EXPECT_GE(QLineF(down.gauge, up.gauge).length(), 28);
}

TEST(Router, NeverPassesBehindACard)
{
    std::mt19937 random(7);
    for (int layout = 0; layout < 20; ++layout) {
        std::vector<QRectF> cards;
        while (cards.size() < 25) {
            const QRectF card(double(random() % 1800), double(random() % 1200), 160,
                              double(110 + random() % 90));
            if (std::ranges::none_of(cards,
                                     [&](const QRectF &other) { return overlap(grown(card, 40), other); }))
                cards.push_back(card);
        }
        for (const QRectF &from : cards) {
            const Route route =
                Router(cards).route({output_of(from), input_of(cards[random() % cards.size()]), true});
            EXPECT_EQ(route.path.elementAt(0), output_of(from));
            EXPECT_TRUE(
                std::ranges::none_of(cards, [&](const QRectF &card) { return crosses(route.path, card); }))
                << "layout " << layout;
        }
    }
}

TEST(Router, StillDrawsALineWhoseEndIsCovered)
{
    const QRectF a(0, 0, 140, 140), over_a(100, 20, 140, 140);
    EXPECT_EQ(Router({a, over_a}).route({output_of(a), input_of(a)}).path.currentPosition(), input_of(a));
}

using Rerouting = ShownCanvas;

TEST_F(Rerouting, ATangleIsRoutedInSlicesUntilNoLineIsBehindACard)
{
    document.edit("Tangle", [&](graphs::Graph &graph) {
        constexpr int count = 144;
        for (int i = 0; i < count; ++i) {
            graphs::Kernel &added = graph.kernels.emplace_back(kernel("loose"));
            added.id = graphs::new_id();
            added.name = "k" + std::to_string(i);
            added.position = {300.0 * (i % 12), 600 + 220.0 * int(i / 12)};
            graphs::Queue &queue = graph.queues.emplace_back();
            queue.from = {"k" + std::to_string(i * 61 % count), "out"};
            queue.to = {added.name, "in"};
        }
    });
    const auto is_routed = [&] {
        return std::ranges::none_of(drawing().edges(),
                                    [](const auto &entry) { return entry.second->route().is_provisional; });
    };
    ASSERT_FALSE(is_routed());
    while (!is_routed())
        QCoreApplication::processEvents();
    for (const auto &[key, item] : drawing().edges())
        EXPECT_TRUE(std::ranges::none_of(document.diagram().cards, [&](const Card &card) {
            return crosses(item->route().path, card.rect);
        })) << item->edge.input.text();
}

TEST_F(Rerouting, AQueueMakesWayForACardAndComesBackOnUndo)
{
    document.edit("Stretch", [](graphs::Graph &graph) { graph.kernels[2].position = {1000, 0}; });
    const EdgeItem &queue = *drawing().edge(queue_into("write.in").id);
    document.edit("Obstruct", [](graphs::Graph &graph) { graph.kernels[3].position = {650, 0}; });
    EXPECT_FALSE(crosses(queue.route().path, card("loose").rect));
    document.undo_stack().undo();
    EXPECT_EQ(queue.route().path.boundingRect().height(), 0);
}

} // namespace
} // namespace danbi::studio
