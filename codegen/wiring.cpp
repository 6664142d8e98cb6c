#include "codegen/wiring.h"

#include "codegen/c_expression.h"
#include "codegen/c_items.h"
#include "codegen/descriptor.h"
#include "codegen/header.h"
#include "codegen/library_code.h"
#include "codegen/loop_code.h"
#include "codegen/settle_function.h"
#include "codegen/tunable_code.h"
#include "graphs/model/lookup.h"
#include "graphs/model/types.h"

#include <algorithm>
#include <utility>

namespace danbi::codegen {
namespace {

using graphs::Expression;
using graphs::Form;
using graphs::PlanKernel;

constexpr std::size_t longest_array_in_wiring = 256;

// A read-only array: C expressions for its first item and its length.
struct Array {
    std::string items = "NULL";
    std::string count = "0";
};

class WiringWriter {
public:
    WiringWriter(const graphs::Plan &plan, const Symbols &symbols, const Fusion &fusion)
        : plan_(plan),
          fusion_(fusion),
          prefixes_(symbols.prefixes),
          scope_(symbols.wiring),
          expressions_(plan, scope_.claim("array_length"))
    {}

    std::vector<GeneratedFile> write()
    {
        for (std::size_t i = 0; i < plan_.functions.size(); ++i)
            if (!plan_.functions[i].is_left_out)
                add_descriptor(data_, plan_.functions[i], prefixes_[i], plan_.records);
        for (const graphs::PlanBuffer &buffer : plan_.buffers)
            buffers_.push_back(buffer.file.empty()
                                   ? define_array(buffer.name + "_items", buffer.values, buffer.type)
                                   : Array{});
        for (const graphs::PlanBuffer &buffer : plan_.buffers)
            if (buffer.reader)
                add_reader(buffer, *buffer.reader);
        // The readers stand above the helpers of the expressions, which name them.
        data_.gap();
        data_.append(std::exchange(code_, {}).text());
        std::vector<std::string> adders;
        adders.reserve(plan_.kernels.size());
        for (const PlanKernel &kernel : plan_.kernels)
            adders.push_back(add_kernel(kernel));
        add_program(add_wire(adders));

        Lines out = preamble();
        for (const std::string &part : {data_.text(), expressions_.helpers(), code_.text()}) {
            out.gap();
            out.append(part);
        }
        files_.insert(files_.begin(), {"wiring.c", out.text()});
        return std::move(files_);
    }

private:
    Lines preamble() const
    {
        Lines out;
        out.add("// The wiring of {}. It is generated from the graph, so change it there.",
                c_string(plan_.name));
        const bool runs_readers = std::ranges::any_of(
            plan_.buffers, [](const graphs::PlanBuffer &buffer) { return buffer.reader.has_value(); });
        out.add("#define DANBI_WIRING\n#include <danbi/{}.h>\n#include <danbi/settling.h>\n#include "
                "<danbi/tunables.h>{}",
                runs_readers ? "library" : "program",
                fusion_.codes.empty() ? "\n" : "\n#include <danbi/loop.h>\n");
        std::vector<std::string> undeclared_types;
        for (std::size_t i = 0; i < plan_.functions.size(); ++i) {
            if (plan_.functions[i].form == Form::paper)
                std::ranges::move(item_types(plan_.functions[i]), std::back_inserter(undeclared_types));
            else
                out.add("#include \"{}.gen.h\"", prefixes_[i]);
        }
        out.gap();
        out.append(record_definitions(plan_, undeclared_types));
        out.gap();
        out.add("// A hook that no kernel file defines is NULL, even if a shared library has a function of "
                "its name.");
        out.add("#define DANBI_OPTIONAL __attribute__((weak, visibility(\"hidden\")))");
        return out;
    }

