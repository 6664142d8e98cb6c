// A valid graph with its subgraphs unfolded and every name resolved: all that code generation needs.
//
// Parameter values stand in Plan::params alone, and everything else refers to them by name. So a changed
// value, be it the graph's or a kernel's own, changes nothing else in the plan, unless it is a PlanConstant.
// Tunable::value repeats it for the editor.
#pragma once

#include "graphs/analysis/expression.h"
#include "graphs/analysis/interface.h"

namespace danbi::graphs {

struct PlanParam {
    // One of the graph's [params], or with a dot a value written at a kernel: "average.window",
    // "band.cutoff", "band/low.taps".
    std::string name;
    std::string type;
    // The default, without overrides and with "$$" undone. A float may be given as an integer; see
    // items.h for an array's items. A relative path is relative to Plan::folder. None if it is required.
    Value value;
    std::string note;
};

// A name that a run may be asked to set, or whose value has bounds: one of the graph's [params], a parameter
// of a subgraph's card, or one that a kernel declares live. It is named as a PlanParam is.
struct Tunable : Bounds {
    std::string name, type;
    Value value; // at the start, with overrides. None if only the run can tell
    std::string note;
    std::string fixed_by;             // why it is not live, such as "it sets pop of 'low.in'"
    bool keeps_length = false;        // an array whose length sets something that is not live
    bool is_derived = false;          // no PlanParam holds it: it is a reference, or follows a stream
    std::vector<std::string> follows; // the live ones that a derived one is computed from

    bool is_live() const { return fixed_by.empty(); }
};

// A port, a parameter or a buffer, as the kernel's struct has it.
struct PlanField {
    std::string name;
    std::string type;

    bool operator==(const PlanField &) const = default;
};

// A fixed parameter of a library kernel, which is compiled in.
struct PlanConstant {
    std::string name;
    std::string type; // also "type" or "expression"
    Value value;
    std::filesystem::path file; // where an expression is written, if that is known
    Position position;
};

// What a manifest allows a parameter, whose value may change until the program starts.
struct PlanLimit : Bounds {
    std::string param;
};

// The ports NAME0, NAME1... of a library kernel.
struct PortGroup {
    std::string name;
    std::size_t size = 0;
};

// One FUNCTION.gen.h. Kernels that share it agree on all of this.
struct PlanFunction {
    // Whether the file in this path parameter is taken to be written, and not read.
    bool writes(std::string_view param) const
    {
        return param == "output_path" || (param == "path" && outputs.empty() && !inputs.empty());
    }

    std::string name; // the prefix in its C file: "average", "io_read"
    // Unique in the plan, and equal to `name` where it can be. It differs for a generic library kernel,
    // which is one function per item type ("io_read_f32"), and when files in different graphs use one name.
    std::string unique_name;
    std::filesystem::path source; // absolute; several functions may share it
    std::string pack;             // empty for the user's own C
    std::string item_type;        // a generic library kernel's `type`
    Form form = Form::dynamic;
    bool parallel = false; // whether any kernel runs it in parallel
    std::vector<PlanField> inputs, outputs, params, buffers;
    std::vector<std::string> live_params; // those of `params` that any of its kernels declares live
    std::vector<PlanConstant> constants;  // other values make another function
    std::vector<PlanLimit> limits;
    std::vector<PortGroup> groups;
    bool is_left_out = false; // no kernel runs it, but its file, which is compiled, includes its header
};

// One property of a stream, as a port's key or a typed parameter gives it. A value of 0 is unknown.
struct PlanFact {
    streams::Property property = {};
    Expression value;
};

// One port of one kernel. All its expressions may read the kernel's inputs: see reads_streams.
struct PlanRates {
    std::optional<Expression> pop, peek, push; // i64. In a block kernel, an input has both pop and peek
    std::optional<Expression> pad_before, pad_after, max_channels; // i64, of an input

    std::optional<std::size_t> like; // the input that it agrees with, or that an output takes after
    std::vector<PlanFact> facts;     // what an output states, with its channels first
    bool described = false;

