// The example graphs, file to file, beside the best-known programs for their jobs.
#include "tests/bench/benchmarks.h"
#include "tests/bench/commands.h"
#include "tests/bench/comparison.h"
#include "tests/support/temp_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <set>

#include <unistd.h>

namespace danbi::bench {
namespace {

namespace fs = std::filesystem;

constexpr int workers = 2;
constexpr std::size_t gzip_bytes = 100'000'000;
constexpr std::size_t sort_keys = 50'000'000;

// Half text and half programs, as far as this machine has them.
std::string real_files(std::size_t size)
{
    std::string bytes;
    for (const auto &[folder, until] :
         {std::pair{"/usr/include", size / 2}, {"/usr/bin", size}, {"/usr/lib", size}}) {
        std::set<fs::path> files;
        for (const auto &entry :
             fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied))
            if (!entry.is_symlink() && entry.is_regular_file() && access(entry.path().c_str(), R_OK) == 0)
                files.insert(entry.path());
        for (auto file = files.begin(); file != files.end() && bytes.size() < until; ++file)
            bytes += test::read_file(*file);
        if (bytes.size() >= size)
            break;
    }
    check(bytes.size() >= size, "/usr holds too few files to compress");
    bytes.resize(size);
    return bytes;
}

std::string_view bytes_of(const std::vector<std::int32_t> &keys)
{
    return {reinterpret_cast<const char *>(keys.data()), keys.size() * sizeof keys[0]};
}

// Times a command that writes `output`. The file is removed first, since truncating one takes time.
Contender writing(const std::string &name, const Words &command, const fs::path &output,
                  const std::function<bool(const fs::path &)> &is_right)
{
    return {name, [=] {
                fs::remove(output);
                const double seconds = timed(command).seconds;
                check(is_right(output), name + " wrote a wrong file");
                return seconds;
            }};
}

Words example(const std::string &name, const fs::path &input, const fs::path &output)
{
    return danbi_run(fs::path("graphs/examples") / name / (name + ".danbi"), workers,
                     {"input=" + input.string(), "output=" + output.string()});
}

} // namespace

bool gzip_beside_pigz()
{
    const test::TempFolder folder;
    const std::string bytes = real_files(gzip_bytes);
    const fs::path input = folder.write("files", bytes);
    const fs::path ours = folder / "ours.gz";
    const fs::path theirs = folder / "files.gz";
    const auto restores = [&](const fs::path &file) { return timed({"gzip", "-dc", file}).output == bytes; };

    const bool fast = compare({
        .title = fmt::format("gzip -6 of {} MB of real files, {} workers", gzip_bytes / 1'000'000, workers),
        .unit = "s",
        .contenders = {writing("DANBI", example("gzip", input, ours), ours, restores),
                       writing("pigz", {"pigz", "-6", "-k", "-n", "-p", std::to_string(workers), input},
                               theirs, restores)},
        .speedup = 0.97,
    });
    const std::uintmax_t our_size = fs::file_size(ours), their_size = fs::file_size(theirs);
    return report_goal(fmt::format("{} bytes, within 1% of pigz's {}", our_size, their_size),
                       our_size <= their_size * 101 / 100) &&
           fast;
}

bool mergesort_beside_tbb()
{
    const test::TempFolder folder;
    std::vector<std::int32_t> keys(sort_keys);
    std::ranges::generate(keys, std::mt19937());
    const fs::path input = folder.write("keys", bytes_of(keys));
    const fs::path output = folder / "sorted";
    std::ranges::sort(keys);
    const auto is_sorted = [&](const fs::path &file) { return test::read_file(file) == bytes_of(keys); };

    return compare({
        .title = fmt::format("Sorting a file of {} million random keys, {} workers", sort_keys / 1'000'000,
                             workers),
        .unit = "s",
        .contenders = {writing("DANBI", example("mergesort", input, output), output, is_sorted),
                       writing("tbb::parallel_sort",
                               {built_program("tbb_sort"), input, output, std::to_string(workers)}, output,
                               is_sorted)},
        .speedup = 1,
    });
}

} // namespace danbi::bench
