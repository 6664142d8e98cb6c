#include "graphs/analysis/applying.h"

#include "graphs/analysis/expression.h"
#include "graphs/model/bounds.h"
#include "graphs/model/lookup.h"
#include "graphs/model/names.h"

#include <fmt/core.h>

namespace danbi::graphs {

namespace {

// Finds the parameter NAME, also by NAME_count.
template <class Named>
const Named *named_or_counted(const std::vector<Named> &params, std::string_view name)
{
    constexpr std::string_view suffix = "_count";
    if (const Named *param = find_name(params, name); param || !name.ends_with(suffix))
        return param;
    const Named *array = find_name(params, name.substr(0, name.size() - suffix.size()));
    return array && array->type.ends_with("[]") ? array : nullptr;
}

void for_each_term(const Expression &expression, const std::function<void(const Expression &)> &visit)
{
    visit(expression);
    for (const Expression &operand : expression.operands)
        for_each_term(operand, visit);
}

std::string term_fault(const PackKernel &kernel, const Expression &term)
{
    using Kind = Expression::Kind;
    if (term.kind == Kind::fact || term.kind == Kind::knows)
        return "it reads only parameters, so name one that follows the stream";
    if (term.kind == Kind::param && !named_or_counted(kernel.params, term.name))
        return fmt::format("the kernel has no parameter '{}'{}", term.name,
                           did_you_mean(nearest_name(term.name, names_in(kernel.params))));
    if (term.kind != Kind::compare || term.operands[0].kind != Kind::param)
        return {};
    const PackParam *compared = find_name(kernel.params, term.operands[0].name);
    const Value &text = term.operands[1].value;
    if (!compared || !text.is_string() || bounds_fault(*compared, text).empty())
        return {};
    return fmt::format("'{}' is never {}", compared->name, choice_text(text));
}

} // namespace

std::string applies_fault(const PackKernel &kernel, const PackParam &param)
{
    std::string fault;
    if (param.applies.empty())
        return fault;
    if (const auto condition = parse_expression(param.applies, fault))
        for_each_term(*condition, [&](const Expression &term) {
            if (fault.empty())
                fault = term_fault(kernel, term);
        });
    return fault;
}

bool applies(const PackParam &param, const std::vector<Setting> &settings)
{
    std::string fault;
    const auto condition = param.applies.empty() ? std::nullopt : parse_expression(param.applies, fault);
    if (!condition)
        return true;
    const auto value_of = [&](const std::string &name) {
        const Setting *setting = named_or_counted(settings, name);
        if (!setting || setting->name == name)
            return setting ? setting->value : Value();
        return setting->value.is_array() ? Value(setting->value.items().size()) : Value();
    };
    const Value result = evaluate(*condition, value_of, fault);
    return result.is_bool() ? result.boolean() : !result.is_number() || result.real() != 0;
}

std::vector<std::string> deciding_params(const PackKernel &kernel, const PackParam &param)
{
    std::vector<std::string> names;
    std::string fault;
    if (const auto condition = parse_expression(param.applies, fault))
        for_each_term(*condition, [&](const Expression &term) {
            const PackParam *read =
                term.kind == Expression::Kind::param ? named_or_counted(kernel.params, term.name) : nullptr;
            if (read && std::ranges::count(names, read->name) == 0)
                names.push_back(read->name);
        });
    return names;
}

} // namespace danbi::graphs
