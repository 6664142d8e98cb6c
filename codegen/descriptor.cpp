#include "codegen/descriptor.h"

#include "codegen/c_items.h"
#include "codegen/header.h"
#include "graphs/model/lookup.h"

namespace danbi::codegen {
namespace {

using graphs::Form;

void add_ports(Lines &out, std::string_view side, const std::vector<graphs::PlanField> &ports, Form form,
               const std::string &prefix)
{
    if (ports.empty())
        return;
    out.add("    .{}s = (const danbi_port_info[]){{", side);
    for (const auto &[name, type] : ports) {
        const std::string field =
            form == Form::paper ? "0" : fmt::format("offsetof({}_kernel, {})", prefix, name);
        const std::string rates =
            form == Form::block ? fmt::format("offsetof({}_kernel, rates.{})", prefix, name) : "0";
        out.add("        {{\"{}\", sizeof({}), {}, {}}},", name, c_item_type(type), field, rates);
    }
    out.add("    }},\n    .{}_count = {},", side, ports.size());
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
    out.add("    .check_change = (danbi_entry){0}_check_change,\n    .change = (danbi_entry){0}_change,",
            prefix);
}

} // namespace

void add_descriptor(Lines &out, const graphs::PlanFunction &function, const std::string &prefix)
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
    out.add("static const danbi_function {}_function = {{", prefix);
    out.add("    .form = DANBI_{},", form == Form::block     ? "BLOCK"
                                     : form == Form::dynamic ? "DYNAMIC"
                                                             : "PAPER");
    out.add("    .kernel_size = sizeof({}_kernel),", prefix);
    add_ports(out, "input", function.inputs, form, prefix);
    add_ports(out, "output", function.outputs, form, prefix);
    out.add("    .fire = (danbi_entry){}_{},", prefix, form == Form::block ? "enter" : "fire");
    if (form != Form::paper)
        out.add("    .init = (danbi_entry){0}_init,\n    .finish = (danbi_entry){0}_finish,", prefix);
    if (repeats(function))
        out.add("    .repeat = (danbi_entry){}_enter,", prefix);
    if (may_have_block_form(function))
        out.add("    .block_form = (danbi_entry){}_block_form,", prefix);
    if (!function.live_params.empty())
        add_live_params(out, function, prefix);
    out.add("}};");
}

} // namespace danbi::codegen
