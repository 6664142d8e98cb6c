#include "codegen/python_glue.h"

#include "codegen/c_text.h"
#include "graphs/model/numpy_dtype.h"

namespace danbi::codegen {
namespace {

using graphs::PlanField;

std::string python_bytes(std::string_view text)
{
    std::string literal = "b'";
    for (const unsigned char each : text)
        literal += each < ' ' || each > '~' || each == '\'' || each == '\\'
                       ? fmt::format("\\x{:02x}", each)
                       : std::string(1, static_cast<char>(each));
    return literal + '\'';
}

// Gives the kind of a parameter and the dtype of its numbers, as values.py reads them.
std::string python_param_type(const std::string &type)
{
    if (const std::string_view element = graphs::element_type(type); !element.empty())
        return "'array', " + graphs::numpy_dtype(element, {});
    if (type == "bool" || graphs::find_number_type(type))
        return "'number', " + (type == "bool" ? "'?'" : graphs::numpy_dtype(type, {}));
    return "'string', ''";
}

void add_python_interface(Lines &out, const graphs::Plan &plan, const graphs::PlanFunction &function)
{
    const auto add_line = [&](const std::string &text) { out.add("        {}", c_string(text)); };
    const auto add_list = [&](std::string_view key, const auto &list, const auto &rest_of) {
        if (list.empty())
            return add_line(fmt::format("'{}': [],", key));
        for (const auto &each : list)
            add_line(fmt::format("{}('{}', {}){},",
                                 &each == &list.front() ? fmt::format("'{}': [", key) : "    ", each.name,
                                 rest_of(each), &each == &list.back() ? "]" : ""));
    };
    const auto dtype_of = [&](const PlanField &field) {
        return graphs::numpy_dtype(field.type, plan.records);
    };
    out.add("    .interface =");
    add_line(fmt::format("{{'function': '{}', 'block': {},", function.name,
                         function.form == graphs::Form::block ? "True" : "False"));
    add_list("inputs", function.inputs, dtype_of);
    add_list("outputs", function.outputs, dtype_of);
    add_list("buffers", function.buffers, dtype_of);
    add_list("params", function.params, [](const PlanField &param) { return python_param_type(param.type); });
    add_list("constants", function.constants, [](const graphs::PlanConstant &constant) {
        return python_param_type(constant.type) + ", " +
               python_bytes(param_text(constant.value, constant.type));
    });
    out.add("        \"}}\",");
}

void add_python_values(Lines &out, const graphs::PlanFunction &function, const std::string &prefix)
{
    if (function.params.empty() && function.buffers.empty())
        return;
    const auto add = [&](const std::string &field, bool is_array, bool is_string) {
        const std::string member = fmt::format("(({}_kernel *)0)->{}", prefix, field);
        const std::string offset = fmt::format("offsetof({}_kernel, {}", prefix, field);
        out.add("        {{{}, {}), {}}},",
                is_string ? "0" : fmt::format("sizeof({}{})", is_array ? "*" : "", member), offset,
                is_array ? offset + "_count)" : "0");
    };
    out.add("    .values = (const danbi_python_value[]){{");
    for (const auto &[name, type] : function.params)
        add("params." + name, type.ends_with("[]"), type == "string");
    for (const PlanField &buffer : function.buffers)
        add(buffer.name, true, false);
    out.add("    }},\n    .param_count = {},\n    .buffer_count = {},", function.params.size(),
            function.buffers.size());
}

} // namespace

GeneratedFile python_glue(const graphs::Plan &plan, const graphs::PlanFunction &function,
                          const std::string &prefix)
{
    Lines out;
    out.add("// Passes the calls of `{}` on to Python. It is generated from the graph, so change it there.",
            function.name);
    out.add("#include \"{}.gen.h\"\n\n#include <danbi/languages.h>\n", prefix);
    out.add("static const danbi_python_function danbi_function_in_python = {{");
    out.add("    .file = {},\n    .header = DANBI_LANGUAGES_HEADER,", c_string(function.source.string()));
    add_python_interface(out, plan, function);
    add_python_values(out, function, prefix);
    out.add("}};\n\n__attribute__((constructor)) static void danbi_prepare(void)\n{{\n    "
            "danbi_share_queues();\n}}");

    const auto define = [&](std::string_view hook, const std::string &parameters, std::string_view arguments,
                            std::string_view first_line = "") {
        out.add("\ndanbi_status {0}_{1}({2})\n{{\n{4}    return danbi_python_{1}({3});\n}}", prefix, hook,
                parameters, arguments, first_line);
    };
    const std::string kernel = fmt::format("const {}_kernel *k", prefix);
    const bool is_block = function.form == graphs::Form::block;
    define("init", prefix + "_kernel *k", "k, &danbi_function_in_python");
    define("fire", is_block ? kernel + ", size_t n" : kernel, is_block ? "k, n" : "k, 0");
    if (!function.live_params.empty()) {
        define("check_change", kernel, "k");
        define("change", fmt::format("{}, const {}_kernel *old", kernel, prefix), "k",
               "    (void)old; // The interpreter still has the old values.\n");
    }
    define("finish", kernel, "k");
    return {prefix + "_python.c", out.text()};
}

} // namespace danbi::codegen
