#include "codegen/tunable_code.h"

#include "graphs/model/bounds.h"

#include <fmt/format.h>

namespace danbi::codegen {
namespace {

// It holds no value, so that changing one compiles nothing.
void add_tunable(Lines &out, const graphs::Tunable &tunable)
{
    std::vector<std::string> fields{
        fmt::format(".name = {}, .type = \"{}\"", c_string(tunable.name), tunable.type)};
    for (const auto &[key, bound] : {std::pair{"min", &tunable.min}, {"max", &tunable.max}})
        if (bound->is_number())
            fields.back() += fmt::format(", .{} = \"{}\"", key, graphs::choice_text(*bound));
    if (tunable.keeps_length)
        fields.back() += ", .keeps_length = true";
    if (tunable.is_derived)
        fields.back() += ", .is_derived = true";
    if (!tunable.choices.items().empty())
        fields.push_back(".choices = " + c_string_list(graphs::choice_texts(tunable)));
    if (!tunable.follows.empty())
        fields.push_back(".follows = " + c_string_list(tunable.follows));
    if (!tunable.is_live())
        fields.push_back(".fixed_by = " + c_string(tunable.fixed_by));
    out.add("        {{{}}},", fmt::join(fields, ",\n         "));
}

} // namespace

void add_param_tables(Lines &out, const graphs::Plan &plan)
{
    if (!plan.params.empty()) {
        out.add("    .params = (const danbi_param_info[]){{");
        for (const graphs::PlanParam &param : plan.params)
            out.add("        {{{}, \"{}\", {}}},", c_string(param.name), param.type,
                    param.note.empty() ? "NULL" : c_string(param.note));
        out.add("    }},\n    .param_count = {},", plan.params.size());
    }
    if (!plan.tunables.empty()) {
        out.add("    .tunables = (const danbi_tunable[]){{");
        for (const graphs::Tunable &tunable : plan.tunables)
            add_tunable(out, tunable);
        out.add("    }},\n    .tunable_count = {},", plan.tunables.size());
    }
}

std::string c_string_list(const std::vector<std::string> &strings)
{
    std::string items;
    for (const std::string &each : strings)
        items += c_string(each) + ", ";
    return fmt::format("(const char *const[]){{{}NULL}}", items);
}

} // namespace danbi::codegen
