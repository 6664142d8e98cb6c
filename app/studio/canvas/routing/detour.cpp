// A* over the lines that run beside the cards and beside the lanes already taken.
#include "app/studio/canvas/routing/detour.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory_resource>
#include <optional>
#include <queue>
#include <unordered_map>
#include <utility>

namespace danbi::studio {
namespace {

constexpr double stub = 18;       // straight run at a port
constexpr double clearance = 6;   // never closer to a card
constexpr double comfort = 16;    // closer to a card costs extra
constexpr double side_gap = 22;   // of a vertical lane from its card
constexpr double row_gap = 30;    // of a horizontal lane from its card or neighbour: room for a gauge
constexpr double column_gap = 12; // between vertical lanes
constexpr double bend_cost = 50;
constexpr double blocked = std::numeric_limits<double>::infinity();
// Small searches are exact. A large one turns greedy, and gives up rather than delay an edit.
constexpr std::size_t exact_grid_size = 2500;
constexpr std::size_t most_steps = 20000;

enum Heading { Right, Down, Left, Up };

// A stretch of a grid line that costs `weight` times its length on top.
struct Toll {
    double from, to, weight;
};

// The parallel grid lines of one direction. Vertical lines see the scene transposed.
class Lines {
public:
    Lines(const DetourRequest &request, bool vertical, std::vector<double> through)
        : at_(std::move(through)), lane_gap_(vertical ? column_gap : row_gap)
    {
        const double card_gap = vertical ? side_gap : row_gap;
        for (const QRectF &card : request.cards) {
            cards_.push_back(vertical ? QRectF(card.y(), card.x(), card.height(), card.width()) : card);
            at_.push_back(cards_.back().top() - card_gap);
            at_.push_back(cards_.back().bottom() + card_gap);
        }
        for (const QLineF &run : request.taken) {
            const QLineF lane = vertical ? QLineF(run.p1().transposed(), run.p2().transposed()) : run;
            if (lane.y1() != lane.y2())
                continue;
            lanes_.push_back(lane);
            at_.push_back(lane.y1() - lane_gap_);
            at_.push_back(lane.y1() + lane_gap_);
        }
        std::ranges::sort(at_);
        at_.erase(std::unique(at_.begin(), at_.end()), at_.end());
        tolls_.resize(at_.size());
    }

    int size() const { return static_cast<int>(at_.size()); }
    double at(int line) const { return at_[line]; }
    int line_at(double place) const { return std::ranges::lower_bound(at_, place) - at_.begin(); }

    double cost(int line, double a, double b)
    {
        const auto [from, to] = std::minmax(a, b);
        double total = to - from;
        for (const Toll &toll : tolls(line))
            if (const double shared = std::min(to, toll.to) - std::max(from, toll.from); shared > 0)
                total += shared * toll.weight;
        return total;
    }

private:
    const std::vector<Toll> &tolls(int line)
    {
        if (tolls_[line])
            return *tolls_[line];
        auto &tolls = tolls_[line].emplace();
        const double y = at_[line];
        for (const QRectF &card : cards_)
            if (const double distance = std::max(card.top() - y, y - card.bottom()); distance < comfort)
                tolls.push_back(
                    {card.left() - clearance, card.right() + clearance, distance < clearance ? blocked : 1});
        for (const QLineF &lane : lanes_)
            if (const double distance = std::abs(lane.y1() - y); distance < lane_gap_)
                tolls.push_back({std::min(lane.x1(), lane.x2()), std::max(lane.x1(), lane.x2()),
                                 distance < column_gap / 2 ? 6 : 0.7});
        return tolls;
    }

    std::vector<double> at_;
    double lane_gap_;
    std::vector<QRectF> cards_;
    std::vector<QLineF> lanes_;
    std::vector<std::optional<std::vector<Toll>>> tolls_;
};

struct State {
    int column, row;
    Heading heading;

    std::uint64_t key() const { return (std::uint64_t(column) << 34) | (std::uint64_t(row) << 2) | heading; }
};

class Search {
public:
    explicit Search(const DetourRequest &request)
        : start_(request.from + QPointF(stub, 0)),
          goal_(request.to - QPointF(stub, 0)),
          columns_(request, true, {start_.x(), goal_.x()}),
          rows_(request, false, {start_.y(), goal_.y()}),
          greed_(std::size_t(columns_.size()) * rows_.size() > exact_grid_size ? 1.6 : 1)
    {}

