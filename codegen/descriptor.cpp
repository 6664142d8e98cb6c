#include "codegen/descriptor.h"

#include "codegen/c_items.h"
#include "codegen/header.h"
#include "graphs/model/item_layout.h"
#include "graphs/model/language.h"
#include "graphs/model/lookup.h"

namespace danbi::codegen {
namespace {

using graphs::Form;

// See danbi_port_info. A name with no type stands for the numbers that are left out.
std::string item_layout(const std::string &type, graphs::Records records)
{
    constexpr std::size_t most = 8;
    std::string layout;
    std::size_t count = 0;
    for (const graphs::Column &column : graphs::columns_of(type, records, most + 1))
        if (count++ < most)
            layout += fmt::format("{}{} {} {}", count > 1 ? " " : "", column.name, column.type->name,
                                  column.offset);
    return c_string(count > most ? layout + " ..." : layout);
}

void add_ports(Lines &out, std::string_view side, const std::vector<graphs::PlanField> &ports, Form form,
               const std::string &prefix, graphs::Records records)
{
    if (ports.empty())
        return;
    out.add("    .{}s = (const danbi_port_info[]){{", side);
    for (const auto &[name, type] : ports) {
        const std::string field =
            form == Form::paper ? "0" : fmt::format("offsetof({}_kernel, {})", prefix, name);
        const std::string rates =
            form == Form::block ? fmt::format("offsetof({}_kernel, rates.{})", prefix, name) : "0";
        out.add("        {{\"{}\", sizeof({}), {}, {}, {}}},", name, c_item_type(type), field, rates,
                side == "input" ? item_layout(type, records) : "NULL");
    }
    out.add("    }},\n    .{}_count = {},", side, ports.size());
}

bool is_in_cpp(const graphs::PlanFunction &function)
{
    return graphs::language_of(function.source) == graphs::Language::cpp;
}

// Gives what the runtime calls for PREFIX_NAME.
std::string entry_for(const graphs::PlanFunction &function, const std::string &prefix, std::string_view name)
{
    return fmt::format("(danbi_entry){}{}_{}", is_in_cpp(function) ? "danbi_catching_" : "", prefix, name);
}

void add_catching_entries(Lines &out, const graphs::PlanFunction &function, const std::string &prefix)
{
    const auto add = [&](std::string_view name, bool is_optional, const std::string &second = "") {
        const std::string callee = fmt::format("{}_{}", prefix, name);
        out.add("static danbi_status danbi_catching_{}({}{}_kernel *k{})\n{{", callee,
                name == "init" ? "" : "const ", prefix, second.empty() ? "" : ", " + second + "second");
        if (is_optional)
            out.add("    if (!{})\n        return DANBI_OK;", callee);
        out.add("    return danbi_call_cpp((danbi_entry){}, k, {}, {});\n}}\n", callee,
                second.empty() ? "0" : "(uintptr_t)second", c_string(function.source.filename().string()));
    };
    out.add("\n// The runtime calls C++ through these, so that an exception fails the run.");
    out.add("#include <danbi/languages.h>\n");
    add("init", true);
    add("finish", true);
    if (function.form == Form::dynamic)
        add("fire", false);
    if (function.form == Form::block || repeats(function))
        add("enter", false, function.form == Form::block ? "size_t " : "danbi_slice *");
    if (!function.live_params.empty()) {
        add("check_change", true);
        add("change", true, fmt::format("const {}_kernel *", prefix));
    }
}

void add_live_params(Lines &out, const graphs::PlanFunction &function, const std::string &prefix)
{
    out.add("    .live_params = (const danbi_live_param[]){{");
    for (const std::string &name : function.live_params) {
        const std::string &type = graphs::find_name(function.params, name)->type;
        const std::string field = fmt::format("offsetof({}_kernel, params.{}", prefix, name);
        out.add("        {{\"{}\", \"{}\", {}), {}}},", name, type, field,
                type.ends_with("[]") ? field + "_count)" : "0");
    }
    out.add("    }},\n    .live_param_count = {},", function.live_params.size());
    out.add("    .check_change = {},\n    .change = {},", entry_for(function, prefix, "check_change"),
            entry_for(function, prefix, "change"));
}

} // namespace

void add_descriptor(Lines &out, const graphs::PlanFunction &function, const std::string &prefix,
                    graphs::Records records)
{
    const Form form = function.form;
    out.gap();
    if (form == Form::paper) {
        out.add("typedef struct {{\n    DANBI_KERNEL_HEAD;\n}} {}_kernel;", prefix);
        out.add("void {}_fire(void); // the runtime calls it with the paper's three arrays", prefix);
    } else {
        out.add("DANBI_OPTIONAL danbi_status {0}_init({0}_kernel *);", prefix);
        out.add("DANBI_OPTIONAL danbi_status {0}_finish(const {0}_kernel *);", prefix);
    }
    if (!function.live_params.empty()) {
        out.add("DANBI_OPTIONAL danbi_status {0}_check_change(const {0}_kernel *);", prefix);
        out.add("DANBI_OPTIONAL danbi_status {0}_change(const {0}_kernel *, const {0}_kernel *);", prefix);
    }
    if (form == Form::block)
        out.add("danbi_status {0}_enter(const {0}_kernel *, size_t);", prefix);
    if (may_have_block_form(function))
        out.add("DANBI_OPTIONAL const struct danbi_block_form *{0}_block_form(const {0}_kernel *);", prefix);
    if (repeats(function))
        out.add("danbi_status {0}_enter(const {0}_kernel *, danbi_slice *);", prefix);
    if (is_in_cpp(function))
        add_catching_entries(out, function, prefix);
    out.add("static const danbi_function {}_function = {{", prefix);
    out.add("    .form = DANBI_{},", form == Form::block     ? "BLOCK"
                                     : form == Form::dynamic ? "DYNAMIC"
                                                             : "PAPER");
    out.add("    .kernel_size = sizeof({}_kernel),", prefix);
    add_ports(out, "input", function.inputs, form, prefix, records);
    add_ports(out, "output", function.outputs, form, prefix, records);
    out.add("    .fire = {},", entry_for(function, prefix, form == Form::block ? "enter" : "fire"));
    if (form != Form::paper)
        out.add("    .init = {},\n    .finish = {},", entry_for(function, prefix, "init"),
                entry_for(function, prefix, "finish"));
    if (repeats(function))
        out.add("    .repeat = {},", entry_for(function, prefix, "enter"));
    if (may_have_block_form(function))
        out.add("    .block_form = (danbi_entry){}_block_form,", prefix);
    if (form == Form::block && graphs::language_of(function.source) == graphs::Language::python)
        out.add("    .has_slow_calls = true,");
    if (!function.live_params.empty())
        add_live_params(out, function, prefix);
    out.add("}};");
}

} // namespace danbi::codegen
