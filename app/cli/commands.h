// The subcommands of `danbi`, with their arguments as plain values. Each returns the exit status.
#pragma once

#include "app/services/advice/advice.h"
#include "app/services/compare/compare.h"
#include "app/services/verify/verify.h"
#include "runtime/src/base/error.h"

#include <optional>
#include <string>
#include <vector>

namespace danbi::cli {

// The program that `danbi run` starts has further ones.
enum ExitStatus {
    success = 0,
    difference = 1, // fmt --check, merge and verify
    bad_input = runtime::exit_invalid,
    build_failed = runtime::exit_build_failed,
    interrupted = runtime::exit_stopped,
};

// Ends the command with a status. The message is empty if the cause has been printed already.
struct Refusal : std::runtime_error {
    explicit Refusal(const std::string &message = {}, int status = bad_input)
        : std::runtime_error(message), status(status)
    {}
    int status;
};

// What the graph's own ports are tied to.
struct PortFlags {
    std::vector<std::string> inputs, outputs; // the values of --input and --output
    int python_fd = -1;                       // a socket to the Python package, which takes all ports
    bool is_for_export = false;
};

struct RunArguments {
    std::string graph;
    std::vector<std::string> params;
    std::string sanitizer;
    bool debug = false;
    bool quiet = false;
    bool unrecorded = false;
    bool json = false;
    std::vector<std::string> passed_on; // the program checks these flags itself
    int ranks = 1;
    std::string hostfile, profile;
    PortFlags ports;
};

struct AdviseArguments {
    std::string stats;
    advice::Question question{.workers = {}}; // with no workers for the powers of two
    std::optional<int> capacities_for;
    std::vector<std::string> faster, parallel, collapsed;
    std::optional<double> message_nanoseconds;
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
    std::string search;
};

// Gives the user's cache, and has the compiler's messages printed.
launch::BuildOptions build_options(const RunArguments &arguments);

// Holds until a program has handlers of its own. Compilers end with this process.
void end_when_interrupted();

int call_subcommand(int argc, char **argv);

int kernels(const KernelsArguments &arguments);
int devices(const KernelsArguments &arguments);
int create(const std::string &name, bool is_pack);
int check(const RunArguments &arguments, bool lists_streams);
int list_live(const RunArguments &arguments);
int stubs(const std::string &graph);
int run(const RunArguments &arguments);
int set_params(const std::string &socket, const std::vector<std::string> &assignments);
// `socket` is that of a run to attach to.
int debug_run(RunArguments arguments, const std::string &socket);
// `opening_line` gives the start of the record, unless standard input has that too.
int record_run(const std::function<std::string()> &opening_line = {});
// Python may make thousands of short runs, and starting a recorder would take a fifth of each. So one is
// forked now, and waits. This gives the program's flags for it.
launch::CommandLine fork_recorder(const std::function<std::string()> &opening_line);
int runs(const RunsArguments &arguments);
int verify_graph(const RunArguments &run, const verify::Options &options);
int compare_schedulers(const RunArguments &run, compare::Options options);
int advise(const RunArguments &run, const AdviseArguments &arguments);
int export_to(RunArguments arguments, const std::string &folder, bool as_library);
int draw(const DrawArguments &arguments);
int format(const std::vector<std::string> &graphs, bool only_check);
int merge(const std::string &base, const std::string &ours, const std::string &theirs);
int upgrade(const std::vector<std::string> &files);

} // namespace danbi::cli