    std::size_t effort() const { return visits_.size(); }

    // The grid points from the goal back to the start.
    std::vector<QPointF> run()
    {
        const State first{columns_.line_at(start_.x()), rows_.line_at(start_.y()), Right};
        reach(first, first, 0);
        for (std::size_t step = 0; step < most_steps && !open_.empty(); ++step) {
            const State state = open_.top().state;
            open_.pop();
            if (point(state) == goal_ && state.heading != Left)
                return trace(state);
            if (Visit &visit = visits_.at(state.key()); !std::exchange(visit.done, true))
                expand(state, visit.cost);
        }
        return {};
    }

private:
    struct Visit {
        State previous;
        double cost;
        bool done = false;
    };
    struct Candidate {
        double estimate;
        State state;

        bool operator<(const Candidate &other) const { return estimate > other.estimate; }
    };

    QPointF point(const State &state) const { return {columns_.at(state.column), rows_.at(state.row)}; }

    void expand(const State &state, double cost)
    {
        for (const Heading heading : {Right, Down, Left, Up}) {
            const State next{state.column + (heading == Right) - (heading == Left),
                             state.row + (heading == Down) - (heading == Up), heading};
            if (heading == (state.heading + 2) % 4 || next.column < 0 || next.row < 0 ||
                next.column == columns_.size() || next.row == rows_.size())
                continue;
            if (const double step = step_cost(state, next); step != blocked)
                reach(next, state, cost + step);
        }
    }

    double step_cost(const State &state, const State &next)
    {
        const QPointF a = point(state), b = point(next);
        double cost = next.row == state.row ? rows_.cost(state.row, a.x(), b.x())
                                            : columns_.cost(state.column, a.y(), b.y());
        // Tags stand above the cards, so of two ways round take the lower.
        if (next.heading != state.heading)
            cost += next.heading == Left && state.heading == Up ? 3 * bend_cost : bend_cost;
        return b == goal_ && next.heading != Right ? cost + bend_cost : cost;
    }

    void reach(const State &state, const State &previous, double cost)
    {
        const auto [visit, is_new] = visits_.try_emplace(state.key(), Visit{previous, cost});
        if (!is_new && (visit->second.done || visit->second.cost <= cost))
            return;
        visit->second = {previous, cost};
        open_.push({cost + greed_ * (point(state) - goal_).manhattanLength(), state});
    }

    std::vector<QPointF> trace(State state) const
    {
        std::vector<QPointF> points{point(state)};
        while (visits_.at(state.key()).previous.key() != state.key()) {
            state = visits_.at(state.key()).previous;
            points.push_back(point(state));
        }
        return points;
    }

    QPointF start_, goal_;
    Lines columns_, rows_;
    double greed_;
    std::pmr::monotonic_buffer_resource memory_; // A search makes thousands of visits, and drops all at once.
    std::pmr::unordered_map<std::uint64_t, Visit> visits_{&memory_};
    std::priority_queue<Candidate> open_;
};

bool in_line(QPointF a, QPointF b, QPointF c)
{
    return (a.x() == b.x() && b.x() == c.x()) || (a.y() == b.y() && b.y() == c.y());
}

} // namespace

std::vector<QPointF> find_detour(const DetourRequest &request, std::size_t &effort)
{
    const auto covers_an_end = [&](const QRectF &card) {
        const QRectF kept_clear = card.adjusted(-clearance, -clearance, clearance, clearance);
        return kept_clear.contains(request.from + QPointF(stub, 0)) ||
               kept_clear.contains(request.to - QPointF(stub, 0));
    };
    if (std::ranges::any_of(request.cards, covers_an_end))
        return {};

    Search search(request);
    std::vector<QPointF> points = search.run();
    effort += search.effort() + request.cards.size() + request.taken.size();
    if (points.empty())
        return {};
    std::ranges::reverse(points);
    points.push_back(request.to);

    std::vector<QPointF> corners{request.from};
    for (const QPointF &point : points) {
        if (corners.size() > 1 && in_line(corners[corners.size() - 2], corners.back(), point))
            corners.pop_back();
        corners.push_back(point);
    }
    return corners;
}

} // namespace danbi::studio
