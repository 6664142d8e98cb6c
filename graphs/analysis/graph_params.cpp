// Defaults, overrides, and the values that a kernel sets.
#include "graphs/analysis/graph_params.h"

#include "graphs/analysis/override.h"
#include "graphs/analysis/tunables.h"
#include "graphs/model/bounds.h"
#include "graphs/model/names.h"
#include "graphs/model/types.h"
#include "graphs/model/uses.h"
#include "runtime/src/base/fraction_hint.h"

#include <fmt/core.h>

#include <unordered_set>

namespace danbi::graphs {

namespace {

Subject subject_of(const Param &param)
{
    return {{&param, nullptr, "value"}, fmt::format("parameter '{}'", param.name)};
}

void apply_override(const Scope &top, Bindings &bindings, std::string_view assignment)
{
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos)
        return top.error({}, fmt::format("--param {}: expected NAME=VALUE", assignment));
    const std::string name(assignment.substr(0, equals));
    const auto found = bindings.find(name);
    if (found == bindings.end()) {
        const auto names = names_in(top.graph().params);
        const std::string meant = nearest_name(name, names);
        return top.error({}, fmt::format("--param: the graph has no parameter '{}'{}", name,
                                         meant.empty() && !names.empty() ? "; it has " + listed(names)
                                                                         : did_you_mean(meant)));
    }
    Bound &bound = found->second;
    if (bound.type().empty())
        return;
    std::string fault;
    const Value value = parse_override(assignment.substr(equals + 1), bound.type(), fault);
    const Param *param = find_name(top.graph().params, name);
    if (!fault.empty() && param->type.empty())
        fault += param_value::fraction_hint(bound.type(), assignment.substr(equals + 1));
    if (!fault.empty())
        return top.error({param}, fmt::format("--param {} {}", name, fault));
    if (fault = bounds_fault(*param, value); !fault.empty())
        return top.error({param}, fmt::format("--param {}: {}", name, fault));
    bound.value = top.run.overridden[name] = value;
}

void check_given_names(const Scope &scope, const Kernel &kernel, const std::vector<Setting> &settings)
{
    for (const Param &param : kernel.params) {
        if (param.has_bounds())
            scope.error({&kernel, &param, "params"},
                        fmt::format("parameter '{}' of '{}' has the bounds that {} gives it; for narrower "
                                    "ones, let it refer to one of the graph's [params]",
                                    param.name, kernel.name, kernel.use));
        if (find_name(settings, param.name)) {
            if (param.live)
                expect_live(scope, {&kernel, &param, "params"},
                            scope.flat_name(kernel.name) + '.' + param.name);
            continue;
        }
        const std::string meant = scope.suggest(param.name, [&] { return names_in(settings); });
        const bool is_slip = !meant.empty() && !find_name(kernel.params, meant);
        const Fix correction = fix_in(&Graph::kernels, kernel.id, fmt::format("Change it to '{}'", meant),
                                      [id = param.id, meant](Kernel &edited) {
                                          if (Param *misspelt = find_id(edited.params, id))
                                              misspelt->name = meant;
                                      });
        scope.error({&kernel, &param, "params"},
                    fmt::format("'{}' has no parameter '{}'{}", kernel.use, param.name,
                                meant.empty() && !settings.empty() ? "; it has " + listed(names_in(settings))
                                                                   : did_you_mean(meant)),
                    is_slip ? correction : removal_of(param.id, "Remove the parameter"));
    }
}

} // namespace

std::vector<Setting> declared_settings(const Scope &scope)
{
    std::vector<Setting> settings;
    std::unordered_set<std::string_view> names;
    for (const Param &param : scope.graph().params) {
        const Subject subject = subject_of(param);
        if (!is_identifier(param.name))
            scope.error({&param}, identifier_fault(param.name), renaming_of(param.id, param.name));
        if (!names.insert(param.name).second)
            scope.error({&param}, fmt::format("another parameter is named '{}'", param.name));
        std::string type = param_type(scope, param, subject);
        if (const std::string fault = type.empty() ? "" : literal_fault(scope, param.value, type);
            !fault.empty()) {
            scope.error(subject.site, fmt::format("{}: {}", subject.name, fault));
            type.clear();
        }
        if (!type.empty() && !check_bounds(scope, param, type, param.value, subject))
            type.clear();
        settings.push_back({.name = param.name,
                            .type = std::move(type),
                            .note = param.note,
                            .default_value = param.value,
                            .choices = choice_texts(param),
                            .min = param.min,
                            .max = param.max});
    }
    return settings;
}

Bindings bind_top_params(const Scope &top)
{
    Bindings bindings;
    for (const Setting &setting : declared_settings(top)) {
        const Bound bound = bind_literal(top, setting.default_value, setting.type, setting.name, {});
        if (bound.home)
            top.run.plan.params[bound.param].note = setting.note;
        bindings.emplace(setting.name, bound);
    }
    for (const std::string &assignment : top.run.context.overrides)
        apply_override(top, bindings, assignment);
    for (const Param &param : top.graph().params)
        declare_tunable(top, param.name, param, bindings.at(param.name));
    return bindings;
}

Bindings bind_card_params(const Scope &scope, const Bindings &bindings, const Kernel &kernel,
                          const std::vector<Setting> &settings, const Scope &inner)
{
    Bindings bound = bind_settings(scope, bindings, kernel, settings, inner);
    const auto is_used = refers_to_param(inner.graph());
    for (const Param &param : inner.graph().params) {
        Bound &each = bound.at(param.name);
        if (const std::string fault = bounds_fault(param, each.value); !fault.empty()) {
            scope.error({&kernel, find_name(kernel.params, param.name), "params"},
                        fmt::format("parameter '{}' of '{}': {}", param.name, kernel.name, fault));
            each = {};
        }
        // A tunable takes much memory, so one that could never matter is left out.
        if (is_used(param) || param.has_bounds())
            declare_tunable(inner, inner.path + '.' + param.name, param, each);
    }
    return bound;
}

Bindings bind_settings(const Scope &scope, const Bindings &bindings, const Kernel &kernel,
                       const std::vector<Setting> &settings, const Scope &defaults_home, const Draft *draft)
{
    check_given_names(scope, kernel, settings);
    const std::string prefix = scope.flat_name(kernel.name) + '.';
    Bindings bound;
    for (const Setting &setting : settings) {
        const Param *given = find_name(kernel.params, setting.name);
        const Subject subject{
            {&kernel, given, "params"}, "parameter '" + setting.name + "' of '" + kernel.name + "'", draft};
        Bound &result = bound[setting.name];
        if (setting.type.empty() || (!given && !setting.follows.empty()))
            continue;
        if (given)
            result = bind_param(scope, bindings, *given, setting.type, prefix + setting.name, subject);
        else if (!setting.default_value.is_none())
            result = bind_literal(defaults_home, setting.default_value, setting.type, prefix + setting.name,
                                  subject);
        else
            scope.unfinished(subject.site, fmt::format("'{}' needs the parameter '{}' ({})", kernel.name,
                                                       setting.name, setting.type));
    }
    return bound;
}

} // namespace danbi::graphs
