// `./run bench [OPTION...] [NAME...]` runs the named benchmarks, or all. A missed goal is reported; only a
// wrong result or a failed command fails the run, since speed also depends on what else the machine is doing.
#include "app/services/history/recording.h"
#include "app/services/launch/resources.h"
#include "graphs/file/disk.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/commands.h"
#include "tests/bench/comparison.h"
#include "tests/bench/curves.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdio>

namespace danbi::bench {
namespace {

std::vector<std::string> missed_by_programs;

// A program of its own, since it needs Qt. Its status 1 is a missed goal.
void run_qt_benchmark(const std::string &name)
{
    const test::CommandResult result =
        test::run_command({built_program("danbi_bench_" + name)}, {.timeout = std::chrono::minutes(10)});
    fmt::print("\n{}", result.out);
    check(result.status <= 1, fmt::format("it ended with status {}:\n{}", result.status, result.err));
    if (result.status == 1)
        missed_by_programs.push_back(name);
}

struct Benchmark {
    std::string name;
    std::string group;
    std::string summary;
    std::function<void()> run;
};

Benchmark of_the_paper(const char *name)
{
    return {name, "paper", fmt::format("The {} example, beside its kernels in a plain loop", name),
            [=] { program_of_the_paper(name); }};
}

Benchmark of_the_sweeps(const char *name, const char *sizes)
{
    return {name, "cliffs", fmt::format("The cost of an item over five decades of {}", sizes),
            [=] { sweep_for_cliffs(name); }};
}

Benchmark of_the_editor(const char *name, const char *summary)
{
    return {name, "studio", summary, [=] { run_qt_benchmark(name); }};
}

const std::vector<Benchmark> benchmarks{
    {"block", "peers", "A trivial pipeline of block kernels, beside oneTBB and a plain loop", block_pipeline},
    {"dynamic", "peers", "The same with dynamic kernels, beside oneTBB's pipeline and flow graph",
     dynamic_pipeline},
    {"work", "peers", "The same with 75 ns of work a stage, beside two independent threads",
     pipeline_with_work},
    {"skew", "peers", "The same where one item in 20 costs 100 times as much", skewed_pipeline},
    {"multiply", "peers", "Five float multiplies, beside one loop in C, GNU Radio and oneTBB blocked by hand",
     five_multiplies},
    {"pole", "peers", "A drawn one-pole filter, beside the same loop in C", one_pole_filter},
    {"pll", "peers", "The pll example, beside the same loop in C", phase_locked_loop},
    {"cycle", "runtime", "A cycle that holds a dynamic kernel, beside a chain of them", dynamic_cycle},
    {"fir", "peers", "Three filters of 128 taps, beside GNU Radio's", three_filters},
    {"convolve", "peers", "Filters of 4,096 and 96,000 taps, beside SciPy's oaconvolve", long_filters},
    {"transform", "peers", "FFTs of 1,024, 1,000 and 65,536 points, beside FFTW", transforms},
    {"resample", "peers", "From 44.1 to 48 kHz, beside libsoxr", resampling},
    {"reverb", "peers", "The reverb example, beside SciPy", reverb_beside_scipy},
    {"spectrogram", "peers", "The spectrogram example, beside SciPy and Pillow", spectrogram_beside_scipy},
    {"knob", "peers", "From a change to the first changed sample, beside GNU Radio", delay_of_a_change},
    {"radio", "peers", "FM from a radio to the sound server, beside GNU Radio", fm_to_the_speakers},
    {"qpsk", "peers", "The qpsk example, beside theory and GNU Radio", qpsk_beside_gnu_radio},
    {"adsb", "peers", "The adsb example, beside NumPy", adsb_beside_numpy},
    {"udp", "peers", "UDP over loopback with no loss, beside GNU Radio", udp_over_loopback},
    {"python_kernel", "python", "A NumPy expression as a Python kernel, beside GNU Radio's Python block",
     python_kernel_beside_gnu_radio},
    {"gzip", "peers", "The gzip example, beside pigz", gzip_beside_pigz},
    {"sort", "peers", "The mergesort example, beside oneTBB and NumPy 2", mergesort_beside_tbb},
    {"log_report", "peers", "The log_report example on CSV and JSON Lines, beside mawk",
     log_report_beside_mawk},
    {"edges", "peers", "The edges example, beside FFmpeg's filters", edges_beside_ffmpeg},
    {"call", "python", "danbi.run on ten items, once compiled", start_from_python},
    {"array", "python", "A large array through a graph that changes nothing, beside numpy.copy",
     array_through_a_graph},
    {"receiver", "python", "Mixing, filtering, decimating and demodulating, beside SciPy",
     receiver_beside_scipy},
    of_the_paper("mergesort"),
    of_the_paper("fmradio"),
    of_the_paper("filterbank"),
    of_the_paper("fft"),
    of_the_paper("tde"),
    of_the_paper("gaussian"),
    of_the_paper("srad"),
    {"scaling", "runtime", "The paper's Fig. 5, measured on this machine's cores", programs_on_this_machine},
    {"mpeg", "runtime", "The mpeg example under the static and the dynamic schedulers",
     mpeg_under_schedulers},
    of_the_sweeps("taps", "dsp.fir's taps"),
    of_the_sweeps("transforms", "dsp.fft's sizes"),
    of_the_sweeps("frames", "frame sizes"),
    of_the_sweeps("items", "item sizes"),
    of_the_sweeps("peeks", "peeks"),
    of_the_sweeps("capacities", "capacities"),
    of_the_sweeps("delays", "a loop's delay"),
    of_the_sweeps("overheads", "the overhead of a call"),
    {"sleep", "runtime", "Unequal stages that sleep, on 40 workers", sleeping_pipeline},
    {"shared", "runtime", "One of two cores shared with a busy process", pipeline_on_a_shared_core},
    {"latency", "runtime", "One item through five idle kernels", latency_of_one_item},
    {"kernels", "runtime", "Ten times the kernels", ten_times_the_kernels},
    {"input", "runtime", "Ten times the input", ten_times_the_input},
    {"trace", "runtime", "What --trace costs", cost_of_a_trace},
    {"knobs", "runtime", "What live parameters cost, unchanged and changed", cost_of_live_parameters},
    {"idle", "runtime", "The CPU that an idle graph uses", cpu_of_an_idle_graph},
    {"stream", "ranks", "Blocks of 128 KiB across ranks, beside bare MPI", stream_across_ranks},
    {"cut", "ranks", "The filterbank example on two ranks", filterbank_on_two_ranks},
    {"spread", "ranks", "A sleeping parallel kernel on four ranks", naps_on_four_ranks},
    {"examples", "advice", "The examples at two workers, beside their predictions", predicted_examples},
    {"sleepers", "advice", "Sleeping kernels at 4, 16 and 40 workers, beside their predictions",
     predicted_sleepers},
    {"forty", "advice", "The paper's Fig. 5, predicted for 40 simulated cores", programs_on_forty_cores},
    {"overlay", "studio", "What the live overlay costs", cost_of_the_overlay},
    {"graphs", "studio", "Checking and generating 1,000 and 10,000 kernels", ten_times_the_graph},
    {"start", "studio", "Starting a graph that is already built", start_of_a_built_graph},
    {"edit", "studio", "From saving a kernel to its first output", edit_to_first_output},
    of_the_editor("editor", "Opening, editing and drawing a graph of 1,000 kernels"),
    of_the_editor("timeline", "A frame of the timeline, with 10 million calls"),
    of_the_editor("window", "The whole window on that graph, and under a flood of output"),
};

void list(std::FILE *stream)
{
    fmt::print(stream,
               "Usage: ./run bench [--quick] [--rounds N] [--seconds N] [--table FILE.md] [--plot FILE.svg] "
               "[--curves FILE.svg] [NAME|GROUP...]\n"
               "  --quick takes three rounds of shorter runs, for tuning\n\n");
    for (const Benchmark &benchmark : benchmarks)
        fmt::print(stream, "  {:<15}{:<9}{}\n", benchmark.name, benchmark.group, benchmark.summary);
}

struct Request {
    std::vector<Benchmark> chosen;
    std::string table, plot;
    std::string curves = launch::resources().libraries.parent_path() / "speedups.svg";
};

// Nothing if an argument is wrong.
std::optional<Request> read_request(const Words &words)
{
    Request request;
    if (std::ranges::count(words, "--quick") > 0)
        effort() = {.rounds = 3, .is_quick = true};
    for (auto word = words.begin(); word != words.end(); ++word) {
        const bool has_value = word + 1 != words.end();
        const auto is_named = [&](const Benchmark &each) {
            return each.name == *word || each.group == *word;
        };
        if (*word == "--rounds" && has_value) {
            ++word;
            effort().rounds = 0;
            std::from_chars(word->data(), word->data() + word->size(), effort().rounds);
        } else if (*word == "--seconds" && has_value) {
            ++word;
            effort().playing_seconds = -1;
            std::from_chars(word->data(), word->data() + word->size(), effort().playing_seconds);
        } else if ((*word == "--table" || *word == "--plot" || *word == "--curves") && has_value) {
            (*word == "--table"  ? request.table
             : *word == "--plot" ? request.plot
                                 : request.curves) = word[1];
            ++word;
        } else if (std::ranges::any_of(benchmarks, is_named)) {
            std::ranges::copy_if(benchmarks, std::back_inserter(request.chosen), is_named);
        } else if (*word != "--quick") {
            fmt::print(stderr, "'{}' is neither a benchmark nor an option with its value.\n", *word);
            return std::nullopt;
        }
    }
    if (request.chosen.empty())
        request.chosen = benchmarks;
    return effort().rounds > 0 && effort().playing_seconds >= 0 ? std::optional(request) : std::nullopt;
}

bool save(const std::string &file, const std::string &text)
{
    const auto fault = file.empty() ? std::nullopt : graphs::save_file(file, text);
    if (fault)
        fmt::print(stderr, "{}\n", *fault);
    return !fault;
}

int run_all(const Request &request)
{
    const history::Machine machine = history::this_machine();
    fmt::print("{} x {}, {}. Medians of {} runs, and their ranges.\n", machine.cpus, machine.cpu,
               machine.system, effort().rounds);
    std::vector<std::string> failed;
    for (const Benchmark &benchmark : request.chosen) {
        try {
            const Stopwatch stopwatch;
            begin_benchmark(benchmark.name);
            benchmark.run();
            fmt::print("  [{} took {:.0f} s]\n", benchmark.name, stopwatch.seconds());
        } catch (const std::exception &error) {
            fmt::print(stderr, "{} failed: {}\n", benchmark.name, error.what());
            failed.push_back(benchmark.name);
        }
    }
    fmt::print("\n");
    int missed = 0;
    for (const Goal &each : goals()) {
        if (each.margin() < 1) {
            fmt::print("MISSED {}: {}: {} ({})\n", each.benchmark, each.what, each.figure_text(),
                       each.target_text());
            ++missed;
        }
    }
    for (const std::string &name : missed_by_programs)
        fmt::print("MISSED {}: see above\n", name);
    fmt::print("{} of {} goals were met.\n", std::ssize(goals()) - missed, goals().size());
    if (!failed.empty())
        fmt::print("Failed: {}\n", fmt::join(failed, ", "));
    const bool saved = save(request.table, markdown_table(goals())) &&
                       save(request.plot, svg_plot(goals())) &&
                       (figures().empty() || save(request.curves, svg_curves(figures())));
    if (saved && !figures().empty())
        fmt::print("The speedups are drawn in {}.\n", request.curves);
    return failed.empty() && saved ? 0 : 1;
}

} // namespace
} // namespace danbi::bench

int main(int argc, char **argv)
{
    using namespace danbi::bench;
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    const Words words(argv + 1, argv + argc);
    if (std::ranges::count(words, "--list") + std::ranges::count(words, "--help") > 0) {
        list(stdout);
        return 0;
    }
    if (const auto request = read_request(words))
        return run_all(*request);
    list(stderr);
    return 2;
}
