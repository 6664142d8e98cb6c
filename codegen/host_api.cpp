#include "codegen/host_api.h"

#include "codegen/c_items.h"
#include "codegen/c_text.h"
#include "codegen/header.h"
#include "codegen/wiring.h"
#include "graphs/model/names.h"
#include "graphs/model/types.h"

#include <algorithm>
#include <functional>

namespace danbi::codegen {
namespace {

using graphs::Plan;
using graphs::PlanPort;

// In these texts, @ stands for the prefix.
constexpr std::string_view declarations = R"(typedef struct @ @;

// What a stream's items mean. A field that is 0 is unknown.
typedef struct @_signal {
    double sample_rate;      // frames for each second of signal
    size_t channels;         // interleaved items in a frame
    bool has_centre;         // the next field is known
    double centre_frequency; // of a radio signal, in Hz
    size_t width, height;    // of an image, in pixels
} @_signal;

// Zero, or NULL, is the default of each.
typedef struct @_options {
    const char *const *params; // "NAME=VALUE", and then NULL
    size_t workers;            // threads; by default one for each usable CPU
    size_t memory_limit;       // of all queues together, in bytes
    bool strict;               // report a deadlock instead of growing a queue
    const char *folder;        // that holds data/, and that the graph's own relative paths start from
INPUTS    double latency;            // in seconds, for a graph with a clock; by default the graph's own
    const char *record_changes; // a file for the changes of live parameters, with their positions
    const char *replay_changes; // such a file, whose changes are made again
} @_options;

// Starts an instance, and returns once its kernels are initialised, but for those that wait for a header.
// Any number may run at once. It is NULL only without memory: ask @_status whether it has started.
// `options` may be NULL.
@ *@_start(const @_options *options);

// As things stand: 0 all is well, 1 a kernel failed, 2 bad options, 4 deadlock or the memory limit, 130 stopped.
int @_status(@ *graph);

// Copies the warnings and errors so far, a line each, as snprintf would.
size_t @_messages(@ *graph, char *text, size_t size);

// Changes live parameters together: "NAME=VALUE", and then NULL. It gives 0 once they are taken, and items pushed
// from then on meet them. If it gives 2, they are refused, the graph goes on as it was, and @_messages says why.
int @_set(@ *graph, const char *const *assignments);

// Stopping ends the inputs and the sources, and the graph drains. Cancelling drops what is in it.
void @_stop(@ *graph);
void @_cancel(@ *graph);

// Closes all ports, waits for the end, and gives the status. Pop what you want first: @_messages then warns of
// what an open output still had to give.
int @_wait(@ *graph);

// Cancels it if it still runs. No other call on it may be under way.
void @_free(@ *graph);
)";

constexpr std::string_view port_rules = R"(
// A push waits until all its items are in, and a pop until there is at least one. Both give up after `timeout_ms`,
// unless that is negative. They give the number of items moved, or -1 if the stream has ended or the run failed.
// Closing an input ends its stream. Closing an output tells the graph that no more is wanted.
// An output's signal_of call gives 1 and its description, or 0 if that has not come in time, or -1 if none will.
)";

constexpr std::string_view definitions = R"(@ *@_start(const @_options *options)
{
    const @_options chosen = options ? *options : (@_options){0};
INPUTS    const danbi_instance_options all = {.size = sizeof all,
                                        .params = chosen.params,
                                        .workers = chosen.workers,
                                        .memory_limit = chosen.memory_limit,
                                        .strict = chosen.strict,
                                        .folder = chosen.folder,
                                        .inputs = inputs,
                                        .latency = chosen.latency,
                                        .record_changes = chosen.record_changes,
                                        .replay_changes = chosen.replay_changes};
    return (@ *)danbi_start(&PROGRAM, defaults, &all);
}

int @_status(@ *graph)
{
    return danbi_instance_status((danbi_instance *)graph);
}

size_t @_messages(@ *graph, char *text, size_t size)
{
    return danbi_messages((danbi_instance *)graph, text, size);
}

int @_set(@ *graph, const char *const *assignments)
{
    return danbi_set((danbi_instance *)graph, assignments);
}

void @_stop(@ *graph)
{
    danbi_stop((danbi_instance *)graph);
}

void @_cancel(@ *graph)
{
    danbi_cancel((danbi_instance *)graph);
}

int @_wait(@ *graph)
{
    return danbi_wait((danbi_instance *)graph);
}

void @_free(@ *graph)
{
    danbi_free((danbi_instance *)graph);
}
)";

// The library's header has a struct of its own, so that it stands alone.
constexpr std::string_view signal_copy = R"(#define COPY_OF_SIGNAL(type, from) \
    ((type){(from).sample_rate, (from).channels, (from).has_centre, (from).centre_frequency, (from).width, (from).height})
)";

