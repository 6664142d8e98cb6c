// What `danbi verify` finds, and the JSON that it prints with --json. See docs/commands.md.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace danbi::verify {

struct Trial {
    int workers = 0;
    std::string status; // as in the statistics. "cancelled" if it was cut at the time limit
    double seconds = 0;
};

struct Difference {
    std::string from, to; // "KERNEL.PORT"
    std::string type;
    std::uint64_t item = 0; // from 0, initial items included
    std::string field;      // the first that differs in a record, such as "corner[1].x"
    int expected_workers = 0, found_workers = 0;
    std::optional<std::string> expected, found; // as text. Nothing if the stream had ended there
    std::string hint;                           // the likely cause
};

struct Report {
    enum class Verdict { same, different, failed }; // failed: a run did, and no item differed before that

    Verdict verdict = Verdict::same;
    std::string message; // for people, in a sentence or two
    std::vector<Trial> trials;
    std::optional<Difference> difference;
    std::uint64_t items = 0;        // how many were compared in each pair of runs, at least
    std::vector<std::string> notes; // what was not compared
};

std::string to_json(const Report &report);
std::optional<Report> parse_report(std::string_view json);

} // namespace danbi::verify
