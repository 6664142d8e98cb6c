// The outlines of fused groups follow the graph, and hold no other card.
#include "tests/app/studio/canvas/shown_canvas.h"

#include "app/studio/canvas/routing/geometry.h"

namespace danbi::studio {
namespace {

constexpr std::string_view one_pole = R"(format = 2
kernel = [
    { name = "noise", use = "flow.noise", type = "f32" },
    { name = "sum", use = "math.add", type = "f32" },
    { name = "decay", use = "math.scale", type = "f32" },
    { name = "end", use = "flow.discard", type = "f32" },
]
queue = [
    { from = "noise.out", to = "sum.in0" },
    { from = "sum.out", to = "decay.in" },
    { from = "decay.out", to = "sum.in1", feedback = true, initial = [0] },
    { from = "sum.out", to = "end.in" },
]
layout = { noise = [0, 0], sum = [250, 0], decay = [750, 0], end = [500, 450] }
)";

class Fused : public ShownCanvas {
protected:
    bool is_outlined(std::string_view name) const
    {
        const QRectF card = drawing().card(id(name))->footprint();
        return std::ranges::any_of(drawing().fused().outlines().at(0).boxes,
                                   [&](const QRectF &box) { return overlap(box, card); });
    }
};

TEST_F(Fused, OutlinesACycleAndGoesRoundACardBetweenItsKernels)
{
    EXPECT_TRUE(drawing().fused().outlines().empty());
    open(one_pole);
    ASSERT_EQ(drawing().fused().outlines().size(), 1);
    EXPECT_EQ(drawing().fused().outlines()[0].boxes.size(), 1);
    EXPECT_TRUE(is_outlined("sum") && is_outlined("decay"));
    EXPECT_FALSE(is_outlined("noise") || is_outlined("end"));

    std::string between(one_pole);
    open(between.replace(between.find("450"), 3, "0"));
    EXPECT_EQ(drawing().fused().outlines().at(0).boxes.size(), 2);
    EXPECT_TRUE(is_outlined("sum") && is_outlined("decay"));
    EXPECT_FALSE(is_outlined("end"));
}

} // namespace
} // namespace danbi::studio
