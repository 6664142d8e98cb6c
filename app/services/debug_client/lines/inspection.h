// Reads a stopped thread through gdb. None of this runs code in the program, whose locks may be held.
#pragma once

#include "app/services/debug_client/lines/mi.h"
#include "app/services/launch/kernel_call.h"

#include <memory>

namespace danbi::graphs {
struct Plan;
}

namespace danbi::debug_client {

// Gives the frames of kernel code, innermost first.
void read_stack(MiClient &mi, int thread, const std::function<void(std::vector<launch::Frame>)> &done);

// A call of kernel code, and where the program keeps its runtime::CallRecord.
struct LocatedCall {
    std::uint64_t address = 0;
    std::size_t kernel = 0; // an index into Plan::kernels
    launch::KernelCall call;
};

// Gives nothing for a thread that a kernel has started itself. The plan must outlive the client.
void read_call(MiClient &mi, int thread, const graphs::Plan &plan,
               const std::function<void(std::optional<LocatedCall>)> &done);

void read_record(MiClient &mi, int thread, std::uint64_t address,
                 const std::function<void(std::optional<runtime::CallRecord>)> &done);

// While a call is followed, it stops its thread whenever it waits, goes on or ends.
void set_followed(MiClient &mi, int thread, std::uint64_t address, bool is_followed);

// This condition of a breakpoint holds in the calls of one kernel.
std::string is_in_kernel(std::size_t kernel);

struct Variable {
    std::string id; // gdb's name for it, by which its parts are asked for; empty if it has none
    std::string name, type, value;
};

class VariableReader {
public:
    using Done = std::function<void(const std::vector<Variable> &)>;

    static constexpr int most_parts = 256;

    explicit VariableReader(MiClient &mi) : mi_(mi) {}

    // Gives the arguments and the local variables. The ids from before become void.
    void read_frame(int thread, int level, const Done &done);
    void read_parts(const std::string &id, const Done &done);

private:
    struct Gathered;

    void gather_parts(const std::string &id, const std::shared_ptr<Gathered> &gathered);

    MiClient &mi_;
    std::vector<std::string> roots_;
};

} // namespace danbi::debug_client
