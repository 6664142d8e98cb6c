// A kernel whose ports the graph declares, and whose C the user writes.
#include "graphs/analysis/draft.h"

#include "graphs/analysis/tunables.h"
#include "graphs/model/c_names.h"
#include "graphs/model/names.h"
#include "graphs/model/types.h"

#include <fmt/core.h>

namespace danbi::graphs {

namespace {

void check_function_name(Draft &draft)
{
    const Kernel &kernel = draft.kernel;
    const std::string &name = draft.function.name;
    const Site site = draft.at(kernel.function.empty() ? "name" : "function");
    if (!kernel.function.empty())
        draft.scope().error(site, identifier_fault(name));
    if (name == "danbi" || name.starts_with("danbi_"))
        draft.scope().error(
            site,
            fmt::format("the function '{}' starts with 'danbi', which the runtime keeps for itself", name));
    else if (draft.function.form == Form::paper && (is_c_keyword(name) || is_c_macro(name)))
        draft.scope().error(site,
                            fmt::format("C does not allow a function named '{}'; set 'function'", name));

    const Kernel &first = *draft.sheet.function_users.emplace(name, &kernel).first->second;
    if (&first != &kernel && std::filesystem::path(first.source_name()).lexically_normal() !=
                                 std::filesystem::path(kernel.source_name()).lexically_normal())
        draft.scope().error(draft.at("source"),
                            fmt::format("the function '{}' is in '{}' for '{}', but in '{}' for '{}'", name,
                                        first.source_name(), first.name, kernel.source_name(), kernel.name));
}

} // namespace

void draft_own(Draft &draft)
{
    const Scope &scope = draft.scope();
    const Kernel &kernel = draft.kernel;
    forbid(scope, kernel, "type", &Kernel::type, "no library kernel (its ports have the types)");
    if (kernel.style == "paper")
        draft.function.form = Form::paper;
    else if (!kernel.style.empty())
        scope.error(draft.at("style"),
                    fmt::format("unknown style '{}'; the only one is \"paper\"", kernel.style));

    const std::string source = kernel.source_name();
    draft.function.name = kernel.function_name();
    draft.card.interface.file = source.find('/') == std::string::npos
                                    ? scope.source.folder.native() + '/' + source
                                    : (scope.source.folder / source).lexically_normal().string();
    check_function_name(draft);
    check_field_names(scope, kernel);
    check_ports(draft, kernel.inputs, kernel.outputs, draft.sheet.params);

    for (const Param &param : kernel.params) {
        const Subject subject{
            {&kernel, &param, "params"}, "parameter '" + param.name + "' of '" + kernel.name + "'", &draft};
        Bound bound =
            bind_param(scope, draft.sheet.params, param, {}, draft.planned.name + '.' + param.name, subject);
        if (param.live && (is_path_param(param.name) || draft.function.form == Form::paper))
            scope.error(subject.site,
                        fmt::format("{} cannot be live, since {}", subject.name,
                                    is_path_param(param.name) ? "it is a path"
                                                              : "the kernel is in the paper's style"));
        if (!bound.type().empty() && check_bounds(scope, param, bound.type(), bound.value, subject) &&
            (param.live || param.has_bounds()))
            draft.declare(param, bound);
        draft.add_param(param.name, std::move(bound));
        if (const Param *count = find_name(kernel.params, param.name + "_count");
            count && draft.function.params.back().type.ends_with("[]"))
            scope.error({&kernel, count, "params"},
                        fmt::format("'{}' is the length of the array '{}'", count->name, param.name));
    }
    if (draft.function.form == Form::paper && !kernel.params.empty())
        scope.warning(
            draft.at("params"),
            fmt::format("'{}' cannot read its params: in the paper's style, give it a buffer", kernel.name));
    for (const BufferUse &use : kernel.buffers)
        add_buffer(draft, use, {});
}

} // namespace danbi::graphs
