#include "codegen/loop_code.h"

#include "codegen/c_items.h"
#include "codegen/c_text.h"
#include "graphs/model/item_layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace danbi::codegen {
namespace {

using graphs::LoopLink;
using graphs::LoopMember;

std::string plus(const std::string &pointer, std::size_t offset)
{
    return offset == 0 ? pointer : fmt::format("{} + {}", pointer, offset);
}

// Within a lap, an output that feeds a member is written to a local array. In a cycle it is also copied to
// its queue, which thus always holds what a probe, a pause or a separate call expects. A link that holds a
// few items from lap to lap has a local window on them, and one that holds many is read from its queue.
class LoopWriter {
public:
    LoopWriter(const graphs::Plan &plan, const Symbols &symbols, const graphs::Loop &loop)
        : plan_(plan), prefixes_(symbols.prefixes), shape_(loop.shape), scope_(symbols.wiring)
    {
        // An ending keeps each name apart from C's keywords and macros.
        for (std::size_t i = 0; i < shape_.members.size(); ++i) {
            const std::string &kernel = plan.kernels[loop.kernels[i]].name;
            const std::string stem = (kernel.starts_with('_') ? "k" : "") + kernel;
            Member &member = members_.emplace_back(Member{kernel, scope_.claim(stem + "_k")});
            for_each_port(function_of(i), [&](const graphs::PlanField &port, bool is_input) {
                const std::string name = scope_.claim_prefix(stem + '_' + port.name, {"_queue", "_items"});
                (is_input ? member.inputs : member.outputs)
                    .push_back({port.name, port.type, name + "_queue", name + "_items"});
            });
        }
        for (const LoopLink &link : shape_.links) {
            members_[link.reader].inputs[link.input].link = &link;
            members_[link.writer].outputs[link.output].link = &link;
        }
    }

    std::string write(const std::string &name)
    {
        std::vector<std::string> names;
        names.reserve(members_.size());
        for (const Member &member : members_)
            names.push_back(member.name);
        out_.add("// The {} of {}.", shape_.is_cycle ? "cycle" : "stages", fmt::join(names, ", "));
        out_.add("__attribute__((flatten)) static bool {}_run(danbi_laps *laps)\n{{", name);
        for (std::size_t i = 0; i < members_.size(); ++i)
            load_member(i);
        out_.gap();
        out_.add("    const size_t count = laps->count;\n    if (count == 0)\n        return true;");
        out_.add("    const void *const *const marks = laps->marks, **const running = laps->running;");
        for (const LoopLink &link : shape_.links)
            load_window(link);
        out_.gap();
        out_.add("    for (size_t lap = 0; lap < count; ++lap) {{\n        danbi_status status;");
        for (std::size_t i = 0; i < members_.size(); ++i)
            declare_outputs(i);
        for (std::size_t i = 0; i < shape_.steps.size(); ++i)
            add_step(i);
        out_.gap();
        for (const LoopLink &link : shape_.links)
            if (has_window(link) && link.held > 0)
                add_copy(2, reader_of(link).items, plus(reader_of(link).items, lap_items(link)),
                         reader_of(link), link.held);
        out_.add("    }}\n    return true;\n}}");
        add_description(name);
        return out_.text();
    }

private:
    struct Port {
        std::string name, type, queue, items;
        const LoopLink *link = nullptr; // An output has any one of its links here.
    };

    struct Member {
        std::string name, variable;
        std::vector<Port> inputs, outputs;
        std::size_t fired = 0; // The steps so far have made this many firings.
    };

    const graphs::PlanFunction &function_of(std::size_t member) const
    {
        return plan_.functions[shape_.members[member].function];
    }
    bool copies(std::size_t member) const { return only_copies(function_of(member)); }
    const Port &reader_of(const LoopLink &link) const { return members_[link.reader].inputs[link.input]; }
    std::size_t lap_items(const LoopLink &link) const
    {
        return shape_.members[link.writer].firings * shape_.members[link.writer].pushes[link.output];
    }

    static bool reads_writer(const LoopLink &link) { return link.is_exact && link.held == 0; }
    bool has_window(const LoopLink &link) const
    {
        constexpr std::size_t most_held_bytes = 64;
        return !reads_writer(link) &&
               link.held * graphs::item_size(reader_of(link).type, plan_.records).value_or(1) <=
                   most_held_bytes;
    }
    static bool reads_queue(const Port &input) { return !input.link || !reads_writer(*input.link); }
    bool writes_queue(const Port &output) const { return !output.link || shape_.is_cycle; }

