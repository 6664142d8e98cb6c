// The C of a stub: the shortest kernel of its shape that shows the calls its author will need.
#include "codegen/stub_shape.h"

#include "codegen/c_text.h"
#include "codegen/symbols.h"
#include "graphs/model/language.h"
#include "graphs/model/types.h"

#include <algorithm>

namespace danbi::codegen {
namespace {

using graphs::Form;
using graphs::PlanField;

// A port that the stub uses.
struct Window {
    const PlanField *port;
    std::size_t position; // among the inputs or the outputs
    std::string variable;
    std::string item; // its C type
};

class StubWriter {
public:
    StubWriter(Lines &out, const StubShape &shape)
        : out_(out),
          shape_(shape),
          function_(*shape.function),
          name_(function_.name),
          inputs_(windows(function_.inputs)),
          outputs_(windows(function_.outputs))
    {
        std::ranges::sort(inputs_, {}, [&](const Window &in) {
            return std::pair(!shape.issuers.contains(in.port->name), in.position);
        });
    }

    void write()
    {
        out_.gap();
        write_init();
        if (function_.form == Form::block)
            write_block();
        else if (function_.form == Form::dynamic)
            write_dynamic();
        else
            write_paper();
        mention_change_hooks();
    }

private:
    std::vector<Window> windows(const std::vector<PlanField> &ports)
    {
        std::vector<Window> used;
        for (std::size_t i = 0; i < ports.size(); ++i)
            if (function_.form == Form::block || !shape_.idle.contains(ports[i].name))
                used.push_back({&ports[i], i, locals_.claim(ports[i].name),
                                fmt::format("{}_{}_item", function_.name, ports[i].name)});
        return used;
    }

    bool is_cpp() const { return graphs::language_of(function_.source) == graphs::Language::cpp; }
    static bool is_complex(const Window &window)
    {
        return window.port->type == "cf32" || window.port->type == "cf64";
    }

    // What goes to `output`: the first item of an input that fits, or else `counter`, or else zero.
    std::string item_for(const Window &output, std::string_view counter)
    {
        const bool is_number = graphs::find_number_type(output.port->type) != nullptr;
        for (const bool exactly : {true, false}) {
            for (const Window &input : inputs_) {
                if (exactly ? input.port->type == output.port->type
                            : is_number && graphs::find_number_type(input.port->type)) {
                    read_.insert(input.variable);
                    return fmt::format("{}{}[0]{}", exactly ? "" : '(' + output.item + ')', input.variable,
                                       is_cpp() && is_complex(input) && !is_complex(output) ? ".real()" : "");
                }
            }
        }
        if (is_cpp() && !(is_number && inputs_.empty()))
            return "{}";
        return fmt::format("({}){}", output.item, is_number && inputs_.empty() ? counter : "{0}");
    }

    void mention_idle_ports()
    {
        for (const std::string &port : shape_.idle)
            out_.add("// `{}` is on a feedback queue that starts empty, and is not used yet.", port);
    }

    void mention_change_hooks()
    {
        if (function_.live_params.empty())
            return;
        out_.add("\n// Live parameters get their new values between two firings, so read them from k->params "
                 "each time.");
        out_.add("// To refuse some values, or to work out what follows from them, define either of these:");
        out_.add("//     danbi_status {0}_check_change(const {0}_kernel *k);", name_);
        out_.add("//     danbi_status {0}_change(const {0}_kernel *k, const {0}_kernel *old);", name_);
    }

    void write_init()
    {
        const bool needs_limit = function_.form == Form::block && inputs_.empty() && shape_.lacks_firings;
        if (!needs_limit && shape_.described.empty())
            return;
        if (needs_limit)
            out_.add("// Without this limit, or `firings` in the graph, a block source never ends.");
        if (!shape_.described.empty())
            out_.add("// If you must wait for a header, call danbi_describe in the first firing instead.");
        out_.add("danbi_status {0}_init({0}_kernel *k)\n{{", name_);
        if (needs_limit)
            out_.add("    danbi_set_firings(k, {});", stub_source_items);
        for (const std::string &port : shape_.described)
            out_.add("    if (danbi_describe(k, {}, {}{{.sample_rate = 48000, .channels = 1}}) != "
                     "DANBI_OK)\n        return DANBI_FAILED;",
                     port, is_cpp() ? "" : "&(danbi_signal)");
        out_.add("    return DANBI_OK;\n}}\n");
    }

    void write_block()
    {
        out_.add("// One call does n firings, and the result must not depend on n.");
        out_.add("danbi_status {0}_fire(const {0}_kernel *k, size_t n)\n{{", name_);
        out_.add("    for (size_t i = 0; i < n; ++i) {{");
        for (const Window &in : inputs_)
            out_.add("        const {0} *{1} = k->{2} + i * k->rates.{2}.pop; // `peek` items", in.item,
                     in.variable, in.port->name);
        for (const Window &out : outputs_) {
            out_.add("        {0} *{1} = k->{2} + i * k->rates.{2}.push;", out.item, out.variable,
                     out.port->name);
            out_.add("        for (size_t j = 0; j < k->rates.{}.push; ++j)", out.port->name);
            out_.add("            {}[j] = {};", out.variable, item_for(out, "(k->first + i)"));
        }
        for (const Window &in : inputs_)
            if (!read_.contains(in.variable))
                out_.add("        (void){};", in.variable);
        out_.add("    }}\n    return DANBI_OK;\n}}");
    }