    Array define_array(const std::string &wanted_name, const graphs::Value &values, const std::string &type)
    {
        const std::size_t count = values.items().size();
        if (count == 0)
            return {};
        const bool apart = count > longest_array_in_wiring;
        const std::string name = scope_.claim((apart ? "danbi_data_" : "") + wanted_name);
        const std::string declaration = fmt::format("const {} {}[{}]", c_item_type(type), name, count);
        const std::string definition =
            fmt::format("{} = {};\n", declaration, c_initializer(values, type, plan_.records));
        data_.gap();
        data_.append(apart ? fmt::format("extern {};\n", declaration) : "static " + definition);
        if (apart)
            files_.push_back(
                {name + ".c", fmt::format("// Items that the graph lists.\n#include <danbi/kernel.h>\n{}\n{}",
                                          record_definitions(plan_, {type}), definition)});
        return {name, std::to_string(count)};
    }

    // Gives the name of the kernel's settle function, or nothing if it needs none. Most have nothing of their
    // own to say, so kernels share those that read alike.
    std::string add_settle_function(const PlanKernel &kernel)
    {
        Lines body;
        KernelWriter(kernel, plan_.functions[kernel.function], expressions_, body).settle();
        if (body.text().empty())
            return {};
        const std::string text =
            body.text().find("k->") == std::string::npos
                ? "    (void)kernel;\n" + body.text()
                : fmt::format("    {}_kernel *k = kernel;\n{}", prefixes_[kernel.function], body.text());
        const auto [known, is_new] = settle_functions_.try_emplace(text);
        if (is_new) {
            known->second = scope_.claim("settle_" + kernel.name);
            code_.gap();
            code_.add("static void {}(danbi_graph *graph, void *kernel)\n{{\n{}}}", known->second,
                      wrapped_statements(text));
        }
        return known->second;
    }

    // Gives the name of the function that computes the kernel's live parameters, or NULL.
    std::string add_tune_function(const PlanKernel &kernel)
    {
        const std::string body =
            written_apart([&] { add_params(kernel, plan_.functions[kernel.function], true); });
        if (body.empty())
            return "NULL";
        std::string name = scope_.claim("tune_" + kernel.name);
        code_.gap();
        code_.add("static void {}(danbi_graph *graph, void *kernel)\n{{\n    {}_kernel *k = kernel;\n{}}}",
                  name, prefixes_[kernel.function], wrapped_statements(body));
        return name;
    }

    // Gives what `write` adds to the code, and leaves that out of it.
    std::string written_apart(const auto &write)
    {
        Lines rest = std::exchange(code_, {});
        write();
        return std::exchange(code_, std::move(rest)).text();
    }

    void await_descriptions(const PlanKernel &kernel)
    {
        for (std::size_t i = 0; i < kernel.outputs.size(); ++i)
            if (kernel.outputs[i].described)
                code_.add("    danbi_await_description(graph, {});", i);
    }

    std::string add_kernel(const PlanKernel &kernel)
    {
        const graphs::PlanFunction &function = plan_.functions[kernel.function];
        const std::string &prefix = prefixes_[kernel.function];
        const std::string settle = add_settle_function(kernel);
        const std::string tune = add_tune_function(kernel);
        std::string adder = scope_.claim("add_" + kernel.name);
        code_.gap();
        code_.add("static void {}(danbi_graph *graph)\n{{", adder);
        writer_for(kernel).declare_spec(prefix);
        code_.append(cycle_hints(fusion_, static_cast<std::size_t>(&kernel - plan_.kernels.data())));
        const std::string fields = written_apart(
            [&] { function.form == Form::paper ? add_robs(kernel) : add_fields(kernel, function); });
        const bool needs_k = function.form != Form::paper && !fields.empty();
        code_.add("    {}danbi_add_kernel(graph, &spec);", needs_k ? prefix + "_kernel *k = " : "");
        code_.append(fields);
        if (!kernel.tuned_by.empty())
            code_.append(wrapped_statements(
                fmt::format("    danbi_tune_with(graph, {}, {});\n", tune, c_string_list(kernel.tuned_by))));
        await_descriptions(kernel);
        if (!settle.empty())
            code_.add("    danbi_settle_with(graph, {});", settle);
        code_.add("}}");
        return adder;
    }

    KernelWriter writer_for(const PlanKernel &kernel)
    {
        return {kernel, plan_.functions[kernel.function], expressions_, code_};
    }

