#include "graphs/analysis/tunables.h"

#include "graphs/model/bounds.h"
#include "graphs/model/types.h"

#include <fmt/core.h>

#include <unordered_set>

namespace danbi::graphs {

namespace {

constexpr std::string_view for_lack_of_use = "no kernel uses it";

class Liveness {
public:
    explicit Liveness(Plan &plan) : plan_(plan)
    {
        for (Tunable &tunable : plan.tunables)
            named_.emplace(tunable.name, &tunable);
    }

    void find()
    {
        for (const PlanKernel &kernel : plan_.kernels)
            judge_uses(kernel);
        kernel_ = nullptr;
        for (const PlanQueue &queue : plan_.queues)
            fix(queue.capacity,
                [&] { return fmt::format("the capacity of the queue to '{}'", queue.to.text()); });
        fix(plan_.latency, [] { return "the latency"; });
        for (Tunable &tunable : plan_.tunables)
            if (tunable.is_live() && !used_.contains(&tunable))
                tunable.fixed_by = for_lack_of_use;
        for (PlanKernel &kernel : plan_.kernels)
            list_sources(kernel);
    }

    Tunable *lookup(const std::string &name) const
    {
        const auto found = named_.find(name);
        return found == named_.end() ? nullptr : found->second;
    }

private:
    using Kind = Expression::Kind;
    using Visit = std::function<void(Tunable &, bool only_length)>;

    // Visits the tunables that `node` is computed from. It is one of kernel_'s expressions, if that is set.
    void for_each_source(const Expression &node, const Visit &visit) const
    {
        const auto visit_named = [&](const std::string &name) {
            if (Tunable *tunable = lookup(name))
                visit(*tunable, node.kind == Kind::count && !element_type(tunable->type).empty());
        };
        if (node.kind == Kind::param || node.kind == Kind::count)
            visit_named(node.name);
        std::ranges::for_each(node.aliases, visit_named);
        for (const Expression &operand : node.operands)
            for_each_source(operand, visit);
        // The parameters that follow a stream may name each other many times over.
        if (node.kind == Kind::settled && kernel_ && entered_.insert(node.name).second) {
            const std::vector<PlanField> &fields = plan_.functions[kernel_->function].params;
            if (const PlanField *field = find_name(fields, node.name))
                for_each_source(kernel_->params[field - fields.data()], visit);
        }
    }

    void visit_sources(const Expression &expression, const Visit &visit) const
    {
        entered_.clear();
        for_each_source(expression, visit);
    }

    // `what` names the thing that the expression sets, which cannot change.
    void fix(const Expression &expression, const std::function<std::string()> &what)
    {
        visit_sources(expression, [&](Tunable &tunable, bool only_length) {
            if (only_length)
                tunable.keeps_length = true;
            else if (tunable.is_live())
                tunable.fixed_by = "it sets " + what();
        });
    }

    void fix(const std::optional<Expression> &expression, const std::function<std::string()> &what)
    {
        if (expression)
            fix(*expression, what);
    }

    // Of all that describes a stream, only its centre frequency may move.
    void judge_facts(const std::vector<PlanFact> &facts, const std::string &port)
    {
        for (const PlanFact &fact : facts) {
            if (fact.property == streams::Property::centre_frequency)
                live_uses_[kernel_].push_back(&fact.value);
            else
                fix(fact.value, [&] { return port_key(streams::key_of(fact.property), port); });
        }
    }

    std::string port_key(std::string_view key, const std::string &port) const
    {
        return fmt::format("{} of '{}.{}'", key, kernel_->name, port);
    }

    void judge_ports(const std::vector<PlanRates> &ports, const std::vector<PlanField> &fields)
    {
        for (std::size_t i = 0; i < ports.size(); ++i) {
            const PlanRates &port = ports[i];
            for (const auto &count : {std::pair{"pop", &port.pop},
                                      {"peek", &port.peek},
                                      {"push", &port.push},
                                      {"pad_before", &port.pad_before},
                                      {"pad_after", &port.pad_after},
                                      {"max_channels", &port.max_channels},
                                      {"gathers", &port.gathers}})
                fix(*count.second, [&] { return port_key(count.first, fields[i].name); });
            judge_facts(port.facts, fields[i].name);
        }
    }

