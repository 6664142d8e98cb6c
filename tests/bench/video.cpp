// The examples that work on video: `edges` beside FFmpeg's filters, and `mpeg` under three schedulers.
#include "tests/bench/benchmarks.h"
#include "tests/bench/comparison.h"
#include "tests/bench/examples.h"
#include "tests/support/temp_folder.h"

#include <fmt/core.h>

#include <cmath>
#include <map>

namespace danbi::bench {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t full_hd_pixels = 1920 * 1080, checked_frame_step = 20;

Words ffmpeg(Words words)
{
    words.insert(words.begin(), {"ffmpeg", "-nostdin", "-loglevel", "error", "-y"});
    return words;
}

// Gives every 20th frame's edges. FFmpeg's `convolution` is too slow to be a peer, but its bell is a true
// one.
std::string reference_edges(const fs::path &video)
{
    std::string bell;
    long sum = 0;
    for (int x = -8; x <= 8; ++x) {
        const long tap = std::lround(1000 * std::exp(-x * x / 8.0));
        bell += fmt::format("{} ", tap);
        sum += tap;
    }
    const std::string pass = fmt::format("convolution=0m='{}':0rdiv=1/{}:0mode=", bell, sum);
    const std::string filters =
        fmt::format("framestep={},format=gray,{}row,{}column,sobel", checked_frame_step, pass, pass);
    return timed(ffmpeg({"-i", video, "-vf", filters, "-f", "rawvideo", "-"})).output;
}

// The differences from the reference may add up to this share of its brightness.
void check_edges(const fs::path &file, std::size_t frames, const std::string &reference, double share)
{
    const std::string video = test::read_file(file);
    const std::size_t header = video.find('\n') + 1, line = std::string_view("FRAME\n").size();
    check(video.size() == header + frames * (line + full_hd_pixels), file.string() + " lacks frames");
    double difference = 0, brightness = 0;
    for (std::size_t i = 0; i < reference.size(); i += 7) {
        const std::size_t frame = i / full_hd_pixels * checked_frame_step;
        const int wanted = static_cast<unsigned char>(reference[i]);
        const int got = static_cast<unsigned char>(
            video[header + frame * (line + full_hd_pixels) + line + i % full_hd_pixels]);
        difference += std::abs(got - wanted);
        brightness += wanted;
    }
    check(difference < share * brightness,
          fmt::format("{} is {:.0f}% off the reference", file.string(), 100 * difference / brightness));
}

Words mpeg_under(const std::string &scheduler, int workers, std::uint64_t frames, const std::string &output)
{
    Words command =
        danbi_run(example_file("mpeg"), workers, {fmt::format("count={}", frames), "output=" + output});
    command.insert(command.end(), {"--scheduler", scheduler});
    return command;
}

} // namespace

void edges_beside_ffmpeg()
{
    const std::size_t frames = effort().is_quick ? 40 : 120;
    const test::TempFolder folder;
    const fs::path input = folder / "in.y4m", output = folder / "out.y4m";
    timed(
        ffmpeg({"-f", "lavfi", "-i", "testsrc2=size=1920x1080", "-frames:v", std::to_string(frames), input}));
    const std::string reference = reference_edges(input);
    const auto writing_edges = [&](const std::string &name, const Words &command, double share) {
        return Contender{name, [&, command, share] {
                             fs::remove(output);
                             const double seconds = timed(command).seconds;
                             check_edges(output, frames, reference, share);
                             return seconds;
                         }};
    };
    // FFmpeg's fastest blur only resembles a Gaussian, so it is allowed a wider difference.
    const auto peer = [&](int threads) {
        return writing_edges(
            fmt::format("FFmpeg's gblur and sobel, {} thread{}", threads, threads == 1 ? "" : "s"),
            ffmpeg({"-i", input, "-filter_threads", std::to_string(threads), "-vf",
                    "format=gray,gblur=sigma=2,sobel", output}),
            0.5);
    };
    timed(danbi_run(example_file("edges"), 2, {"count=1"})); // This compiles it.
    const auto costs =
        compare(fmt::format("Blur and Sobel on {} frames of 1920 x 1080, whole command", frames), "s",
                {writing_edges(danbi_with(1), example("edges", 1, input, output), 0.1),
                 writing_edges(danbi_with(2), example("edges", 2, input, output), 0.1), peer(1), peer(2)});
    goal("Speed over FFmpeg's filters", std::min(costs[2], costs[3]) / costs[1], at_least(1, "x"));
    goal_of_second_worker(costs[0], costs[1]);
}

// This is Table 2 of Zhang et al., whose dynamic scheduler is `occupancy`. Their library overhead is our time
// in queues and the scheduler, and their scheduling overhead is our stalled and idle time.
void mpeg_under_schedulers()
{
    const Words schedulers{"static", "occupancy", "danbi"};
    const std::string expected = timed(mpeg_under("danbi", 1, 50, "-")).output;
    check(expected.size() == sizeof(std::int32_t) * 50 * 330 * 395, "mpeg lacks macroblocks");
    for (const std::string &scheduler : schedulers)
        check(timed(mpeg_under(scheduler, 2, 50, "-")).output == expected,
              "mpeg gives another output under " + scheduler);

    const auto seconds_of = [](std::uint64_t frames) {
        return timed_graph(mpeg_under("danbi", 2, frames, "")).seconds;
    };
    const std::uint64_t frames = items_for({"", seconds_of}, 2 * usual_seconds);
    std::map<std::string, std::multimap<double, launch::RunStats>> runs;
    std::vector<Contender> contenders;
    contenders.reserve(schedulers.size());
    for (const std::string &scheduler : schedulers)
        contenders.push_back({scheduler, [&] {
                                  const Timed run = timed_graph(mpeg_under(scheduler, 2, frames, ""));
                                  runs[scheduler].emplace(run.seconds, run.stats);
                                  return run.seconds;
                              }});
    const auto costs =
        compare(fmt::format("mpeg on {} frames of 352 x 240, 2 workers", frames), "s", contenders);

    fmt::print("  {:<12}{:>13}{:>10}{:>13}{:>17}\n", "", "Utilisation", "Library", "Scheduling",
               "Frames a second");
    std::map<std::string, double> utilisation;
    for (const std::string &scheduler : schedulers) {
        const launch::RunStats &median = std::next(runs[scheduler].begin(), effort().rounds / 2)->second;
        const launch::Breakdown &time = median.breakdown;
        const double percent = 100 / (median.workers * median.seconds);
        utilisation[scheduler] = percent * time.kernel_seconds;
        fmt::print("  {:<12}{:>12.1f}%{:>9.1f}%{:>12.1f}%{:>17.0f}\n", scheduler, utilisation[scheduler],
                   percent * (time.queue_seconds + time.scheduler_seconds),
                   percent * (time.stall_seconds + time.idle_seconds), frames / median.seconds);
    }
    goal("Speed of the dynamic scheduler over the static one", costs[0] / costs[1], at_least(1, "x"));
    goal("Utilisation under the dynamic scheduler", utilisation["occupancy"], at_least(88, "%"));
}

} // namespace danbi::bench