    // A graph of one kernel, whose output is the buffer's items.
    void add_reader(const graphs::PlanBuffer &buffer, const graphs::PlanReader &reader)
    {
        const graphs::PlanFunction &function = plan_.functions[reader.kernel.function];
        const std::string &prefix = prefixes_[reader.kernel.function];
        const std::string wire = scope_.claim("wire_reader_of_" + buffer.name);
        const std::string program = scope_.claim("reader_of_" + buffer.name);
        code_.gap();
        code_.add("static void {}(danbi_graph *graph)\n{{", wire);
        writer_for(reader.kernel).declare_spec(prefix);
        code_.add("    {}_kernel *k = danbi_add_kernel(graph, &spec);", prefix);
        for (std::size_t i = 0; i < function.params.size(); ++i)
            code_.add("    k->params.{} = {};", function.params[i].name,
                      function.params[i].name == "path" ? "danbi_param_string(graph, \"path\")"
                                                        : c_scalar(reader.params[i]));
        await_descriptions(reader.kernel);
        code_.add("    danbi_add_output(graph, \"items\", sizeof({}));", c_item_type(buffer.type));
        add_queue({.from = {reader.kernel.name, "out"}, .to = {"(host)", "items"}});
        code_.add("}}");
        begin_program("static const danbi_program " + program, buffer.name, "");
        code_.add(
            "    .params = &(const danbi_param_info){{\"path\", \"string\", NULL}},\n    .param_count = 1,");
        code_.add("    .wire = {},\n}};", wire);
        expressions_.name_reader(buffer, program);
    }

    void add_params(const PlanKernel &kernel, const graphs::PlanFunction &function, bool that_are_live)
    {
        for (std::size_t i = 0; i < function.params.size(); ++i) {
            const auto &[name, type] = function.params[i];
            const Expression &value = kernel.params[i];
            if (reads_streams(value) || expressions_.is_live(kernel.name + '.' + name) != that_are_live)
                continue;
            if (value.kind == Expression::Kind::buffer)
                assign_buffer("k->params." + name, "k->params." + name + "_count",
                              expressions_.buffer_index(value.name));
            else if (!graphs::element_type(type).empty())
                code_.add("    k->params.{0} = danbi_param_array(graph, {1}, \"{2}\", &k->params.{0}_count);",
                          name, expressions_.source_name(value), type);
            else if (type == "string" && graphs::is_path_param(name))
                code_.add("    k->params.{0} = danbi_param_path(graph, {1});\n"
                          "    danbi_use_file(graph, k->params.{0}, {2}{3});",
                          name, c_string(value.name), function.writes(name) ? "DANBI_WRITES" : "DANBI_READS",
                          function.pack == "io" && name == "path" ? " | DANBI_STREAMS" : "");
            else
                writer_for(kernel).assign_param(i);
            code_.append(limit_checks(function, kernel.name, name));
        }
    }

    // Sets the two variables to the buffer's first item and its length.
    void assign_buffer(const std::string &items, const std::string &count, std::size_t index)
    {
        const graphs::PlanBuffer &buffer = plan_.buffers[index];
        if (buffer.file.empty())
            code_.add("    {} = {};\n    {} = {};", items, buffers_[index].items, count,
                      buffers_[index].count);
        else
            code_.add("    {} = {};", items, expressions_.buffer_items(buffer, '&' + count));
    }

    void add_fields(const PlanKernel &kernel, const graphs::PlanFunction &function)
    {
        writer_for(kernel).assign_rates(false);
        add_params(kernel, function, false);
        for (std::size_t i = 0; i < kernel.buffers.size(); ++i) {
            const std::string field = "k->" + function.buffers[i].name;
            assign_buffer(field, field + "_count", kernel.buffers[i]);
        }
    }

    void add_robs(const PlanKernel &kernel)
    {
        if (!kernel.buffers.empty())
            code_.add("    const void *rob;\n    size_t count;");
        for (const std::size_t index : kernel.buffers) {
            assign_buffer("rob", "count", index);
            code_.add("    danbi_add_rob(graph, spec.name, rob, sizeof({}), count);",
                      c_item_type(plan_.buffers[index].type));
        }
    }