    void load_member(std::size_t index)
    {
        const Member &member = members_[index];
        const LoopMember &rates = shape_.members[index];
        const std::string &k = member.variable;
        const std::string type = copies(index) ? "danbi_copy" : prefixes_[rates.function] + "_kernel";
        out_.gap();
        out_.add("    {0} {1} = *(const {0} *)laps->kernels[{2}];", type, k, index);
        for (std::size_t i = 0; i < member.inputs.size(); ++i) {
            const Port &port = member.inputs[i];
            if (!copies(index))
                out_.add("    DANBI_ASSUME({}.rates.{}.pop, {});", k, port.name, rates.inputs[i].pop);
            if (!copies(index) && port.link)
                out_.add("    DANBI_ASSUME({}.rates.{}.peek, {});", k, port.name, rates.inputs[i].peek);
            if (reads_queue(port))
                out_.add("    const {} *const {} = {}.{};", c_item_type(port.type), port.queue, k, port.name);
        }
        for (std::size_t i = 0; i < member.outputs.size(); ++i) {
            const Port &port = member.outputs[i];
            if (!copies(index))
                out_.add("    DANBI_ASSUME({}.rates.{}.push, {});", k, port.name, rates.pushes[i]);
            if (writes_queue(port))
                out_.add("    {} *const {} = {}.{};", c_item_type(port.type), port.queue, k, port.name);
        }
    }

    void load_window(const LoopLink &link)
    {
        if (!has_window(link))
            return;
        const Port &port = reader_of(link);
        out_.add("    {} {}[{}];", c_item_type(port.type), port.items, link.held + lap_items(link));
        if (link.held > 0)
            add_copy(1, port.items, port.queue, port, link.held);
        if (!link.is_exact)
            out_.add("    const bool {}_are_all = laps->is_tight[{}];", port.items,
                     &link - shape_.links.data());
    }

    void declare_outputs(std::size_t index)
    {
        for (const Port &port : members_[index].outputs)
            if (port.link)
                out_.add("        {}{} {}[{}];", shape_.is_cycle ? "" : "_Alignas(64) ",
                         c_item_type(port.type), port.items, lap_items(*port.link));
    }

    static std::string in_queue(const Port &port, std::size_t lap_items, std::size_t offset)
    {
        return plus(port.queue + (lap_items == 1 ? " + lap" : fmt::format(" + lap * {}", lap_items)), offset);
    }

    // GCC would move the bytes of a float through an integer register, and assigning a record may leave its
    // padding behind.
    void add_copy(std::size_t depth, const std::string &to, const std::string &from, const Port &port,
                  std::size_t count)
    {
        out_.add("{:{}}DANBI_COPY_{}({}, {}, {}, {});", "", 4 * depth,
                 graphs::find_number_type(port.type) ? "NUMBERS" : "RECORDS", c_item_type(port.type), to,
                 from, count);
    }

    void aim_input(std::size_t index, std::size_t input, std::size_t firings)
    {
        const Member &member = members_[index];
        const Port &port = member.inputs[input];
        const auto [pop, peek] = shape_.members[index].inputs[input];
        const std::size_t offset = member.fired * pop;
        std::string window = in_queue(port, shape_.members[index].firings * pop, offset);
        if (port.link && reads_writer(*port.link)) {
            window = plus(members_[port.link->writer].outputs[port.link->output].items, offset);
        } else if (port.link && has_window(*port.link)) {
            if (!port.link->is_exact) {
                out_.add("        if (!{}_are_all)", port.items);
                add_copy(3, plus(port.items, offset), window, port, (firings - 1) * pop + peek);
            }
            window = plus(port.items, offset);
        }
        out_.add("        {}.{} = {};", member.variable, port.name, window);
    }

    void add_step(std::size_t step)
    {
        const auto [index, firings] = shape_.steps[step];
        Member &member = members_[index];
        const LoopMember &rates = shape_.members[index];
        const std::string &k = member.variable;
        out_.gap();
        for (std::size_t i = 0; i < member.inputs.size(); ++i)
            aim_input(index, i, firings);
        for (std::size_t i = 0; i < member.outputs.size(); ++i) {
            const Port &port = member.outputs[i];
            const std::size_t offset = member.fired * rates.pushes[i];
            out_.add("        {}.{} = {};", k, port.name,
                     port.link ? plus(port.items, offset)
                               : in_queue(port, rates.firings * rates.pushes[i], offset));
        }
        if (copies(index)) {
            add_copy(2, k + ".out", k + ".in", member.inputs[0], firings);
        } else {
            out_.add("        danbi_mark(running, marks[{}]);", index);
            out_.add("        status = {}_fire(&{}, {});", prefixes_[rates.function], k, firings);
        }
        for (std::size_t i = 0; shape_.is_cycle && i < member.outputs.size(); ++i)
            pass_on(index, i, firings);
        if (!copies(index)) {
            out_.add("        if (status != DANBI_OK)");
            out_.add("            return danbi_stop_laps(laps, lap, {}, status);", step);
            out_.add("        {}.first += {};", k, firings);
        }
        member.fired += firings;
    }

