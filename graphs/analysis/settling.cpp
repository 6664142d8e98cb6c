// The steps and their order are those of codegen/settle_function.cpp. Whatever is faulty, or waits for the
// run, counts as late, so that it causes no further problems downstream.
#include "graphs/analysis/settling.h"

#include "graphs/analysis/remedies.h"
#include "graphs/analysis/settling_steps.h"
#include "graphs/file/pack_faults.h"

#include <fmt/core.h>

namespace danbi::graphs {

namespace {

streams::Fact fact_from(const Value &value)
{
    return value.is_number() ? streams::Fact::of(value.real()) : streams::Fact::late();
}

streams::Fact fact_from(std::optional<std::int64_t> count)
{
    return fact_from(count ? Value(*count) : Value());
}

} // namespace

class Settler::Pass {
    using Fact = streams::Fact;
    using Property = streams::Property;
    using Stream = streams::Stream;

public:
    Pass(Settler &settler, std::size_t index, const std::vector<Arrival> &arrivals)
        : settler_(settler),
          index_(index),
          arrivals_(arrivals),
          home_(settler.run_.homes[index]),
          kernel_(settler.run_.plan.kernels[index]),
          function_(settler.run_.plan.functions[kernel_.function])
    {}

    SettledKernel run()
    {
        result_.inputs.resize(kernel_.inputs.size());
        result_.outputs.resize(kernel_.outputs.size(), {.traced = {Stream::late()}});
        // Kernels that share a function and disagree on it have been reported.
        if (function_.inputs.size() != kernel_.inputs.size() ||
            function_.outputs.size() != kernel_.outputs.size() ||
            function_.params.size() != kernel_.params.size())
            return std::move(result_);

        for (const Arrival &arrival : arrivals_)
            seen_.push_back(arrival.traced.stream);
        apply(kernel_.outer_claims);
        for (std::size_t i = 0; i < seen_.size(); ++i)
            result_.inputs[i].traced.stream = seen_[i];
        const std::vector<Agreement> agreements = agreements_of(kernel_);
        agree(agreements, false);
        apply(kernel_.claims);
        settle_params();
        limit_frequencies();
        settle_counts();
        agree(agreements, true);
        for (std::size_t i = 0; i < kernel_.outputs.size(); ++i)
            describe(i);
        return std::move(result_);
    }

private:
    // A parameter's value, and the kernel whose fact it came from.
    struct Computed {
        Value value;
        std::optional<std::size_t> origin;
    };

    Site params_site() const { return {home_.kernel, nullptr, "params"}; }

    void report(const Scope &scope, Problem problem)
    {
        problem.is_told_by_program = problem.severity == Severity::warning;
        if (settler_.reported_.emplace(index_, problem.message).second)
            scope.report(std::move(problem));
    }

    void refuse(const Site &site, const std::string &subject, const std::string &fault)
    {
        report(*home_.scope, problem_at(site, Severity::error, subject + ": " + fault));
    }

    std::size_t origin_of(Property property, Fact fact) const
    {
        for (const Arrival &arrival : arrivals_)
            if (arrival.edge && arrival.traced.stream[property] == fact)
                return arrival.traced.origins[static_cast<std::size_t>(property)];
        return index_;
    }

    Value read_fact(const Expression &leaf, std::optional<std::size_t> &origin, std::string &fault) const
    {
        const PlanField *port = find_name(function_.inputs, leaf.name);
        const Fact fact = port ? seen_[port - function_.inputs.data()][leaf.property] : Fact::late();
        if (!origin && !fact.is_unknown())
            origin = origin_of(leaf.property, fact);
        if (fact.is_late())
            return {};
        if (leaf.kind == Expression::Kind::knows)
            return std::int64_t{fact.is_known()};
        if (fact.is_known())
            return leaf.type == "f64" ? Value(fact.value)
                                      : Value(static_cast<std::int64_t>(std::fmin(fact.value, 0x1p62)));
        if (leaf.property == Property::channels)
            return 1;
        fault = "it " + streams::unknown_text(leaf.name, leaf.property);
        return {};
    }