    void add_queue(const graphs::PlanQueue &queue)
    {
        std::string fields =
            fmt::format(".from = {}, .to = {}", c_string(queue.from.text()), c_string(queue.to.text()));
        const auto add = [&](const std::string &field) { fields += fmt::format(",\n{:47}{}", "", field); };
        if (queue.capacity) {
            code_.append(announcement(*queue.capacity, "capacity of the queue to " + queue.to.text()));
            add(".capacity = " + expressions_.count(*queue.capacity, 1));
        }
        if (queue.feedback)
            add(".feedback = true");
        if (!queue.initial.items().empty()) {
            const Array initial = define_array(queue.to.text() + "_initial", queue.initial, queue.type);
            add(fmt::format(".initial = {}, .initial_count = {}", initial.items, initial.count));
        }
        code_.add("    danbi_add_queue(graph, &(danbi_queue_spec){{{}}});", fields);
    }

    void add_ticket(const PlanKernel &kernel, const graphs::TicketLink &link)
    {
        std::vector<std::string> servers = link.servers;
        for (std::string &server : servers)
            server.insert(0, kernel.name + '.');
        code_.add("    danbi_add_ticket(graph, {}, {});", c_string(kernel.name + '.' + link.issuer),
                  c_string_list(servers));
    }

    void add_own_ports()
    {
        for (const graphs::PlanPort &port : plan_.inputs) {
            code_.add("    danbi_add_input(graph, {}, sizeof({}));", c_string(port.name),
                      c_item_type(port.type));
            for (const graphs::PortRef &end : port.ends)
                add_queue({.from = {"(host)", port.name}, .to = end});
        }
        for (const graphs::PlanPort &port : plan_.outputs) {
            code_.add("    danbi_add_output(graph, {}, sizeof({}));", c_string(port.name),
                      c_item_type(port.type));
            const graphs::PortRef &end = port.ends.at(0);
            add_queue({.from = {end.kernel.empty() ? "(host)" : end.kernel, end.port},
                       .to = {"(host)", port.name}});
        }
    }

    std::string add_wire(const std::vector<std::string> &adders)
    {
        std::string wire = scope_.claim("wire");
        code_.gap();
        code_.add("static void {}(danbi_graph *graph)\n{{", wire);
        if (adders.empty())
            code_.add("    (void)graph;");
        if (plan_.latency)
            code_.add("{}    danbi_set_latency(graph, {});", announcement(*plan_.latency, "the latency"),
                      expressions_.value(*plan_.latency));
        for (const std::string &adder : adders)
            code_.add("    {}(graph);", adder);
        add_own_ports();
        if (!plan_.queues.empty())
            code_.gap();
        for (const graphs::PlanQueue &queue : plan_.queues)
            add_queue(queue);
        for (const PlanKernel &kernel : plan_.kernels)
            for (const graphs::TicketLink &link : kernel.links)
                add_ticket(kernel, link);
        code_.append(loop_offers(plan_, fusion_));
        code_.add("}}");
        return wire;
    }

    void begin_program(const std::string &declaration, const std::string &name, const std::string &note)
    {
        code_.add("\n{} = {{", declaration);
        code_.add("    .version = DANBI_PROGRAM_VERSION,\n    .size = sizeof(danbi_program),");
        code_.add("    .name = {},\n    .note = {},", c_string(name), note.empty() ? "NULL" : c_string(note));
    }

    void add_program(const std::string &wire)
    {
        begin_program(fmt::format("const danbi_program {}", program_symbol), plan_.name, plan_.note);
        add_param_tables(code_, plan_);
        code_.add("    .wire = {},\n}};", wire);
    }

    const graphs::Plan &plan_;
    const Fusion &fusion_;
    const std::vector<std::string> &prefixes_;
    Scope scope_;
    ExpressionWriter expressions_;
    std::vector<Array> buffers_; // follows Plan::buffers; unused for a file
    std::unordered_map<std::string, std::string> settle_functions_; // their names, by their bodies
    Lines data_;
    Lines code_;
    std::vector<GeneratedFile> files_;
};

} // namespace

std::vector<GeneratedFile> wiring_files(const graphs::Plan &plan, const Symbols &symbols,
                                        const Fusion &fusion)
{
    return WiringWriter(plan, symbols, fusion).write();
}

} // namespace danbi::codegen