constexpr std::string_view signal_getter = R"({
    danbi_signal found;
    const int result = danbi_signal_at((danbi_instance *)graph, NUMBER, &found, timeout_ms);
    if (result == 1)
        *description = COPY_OF_SIGNAL(@_signal, found);
    return result;
}
)";

std::string replaced(std::string_view text, std::string_view mark, std::string_view with)
{
    std::string result;
    for (std::size_t found = 0; (found = text.find(mark)) != text.npos;
         text.remove_prefix(found + mark.size()))
        result.append(text.substr(0, found)).append(with);
    return result.append(text);
}

class HostApi {
public:
    explicit HostApi(const Plan &plan) : plan_(plan), prefix_(library_name(plan) + "_graph") {}

    std::string filled(std::string_view text) const { return replaced(text, "@", prefix_); }

    std::string c_type(const std::string &type) const
    {
        return graphs::find_number_type(type) ? graphs::c_type(type) : prefix_ + '_' + type + "_item";
    }

    std::string mover(const PlanPort &port, bool is_input) const
    {
        return filled(
            is_input
                ? fmt::format("ptrdiff_t @_push_{}(@ *graph, const {} *items, size_t count, int timeout_ms)",
                              port.name, c_type(port.type))
                : fmt::format("ptrdiff_t @_pop_{}(@ *graph, {} *items, size_t count, int timeout_ms)",
                              port.name, c_type(port.type)));
    }

    std::string closer(const PlanPort &port) const
    {
        return filled(fmt::format("void @_close_{}(@ *graph)", port.name));
    }

    std::string describer(const PlanPort &output) const
    {
        return filled(
            fmt::format("int @_signal_of_{}(@ *graph, @_signal *description, int timeout_ms)", output.name));
    }

    // The graph's own live parameters each get a typed call.
    std::vector<graphs::Tunable> settable() const
    {
        std::vector<graphs::Tunable> own;
        std::ranges::copy_if(plan_.tunables, std::back_inserter(own), [](const graphs::Tunable &tunable) {
            return tunable.is_live() && tunable.name.find('.') == std::string::npos;
        });
        return own;
    }

    std::string setter(const graphs::Tunable &param) const
    {
        const std::string_view item = graphs::element_type(param.type);
        const std::string value = !item.empty()
                                      ? fmt::format("const {} *items, size_t count", graphs::c_type(item))
                                  : param.type == "string" ? "const char *value"
                                  : param.type == "bool"   ? "bool value"
                                                           : graphs::c_type(param.type) + " value";
        return filled(fmt::format("int @_set_{}(@ *graph, {})", param.name, value));
    }

    // `line` has the input's name in place of {0}.
    std::string for_each_input(fmt::format_string<const std::string &> line) const
    {
        std::string lines;
        for (const PlanPort &input : plan_.inputs)
            lines += fmt::format(line, input.name);
        return lines;
    }

    // In the order that the wiring adds them.
    void
    for_each_port(const std::function<void(const PlanPort &, bool is_input, std::size_t number)> &visit) const
    {
        std::size_t number = 0;
        for (const auto *ports : {&plan_.inputs, &plan_.outputs})
            for (const PlanPort &port : *ports)
                visit(port, ports == &plan_.inputs, number++);
    }

    void add_records(Lines &out) const
    {
        std::vector<std::string> types;
        for_each_port([&](const PlanPort &port, bool, std::size_t) { types.push_back(port.type); });
        const std::set<std::string> used = with_contained(plan_, types);
        for (const graphs::Record &record : plan_.records) {
            if (!used.contains(record.name))
                continue;
            out.add("typedef struct {} {{", c_type(record.name));
            for (const graphs::Field &field : record.fields)
                out.add("    {}", c_field(field, c_type(field.type), plan_.records));
            out.add("}} {};\n", c_type(record.name));
        }
    }

private:
    const Plan &plan_;
    const std::string prefix_;
};

} // namespace

std::string library_name(const Plan &plan)
{
    constexpr std::size_t longest = 100;
    const std::string name = graphs::to_identifier(plan.name).substr(0, longest);
    return name.starts_with('_') || name.starts_with("danbi") ? "my_" + name : name;
}

std::string library_file_name(const Plan &plan)
{
    return "lib" + library_name(plan) + ".so";
}

