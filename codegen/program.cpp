#include "codegen/program.h"

#include "codegen/c_text.h"
#include "codegen/graph_files.h"
#include "codegen/header.h"
#include "codegen/host_api.h"
#include "codegen/library_code.h"
#include "codegen/loop_code.h"
#include "codegen/python_glue.h"
#include "codegen/wiring.h"
#include "graphs/model/items.h"
#include "graphs/model/types.h"

#include <algorithm>
#include <array>
#include <map>

namespace danbi::codegen {
namespace {

using graphs::Plan;
using graphs::PlanFunction;

// A file is compiled once, unless it must provide one function in several versions.
std::vector<KernelUnit> group_into_units(const Plan &plan)
{
    struct Versions {
        std::vector<std::size_t> units;
        std::map<std::string, std::size_t> units_with; // by a function's name: how many of those have one
    };
    std::vector<KernelUnit> units;
    std::map<std::pair<std::string, std::string>, Versions> files;
    for (std::size_t i = 0; i < plan.functions.size(); ++i) {
        const PlanFunction &function = plan.functions[i];
        if (graphs::language_of(function.source) == graphs::Language::python)
            continue;
        auto &[candidates, units_with] = files[{function.source.string(), function.item_type}];
        if (const std::size_t version = units_with[function.name]++; version < candidates.size()) {
            units[candidates[version]].functions.push_back(i);
        } else {
            candidates.push_back(units.size());
            units.push_back({.source = function.source, .pack = function.pack, .functions = {i}});
        }
    }
    return units;
}

void add_headers(std::vector<GeneratedFile> &files, KernelUnit &unit, const Plan &plan,
                 const Symbols &symbols)
{
    for (const std::size_t index : unit.functions) {
        const PlanFunction &function = plan.functions[index];
        const std::string &prefix = symbols.prefixes[index];
        const std::string name = prefix + ".gen.h";
        if (has_expression(function))
            unit.flags = {"-fwrapv", "-Werror=absolute-value"};
        std::string own = kernel_header(plan, function, prefix);
        if (function.form == graphs::Form::paper) {
            files.push_back({name, std::move(own)});
            unit.forced_headers.push_back(name);
            continue;
        }
        files.push_back({name, linked_header(plan, function, prefix)});
        if (own == files.back().text)
            continue;
        if (unit.header_folder.empty())
            unit.header_folder = prefix;
        files.push_back({fmt::format("{}/{}.gen.h", unit.header_folder, function.name), std::move(own)});
    }
}

void add_python_functions(std::vector<GeneratedFile> &files, const Plan &plan, const Symbols &symbols)
{
    for (std::size_t i = 0; i < plan.functions.size(); ++i) {
        const PlanFunction &function = plan.functions[i];
        if (graphs::language_of(function.source) != graphs::Language::python)
            continue;
        files.push_back({symbols.prefixes[i] + ".gen.h", linked_header(plan, function, symbols.prefixes[i])});
        if (!function.is_left_out)
            files.push_back(python_glue(plan, function, symbols.prefixes[i]));
    }
}

// Such a file may include a kernel's header for its types. As in the wiring, the header then defines nothing.
void add_other_sources(std::vector<KernelUnit> &units, const Plan &plan)
{
    for (const std::filesystem::path &source : plan.sources)
        if (std::ranges::count(units, source, &KernelUnit::source) == 0)
            units.push_back({.source = source, .flags = {"-DDANBI_WIRING"}});
    for (KernelUnit &unit : units) {
        if (!unit.functions.empty() && unit.language() == graphs::Language::cpp)
            unit.flags.emplace_back("-DDANBI_OWN_TYPES");
        if (!unit.pack.empty())
            continue;
        unit.flags.insert(unit.flags.end(), plan.compile_flags.begin(), plan.compile_flags.end());
        unit.include_folders = plan.include_folders;
    }
}

// Files that were compiled apart may each see the same items as another type, so aliasing must not be strict.
// GCC inlines only between functions that agree on whether integers wrap around.
void add_loops(Program &program, const Plan &plan, const Symbols &symbols, const Fusion &fusion)
{
    program.files.push_back({std::string(loops_file), loops_file_text(plan, symbols, fusion)});
    program.fusing_flags = {"-DDANBI_FUSED", "-fno-strict-aliasing", "-fno-semantic-interposition"};
    bool wraps = false;
    for (KernelUnit &unit : program.units) {
        unit.is_fused =
            std::ranges::any_of(unit.functions, [&](std::size_t i) { return fusion.is_inlined[i]; });
        wraps = wraps || (unit.is_fused && std::ranges::count(unit.flags, "-fwrapv") > 0);
    }
    if (wraps)
        program.fusing_flags.emplace_back("-fwrapv");
}

// One string for each file, with a literal for each of its lines.
std::string carried_text(std::span<const GeneratedFile> graph_files)
{
    Lines out;
    out.add("// The graph as a viewer gets it when it attaches. This is part of a list in main.c.");
    for (const GeneratedFile &file : graph_files) {
        out.gap();
        const std::string text = file_default(file);
        for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
            end = std::min(text.find('\n', start), text.size() - 1) + 1;
            out.add("{}{}", c_string(text.substr(start, end - start)), end == text.size() ? "," : "");
        }
    }
    return out.text();
}

std::string defaults_text(std::span<const std::string> defaults, bool carries_graph)
{
    Lines out;
    out.add("// A parameter that is given overrides one of these, unless it has a dot in its name.");
    out.add("static const char *const defaults[] = {{");
    for (const std::string &assignment : defaults)
        out.add("    {},", c_string(assignment));
    if (carries_graph)
        out.add("#include \"graph.inc\"");
    out.add("    NULL,\n}};\n");
    return out.text();
}

std::string main_text(std::span<const std::string> defaults, bool carries_graph)
{
    const bool has_defaults = carries_graph || !defaults.empty();
    Lines out;
    out.add("// Starts the graph that wiring.c describes.\n#include <danbi/program.h>\n");
    out.add("extern const danbi_program {};\n", program_symbol);
    if (has_defaults)
        out.append(defaults_text(defaults, carries_graph));
    out.add("int main(int argc, char **argv)\n{{");
    out.add("    return danbi_main(&{}, {}, argc, argv);\n}}", program_symbol,
            has_defaults ? "defaults" : "NULL");
    return out.text();
}

std::string value_text(const graphs::Value &value)
{
    if (value.is_string())
        return value.string();
    if (value.is_bool())
        return value.boolean() ? "true" : "false";
    if (value.is_integer())
        return fmt::format("{}", value.integer());
    if (value.is_real())
        return fmt::format("{}", value.real());
    return value_text(value.items()[0]) + ',' + value_text(value.items()[1]); // a complex item
}

} // namespace

