// The example log_report on a web server's log, as CSV and as JSON Lines, beside mawk.
#include "tests/bench/benchmarks.h"
#include "tests/bench/comparison.h"
#include "tests/bench/examples.h"
#include "tests/support/temp_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <random>
#include <sstream>

namespace danbi::bench {
namespace {

struct LogFormat {
    const char *name;
    const char *header;
    const char *row;
    // mawk only cuts at a separator, so it checks nothing and knows no quotes, zones or other order of
    // members.
    const char *separator, *counting;
};

constexpr LogFormat log_formats[] = {
    {"CSV", "time,client,method,path,status,bytes,seconds\n", "{},10.0.{}.{},GET,{},200,{},0.{:03}\n", ",",
     R"(NR > 1 { n[substr($1, 1, 16) ":00Z," $4]++ })"},
    {"JSON Lines", "",
     R"({{"time":"{}","client":"10.0.{}.{}","method":"GET","path":"{}","status":200,"bytes":{},"seconds":0.{:03}}})"
     "\n",
     "\"", R"({ n[substr($4, 1, 16) ":00Z," $16]++ })"}};

// Writes 15 rows for each second from 1 May on, about 40 pages. Gives the report's rows in order.
std::vector<std::string> write_log(const std::filesystem::path &path, const LogFormat &format,
                                   std::size_t bytes)
{
    std::ofstream file(path);
    file << format.header;
    std::mt19937 generator(1);
    const auto below = [&](unsigned end) { return generator() % end; };
    std::map<std::string, int> counts;
    for (std::size_t row = 0, size = 0; size < bytes; ++row) {
        const std::size_t second = row / 15;
        const std::string minute = fmt::format("2024-05-{:02}T{:02}:{:02}", 1 + second / 86400,
                                               second / 3600 % 24, second / 60 % 60);
        const std::string page = fmt::format("/api/v1/items/{}", below(1 + below(40)));
        const std::string line = fmt::format(fmt::runtime(format.row),
                                             fmt::format("{}:{:02}.{:03}Z", minute, second % 60, below(1000)),
                                             below(256), below(256), page, below(50'000), below(1000));
        file << line;
        size += line.size();
        ++counts[minute + ":00Z," + page];
    }
    std::vector<std::string> report;
    report.reserve(counts.size());
    for (const auto &[group, count] : counts)
        report.push_back(fmt::format("{},{}", group, count));
    return report;
}

std::vector<std::string> rows_of_report(const std::string &text)
{
    std::vector<std::string> rows;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);)
        if (line != "time,key,count")
            rows.push_back(line);
    return rows;
}

double peak_mebibytes(Words command)
{
    command.insert(command.begin(), {"/usr/bin/time", "--format=\n%M"});
    const test::CommandResult result = test::run_command(command);
    check(result.status == 0, result.err);
    return std::stod(result.err.substr(result.err.rfind('\n', result.err.size() - 2))) / 1024;
}

} // namespace

void log_report_beside_mawk()
{
    const test::TempFolder folder;
    const std::filesystem::path log = folder.path() / "log";
    const std::size_t bytes = effort().is_quick ? 50'000'000 : 100'000'000;
    timed(example("log_report", 2, "/dev/null", "-")); // compiles it
    for (const LogFormat &format : log_formats) {
        const std::vector<std::string> expected = write_log(log, format, bytes);
        const auto reporting = [&](const std::string &name, const Words &command, bool sorts) {
            return Contender{name, [=, &expected] {
                                 const Timed run = timed(command);
                                 std::vector<std::string> rows = rows_of_report(run.output);
                                 if (!sorts)
                                     std::ranges::sort(rows);
                                 check(rows == expected, name + " gave a wrong report");
                                 return run.seconds;
                             }};
        };
        const std::string program =
            std::string(format.counting) + R"( END { for (k in n) print k "," n[k] })";
        const auto costs = compare(
            fmt::format("Counts by page and minute over {} MB of {}", bytes / 1'000'000, format.name), "s",
            {reporting(danbi_with(2), example("log_report", 2, log, "-"), true),
             reporting(danbi_with(1), example("log_report", 1, log, "-"), true),
             reporting("mawk", {"mawk", "-F", format.separator, program, log}, false)});
        goal(fmt::format("Speed over mawk, {}", format.name), costs[2] / costs[0], at_least(4, "x"));
        goal_of_second_worker(costs[1], costs[0], format.name);
    }

    // Both logs have more groups than table.group keeps in memory.
    std::vector<double> peaks;
    for (const std::size_t size : {100'000'000, 300'000'000}) {
        write_log(log, log_formats[0], size);
        peaks.push_back(peak_mebibytes(example("log_report", 2, log, "/dev/null")));
        fmt::print("The peak memory for {} MB of CSV is {:.1f} MiB\n", size / 1'000'000, peaks.back());
    }
    goal("Memory for three times the log", peaks[1] / peaks[0], at_most(1.1, "x"));
}

} // namespace danbi::bench
