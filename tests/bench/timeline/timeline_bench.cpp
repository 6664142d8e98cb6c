// Times the timeline's frames with 10 million calls, at every zoom from the whole run to a few calls.
// The status is 1 if a target is missed.
#include "app/studio/profiler/model/profile.h"
#include "app/studio/profiler/timeline/timeline.h"

#include <QApplication>
#include <QElapsedTimer>

#include <cstdio>
#include <random>

namespace danbi::bench {
namespace {

using studio::Nanos;

constexpr int all_calls = 10'000'000, calls_per_message = 5000, kernels = 20;
constexpr double frame_target_ms = 1000.0 / 60;

void fill(studio::Profile &profile, int workers)
{
    profile.feed(launch::Hello{.threads = std::vector<std::string>(workers, "worker")});
    std::minstd_rand random(1);
    std::vector<std::uint64_t> clocks(workers);
    for (int message = 0; message < all_calls / calls_per_message; ++message) {
        launch::Calls calls{std::uint32_t(message % workers)};
        for (std::uint64_t &time = clocks[calls.thread]; calls.calls.size() < calls_per_message;) {
            calls.calls.push_back(
                {time, std::uint32_t(200 + random() % 8000), std::uint32_t(random() % kernels)});
            time += calls.calls.back().duration + random() % 300;
        }
        profile.feed(calls);
    }
    profile.feed(launch::End{{.kernels = std::vector<launch::KernelStats>(kernels, {.name = "kernel"})}});
}

// The median of five frames, each a little further along.
double frame_ms(studio::Timeline &timeline, Nanos from, Nanos length)
{
    std::vector<double> times;
    for (int frame = 0; frame < 5; ++frame, from += length / 50) {
        QElapsedTimer timer;
        timer.start();
        timeline.set_view({from, from + length});
        timeline.viewport()->repaint();
        times.push_back(double(timer.nsecsElapsed()) / 1e6);
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

bool time_frames(int workers)
{
    studio::Profile profile;
    fill(profile, workers);
    studio::Timeline timeline(profile);
    timeline.resize(1600, 360);
    timeline.show();
    QApplication::processEvents();

    const double whole = frame_ms(timeline, 0, profile.length());
    double slowest = whole;
    for (Nanos length = profile.length(); length > 5000; length = length / 4 * 3)
        slowest = std::max(slowest, frame_ms(timeline, (profile.length() - length) / 2, length));
    const bool met = slowest <= frame_target_ms && profile.losses().isEmpty();
    std::printf("  %2d workers, %3zu MB   whole run %5.1f ms   slowest zoom %5.1f ms   target %4.1f%s\n",
                workers, profile.calls().bytes() / 1'000'000, whole, slowest, frame_target_ms,
                met ? "" : "   MISSED");
    return met;
}

} // namespace
} // namespace danbi::bench

int main(int argc, char **argv)
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    std::printf("A frame of the timeline, 1600 pixels wide, with 10 million calls of 20 kernels\n");
    bool met = true;
    for (const int workers : {2, 8, 40})
        met &= danbi::bench::time_frames(workers);
    return met ? 0 : 1;
}