    Computed compute(const Expression &expression, std::string &fault) const
    {
        Computed computed;
        const auto leaf = [&](const Expression &node, std::string &leaf_fault) {
            if (node.kind == Expression::Kind::fact || node.kind == Expression::Kind::knows)
                return read_fact(node, computed.origin, leaf_fault);
            if (node.kind != Expression::Kind::settled)
                return settler_.value_of(node);
            const auto found = params_.find(node.name);
            if (found != params_.end() && !computed.origin)
                computed.origin = found->second.origin;
            return found == params_.end() ? Value() : found->second.value;
        };
        computed.value = evaluate(expression, leaf, fault);
        return computed;
    }

    // A problem with a stream stands at its queue, where there is one.
    void report_stream(std::size_t input, Severity severity, const streams::Mismatch &mismatch)
    {
        const Edge *edge = arrivals_[input].edge;
        const std::string &port = function_.inputs[input].name;
        const Site site = edge ? Site{edge->queue, nullptr, "to"} : Site{home_.kernel, nullptr, {}, port};
        Problem problem = problem_at(site, severity, fmt::format("'{}' {}", kernel_.name, mismatch.text));
        if (edge)
            problem.insertion = remedy_for(mismatch, *edge, function_.inputs[input].type);
        if (problem.insertion)
            problem.fix = problem.insertion->fix();
        report(edge ? *edge->scope : *home_.scope, std::move(problem));
    }

    void report_mismatch(std::size_t input, const streams::Mismatch &mismatch)
    {
        report_stream(input, kernel_.mismatch_warns ? Severity::warning : Severity::error, mismatch);
        has_mismatch_ = !kernel_.mismatch_warns;
    }

    void apply(const std::vector<PlanClaim> &claims)
    {
        for (const PlanClaim &claim : claims) {
            Stream typed;
            for (const PlanFact &fact : claim.facts) {
                std::string fault;
                typed[fact.property] = fact_from(compute(fact.value, fault).value);
                if (!fault.empty())
                    refuse(params_site(), param_subject(std::string(streams::key_of(fact.property))), fault);
            }
            const std::string warning =
                streams::claim(seen_[claim.input], typed, function_.inputs[claim.input].name, claim.source);
            if (warning.empty())
                continue;
            if (&claims == &kernel_.outer_claims)
                report_stream(claim.input, Severity::warning, {warning});
            else
                report(*home_.scope, problem_at(params_site(), Severity::warning,
                                                fmt::format("'{}' {}", kernel_.name, warning),
                                                following_fix(*home_.kernel, claim)));
        }
    }

    void agree(const std::vector<Agreement> &agreements, bool weighs_pops)
    {
        for (const Agreement &agreement : agreements) {
            if (agreement.weighs_pops != weighs_pops)
                continue;
            std::vector<streams::Combined> combined;
            combined.reserve(agreement.inputs.size());
            for (const std::size_t input : agreement.inputs)
                combined.push_back({function_.inputs[input].name, seen_[input],
                                    weighs_pops ? fact_from(result_.inputs[input].pop) : Fact::of(1)});
            if (std::ranges::any_of(combined, &Fact::is_late, &streams::Combined::pop)) {
                for (streams::Combined &each : combined)
                    std::ranges::replace(each.stream.facts, Fact{}, Fact::late());
            } else if (const auto mismatch = streams::agree(combined)) {
                report_mismatch(agreement.inputs[mismatch->input], *mismatch);
            }
            for (std::size_t i = 0; i < combined.size(); ++i)
                seen_[agreement.inputs[i]] = combined[i].stream;
        }
    }

    std::string param_subject(const std::string &name) const
    {
        return fmt::format("parameter '{}' of '{}'", name, home_.kernel->name);
    }

    void settle_param(std::size_t index)
    {
        const std::string &name = function_.params[index].name;
        std::string fault;
        Computed computed = compute(kernel_.params[index], fault);
        if (fault.empty() && home_.library)
            fault = limit_fault(home_.library->params[index], computed.value);
        if (!fault.empty()) {
            refuse({home_.kernel, find_name(home_.kernel->params, name), "params"}, param_subject(name),
                   fault);
            computed.value = {};
        }
        params_[name] = std::move(computed);
    }