std::string host_header(const Plan &plan)
{
    const HostApi api(plan);
    Lines out;
    out.add("// Runs the graph {} inside a program. It is generated from the graph, so change it there.",
            c_string(plan.name));
    out.add("//\n// Any thread may make these calls. None installs a signal handler, prints or exits.");
    out.add("#pragma once\n\n#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n");
    out.add("#ifdef __cplusplus\nextern \"C\" {{\n#endif\n");
    api.add_records(out);
    const std::string inputs = api.for_each_input("    @_signal {0}_signal; // describes the input {0}\n");
    out.append(api.filled(replaced(declarations, "INPUTS", inputs)));
    if (!api.settable().empty())
        out.append(api.filled("\n// Each changes one live parameter, as @_set does.\n"));
    for (const graphs::Tunable &param : api.settable())
        out.add("{};{}", api.setter(param), param.note.empty() ? "" : " // " + c_string(param.note));
    if (plan.is_subgraph)
        out.append(port_rules);
    api.for_each_port([&](const PlanPort &port, bool is_input, std::size_t) {
        out.gap();
        if (!port.note.empty())
            out.add("// {}", c_string(port.note));
        out.add("{};\n{};", api.mover(port, is_input), api.closer(port));
        if (!is_input)
            out.add("{};", api.describer(port));
    });
    out.add("\n#ifdef __cplusplus\n}}\n#endif");
    return out.text();
}

std::string host_source(const Plan &plan, const std::string &defaults)
{
    const HostApi api(plan);
    Lines out;
    out.add("// The calls of the library's header, on the graph that wiring.c describes.");
    out.add("#include \"../include/{}.h\"\n\n#include <danbi/library.h>\n", library_name(plan));
    out.add("extern const danbi_program {};\n", program_symbol);
    out.append(defaults);
    out.gap();
    out.append(signal_copy);
    out.gap();
    const std::string inputs =
        api.for_each_input(
            "    const danbi_signal {0}_described = COPY_OF_SIGNAL(danbi_signal, chosen.{0}_signal);\n") +
        "    const danbi_signal *const inputs[] = {" + api.for_each_input("&{0}_described, ") + "NULL};\n";
    out.append(api.filled(replaced(replaced(definitions, "PROGRAM", program_symbol), "INPUTS", inputs)));
    for (const graphs::Tunable &param : api.settable()) {
        const char *items = param.type.ends_with("[]") ? "items, count * sizeof *items"
                            : param.type == "string"   ? "value, __builtin_strlen(value)"
                                                       : "&value, sizeof value";
        out.add("\n{}\n{{\n    return danbi_set_value((danbi_instance *)graph, \"{}\", \"{}\", {});\n}}",
                api.setter(param), param.name, param.type, items);
    }
    api.for_each_port([&](const PlanPort &port, bool is_input, std::size_t number) {
        out.add("\n{}\n{{", api.mover(port, is_input));
        out.add("    return danbi_{}((danbi_instance *)graph, {}, items, count, timeout_ms);\n}}",
                is_input ? "push" : "pop", number);
        out.add("\n{}\n{{\n    danbi_close((danbi_instance *)graph, {});\n}}", api.closer(port), number);
        if (is_input)
            return;
        out.add("\n{}", api.describer(port));
        out.append(api.filled(replaced(signal_getter, "NUMBER", std::to_string(number))));
    });
    return out.text();
}

std::string host_example(const Plan &plan)
{
    const HostApi api(plan);
    Lines out;
    out.add(
        "// Pushes zeros into each input of the graph, and counts what comes out. Arguments are NAME=VALUE.");
    out.add("#include \"include/{}.h\"\n\n#include <stdio.h>\n", library_name(plan));
    out.add("int main(int argc, char **argv)\n{{");
    out.add("    const @_options options = {{.params = argc > 1 ? (const char *const *)argv + 1 : NULL}};");
    out.add("    @ *graph = @_start(&options);\n    if (!graph)\n        return 4;");
    api.for_each_port([&](const PlanPort &port, bool is_input, std::size_t) {
        out.add("\n    static {} {}_items[16];", api.c_type(port.type), port.name);
        if (is_input) {
            out.add("    for (int i = 0; i < 64; ++i)\n        @_push_{0}(graph, {0}_items, 16, -1);",
                    port.name);
            out.add("    @_close_{}(graph);", port.name);
            return;
        }
        out.add("    size_t {}_count = 0;", port.name);
        out.add("    for (ptrdiff_t n; (n = @_pop_{0}(graph, {0}_items, 16, -1)) >= 0;)", port.name);
        out.add("        {0}_count += (size_t)n;\n    printf(\"{0}: %zu items\\n\", {0}_count);", port.name);
    });
    out.add("\n    const int status = @_wait(graph);\n    char messages[4096];");
    out.add("    @_messages(graph, messages, sizeof messages);\n    fputs(messages, stderr);");
    out.add("    @_free(graph);\n    return status;\n}}");
    return api.filled(out.text());
}

} // namespace danbi::codegen