    void pass_on(std::size_t index, std::size_t output, std::size_t firings)
    {
        const Port &port = members_[index].outputs[output];
        if (!port.link)
            return;
        const std::size_t push = shape_.members[index].pushes[output], offset = members_[index].fired * push;
        const std::string pushed = plus(port.items, offset);
        if (const graphs::NumberType *type = graphs::find_number_type(port.type);
            type && !copies(index) && port.type.find('f') != std::string::npos) {
            const std::size_t parts = type->kind == graphs::NumberType::Kind::complex ? 2 : 1;
            out_.add("        DANBI_HIDE_FLOATS({}, {}, {});",
                     type->size / parts == sizeof(float) ? "float" : "double", pushed,
                     firings * push * parts);
        }
        add_copy(2, in_queue(port, lap_items(*port.link), offset), pushed, port, firings * push);
        for (const LoopLink &link : shape_.links)
            if (link.writer == index && link.output == output && has_window(link))
                add_copy(2, plus(reader_of(link).items, link.held + offset), pushed, port, firings * push);
    }

    void add_description(const std::string &name)
    {
        out_.add("\nconst danbi_loop {0} = {{\n    .run = {0}_run,\n    .member_count = {1},", name,
                 members_.size());
        out_.add("    .steps = (const danbi_loop_step[]){{");
        for (const auto &[member, firings] : shape_.steps)
            out_.add("        {{.member = {}, .firings = {}}},", member, firings);
        out_.add("    }},\n    .step_count = {},\n    .links = (const danbi_loop_link[]){{",
                 shape_.steps.size());
        for (const LoopLink &link : shape_.links)
            out_.add("        {{.writer = {}, .output = {}, .reader = {}, .input = {}, .held = {}, .is_exact "
                     "= {}}},",
                     link.writer, link.output, link.reader, link.input, link.held, link.is_exact);
        out_.add("    }},\n    .link_count = {},\n}};", shape_.links.size());
    }

    const graphs::Plan &plan_;
    const std::vector<std::string> &prefixes_;
    const graphs::LoopShape &shape_;
    Scope scope_;
    std::vector<Member> members_;
    Lines out_;
};

} // namespace

std::vector<std::string> loop_names(const graphs::Plan &plan, const Fusion &fusion)
{
    Scope scope;
    std::vector<std::string> names;
    names.reserve(fusion.codes.size());
    for (const graphs::Loop &loop : fusion.codes)
        names.push_back(
            scope.claim_prefix("danbi_loop_of_" + plan.kernels[loop.kernels[0]].name, {"", "_run"}));
    return names;
}

std::string loop_text(const graphs::Plan &plan, const Symbols &symbols, const graphs::Loop &loop,
                      const std::string &name)
{
    return LoopWriter(plan, symbols, loop).write(name);
}

std::string loops_file_text(const graphs::Plan &plan, const Symbols &symbols, const Fusion &fusion)
{
    Lines out;
    out.add("// Each function here fires several kernels in one loop, and the linker inlines their code into "
            "it.");
    out.add("// It is generated from the graph, so change it there.");
    out.add("#define DANBI_WIRING\n#include <danbi/loop.h>\n");
    std::set<std::string> headers;
    for (const graphs::Loop &loop : fusion.codes)
        for (const LoopMember &member : loop.shape.members)
            headers.insert(symbols.prefixes[member.function]);
    for (const std::string &header : headers)
        out.add("#include \"{}.gen.h\"", header);
    const std::vector<std::string> names = loop_names(plan, fusion);
    for (std::size_t i = 0; i < names.size(); ++i) {
        out.gap();
        out.append(loop_text(plan, symbols, fusion.codes[i], names[i]));
    }
    return out.text();
}

std::string cycle_hints(const Fusion &fusion, std::size_t kernel)
{
    return std::string(fusion.only_copies[kernel] ? "    spec.only_copies = true;\n" : "") +
           (fusion.keeps_float_mode[kernel] ? "    spec.keeps_float_mode = true;\n" : "");
}

std::string loop_offers(const graphs::Plan &plan, const Fusion &fusion)
{
    const std::vector<std::string> names = loop_names(plan, fusion);
    Lines out;
    if (!names.empty())
        out.add("");
    for (const std::string &name : names)
        out.add("    extern const danbi_loop {};", name);
    for (const Fusion::Group &group : fusion.groups) {
        std::vector<std::string> kernels;
        kernels.reserve(group.kernels.size());
        for (const std::size_t kernel : group.kernels)
            kernels.push_back(c_string(plan.kernels[kernel].name));
        out.add("    danbi_add_loop(graph, &{}, (const char *[]){{{}}});", names[group.code],
                fmt::join(kernels, ", "));
    }
    return out.text();
}

} // namespace danbi::codegen
