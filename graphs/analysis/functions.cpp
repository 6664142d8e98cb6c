// Kernels that share a function must agree on its struct.
#include "graphs/analysis/draft.h"

#include "graphs/file/value_text.h"

#include <fmt/core.h>

#include <unordered_set>

namespace danbi::graphs {

namespace {

using Fields = std::vector<PlanField>;

std::string text_of(const Fields &fields)
{
    std::string text;
    for (const PlanField &field : fields)
        text += fmt::format("{}{}: {}", text.empty() ? "" : ", ", field.name, field.type);
    return fields.empty() ? "none" : '(' + text + ')';
}

// A field with no type has been reported already.
bool agree(const Fields &a, const Fields &b)
{
    return std::ranges::equal(a, b, [](const PlanField &x, const PlanField &y) {
        return x.name == y.name && (x.type == y.type || x.type.empty() || y.type.empty());
    });
}

// The keys of a table may come in any order, so this puts `fields`, and `values` with them, in the
// function's.
template <class T>
void reorder(Fields &fields, std::vector<T> &values, const Fields &order)
{
    for (std::size_t i = 0; i < std::min(order.size(), fields.size()); ++i) {
        const auto found = std::ranges::find(fields.begin() + static_cast<std::ptrdiff_t>(i), fields.end(),
                                             order[i].name, &PlanField::name);
        if (found == fields.end())
            return;
        std::swap(values[i], values[static_cast<std::size_t>(found - fields.begin())]);
        std::swap(fields[i], *found);
    }
}

std::string_view name_of(Form form)
{
    return form == Form::block     ? "a block kernel"
           : form == Form::dynamic ? "dynamic"
                                   : "in the paper's style";
}

void check_agreement(Draft &draft, const PlanFunction &shared, const std::string &first_user)
{
    PlanFunction &own = draft.function;
    reorder(own.params, draft.planned.params, shared.params);
    reorder(own.buffers, draft.planned.buffers, shared.buffers);
    const auto refuse = [&](std::string_view key, const std::string &difference) {
        draft.scope().error(draft.at(key), fmt::format("'{}' shares the function '{}' with '{}', but {}",
                                                       draft.kernel.name, own.name, first_user, difference));
    };
    for (const auto &[key, fields] : {std::pair{"inputs", &PlanFunction::inputs},
                                      {"outputs", &PlanFunction::outputs},
                                      {"params", &PlanFunction::params},
                                      {"buffers", &PlanFunction::buffers}})
        if (!agree(own.*fields, shared.*fields))
            return refuse(key, fmt::format("its {} are {}, not {}", key, text_of(own.*fields),
                                           text_of(shared.*fields)));
    if (own.form != shared.form)
        refuse("function", fmt::format("it is {}, not {}", name_of(own.form), name_of(shared.form)));
}

// The header of a function declares these beside the records.
void check_record_names(const Scope &top, const PlanFunction &function)
{
    const auto check = [&](const std::string &suffix) {
        const std::string name = function.name + '_' + suffix;
        if (top.run.record_sizes.contains(name))
            top.error({find_name(top.graph().records, name), nullptr, "name"},
                      fmt::format("the type '{}' has a name that {}.gen.h needs", name, function.name));
    };
    for (const char *suffix : {"kernel", "fire", "init", "finish"})
        check(suffix);
    if (!function.live_params.empty()) {
        check("change");
        check("check_change");
    }
    for (const Fields *ports : {&function.inputs, &function.outputs}) {
        for (const PlanField &port : *ports) {
            check(port.name + "_item");
            check(port.name + "_port");
        }
    }
}

} // namespace

void share_function(Draft &draft)
{
    Unfolding &run = draft.scope().run;
    const std::string &file = draft.card.interface.file;
    std::string key = draft.function.name + ' ' + draft.function.item_type + ' ' + file;
    for (const PlanConstant &constant : draft.function.constants)
        append_flat(key += ' ' + constant.name + '=', constant.value);
    const auto [found, is_new] =
        run.functions.try_emplace(std::move(key), FunctionUse{run.plan.functions.size(), draft.planned.name});
    draft.planned.function = found->second.index;
    if (is_new) {
        draft.function.source = file;
        run.plan.functions.push_back(std::move(draft.function));
        return;
    }
    PlanFunction &shared = run.plan.functions[draft.planned.function];
    shared.parallel |= draft.function.parallel;
    for (const std::string &name : draft.function.live_params)
        if (std::ranges::count(shared.live_params, name) == 0)
            shared.live_params.push_back(name);
    if (!draft.library)
        check_agreement(draft, shared, found->second.kernel);
}

void name_functions(const Scope &top)
{
    std::vector<PlanFunction> &functions = top.run.plan.functions;
    std::unordered_set<std::string_view> taken;
    for (PlanFunction &function : functions) {
        if (function.pack.empty() && taken.insert(function.name).second)
            function.unique_name = function.name;
        if (!top.run.record_sizes.empty())
            check_record_names(top, function);
    }
    std::unordered_map<std::string, int> next_number;
    for (PlanFunction &function : functions) {
        if (!function.unique_name.empty())
            continue;
        const std::string wanted =
            function.name + (function.item_type.empty() ? "" : '_' + function.item_type);
        function.unique_name = wanted;
        for (int &number = next_number.try_emplace(wanted, 2).first->second;
             taken.contains(function.unique_name);)
            function.unique_name = fmt::format("{}_{}", wanted, number++);
        taken.insert(function.unique_name);
    }
}

} // namespace danbi::graphs
