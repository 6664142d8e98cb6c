// Runs graphs of lambdas on the real engine, in this process. Every item is an int64_t.
#pragma once

#include "cluster/distribution.h"
#include "engine/engine.h"

#include <functional>
#include <list>

namespace danbi::test {

using Items = std::vector<std::int64_t>;

constexpr std::size_t most_ports = 3;
inline const std::vector<std::size_t> worker_counts{1, 2, 3, 8};

template <typename Input, typename Output>
struct Fields {
    DANBI_KERNEL_HEAD;
    const void *behaviour;
    Input in[most_ports];
    Output out[most_ports];
    struct {
        std::size_t pop, peek;
    } pops[most_ports];
    std::size_t pushes[most_ports];

    // These are the live parameters, in this order, of a kernel that has any.
    std::int64_t gain;
    double level;
    bool is_on;
    const char *label;
    const float *taps; // They are complex.
    std::size_t taps_count;
};

using Block = Fields<const std::int64_t *, std::int64_t *>;
using Dynamic = Fields<danbi_i64_input, danbi_i64_output>;

struct Rate {
    std::size_t pop = 1, peek = pop;
};

// Ports are named in0, in1, ... and out0, out1, ...
struct BlockKernel {
    std::vector<Rate> inputs;
    std::vector<std::size_t> outputs;
    bool parallel = false;
    std::optional<std::uint64_t> firings;
    std::function<danbi_status(const Block *, std::size_t)> fire;
    std::function<danbi_status(Block *)> init, finish;
    std::function<danbi_status(const Block *)> check_change;
    std::function<danbi_status(const Block *, const Block *)> change;
};

struct DynamicKernel {
    std::size_t inputs = 1, outputs = 1;
    bool parallel = false;
    bool unordered = false;
    bool blocking = false;
    std::function<danbi_status(const Dynamic *)> fire;
    std::function<danbi_status(Dynamic *)> init, finish;
    std::function<danbi_status(const Dynamic *)> check_change;
    std::function<danbi_status(const Dynamic *, const Dynamic *)> change;
};

struct QueueOptions {
    std::uint64_t capacity = 0;
    bool feedback = false;
    Items initial;
};

struct Outcome {
    std::string messages(runtime::Event::Kind kind) const; // one a line
    const runtime::QueueStats &queue(std::string_view to) const;
    const runtime::KernelStats &kernel(std::string_view name) const;

    runtime::ExitStatus status;
    runtime::Stats stats;
    std::vector<runtime::Event> events;
    std::string changes; // as --record-changes writes them
};

[[noreturn]] void abort_for_lost_wakeup(const char *kernel);

// A lost wake-up ends the test with a message. The supervisor's rescues are off, since one that came while
// other workers were busy would hide it.
runtime::Settings with_workers(std::size_t workers);

class TestGraph {
public:
    TestGraph &add(const std::string &name, BlockKernel kernel);
    TestGraph &add(const std::string &name, DynamicKernel kernel);

    TestGraph &count(const std::string &name, std::optional<std::uint64_t> firings); // 0, 1, 2, ...
    TestGraph &copy(const std::string &name); // a parallel block kernel
    TestGraph &collect(const std::string &name, Items &items);

    // These concern the kernel that was added last.
    TestGraph &settled_by(std::function<void(void *fields, runtime::Settlement &)> settle);
    TestGraph &padded(std::uint64_t before, std::uint64_t after); // its input 0
    TestGraph &live();
    TestGraph &describing(); // its output 0

    // An end without a port means port 0.
    TestGraph &queue(const std::string &from, const std::string &to, const QueueOptions &options = {});
    TestGraph &chain(const std::vector<std::string> &ends, std::uint64_t capacity = 0);
    TestGraph &ticket(const std::string &issuer, std::vector<std::string> servers);

    // Once. `meanwhile` is called on the supervisor's thread, again and again.
    Outcome run(const runtime::Settings &settings,
                const std::function<void(runtime::Engine &)> &meanwhile = {});

    // The same with ranks as threads. `meanwhile` and the outcome are rank 0's.
    Outcome run_on_ranks(const runtime::Settings &settings, const std::vector<runtime::Home> &homes,
                         std::size_t ranks, const std::function<void(runtime::Engine &)> &meanwhile = {});
    runtime::Description &description() { return description_; }

    std::function<void(runtime::Engine &)> before_start; // on every rank

private:
    struct Function {
        std::string name;
        std::vector<danbi_port_info> inputs, outputs;
        danbi_function description{};
    };

    template <typename FieldsType, typename Kernel>
    FieldsType &describe(const std::string &name, const Kernel &kernel, std::size_t inputs,
                         std::size_t outputs);

    std::list<Function> functions_;
    std::list<BlockKernel> blocks_;
    std::list<DynamicKernel> dynamics_;
    runtime::Description description_;
};

// For kernels that move one item at a time.
std::optional<std::int64_t> pop(danbi_i64_input in);
bool push(danbi_i64_output out, std::int64_t value);

runtime::LiveValues gain_of(std::int64_t gain);

Items sequence(std::int64_t count, std::int64_t first = 0);

} // namespace danbi::test
