// A radio to the speakers, and UDP over loopback, beside GNU Radio. The radio and the sound server are the
// tests'.
#include "app/services/launch/resources.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/comparison.h"
#include "tests/bench/examples.h"
#include "tests/support/temp_folder.h"

#include <fmt/format.h>

#include <complex>
#include <csignal>
#include <cstring>
#include <numbers>
#include <thread>

#include <netinet/in.h>
#include <unistd.h>

namespace danbi::bench {
namespace {

Words gnu_radio_peer(const std::string &name, const Words &arguments)
{
    Words words{"/usr/bin/python3", test::source_folder() / "tests/bench/peers" / name};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return words;
}

// A sound server, and a radio that hears one station playing a note.
class FmRig {
public:
    static constexpr double offset = 300'000, pitch = 1000;

    FmRig()
        : server_({test::source_folder() / "tests/devices/sound_server.sh", folder_.path()},
                  {.timeout = std::chrono::hours(24)})
    {
        check(server_.wait_for_error("startup complete"), "PulseAudio does not start");
        std::vector<std::complex<float>> air(240'000);
        for (std::size_t i = 0; i < air.size(); ++i) {
            const double angle = 2 * std::numbers::pi * static_cast<double>(i) / 2'400'000;
            air[i] = std::polar(0.5, offset * angle + 37'500 / pitch * std::sin(pitch * angle));
        }
        const std::string_view bytes(reinterpret_cast<const char *>(air.data()), air.size() * sizeof air[0]);
        const auto radios = launch::resources().libraries.parent_path() / "tests/radios";
        options_.environment = {
            "PULSE_SERVER=unix:" + (folder_ / "socket").string(),
            "ALSA_CONFIG_PATH=" + folder_.write("alsa.conf", "pcm.default { type pulse }").string(),
            "SOAPY_SDR_PLUGIN_PATH=" + radios.string(),
            "REPLAY_RADIO=file=" + folder_.write("air", bytes).string(), "HOME=" + folder_.path().string()};
    }

    // Gives the share of one core that a receiver takes while it plays, in percent.
    double cpu_of(const Words &command, double seconds,
                  const std::function<void(const std::string &)> &read_errors)
    {
        test::Command receiver(command, options_);
        if (!receiver.wait_for_error("replay: streaming"))
            check(false, command[0] + " does not start:\n" + receiver.wait().err);
        clockid_t clock{};
        check(clock_getcpuclockid(receiver.pid(), &clock) == 0, "cannot read the receiver's CPU time");
        const auto used = [clock] {
            timespec time{};
            clock_gettime(clock, &time);
            return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
        };
        std::this_thread::sleep_for(std::chrono::milliseconds(500));
        const Stopwatch stopwatch;
        const double before = used();
        std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
        const double share = 100 * (used() - before) / stopwatch.seconds();
        check_note();
        receiver.signal(SIGINT);
        read_errors(receiver.wait().err);
        return share;
    }

    std::filesystem::path stats_file() const { return folder_ / "stats"; }

private:
    void check_note() const
    {
        constexpr std::size_t frames = 9600;
        const std::string record =
            "parec --device=speakers.monitor --format=float32le --rate=48000 --channels=1 "
            "--latency-msec=100 | head -c ";
        const std::string heard =
            timed({"sh", "-c", record + std::to_string(frames * sizeof(float))}, options_).output;
        std::vector<float> sound(frames);
        std::memcpy(sound.data(), heard.data(), std::min(heard.size(), frames * sizeof(float)));
        std::complex<double> sum;
        for (std::size_t i = 0; i < frames; ++i)
            sum += std::polar<double>(2.0 / frames,
                                      2 * std::numbers::pi * pitch * static_cast<double>(i) / 48'000) *
                   static_cast<double>(sound[i]);
        // Half of the full deviation, at half of the volume, after the de-emphasis, is 0.226.
        check(std::abs(sum) > 0.1 && std::abs(sum) < 0.24,
              fmt::format("the note is heard at {}", std::abs(sum)));
    }

    test::TempFolder folder_;
    test::Command server_;
    test::CommandOptions options_{.timeout = std::chrono::hours(24)};
};

int free_udp_port()
{
    const int fd = socket(AF_INET, SOCK_DGRAM, 0);
    sockaddr_in place{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof place;
    auto *any = reinterpret_cast<sockaddr *>(&place);
    check(bind(fd, any, size) == 0 && getsockname(fd, any, &size) == 0, "there is no free port");
    close(fd);
    return ntohs(place.sin_port);
}

struct Delivery {
    std::uint64_t received;
    double seconds;
};

// Gives the ns an item of the fastest stream that arrives whole. It doubles the rate until items are lost or
// the sender cannot keep up, and then narrows the step.
double cost_without_loss(const std::function<Delivery(std::uint64_t rate, std::uint64_t items)> &send)
{
    constexpr std::uint64_t per_datagram = 1472 / 4;
    const double seconds = effort().is_quick ? 0.3 : 1;
    double best = 0;
    const auto keeps_up = [&](double rate) {
        const std::uint64_t items = static_cast<std::uint64_t>(rate * seconds) / per_datagram * per_datagram;
        const Delivery delivery = send(static_cast<std::uint64_t>(rate), items);
        const double reached = static_cast<double>(items) / delivery.seconds;
        if (delivery.received == items)
            best = std::max(best, reached);
        return delivery.received == items && reached > 0.8 * rate;
    };
    double rate = 32e6;
    if (keeps_up(rate)) {
        while (keeps_up(2 * rate))
            rate *= 2;
    } else {
        do
            rate /= 2;
        while (rate > 1e5 && !keeps_up(rate));
    }
    for (const double step : {std::numbers::sqrt2, std::sqrt(std::numbers::sqrt2)})
        if (keeps_up(step * rate))
            rate *= step;
    check(best > 0, "items are lost at every rate");
    return 1e9 / best;
}

} // namespace

void fm_to_the_speakers()
{
    const double seconds = effort().playing_seconds > 0 ? effort().playing_seconds
                           : effort().is_quick          ? 1
                                                        : 5;
    FmRig rig;
    int rounds = 0, whole_rounds = 0;
    const auto ours = [&](const std::filesystem::path &graph, Words params) {
        params.push_back(fmt::format("offset={}", FmRig::offset));
        Words command = danbi_run(graph, 2, params);
        command.insert(command.end(), {"--no-history", "--stats", rig.stats_file()});
        return rig.cpu_of(command, seconds, [&](const std::string &errors) {
            std::string fault;
            const auto stats = launch::read_stats_file(rig.stats_file(), fault);
            check(stats && stats->status == launch::RunStatus::stopped, fault + errors);
            bool is_whole = true;
            for (const auto &kernel : stats->kernels)
                if (kernel.dropped + kernel.filled > 0) {
                    fmt::print("'{}' has dropped {} and filled {}\n", kernel.name, kernel.dropped,
                               kernel.filled);
                    is_whole = false;
                }
            ++rounds;
            whole_rounds += is_whole;
        });
    };
    const auto theirs = [&](const std::string &filter) {
        const Words command = gnu_radio_peer("gnu_radio_fm.py", {filter, std::to_string(FmRig::offset)});
        return Contender{"GNU Radio, with its " + filter + " filter",
                         [=, &rig] { return rig.cpu_of(command, seconds, [](const std::string &) {}); }};
    };
    const Contender same{danbi_with(2), [&] { return ours("tests/bench/graphs/radio/fm.danbi", {}); }};
    const Contender example{
        "The whole example fm_receiver",
        [&] { return ours(example_file("fm_receiver"), {"radio=driver=replay", "speakers=default"}); }};
    const auto shares =
        compare(fmt::format("FM from 2.4 million samples a second to the sound server, for {} s", seconds),
                "% of a core", {same, theirs("fir"), theirs("fft"), example}, std::min(effort().rounds, 3));
    goal("CPU over GNU Radio's", 100 * shares[0] / std::min(shares[1], shares[2]), at_most(50, "%"));
    goal("Rounds with no drop and no silence", 100.0 * whole_rounds / rounds, at_least(100, "%"));
}

void udp_over_loopback()
{
    const auto ours = [](std::uint64_t rate, std::uint64_t items) {
        const Timed run =
            timed_graph(danbi_run("tests/bench/graphs/net/udp.danbi", 2,
                                  {fmt::format("port={}", free_udp_port()), fmt::format("rate={}", rate),
                                   fmt::format("items={}", items)}));
        const std::uint64_t received = run.stats.queues.back().popped;
        check(received == items || run.stats.kernels[3].dropped > 0, "items were lost, and not counted");
        return Delivery{received, run.seconds};
    };
    const auto theirs = [](std::uint64_t rate, std::uint64_t items) {
        const Timed run =
            timed_peer(gnu_radio_peer("gnu_radio_udp.py", {std::to_string(free_udp_port()),
                                                           std::to_string(rate), std::to_string(items)}));
        return Delivery{std::stoull(run.output.substr(run.output.rfind(' '))), run.seconds};
    };
    const auto costs =
        compare("UDP over loopback, at the highest rate that loses nothing", "ns an item of 4 bytes",
                {{danbi_with(2), [&] { return cost_without_loss(ours); }},
                 {"GNU Radio", [&] { return cost_without_loss(theirs); }}},
                std::min(effort().rounds, 3));
    goal("Rate over GNU Radio's", costs[1] / costs[0], at_least(1, "x"));
}

} // namespace danbi::bench
