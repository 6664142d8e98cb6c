// The example graphs, file to file, beside the best-known programs for their jobs.
#include "tests/bench/examples.h"

#include "app/services/launch/resources.h"
#include "graphs/analysis/check.h"
#include "graphs/file/reader.h"
#include "tests/bench/benchmarks.h"
#include "tests/bench/comparison.h"
#include "tests/support/temp_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <random>
#include <set>

#include <unistd.h>

namespace danbi::bench {
namespace {

namespace fs = std::filesystem;

std::string_view bytes_of(const std::vector<std::int32_t> &keys)
{
    return {reinterpret_cast<const char *>(keys.data()), keys.size() * sizeof keys[0]};
}

// Times a command that writes `output`. The file is removed first, since truncating one takes time.
Contender writing(const std::string &name, const Words &command, const fs::path &output,
                  const FileCheck &check_file)
{
    return {name, [=] {
                fs::remove(output);
                const double seconds = timed(command).seconds;
                check_file(output);
                return seconds;
            }};
}

Contender example_writing(const std::string &name, int workers, const fs::path &input, const fs::path &output,
                          const FileCheck &check_file)
{
    timed(example(name, workers, "/dev/null", output)); // compiles it
    return writing(danbi_with(workers), example(name, workers, input, output), output, check_file);
}

} // namespace

fs::path example_file(const std::string &name)
{
    return test::source_folder() / "graphs/examples" / name / (name + ".danbi");
}

graphs::Plan plan_of(const fs::path &graph)
{
    graphs::CheckContext context(graph, launch::resources().packs);
    const graphs::ReadResult read = graphs::load_graph(graph);
    check(read.graph.has_value(), graphs::to_string(read.problem));
    return graphs::check(*read.graph, context).plan.value();
}

Words example(const std::string &name, int workers, const fs::path &input, const fs::path &output)
{
    return danbi_run(example_file(name), workers, {"input=" + input.string(), "output=" + output.string()});
}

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

FileCheck restores_to(const std::string &bytes)
{
    return [&bytes, last = std::make_shared<std::string>()](const fs::path &file) {
        std::string packed = test::read_file(file);
        check((!packed.empty() && packed == *last) || timed({"gzip", "-dc", file}).output == bytes,
              file.string() + " does not give its input back");
        *last = std::move(packed);
    };
}

void gzip_beside_pigz()
{
    const std::size_t megabytes = effort().is_quick ? 50 : 250;
    const test::TempFolder folder;
    const std::string bytes = real_files(megabytes * 1'000'000);
    const fs::path input = folder.write("files", bytes), ours = folder / "ours.gz",
                   theirs = folder / "files.gz";
    const auto costs = compare(fmt::format("gzip -6 of {} MB of real files, whole command", megabytes), "s",
                               {example_writing("gzip", 2, input, ours, restores_to(bytes)),
                                writing("pigz, 2 threads", {"pigz", "-6", "-k", "-n", "-p", "2", input},
                                        theirs, restores_to(bytes))});
    goal("Speed over pigz", costs[1] / costs[0], at_least(1.6, "x"));
    goal("Size of the output over pigz's", 100.0 * fs::file_size(ours) / fs::file_size(theirs),
         at_most(103, "%"));

    const std::string part = bytes.substr(0, bytes.size() / 10);
    folder.write(input, part);
    const auto by_workers = compare("A tenth of that", "s",
                                    {example_writing("gzip", 1, input, ours, restores_to(part)),
                                     example_writing("gzip", 2, input, ours, restores_to(part))});
    goal_of_second_worker(by_workers[0], by_workers[1]);
}

void mergesort_beside_tbb()
{
    const std::size_t millions = effort().is_quick ? 10 : 50;
    const test::TempFolder folder;
    std::vector<std::int32_t> keys(millions * 1'000'000);
    std::ranges::generate(keys, std::mt19937());
    const fs::path input = folder.write("keys", bytes_of(keys)), output = folder / "sorted";
    std::ranges::sort(keys);
    const auto is_sorted = [&](const fs::path &file) {
        check(test::read_file(file) == bytes_of(keys), "the keys are not sorted");
    };
    const auto numpy = [&] {
        fs::remove(output);
        const fs::path packages = test::danbi_program().parent_path() / "../tests/numpy";
        const double seconds =
            timed_peer({"env", "PYTHONPATH=" + packages.string(), "/usr/bin/python3",
                        test::source_folder() / "tests/bench/peers/numpy_sort.py", input, output})
                .seconds;
        is_sorted(output);
        return seconds;
    };
    const auto costs =
        compare(fmt::format("Sorting a file of {} million random keys, whole command", millions), "s",
                {example_writing("mergesort", 2, input, output, is_sorted),
                 writing("tbb::parallel_sort, 2 threads", {built_program("tbb_sort"), input, output, "2"},
                         output, is_sorted),
                 {"NumPy 2's sort, 1 thread, without Python's start", numpy}});
    goal("Speed over tbb::parallel_sort", costs[1] / costs[0], at_least(1, "x"));
    goal("Speed over NumPy 2's sort", costs[2] / costs[0], at_least(1, "x"));
}

} // namespace danbi::bench
