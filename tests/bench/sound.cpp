// The examples reverb and spectrogram, file to file, beside the same work in SciPy.
#include "tests/bench/benchmarks.h"
#include "tests/bench/comparison.h"
#include "tests/bench/examples.h"
#include "tests/support/temp_folder.h"

#include <fmt/core.h>

namespace danbi::bench {
namespace {

double run_scipy_job(Words job)
{
    job.insert(job.begin(), {"/usr/bin/python3", test::source_folder() / "tests/bench/peers/scipy_sound.py"});
    return timed_peer(job).seconds;
}

// The files that both sides read.
struct Recordings {
    int seconds = effort().is_quick ? 60 : 180;
    test::TempFolder folder;
    std::string sound = folder / "sound.wav", response = folder / "response.wav";

    Recordings() { run_scipy_job({"make", sound, response, std::to_string(seconds)}); }
};

// `command` writes `ours`, `job` writes its last word, and `check_job` compares the two files.
void compare_with_scipy(const std::string &title, const Words &command, const std::string &ours,
                        const Words &job, const std::string &check_job)
{
    run_scipy_job(job);
    timed(command);
    run_scipy_job({check_job, ours, job.back()});
    const std::string right = test::read_file(ours);

    const auto danbi = [&] {
        std::filesystem::remove(ours);
        const double seconds = timed_graph(command).seconds;
        check(test::read_file(ours) == right, "the output differs from run to run");
        return seconds;
    };
    const auto scipy = [&] {
        std::filesystem::remove(job.back());
        return run_scipy_job(job);
    };
    const auto costs =
        compare(title, "s", {{danbi_with(2), danbi}, {"SciPy, with 2 workers for its FFTs", scipy}});
    goal("Speed over SciPy", costs[1] / costs[0], at_least(2, "x"));
}

} // namespace

void reverb_beside_scipy()
{
    const Recordings files;
    const std::string ours = files.folder / "ours.wav";
    Words command = example("reverb", 2, files.sound, ours);
    command.insert(command.end(), {"--param", "response=" + files.response});
    compare_with_scipy(
        fmt::format("{} s of stereo through an equaliser, a compressor and a room", files.seconds), command,
        ours, {"reverb", files.sound, files.response, files.folder / "theirs.wav"}, "same_sound");
}

void spectrogram_beside_scipy()
{
    const Recordings files;
    const std::string ours = files.folder / "ours.png";
    const std::string colours =
        files.folder.write("colours", timed(danbi_run("tests/bench/graphs/signal/colours.danbi", 1)).output);
    compare_with_scipy(fmt::format("A coloured spectrogram of {} s of stereo", files.seconds),
                       example("spectrogram", 2, files.sound, ours), ours,
                       {"spectrogram", files.sound, colours, files.folder / "theirs.png"}, "same_picture");
}

} // namespace danbi::bench