    void settle_params()
    {
        for (const std::size_t index : settled_params_of(kernel_))
            settle_param(index);
        for (std::size_t i = 0; home_.library && i < kernel_.params.size(); ++i) {
            const PackParam &param = home_.library->params[i];
            if (param.follows.empty() || find_name(home_.kernel->params, param.name))
                continue;
            if (!params_.contains(param.name))
                settle_param(i);
            const auto &[value, origin] = params_.at(param.name);
            result_.inherited.push_back(
                {param.name, value, origin ? settler_.run_.plan.kernels[*origin].name : ""});
        }
        if (home_.library && !home_.scope->card)
            for (const auto &[name, computed] : params_)
                result_.params.push_back({name, computed.value});
    }

    void limit_frequencies()
    {
        for (const auto &[param, expression] : kernel_.frequencies) {
            const std::string &name = function_.params[param].name;
            const Site site{home_.kernel, find_name(home_.kernel->params, name), "params"};
            std::string fault;
            const Value value = compute(kernel_.params[param], fault).value;
            const Value frequency = compute(expression, fault).value;
            if (!value.is_number() || !frequency.is_number())
                continue;
            if (fault = streams::unit_fault(name, value.real(), frequency.real()); !fault.empty())
                return report(*home_.scope,
                              problem_at(site, Severity::error, fmt::format("'{}' {}", kernel_.name, fault)));
        }
    }

    void refuse_key(bool is_input, std::size_t index, std::string_view key, const std::string &fault)
    {
        const std::string &port = (is_input ? function_.inputs : function_.outputs)[index].name;
        const Port *own = find_name(is_input ? home_.kernel->inputs : home_.kernel->outputs, port);
        refuse({home_.kernel, own, own ? key : "params", port},
               fmt::format("{} of '{}.{}'", key, home_.kernel->name, port), fault);
    }

    std::optional<std::int64_t> count(const Expression &expression, std::int64_t least,
                                      std::string &fault) const
    {
        const Value value = compute(expression, fault).value;
        if (value.is_integer() && value.integer() < least)
            fault = fmt::format("it must be at least {}, not {}", least, value.integer());
        return value.is_integer() && fault.empty() ? std::optional(value.integer()) : std::nullopt;
    }

    std::optional<std::int64_t> port_count(const std::optional<Expression> &expression, std::int64_t least,
                                           bool is_input, std::size_t index, std::string_view key)
    {
        std::string fault;
        const auto value = expression ? count(*expression, least, fault) : std::nullopt;
        if (!fault.empty())
            refuse_key(is_input, index, key, fault);
        return value;
    }

    void settle_input(std::size_t i)
    {
        const PlanRates &port = kernel_.inputs[i];
        SettledPort &settled = result_.inputs[i];
        if (const auto most = port_count(port.max_channels, 1, true, i, "max_channels"))
            if (const auto mismatch = streams::too_many_channels(seen_[i], function_.inputs[i].name,
                                                                 static_cast<double>(*most)))
                report_mismatch(i, *mismatch);
        settled.pop = port_count(port.pop, 1, true, i, "pop");
        settled.peek = port.peek == port.pop ? settled.pop : port_count(port.peek, 1, true, i, "peek");
        if (settled.pop && settled.peek && *settled.peek < *settled.pop &&
            (reads_streams(*port.pop) || reads_streams(*port.peek)))
            refuse_key(
                true, i, "peek",
                fmt::format("it is {}, which is less than its pop of {}", *settled.peek, *settled.pop));
        settled.pad_before = port.pad_before ? port_count(port.pad_before, 0, true, i, "pad_before") : 0;
        port_count(port.pad_after, 0, true, i, "pad_after");
    }

    void settle_counts()
    {
        for (std::size_t i = 0; i < kernel_.inputs.size(); ++i)
            settle_input(i);
        for (std::size_t i = 0; i < kernel_.outputs.size(); ++i)
            result_.outputs[i].push = port_count(kernel_.outputs[i].push, 1, false, i, "push");
        if (std::string fault; kernel_.firings && !count(*kernel_.firings, 0, fault) && !fault.empty())
            refuse({home_.kernel, nullptr, "firings"}, fmt::format("firings of '{}'", home_.kernel->name),
                   fault);
    }