    void judge_uses(const PlanKernel &kernel)
    {
        kernel_ = &kernel;
        const PlanFunction &function = plan_.functions[kernel.function];
        // Kernels that share a function and disagree on it have been reported.
        if (function.inputs.size() != kernel.inputs.size() ||
            function.outputs.size() != kernel.outputs.size() ||
            function.params.size() != kernel.params.size())
            return;
        for (std::size_t i = 0; i < kernel.params.size(); ++i) {
            const std::string &name = function.params[i].name;
            const Tunable *own = function.live_params.empty() ? nullptr : lookup(kernel.name + '.' + name);
            if (own && own->is_live())
                live_uses_[kernel_].push_back(&kernel.params[i]);
            else
                fix(kernel.params[i],
                    [&] { return fmt::format("'{}' of '{}', which is not live", name, kernel.name); });
        }
        judge_ports(kernel.inputs, function.inputs);
        judge_ports(kernel.outputs, function.outputs);
        for (const auto *claims : {&kernel.outer_claims, &kernel.claims})
            for (const PlanClaim &claim : *claims)
                judge_facts(claim.facts, function.inputs[claim.input].name);
        fix(kernel.firings, [&] { return fmt::format("the firings of '{}'", kernel.name); });
        for (const Expression *use : live_uses_[kernel_])
            visit_sources(*use, [&](const Tunable &tunable, bool) { used_.insert(&tunable); });
    }

    std::vector<std::string> live_sources(const Expression &expression) const
    {
        std::vector<std::string> names;
        visit_sources(expression, [&](const Tunable &tunable, bool) {
            if (tunable.is_live() && std::ranges::count(names, tunable.name) == 0)
                names.push_back(tunable.name);
        });
        return names;
    }

    void note_what_aliases_follow(const Expression &node)
    {
        for (const Expression &operand : node.operands)
            note_what_aliases_follow(operand);
        for (auto alias = node.aliases.begin(); alias != node.aliases.end(); ++alias) {
            Tunable &tunable = *lookup(*alias);
            if (!tunable.is_live() || !tunable.follows.empty())
                continue;
            tunable.follows = live_sources(node);
            std::erase_if(tunable.follows, [&](const std::string &name) {
                return std::find(alias, node.aliases.end(), name) != node.aliases.end();
            });
        }
    }

    void list_sources(PlanKernel &kernel)
    {
        kernel_ = &kernel;
        for (const Expression *use : live_uses_[kernel_]) {
            note_what_aliases_follow(*use);
            for (std::string &name : live_sources(*use))
                if (std::ranges::count(kernel.tuned_by, name) == 0)
                    kernel.tuned_by.push_back(std::move(name));
        }
    }

    Plan &plan_;
    std::unordered_map<std::string_view, Tunable *> named_;
    std::unordered_map<const PlanKernel *, std::vector<const Expression *>> live_uses_;
    std::unordered_set<const Tunable *> used_;
    const PlanKernel *kernel_ = nullptr;
    mutable std::set<std::string_view> entered_;
};

} // namespace

bool check_bounds(const Scope &scope, const Param &param, const std::string &type, const Value &value,
                  const Subject &subject)
{
    auto [key, fault] = faulty_bound(param, type);
    if (fault.empty())
        fault = bounds_fault(param, value);
    // A kernel's parameters are all one field of the inspector.
    const bool has_own_field = !key.empty() && !subject.site.part;
    if (!fault.empty())
        scope.error(has_own_field ? subject.site.at(key) : subject.site, subject.name + ": " + fault);
    return fault.empty();
}

void declare_tunable(const Scope &scope, const std::string &flat_name, const Param &param, Bound &bound,
                     std::string fixed_by)
{
    if (bound.type().empty())
        return;
    Expression &expression = bound.expression;
    const bool is_derived = expression.kind != Expression::Kind::param || expression.name != flat_name;
    if (is_derived)
        expression.aliases.push_back(flat_name);
    scope.run.plan.tunables.push_back(
        {param, flat_name, bound.type(), bound.value, param.note, std::move(fixed_by), false, is_derived});
    if (param.live && find_id(scope.graph().params, param.id))
        expect_live(scope, {&param, nullptr, "live"}, flat_name);
}

void expect_live(const Scope &scope, const Site &site, const std::string &flat_name)
{
    scope.run.expected_live.emplace_back(&scope, site, flat_name);
}

void find_live_tunables(Unfolding &run)
{
    if (run.plan.tunables.empty() && run.expected_live.empty())
        return;
    Liveness liveness(run.plan);
    liveness.find();
    if (run.has_errors) // A use that is invalid may be missing.
        return;
    for (const auto &[scope, site, name] : run.expected_live)
        if (const Tunable *tunable = liveness.lookup(name);
            !tunable || (!tunable->is_live() && tunable->fixed_by != for_lack_of_use))
            scope->error(site,
                         fmt::format("'{}' cannot be live: {}", name,
                                     tunable ? tunable->fixed_by : "its kernel does not declare it live"));
}

} // namespace danbi::graphs
