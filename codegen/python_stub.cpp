// The Python of a stub: the shortest kernel of its shape that shows the calls its author will need.
#include "codegen/stub_shape.h"

#include "codegen/c_text.h"
#include "codegen/symbols.h"
#include "graphs/model/types.h"

#include <algorithm>

namespace danbi::codegen {
namespace {

using graphs::PlanField;

class PythonStubWriter {
public:
    // Functions that share a file have their own prefix in front of each name.
    PythonStubWriter(Lines &out, const StubShape &shape, bool shares_file)
        : out_(out),
          shape_(shape),
          is_block_(shape.function->form == graphs::Form::block),
          prefix_(shares_file ? shape.function->name + '_' : ""),
          inputs_(used(shape.function->inputs, "_items")),
          outputs_(used(shape.function->outputs, "_room"))
    {
        std::ranges::stable_partition(inputs_,
                                      [&](const Use &in) { return shape.issuers.contains(in.port->name); });
    }

    void write()
    {
        write_init();
        is_block_ ? write_block() : write_dynamic();
        if (!shape_.function->live_params.empty())
            out_.add(
                "\n\n# Live parameters get their new values between two firings, so read them from k.params "
                "each time.\n"
                "# Define {0}check_change(k) to refuse some values, or {0}change(k, old) to act on them.",
                prefix_);
    }

private:
    struct Use {
        const PlanField *port;
        std::string variable;
    };

    // The endings keep a variable from being one of Python's keywords, such as `in`.
    std::vector<Use> used(const std::vector<PlanField> &ports, const char *ending) const
    {
        std::vector<Use> uses;
        for (const PlanField &port : ports)
            if (is_block_ || !shape_.idle.contains(port.name))
                uses.push_back({&port, port.name + ending});
        return uses;
    }

    // Gives the input whose items can go to `output`: one of its type, or else one of numbers.
    const Use *input_for(const Use &output) const
    {
        const auto type_of = [](const Use &use) { return use.port->type; };
        auto found = std::ranges::find(inputs_, output.port->type, type_of);
        if (found == inputs_.end() && graphs::find_number_type(output.port->type))
            found = std::ranges::find_if(inputs_, graphs::find_number_type, type_of);
        return found == inputs_.end() ? nullptr : &*found;
    }

    static std::string converted(const Use &input, const Use &output)
    {
        const auto is_complex = [](const Use &use) {
            return use.port->type == "cf32" || use.port->type == "cf64";
        };
        return input.variable + (is_complex(input) && !is_complex(output) ? ".real" : "");
    }

    bool counts_into(const Use &output) const
    {
        return inputs_.empty() && graphs::find_number_type(output.port->type);
    }

    void write_init()
    {
        const bool needs_limit = is_block_ && inputs_.empty() && shape_.lacks_firings;
        if (!needs_limit && shape_.described.empty())
            return;
        out_.add("\n\ndef {}init(k):", prefix_);
        if (needs_limit)
            out_.add("    # Without this limit, or `firings` in the graph, a block source never ends.\n    "
                     "k.set_firings({})",
                     stub_source_items);
        if (!shape_.described.empty())
            out_.add("    # If you must wait for a header, describe the stream in the first firing instead.");
        for (const std::string &port : shape_.described)
            out_.add("    k.describe(\"{}\", sample_rate=48000, channels=1)", port);
    }

    void write_block()
    {
        out_.add("\n\ndef {}fire(k, n):", prefix_);
        out_.add("    \"\"\"One call does n firings, and the result must not depend on n.\"\"\"");
        for (const Use &in : inputs_)
            out_.add(
                "    {0} = k.inputs[\"{1}\"][:: k.rates[\"{1}\"].pop][:n]  # the first item of each firing",
                in.variable, in.port->name);
        for (const Use &out : outputs_) {
            const Use *in = input_for(out);
            out_.add("    k.outputs[\"{}\"][:] = {}", out.port->name,
                     in || counts_into(out)
                         ? fmt::format("numpy.repeat({}, k.rates[\"{}\"].push)",
                                       in ? converted(*in, out) : "numpy.arange(k.first, k.first + n)",
                                       out.port->name)
                         : "0");
        }
    }

    void write_dynamic()
    {
        out_.add("\n\ndef {}fire(k):", prefix_);
        out_.add(
            "    \"\"\"One call is one firing. Return nothing to be called again, or k.DONE to end.\"\"\"");
        for (const std::string &port : shape_.idle)
            out_.add("    # `{}` is on a feedback queue that starts empty, and is not used yet.", port);
        // Python takes as long for thousands of items as for one, so one input is read as much at a time as
        // it has.
        const bool takes_many = inputs_.size() == 1;
        for (const Use &in : inputs_) {
            out_.add("    {} = k.inputs[\"{}\"].{}", in.variable, in.port->name,
                     takes_many ? "reserve_pop_available(1024)" : "reserve_pop(1)");
            out_.add("    if {} is None:\n        return k.DONE  # the stream has ended\n", in.variable);
        }
        const std::string count = takes_many        ? "len(" + inputs_[0].variable + ')'
                                  : inputs_.empty() ? std::to_string(stub_source_items)
                                                    : "1";
        for (const Use &out : outputs_) {
            const Use *in = input_for(out);
            out_.add("    {} = k.outputs[\"{}\"].reserve_push({})", out.variable, out.port->name, count);
            out_.add("    if {} is None:\n        return k.DONE  # nothing reads it any more", out.variable);
            out_.add("    {}[:] = {}", out.variable,
                     in                 ? converted(*in, out)
                     : counts_into(out) ? "numpy.arange(" + count + ')'
                                        : "0");
            out_.add("    k.outputs[\"{}\"].commit_push()\n", out.port->name);
        }
        for (const Use &in : inputs_)
            out_.add("    k.inputs[\"{}\"].commit_pop()", in.port->name);
        if (inputs_.empty())
            out_.add("    return k.DONE");
    }

    Lines &out_;
    const StubShape &shape_;
    const bool is_block_;
    const std::string prefix_;
    std::vector<Use> inputs_, outputs_;
};

} // namespace

std::string python_stub_text(const std::vector<StubShape> &shapes)
{
    Lines functions;
    for (const StubShape &shape : shapes)
        PythonStubWriter(functions, shape, shapes.size() > 1).write();
    return "# The ports, parameters and buffers that the graph declares are in k.inputs, k.outputs, k.params "
           "and\n"
           "# k.buffers. Windows are NumPy arrays. init(k) and finish(k) are optional, and k.state is "
           "yours.\n" +
           std::string(functions.text().find("numpy.") == std::string::npos ? "" : "import numpy\n") +
           functions.text();
}

} // namespace danbi::codegen
