// The subcommands of `danbi`, with their arguments as plain values. Each returns the exit status.
#pragma once

#include "runtime/src/base/error.h"

#include <optional>
#include <string>
#include <vector>

namespace danbi::cli {

// The program that `danbi run` starts has further ones.
enum ExitStatus {
    success = 0,
    difference = 1, // fmt --check, and verify
    bad_input = runtime::exit_invalid,
    build_failed = runtime::exit_build_failed,
    interrupted = runtime::exit_stopped,
};

struct RunArguments {
    std::string graph;
    std::vector<std::string> params;
    std::string sanitizer;
    bool quiet = false;
    bool unrecorded = false;
    std::vector<std::string> passed_on; // the program checks these flags itself
    int ranks = 1;
    std::string profile;
};

struct VerifyArguments {
    std::vector<int> workers{1, 2, 8};
    double seconds = 10;
    std::string keep; // a size, or empty for the default
    bool json = false;
};

struct CompareArguments {
    std::vector<std::string> schedulers; // empty for all
    int rounds = 3;
    double seconds = 3;
    bool json = false;
};

struct AdviseArguments {
    std::string stats;
    std::vector<int> workers; // empty for the powers of two
    std::optional<int> capacities_for;
    std::string scheduler = "danbi";
    std::vector<std::string> faster, parallel, collapsed;
    std::optional<double> line_nanoseconds, message_nanoseconds;
    bool interrupts = false;
    bool json = false;
};

struct RunsArguments {
    std::string action = "list";
    std::vector<std::string> ids;
    std::string graph;
    std::size_t last = 20;
    bool all = false;
    bool json = false;
};

struct DrawArguments {
    std::string graph;
    std::string output;
    std::string stats;
    std::string theme;
};

struct KernelsArguments {
    std::string name; // of a pack or a kernel; empty for all
    bool json = false;
    bool markdown = false;
};

int kernels(const KernelsArguments &arguments);
int create(const std::string &name, bool is_pack);
int check(const std::string &graph, const std::vector<std::string> &params);
int stubs(const std::string &graph);
int run(const RunArguments &arguments);
int record_run();
int runs(const RunsArguments &arguments);
int verify_graph(const RunArguments &run, const VerifyArguments &arguments);
int compare_schedulers(const RunArguments &run, const CompareArguments &arguments);
int advise(const RunArguments &run, const AdviseArguments &arguments);
int export_to(const std::string &graph, const std::string &folder, bool as_library);
int draw(const DrawArguments &arguments);
int format(const std::vector<std::string> &graphs, bool only_check);
int upgrade(const std::vector<std::string> &files);

} // namespace danbi::cli
