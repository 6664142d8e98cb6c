// Asks `dot` for positions. It sees only numbers, never the user's text.
#include "graphs/layout/boxes.h"
#include "runtime/src/base/child_process.h"
#include "runtime/src/base/descriptor.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <poll.h>
#include <sys/mman.h>

#include <charconv>

namespace danbi::graphs {

namespace {

constexpr double points_per_inch = 72;

std::string request_for(const Boxes &boxes, const LayoutOptions &options)
{
    std::string text = fmt::format("digraph {{\nrankdir=LR; splines=none; ranksep={:f}; nodesep={:f};\n"
                                   "node [shape=box, fixedsize=true, label=\"\"];\n",
                                   options.column_gap / points_per_inch, options.row_gap / points_per_inch);
    for (std::size_t i = 0; i < boxes.sizes.size(); ++i)
        text += fmt::format("{} [width={:f}, height={:f}];\n", i, boxes.sizes[i].width / points_per_inch,
                            boxes.sizes[i].height / points_per_inch);
    for (const Digraph::Arc &arrow : boxes.arrows)
        text += fmt::format("{} -> {};\n", arrow.from, arrow.to);
    return text + "}\n";
}

// "x,y"
std::optional<Point> parse_point(const std::string &text)
{
    Point point;
    const char *end = text.data() + text.size();
    const auto first = std::from_chars(text.data(), end, point.x);
    if (first.ec != std::errc() || first.ptr == end ||
        std::from_chars(first.ptr + 1, end, point.y).ec != std::errc())
        return {};
    return point;
}

// Graphviz gives centres, with y upwards.
std::optional<std::vector<Point>> corners_in(const nlohmann::json &answer, const Boxes &boxes)
{
    std::vector<Point> corners;
    for (std::size_t i = 0; i < boxes.sizes.size(); ++i) {
        const auto centre = parse_point(answer.at("objects").at(i).at("pos").get<std::string>());
        if (!centre)
            return {};
        corners.push_back({centre->x - boxes.sizes[i].width / 2, -centre->y - boxes.sizes[i].height / 2});
    }
    return corners;
}

using runtime::Descriptor;
using Clock = std::chrono::steady_clock;

std::optional<std::string> read_until(int fd, Clock::time_point deadline)
{
    std::string text;
    for (char block[1 << 16]; Clock::now() < deadline;) {
        pollfd readable{.fd = fd, .events = POLLIN};
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
        if (poll(&readable, 1, std::max(static_cast<int>(left.count()), 0)) <= 0)
            continue;
        const ssize_t count = read(fd, block, sizeof block);
        if (count == 0)
            return text;
        if (count > 0)
            text.append(block, static_cast<std::size_t>(count));
    }
    return {};
}

// Gives the program's output, if it exits with 0 in time. Else nothing, and it is no longer running.
// The input is a file in memory, so that only one pipe needs watching and no write can raise SIGPIPE.
std::optional<std::string> run_filter(const std::vector<std::string> &command, const std::string &input,
                                      std::chrono::milliseconds time_limit)
{
    const auto deadline = Clock::now() + time_limit;
    const Descriptor source(memfd_create("danbi-layout", MFD_CLOEXEC));
    int ends[2];
    if (!runtime::write_all(source.get(), input) || lseek(source.get(), 0, SEEK_SET) != 0 ||
        pipe2(ends, O_CLOEXEC) != 0)
        return {};
    const Descriptor output(ends[0]);
    const pid_t child =
        child_process::start(command, {.descriptors = {{source.get(), STDIN_FILENO},
                                                       {ends[1], STDOUT_FILENO},
                                                       {child_process::null_device, STDERR_FILENO}}});
    close(ends[1]);
    if (child < 0)
        return {};
    std::optional<std::string> text = read_until(output.get(), deadline);
    const std::optional<int> status = child_process::wait_until(child, deadline);
    if (!status) {
        kill(child, SIGKILL);
        child_process::wait_for(child);
    }
    return status == 0 ? std::move(text) : std::nullopt;
}

} // namespace

std::optional<std::vector<Point>> place_with_graphviz(const Boxes &boxes, const LayoutOptions &options)
{
    const auto answer = run_filter({options.dot, "-Tjson0"}, request_for(boxes, options), options.time_limit);
    try {
        return answer ? corners_in(nlohmann::json::parse(*answer), boxes) : std::nullopt;
    } catch (const nlohmann::json::exception &) {
        return {};
    }
}

} // namespace danbi::graphs
