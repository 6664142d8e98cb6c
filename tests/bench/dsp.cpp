// The dsp pack's long filters, transforms and resampler, beside SciPy, FFTW and libsoxr, all on one core.
#include "tests/bench/benchmarks.h"
#include "tests/bench/commands.h"
#include "tests/bench/comparison.h"
#include "tests/bench/graphs/signal/tone.h"
#include "tests/support/temp_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <complex>
#include <numbers>

namespace danbi::bench {
namespace {

Timed run_dsp_graph(const std::string &name, std::uint64_t items, Words params = {})
{
    params.push_back(fmt::format("items={}", items));
    return timed_graph(danbi_run("tests/bench/graphs/signal/" + name + ".danbi", 1, params));
}

stream_tail tail_of(const Timed &run, std::uint64_t count)
{
    stream_tail tail{};
    check(run.output.size() == sizeof tail, "no tail was written");
    std::memcpy(&tail, run.output.data(), sizeof tail);
    check(tail.count == count, fmt::format("there are {} numbers in place of {}", tail.count, count));
    return tail;
}

std::vector<float> noise_period()
{
    std::vector<float> samples(period);
    make_period(samples.data());
    return samples;
}

// Once the filter is full, its output repeats as the input does.
std::vector<double> lowpassed_period(int taps)
{
    std::vector<double> folded(period), filtered(period);
    for (int i = 0; i < taps; ++i) {
        const double angle = std::numbers::pi * (i - (taps - 1) / 2.0);
        folded[i % period] += std::sin(0.4 * angle) / angle;
    }
    const std::vector<float> samples = noise_period();
    for (int i = 0; i < period; ++i)
        for (int j = 0; j < period; ++j)
            filtered[i] += folded[j] * samples[(i + period - j) % period];
    return filtered;
}

void long_filter(int taps)
{
    const std::vector<double> expected = lowpassed_period(taps);
    const auto checked = [&](const Timed &run, std::uint64_t items) {
        const stream_tail tail = tail_of(run, items);
        for (int i = 0; i < period && items >= static_cast<std::uint64_t>(taps) + period; ++i)
            check(std::abs(tail.samples[i] - expected[i]) < 1e-5, "the filter gave a wrong sample");
        return run.seconds;
    };
    const auto scipy = [&](std::uint64_t items) {
        const std::vector<float> samples = noise_period();
        const Words command{"/usr/bin/python3", test::source_folder() / "tests/bench/peers/oaconvolve.py",
                            std::to_string(items), std::to_string(taps)};
        const std::string bytes(reinterpret_cast<const char *>(samples.data()), period * sizeof(float));
        return checked(timed_peer(command, {.input = bytes}), items) * 1e9 / static_cast<double>(items);
    };
    // SciPy takes the whole signal at once, and its speed depends on the length.
    std::vector<std::pair<double, std::uint64_t>> lengths;
    for (const std::uint64_t items : {500'000, 1'000'000, 2'000'000, 4'000'000})
        lengths.emplace_back(scipy(items), items);
    const std::uint64_t best = std::ranges::min(lengths).second;

    const Job ours{danbi_with(1), [&](std::uint64_t items) {
                       return checked(run_dsp_graph("long_fir", items, {fmt::format("taps={}", taps)}),
                                      items);
                   }};
    const auto costs = compare(
        fmt::format("A filter of {} taps", taps), "ns a sample",
        {per_item(ours), {fmt::format("SciPy's oaconvolve, {} samples", best), [&] { return scipy(best); }}});
    goal(fmt::format("Speed over SciPy's oaconvolve, {} taps", taps), costs[1] / costs[0], at_least(2, "x"));
}

// Checks some bins of the last frame against the definition.
double with_spectrum(const Timed &run, std::uint64_t points, int size)
{
    const stream_tail tail = tail_of(run, 2 * points);
    const std::vector<float> samples = noise_period();
    const std::uint64_t start = points - size;
    for (const int from_end : {1, 32, 64, 333, 640, 992}) {
        const int bin = size - from_end;
        std::complex<double> sum;
        for (std::uint64_t i = 0, at = 2 * start; i < static_cast<std::uint64_t>(size); ++i, at += 2)
            sum += std::complex<double>(samples[at % period], samples[(at + 1) % period]) *
                   std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(i * bin % size) / size);
        const float *got = &tail.samples[2 * (start + bin) % period];
        check(std::abs(std::complex<double>(got[0], got[1]) - sum) < 1e-7 * size,
              "the transform gave a wrong bin");
    }
    return run.seconds;
}

void transform_beside_fftw(int size)
{
    const test::TempFolder folder;
    // An item of these jobs is a frame.
    std::vector<Job> settings;
    for (const int frames : {32, 8, 1})
        if (frames == 1 || frames * size <= 1 << 16)
            settings.push_back(
                {fmt::format("FFTW, measured, {} a call", frames), [=, &folder](std::uint64_t count) {
                     const Words command{built_program("fftw"), std::to_string(count * size),
                                         std::to_string(size), std::to_string(frames), folder / "wisdom"};
                     return with_spectrum(timed_peer(command), count * size, size);
                 }});
    const Job ours{danbi_with(1), [=](std::uint64_t count) {
                       return with_spectrum(
                           run_dsp_graph("fft", count * size, {fmt::format("size={}", size)}), count * size,
                           size);
                   }};
    const auto costs = compare(fmt::format("Transforms of {} points", size), "ns a frame",
                               {per_item(ours), per_item(fastest(settings))});
    goal(fmt::format("Speed over FFTW, {} points", size), costs[1] / costs[0], at_least(1, "x"));
}

// Both sides must keep the tone's time, keep its level within 0.01 dB, and add nothing above -120 dB. The
// stream's two ends ring, so they are left out.
double with_tone(const Timed &run, std::uint64_t items, bool rounds_length)
{
    constexpr std::uint64_t ringing = 500;
    const std::uint64_t count = (items * new_rate + (rounds_length ? old_rate / 2 : old_rate - 1)) / old_rate;
    const stream_tail tail = tail_of(run, count);
    if (count < period + ringing)
        return run.seconds;
    double wanted_power = 0, shared_power = 0, power = 0;
    for (std::uint64_t i = count - period; i < count - ringing; ++i) {
        const std::uint64_t place = i * old_rate % (std::uint64_t{period} * new_rate);
        const double wanted = tone_at(static_cast<double>(place) / static_cast<int>(new_rate)),
                     got = tail.samples[i % period];
        wanted_power += wanted * wanted;
        shared_power += wanted * got;
        power += got * got;
    }
    const double gain = shared_power / wanted_power;
    check(std::abs(20 * std::log10(gain)) < 0.01, "the resampler changed the tone's level");
    check(power - gain * shared_power < 1e-12 * power, "the resampler added to the tone");
    return run.seconds;
}

} // namespace

void long_filters()
{
    for (const int taps : {4096, 96'000})
        long_filter(taps);
}

void transforms()
{
    for (const int size : {1024, 1000, 65'536})
        transform_beside_fftw(size);
}

void resampling()
{
    std::vector<Job> settings;
    for (const int block : {65'536, 1024, 8192})
        settings.push_back(
            {fmt::format("libsoxr at high quality, {} a call", block), [=](std::uint64_t items) {
                 const Words command{built_program("soxr"), std::to_string(items), std::to_string(block)};
                 return with_tone(timed_peer(command), items, true);
             }});
    const Job ours{danbi_with(1), [](std::uint64_t items) {
                       return with_tone(run_dsp_graph("resample", items), items, false);
                   }};
    const auto costs =
        compare("From 44.1 to 48 kHz", "ns a sample", {per_item(ours), per_item(fastest(settings))});
    goal("Speed over libsoxr", costs[1] / costs[0], at_least(1.2, "x"));
}

} // namespace danbi::bench
