// Gives a layout the shape of a screen. A long row is folded into several, as text is, and a tall column of
// branches is staggered into two, so that the lines of each half pass through the gaps of the other.
#include "graphs/layout/boxes.h"

#include <algorithm>
#include <limits>
#include <numeric>

namespace danbi::graphs {

namespace {

// A layout of this size can be read on a small laptop, so it is left as it is.
constexpr Size screenful{1250, 720};
// A shape that is harder to follow must be shown this much larger to be worth it.
constexpr double least_gain = 1.15;
constexpr std::size_t fewest_staggered = 6, most_staggered = 24;
constexpr double lane_width = 30; // of a line that leads back to the start of the next row
constexpr double endless = std::numeric_limits<double>::infinity();

struct Extent {
    double left = endless, top = endless, right = -endless, bottom = -endless;

    void add(Point corner, Size size)
    {
        left = std::min(left, corner.x);
        top = std::min(top, corner.y);
        right = std::max(right, corner.x + size.width);
        bottom = std::max(bottom, corner.y + size.height);
    }
};

// Boxes that no vertical line can part.
struct Slice {
    std::vector<std::size_t> boxes;
    Extent extent;
    int lines_after = 0; // that a fold after this slice would have to lead back
    bool is_in_loop = false;
};

double zoom_for(const Boxes &boxes, const std::vector<Point> &corners)
{
    Extent all;
    for (std::size_t i = 0; i < corners.size(); ++i)
        all.add(corners[i], boxes.sizes[i]);
    return std::min(
        {1.0, screenful.width / (all.right - all.left), screenful.height / (all.bottom - all.top)});
}

std::vector<Slice> slices_of(const Boxes &boxes, const std::vector<Point> &corners)
{
    std::vector<std::size_t> order(corners.size()), slice_of(corners.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t box) { return corners[box].x; });
    std::vector<Slice> slices;
    for (const std::size_t box : order) {
        if (slices.empty() || corners[box].x > slices.back().extent.right)
            slices.emplace_back();
        slices.back().boxes.push_back(box);
        slices.back().extent.add(corners[box], boxes.sizes[box]);
        slice_of[box] = slices.size() - 1;
    }
    for (const Digraph::Arc &arrow : boxes.arrows)
        for (std::size_t i = slice_of[arrow.from]; i < slice_of[arrow.to]; ++i)
            ++slices[i].lines_after;
    for (const Digraph::Arc &arrow : boxes.feedback)
        for (std::size_t i = slice_of[arrow.to]; i < slice_of[arrow.from]; ++i)
            slices[i].is_in_loop = true;
    return slices;
}

// Gives the last slice of the row that starts at `first`. Of the places that leave the row nearly full, the
// fold takes one outside any loop that the fewest lines cross.
std::size_t end_of_row(const std::vector<Slice> &slices, std::size_t first, double width)
{
    const auto width_to = [&](std::size_t last) {
        return slices[last].extent.right - slices[first].extent.left;
    };
    const auto cost = [&](std::size_t last) {
        return std::pair(slices[last].is_in_loop, slices[last].lines_after);
    };
    std::size_t best = first;
    for (std::size_t last = first + 1; last < slices.size() && width_to(last) <= width; ++last)
        if (last + 1 == slices.size() || width_to(best) < 0.6 * width || cost(last) <= cost(best))
            best = last;
    return best;
}

std::vector<Point> in_rows(const std::vector<Slice> &slices, std::vector<Point> corners, double width,
                           const LayoutOptions &options)
{
    double top = 0;
    for (std::size_t first = 0, last = 0; first < slices.size(); first = last + 1) {
        last = end_of_row(slices, first, width);
        Extent row;
        for (std::size_t i = first; i <= last; ++i) {
            const Extent &part = slices[i].extent;
            row.add({part.left, part.top}, {part.right - part.left, part.bottom - part.top});
        }
        for (std::size_t i = first; i <= last; ++i)
            for (const std::size_t box : slices[i].boxes)
                corners[box] = {corners[box].x - row.left, corners[box].y - row.top + top};
        top += row.bottom - row.top + options.row_gap + lane_width * (slices[last].lines_after + 1);
    }
    return corners;
}

std::vector<Point> folded(const Boxes &boxes, const std::vector<Point> &corners, const LayoutOptions &options)
{
    const std::vector<Slice> slices = slices_of(boxes, corners);
    const double whole = slices.back().extent.right - slices.front().extent.left;
    std::vector<Point> best = corners;
    double to_beat = zoom_for(boxes, best) * least_gain;
    constexpr double narrowing = 0.93;
    double width = whole * narrowing;
    while (width > screenful.width / 2) {
        std::vector<Point> tried = in_rows(slices, corners, width, options);
        width *= narrowing;
        if (const double zoom = zoom_for(boxes, tried); zoom > to_beat) {
            best = std::move(tried);
            to_beat = zoom;
        }
    }
    return best;
}

std::vector<Point> staggered(const Boxes &boxes, std::vector<Point> corners, const LayoutOptions &options)
{
    double shift = 0;
    for (Slice &slice : slices_of(boxes, corners)) {
        for (const std::size_t box : slice.boxes)
            corners[box].x += shift;
        if (slice.boxes.size() < fewest_staggered || slice.boxes.size() > most_staggered)
            continue;
        std::ranges::sort(slice.boxes, {}, [&](std::size_t box) { return corners[box].y; });
        double tallest = 0;
        for (const std::size_t box : slice.boxes)
            tallest = std::max(tallest, boxes.sizes[box].height);
        const double step = (tallest + options.row_gap) / 2;
        const double aside = slice.extent.right - slice.extent.left + options.row_gap;
        const double top =
            (slice.extent.top + slice.extent.bottom - tallest - step * double(slice.boxes.size() - 1)) / 2;
        for (std::size_t i = 0; i < slice.boxes.size(); ++i) {
            Point &corner = corners[slice.boxes[i]];
            corner = {corner.x + aside * double(i % 2), top + step * double(i)};
        }
        shift += aside;
    }
    return corners;
}

} // namespace

std::vector<Point> shape_for_screen(const Boxes &boxes, const std::vector<Point> &corners,
                                    const LayoutOptions &options)
{
    if (zoom_for(boxes, corners) * least_gain >= 1)
        return corners;
    std::vector<Point> plain = folded(boxes, corners, options);
    std::vector<Point> dense = folded(boxes, staggered(boxes, corners, options), options);
    return zoom_for(boxes, dense) > zoom_for(boxes, plain) * least_gain ? dense : plain;
}

} // namespace danbi::graphs