    // Only a block kernel's output with `like` has these.
    bool deals = false;
    std::optional<Expression> gathers; // i64
};

// The frequency that a parameter stands for in cycles an item. It is 0 where the kernel has a sample rate.
struct PlanFrequency {
    std::size_t param = 0;
    Expression value;
};

// Typed values, which replace facts in what a kernel sees of one input.
struct PlanClaim {
    std::size_t input = 0;
    std::vector<PlanFact> facts;
    std::string source; // what typed them, such as "its parameters". Empty if a contradiction is no matter
};

struct PlanKernel {
    // "average", or "band/low" for the kernel `low` in the subgraph that the kernel `band` uses.
    std::string name;
    ElementId element = 0;    // the kernel in the checked graph: itself, or the subgraph's card
    std::size_t function = 0; // index into Plan::functions
    bool parallel = false;
    bool ordered = true;
    bool blocking = false;
    bool clock = false;
    std::size_t stack = 0; // bytes, or 0 for the default
    std::optional<Expression> firings;
    std::optional<std::size_t> rank; // its own, or that of a subgraph's card around it

    // These four follow the function's lists. A parameter's expression has the type of its field, except
    // that an array may have to be converted. What is not a number is a single Kind::param; if the field
    // is_path_param, read it as a path.
    std::vector<PlanRates> inputs, outputs;
    std::vector<Expression> params;
    std::vector<std::size_t> buffers; // indices into Plan::buffers

    std::vector<TicketLink> links; // drawn ones only

    // A kernel is settled in this order: the claims of the subgraphs' inputs around it, outermost first; its
    // inputs' agreement; the claims of its parameters; its parameters, rates and padding; its outputs.
    std::vector<PlanClaim> outer_claims, claims;
    std::vector<PlanFrequency> frequencies;
    bool mismatch_warns = false;
    bool is_in_cycle = false;
    std::vector<std::string> tuned_by; // the live Tunables that its values or its streams are computed from
};

// One drawn line that a queue runs along. Names, unlike ids, also hold in a subgraph opened on its own.
struct QueueLeg {
    std::string scope; // "" in the checked graph, "band" inside that card, "band/inner" deeper
    PortRef from, to;  // as drawn there. The subgraph's own port NAME is {"", NAME}

    bool operator==(const QueueLeg &) const = default;
};

struct PlanQueue {
    PortRef from, to; // with flat kernel names; `to` is unique in the plan
    std::string type;
    std::optional<Expression> capacity;
    bool feedback = false;
    Value initial;              // none or an array: see items.h
    std::vector<QueueLeg> legs; // from writer to reader. A queue into a card may be a leg of several
};

// One of the checked graph's own ports: the edge of a library export.
struct PlanPort {
    std::string name, type, note;
    // With flat kernel names. An output has one, which is {"", NAME} if bypasses join it to the input NAME.
    std::vector<PortRef> ends;
};

// The library kernel that reads a buffer's file, before the graph starts.
struct PlanReader {
    PlanKernel kernel;         // without its params
    std::vector<Value> params; // these follow the function's list; the wiring supplies the path
};

struct PlanBuffer {
    std::string name; // "taps", or "band/taps"
    std::string type;
    Value values;                     // an array (see items.h), or none with a file
    std::filesystem::path file;       // absolute as written, or relative to Plan::folder
    std::optional<PlanReader> reader; // unless the file holds raw items
};

struct Plan {
    std::string name; // the graph's, or the file's stem: any text
    std::string note;
    std::filesystem::path folder;             // the graph's, absolute
    std::vector<std::filesystem::path> files; // the graph's own, then its subgraphs and manifests
    bool is_subgraph = false;                 // it has ports of its own, so only a host program can run it
    std::vector<PlanPort> inputs, outputs;
    std::vector<std::string> libraries; // of the graph, its subgraphs and its library kernels, each once
    std::vector<std::filesystem::path> sources, include_folders; // those beside the kernels' own
    std::vector<std::string> compile_flags, link_flags;
    std::vector<Record> records; // each after those that it contains
    std::vector<PlanParam> params;
    std::vector<Tunable> tunables;     // the graph's [params] come first
    std::optional<Expression> latency; // f64
    std::vector<PlanBuffer> buffers;   // those that a kernel reads
    std::vector<PlanFunction> functions;
    std::vector<PlanKernel> kernels; // in the file's order
    std::vector<PlanQueue> queues;   // in the file's order, then those inside subgraphs
};

} // namespace danbi::graphs