Program generate_program(const Plan &plan, std::span<const std::string> defaults,
                         std::span<const GeneratedFile> graph_files)
{
    const Symbols symbols = choose_symbols(plan);
    const Fusion fusion = choose_fusion(plan);
    Program program{.files = wiring_files(plan, symbols, fusion), .units = group_into_units(plan)};
    program.files.push_back({"main.c", main_text(defaults, !graph_files.empty())});
    if (!graph_files.empty())
        program.files.push_back({"graph.inc", carried_text(graph_files)});
    for (KernelUnit &unit : program.units)
        add_headers(program.files, unit, plan, symbols);
    add_python_functions(program.files, plan, symbols);
    add_other_sources(program.units, plan);
    if (!fusion.codes.empty())
        add_loops(program, plan, symbols, fusion);
    return program;
}

Program generate_library(const Plan &plan)
{
    Program program = generate_program(plan);
    program.is_library = true;
    *std::ranges::find(program.files, "main.c", &GeneratedFile::name) = {
        "library.c", host_source(plan, defaults_text(default_values(plan), false))};
    return program;
}

std::span<const std::string_view> kernel_flags(graphs::Language language)
{
    // The place of an exception comes from the table of lines, which -g1 gives an export too.
    static constexpr auto cpp_flags = std::to_array<std::string_view>(
        {"-std=gnu++20", DANBI_KERNEL_FLAGS, "-g1", "-Wall", "-Werror=return-type"});
    if (language == graphs::Language::cpp)
        return cpp_flags;
    static constexpr auto flags = std::to_array<std::string_view>({
        "-std=gnu11",
        DANBI_KERNEL_FLAGS,
        "-Wall",
        "-Wabsolute-value", // abs() of a float truncates it
        "-Werror=implicit-function-declaration",
        "-Werror=return-type",
        // A port whose type has changed must not compile.
        "-Werror=incompatible-pointer-types",
        "-Werror=int-conversion",
        "-Werror=pointer-sign",
    });
    return flags;
}

std::string program_name(const Plan &plan)
{
    constexpr std::size_t longest = 200;
    std::string name = plan.name.substr(0, longest);
    std::ranges::replace_if(
        name, [](unsigned char each) { return each == '/' || each == '\\' || each < ' '; }, '_');
    return name.find_first_not_of('.') == std::string::npos ? "graph" : name;
}

std::string header_text(const Plan &plan, std::size_t function)
{
    return kernel_header(plan, plan.functions[function], choose_symbols(plan).prefixes[function]);
}

std::string wiring_text(const Plan &plan)
{
    return wiring_files(plan, choose_symbols(plan), choose_fusion(plan)).front().text;
}

std::string param_text(const graphs::Value &value, std::string_view type)
{
    const std::string_view element = graphs::element_type(type);
    if (element.empty())
        return value_text(value);
    std::string text;
    for (const graphs::Value &item : value.items())
        text += (text.empty() ? "" : ",") +
                value_text(graphs::full_number(item, *graphs::find_number_type(element)));
    return text;
}

// The values reach a program as text when it starts, so changing one compiles nothing.
std::vector<std::string> default_values(const graphs::Plan &plan)
{
    std::vector<std::string> defaults;
    for (const graphs::PlanParam &param : plan.params)
        if (!param.value.is_none())
            defaults.push_back(param.name + '=' + param_text(param.value, param.type));
    return defaults;
}

} // namespace danbi::codegen