    void write_dynamic()
    {
        out_.add("// One call is one firing. Return DANBI_OK to be called again, or DANBI_DONE to end.");
        mention_idle_ports();
        out_.add("danbi_status {0}_fire(const {0}_kernel *k)\n{{", name_);
        if (!inputs_.empty()) {
            add_dynamic_firing("    ");
        } else if (outputs_.empty()) {
            out_.add("    (void)k;");
        } else {
            out_.add("    for (int i = 0; i < {}; ++i) {{", stub_source_items);
            add_dynamic_firing("        ");
            out_.add("    }}");
        }
        out_.add("    return DANBI_{};\n}}", inputs_.empty() ? "DONE" : "OK");
    }

    void add_dynamic_firing(std::string_view indent)
    {
        for (const Window &in : inputs_) {
            out_.add("{}const {} *{} = danbi_reserve_pop(k->{}, 1);", indent, in.item, in.variable,
                     in.port->name);
            out_.add("{0}if (!{1})\n{0}    return DANBI_DONE; // the stream has ended\n", indent,
                     in.variable);
        }
        for (const Window &out : outputs_) {
            out_.add("{}{} *{} = danbi_reserve_push(k->{}, 1);", indent, out.item, out.variable,
                     out.port->name);
            out_.add("{0}if (!{1})\n{0}    return DANBI_DONE; // nothing reads it any more", indent,
                     out.variable);
            out_.add("{}{}[0] = {};", indent, out.variable, item_for(out, "i"));
            out_.add("{}danbi_commit_push(k->{});{}", indent, out.port->name, inputs_.empty() ? "" : "\n");
        }
        for (const Window &in : inputs_)
            out_.add("{}danbi_commit_pop(k->{});", indent, in.port->name);
    }

    void write_paper()
    {
        out_.add("// One call is one firing. At the end of the stream, a reserve leaves the function.");
        mention_idle_ports();
        out_.add("{}void {}(q **in_qs, q **out_qs, rob **robs)\n{{", function_.parallel ? "__parallel\n" : "",
                 name_);
        out_.add("    {}{}(void)robs;", inputs_.empty() ? "(void)in_qs, " : "",
                 outputs_.empty() ? "(void)out_qs, " : "");
        if (inputs_.empty() && !outputs_.empty()) {
            out_.add("    static _Atomic int firings;\n    if (++firings > {})", stub_source_items);
            out_.add("        return; // a firing that reserves nothing ends the kernel");
        }
        for (const Window &in : inputs_)
            out_.add("    q_accessor *{} = reserve_peek_pop(in_qs[{}], 1, 1, NULL);", in.variable,
                     in.position);
        for (const Window &out : outputs_) {
            out_.add("\n    q_accessor *{} = reserve_push(out_qs[{}], 1, NULL);", out.variable, out.position);
            if (graphs::find_number_type(out.port->type))
                out_.add("    *({} *)get_q_element({}, 0) = {};", graphs::c_type(out.port->type),
                         out.variable, paper_item_for(out));
            else
                out_.add("    // Fill in the `{}` at get_q_element({}, 0).", out.port->type, out.variable);
            out_.add("    commit_push({});", out.variable);
        }
        for (const Window &in : inputs_)
            out_.add("    commit_peek_pop({});", in.variable);
        out_.add("}}");
    }

    std::string paper_item_for(const Window &output) const
    {
        for (const Window &input : inputs_)
            if (input.port->type == output.port->type)
                return fmt::format("*({} *)get_q_element({}, 0)", graphs::c_type(input.port->type),
                                   input.variable);
        return "0";
    }

    Lines &out_;
    const StubShape &shape_;
    const graphs::PlanFunction &function_;
    const std::string &name_;
    Scope locals_{"k", "n", "i", "j", "q", "rob", "robs", "in_qs", "out_qs", "q_accessor", "firings"};
    std::vector<Window> inputs_;
    std::vector<Window> outputs_;
    std::set<std::string> read_;
};

} // namespace

std::string stub_text(const std::vector<StubShape> &shapes)
{
    Lines includes;
    for (const StubShape &shape : shapes)
        if (shape.function->form != Form::paper)
            includes.add("#include \"{}.gen.h\"", shape.function->name);
    Lines out;
    if (!includes.text().empty())
        out.add("// The ports, parameters and buffers that the graph declares are fields of `k`.\n"
                "// danbi_signal_of(k, PORT) gives a stream's sample rate and channels.");
    out.append(includes.text());
    for (const StubShape &shape : shapes)
        StubWriter(out, shape).write();
    return out.text();
}

} // namespace danbi::codegen
