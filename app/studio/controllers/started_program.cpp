#include "app/studio/controllers/started_program.h"

#include "app/services/launch/invocation.h"
#include "codegen/program.h"

namespace danbi::studio {
namespace {

std::vector<std::string> structure_of(graphs::Plan plan)
{
    // These reach only the program's help and the compiler's messages.
    plan.name = plan.note = "";
    for (graphs::PlanParam &param : plan.params)
        param.note.clear();
    for (graphs::Tunable &tunable : plan.tunables)
        tunable.note.clear();
    for (graphs::PlanFunction &function : plan.functions)
        for (graphs::PlanConstant &constant : function.constants)
            constant.position = {};

    std::vector<std::string> parts;
    for (codegen::GeneratedFile &file : codegen::generate_program(plan).files)
        parts.push_back(std::move(file.text));
    for (const graphs::PlanFunction &function : plan.functions)
        parts.push_back(function.source);
    for (const auto *list : {&plan.libraries, &plan.compile_flags, &plan.link_flags})
        parts.insert(parts.end(), list->begin(), list->end());
    for (const auto *paths : {&plan.sources, &plan.include_folders})
        parts.insert(parts.end(), paths->begin(), paths->end());
    return parts;
}

// The toolbar says of its workers and its scheduler that they are for the next run.
QStringList lasting_flags(RunOptions options)
{
    options.parameters.clear();
    options.workers = 0;
    options.scheduler.clear();
    return options.arguments();
}

std::map<std::string_view, graphs::Value> values_of(const graphs::Plan &plan)
{
    std::map<std::string_view, graphs::Value> values;
    for (const graphs::PlanParam &param : plan.params)
        values[param.name] = typed_value(param.value, param.type);
    // Only these have the overrides.
    for (const graphs::Tunable &tunable : plan.tunables)
        if (!tunable.is_derived)
            values[tunable.name] = typed_value(tunable.value, tunable.type);
    return values;
}

} // namespace

graphs::Value typed_value(const graphs::Value &value, const std::string &type)
{
    return type == "f64" && value.is_integer() ? graphs::Value(value.real()) : value;
}

StartedProgram::StartedProgram(graphs::Plan plan, const RunOptions &options)
    : plan_(std::move(plan)), flags_(lasting_flags(options))
{
    // The graph's own files are compared by what they say.
    for (const runtime::FileUse &source : launch::sources_of(plan_))
        if (const std::filesystem::path file = source.path;
            file != plan_.files.front() && file.extension() != ".danbi")
            sources_.emplace(file.lexically_normal(), graphs::stamp_of(file));
}

bool StartedProgram::has_structure_of(const graphs::Plan &plan) const
{
    std::call_once(has_structure_, [this] { structure_ = structure_of(plan_); });
    return structure_of(plan) == structure_;
}

bool StartedProgram::has_options(const RunOptions &options) const
{
    return lasting_flags(options) == flags_;
}

std::vector<std::string> StartedProgram::other_values(const graphs::Plan &plan) const
{
    const auto before = values_of(plan_);
    std::vector<std::string> names;
    for (const auto &[name, value] : values_of(plan))
        if (const auto found = before.find(name); found != before.end() && found->second != value)
            names.emplace_back(name);
    return names;
}

} // namespace danbi::studio