    Stream derived(std::size_t output) const
    {
        const PlanRates &port = kernel_.outputs[output];
        const auto through = [&](std::size_t input, auto rule) {
            if (keeps_pace(kernel_.inputs[input], port))
                return seen_[input];
            return rule(seen_[input], fact_from(result_.inputs[input].pop),
                        fact_from(result_.outputs[output].push));
        };
        if (port.like)
            return through(*port.like, streams::regrouped);
        Stream stream;
        for (std::size_t input = 0; input < carriers_of(kernel_, function_) && stream.is_unknown(); ++input)
            stream = through(input, streams::carried);
        return stream;
    }

    void describe(std::size_t output)
    {
        const PlanRates &port = kernel_.outputs[output];
        Stream stream = derived(output);
        for (const PlanFact &stated : port.facts) {
            std::string fault;
            const Value value = compute(stated.value, fault).value;
            if (const std::string sign = streams::sign_fault(stated.property, value.real()); !sign.empty())
                fault = "it " + sign;
            if (!fault.empty())
                refuse_key(false, output, streams::key_of(stated.property), fault);
            const Fact fact = fault.empty() ? fact_from(value) : Fact::late();
            if (stated.property == Property::channels && function_.form == Form::block)
                streams::reframe(stream, fact);
            stream[stated.property] = fact;
        }
        if (port.like) {
            const Fact pop = fact_from(result_.inputs[*port.like].pop);
            const Fact push = fact_from(result_.outputs[output].push);
            if (port.deals)
                streams::deal(seen_[*port.like], stream, pop, push);
            const auto gathers = port_count(port.gathers, 0, false, output, "gathers");
            if (port.gathers && gathers != 0)
                streams::gather(seen_[*port.like], stream, gathers ? pop : Fact::late(), push);
        }

        TracedStream &traced = result_.outputs[output].traced;
        traced.stream = port.described || has_mismatch_ ? Stream::late() : stream;
        if (const auto &found = settler_.run_.context.found;
            settler_.takes_found && port.described && !has_mismatch_)
            if (const auto entry = found.find(kernel_.name + '.' + function_.outputs[output].name);
                entry != found.end())
                traced.stream = entry->second;
        for (const Property property : streams::properties)
            traced.origins[static_cast<std::size_t>(property)] =
                port.described ? index_ : origin_of(property, traced.stream[property]);
    }

    Settler &settler_;
    std::size_t index_;
    const std::vector<Arrival> &arrivals_;
    const KernelHome &home_;
    const PlanKernel &kernel_;
    const PlanFunction &function_;
    std::vector<Stream> seen_; // the inputs, as the kernel sees them so far
    std::map<std::string, Computed> params_;
    bool has_mismatch_ = false;
    SettledKernel result_;
};

Value Settler::value_of(const Expression &leaf)
{
    if (params_.empty() && buffers_.empty()) {
        params_.reserve(run_.plan.params.size());
        for (const PlanParam &param : run_.plan.params)
            params_.emplace(param.name, &param.value);
        for (const auto &[name, value] : run_.overridden)
            params_[name] = &value;
        for (const PlanBuffer &buffer : run_.plan.buffers)
            buffers_.emplace(buffer.name, &buffer.values);
    }
    const auto &values = leaf.kind == Expression::Kind::buffer_count ? buffers_ : params_;
    const auto found = values.find(leaf.name);
    const Value value = found == values.end() ? Value() : *found->second;
    if (leaf.kind != Expression::Kind::param)
        return value.is_array() ? Value(value.items().size()) : Value();
    return leaf.type == "f64" && value.is_integer() ? Value(value.real()) : value;
}

SettledKernel Settler::settle(std::size_t kernel, const std::vector<Arrival> &arrivals)
{
    return Pass(*this, kernel, arrivals).run();
}

} // namespace danbi::graphs
