// The examples qpsk and adsb, beside GNU Radio and NumPy.
#include "tests/bench/benchmarks.h"
#include "tests/bench/comparison.h"
#include "tests/bench/examples.h"
#include "tests/support/temp_folder.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <bitset>
#include <complex>
#include <numbers>
#include <random>
#include <set>
#include <sstream>

namespace danbi::bench {
namespace {

Timed timed_link_peer(const std::string &name, const Words &arguments)
{
    Words words{"/usr/bin/python3", test::source_folder() / "tests/bench/peers" / name};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return timed_peer(on_two_cpus(words));
}

double errors_over_theory(const Timed &run, double ebn0)
{
    const std::size_t last_line =
        run.output.rfind('\n', run.output.size() - 2) + 1; // GNU Radio logs before it.
    return std::stod(run.output.substr(last_line)) / std::erfc(std::sqrt(std::pow(10, ebn0 / 10)));
}

Timed run_qpsk(std::uint64_t bits, double ebn0)
{
    return timed_graph(
        danbi_run(example_file("qpsk"), 2, {fmt::format("count={}", bits), fmt::format("ebn0={}", ebn0)}));
}

// A packet is named by its sample number, a blank, and its bytes in hexadecimal.
struct AirTraffic {
    std::string recording;
    std::set<std::string> packets;
};

// Packets of any strength and phase lie in faint noise, some of them back to back.
AirTraffic made_up_traffic(std::size_t samples)
{
    constexpr std::size_t packet_samples = 240;
    std::mt19937_64 random;
    std::uniform_real_distribution<double> share;
    std::vector<std::complex<float>> air(samples);
    AirTraffic traffic;
    for (std::size_t place = 0; place + packet_samples <= samples;
         place += packet_samples + random() % 4 * (random() % 2000)) {
        std::string bits =
            "10001101" + std::bitset<24>(random()).to_string() + std::bitset<56>(random()).to_string();
        std::uint32_t parity = 0;
        for (const char bit : bits)
            parity = parity << 1 ^ ((parity >> 23 & 1) != (bit == '1') ? 0xFFF409 : 0);
        bits += std::bitset<24>(parity).to_string();

        std::string pulses = "1010000101000000", name = fmt::format("{} ", place);
        for (const char bit : bits)
            pulses += bit == '1' ? "10" : "01";
        for (std::size_t i = 0; i < bits.size(); i += 8)
            name += fmt::format("{:02X}", std::bitset<8>(bits, i, 8).to_ulong());
        const auto pulse = std::polar<float>(15 + 105 * share(random), 2 * std::numbers::pi * share(random));
        for (std::size_t i = 0; i < pulses.size(); ++i)
            air[place + i] = pulses[i] == '1' ? pulse : 0;
        traffic.packets.insert(name);
    }
    for (const std::complex<float> sample : air)
        for (const float part : {sample.real(), sample.imag()})
            traffic.recording += static_cast<char>(std::lround(part + 127.5 + 6 * (share(random) - 0.5)));
    return traffic;
}

std::set<std::string> packets_in(const std::string &output)
{
    std::set<std::string> packets;
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with('{')) {
            const auto json = nlohmann::json::parse(line);
            line = fmt::format("{} {}", json["sample"].get<std::uint64_t>(), json["hex"].get<std::string>());
        }
        check(packets.insert(line).second, "a packet came twice");
    }
    return packets;
}

} // namespace

void qpsk_beside_gnu_radio()
{
    const std::uint64_t bits = effort().is_quick ? 4'000'000 : 16'000'000;
    const auto cost_of = [bits](const Timed &run) {
        const double ratio = errors_over_theory(run, 7);
        check(ratio > 0.9 && ratio < 1.5,
              fmt::format("the bit error rate is {} times that of theory", ratio));
        return 1e9 * run.seconds / static_cast<double>(bits);
    };
    const auto theirs = [&](const std::string &name, const std::string &buffer) {
        return Contender{name, [=] {
                             return cost_of(
                                 timed_link_peer("gnu_radio_qpsk.py", {std::to_string(bits), "7", buffer}));
                         }};
    };
    const auto costs = compare("A differential QPSK link through a channel, at 7 dB", "ns a bit",
                               {{danbi_with(2), [&] { return cost_of(run_qpsk(bits, 7)); }},
                                theirs("GNU Radio", "0"),
                                theirs("GNU Radio, with larger buffers", "65536")});
    goal("Speed over GNU Radio", std::min(costs[1], costs[2]) / costs[0], at_least(2, "x"));
    for (const int ebn0 : {5, 7})
        goal(fmt::format("Bit errors over theory at {} dB", ebn0),
             errors_over_theory(run_qpsk(bits, ebn0), ebn0), at_most(1.3, "x"));
}

void adsb_beside_numpy()
{
    const std::size_t samples = effort().is_quick ? 5'000'000 : 20'000'000;
    const AirTraffic traffic = made_up_traffic(samples);
    const test::TempFolder folder;
    const std::filesystem::path input = folder.write("air", traffic.recording);
    const auto cost_of = [&](const Timed &run) {
        check(packets_in(run.output) == traffic.packets, "a packet is missing or false");
        return 1e9 * run.seconds / static_cast<double>(samples);
    };
    const auto costs = compare(
        fmt::format("All {} packets of a recording, and no false one", traffic.packets.size()), "ns a sample",
        {{danbi_with(2), [&] { return cost_of(timed_graph(example("adsb", 2, input, "-"))); }},
         {"NumPy", [&] { return cost_of(timed_link_peer("numpy_adsb.py", {input})); }}});
    goal("Speed over NumPy", costs[1] / costs[0], at_least(1, "x"));
}

} // namespace danbi::bench
