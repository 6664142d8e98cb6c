// Binds what a file says of streams: the keys of ports and of a graph's inputs, and parameters that follow.
#include "graphs/analysis/draft.h"

#include "graphs/analysis/references.h"
#include "graphs/model/names.h"
#include "graphs/model/reference.h"
#include "runtime/src/base/stream_rules.h"

#include <fmt/core.h>

#include <utility>

namespace danbi::graphs {

namespace {

using streams::Property;

// A number that a graph spells out becomes the plan's parameter `flat_name`, so changing it compiles nothing.
void bind_fact(const Scope &scope, const Bindings &params, const Value &value, Property property,
               const Subject &subject, const std::string &flat_name, std::vector<PlanFact> &facts)
{
    if (value.is_none())
        return;
    const std::string type = streams::is_frequency(property) ? "f64" : "i64";
    Bound bound;
    if (const auto reference = reference_in(value))
        bound = bind_arithmetic(scope, params, *reference, type, subject);
    else if (!flat_name.empty() || !literal_fault(scope, value, type).empty())
        bound = bind_literal(scope, value, type, flat_name, subject);
    else
        bound = {{.value = type == "f64" ? Value(value.real()) : Value(value.integer()), .type = type},
                 value};
    if (const std::string fault = streams::sign_fault(property, bound.value.real()); !fault.empty()) {
        scope.error(subject.site, fmt::format("{}: it {}", subject.name, fault));
        bound = {};
    }
    facts.push_back(
        {property, unless_unknown(scope, std::move(bound.expression), 0, property == Property::channels)});
}

// The first read of an input's description, or null.
const Expression *first_fact(const Expression &expression)
{
    if (expression.kind == Expression::Kind::fact || expression.kind == Expression::Kind::knows)
        return &expression;
    for (const Expression &operand : expression.operands)
        if (const Expression *found = first_fact(operand))
            return found;
    return nullptr;
}

// `typed` is what the graph gives the parameter, if `is_given`.
Bound bind_follower(Draft &draft, const PackParam &param, const Bindings &params, Bound typed)
{
    const Scope &scope = draft.scope();
    const bool is_given = find_name(draft.kernel.params, param.name);
    const auto *property = std::ranges::find(streams::properties, param.name, streams::key_of);
    if (is_given && (property == streams::properties.end() || typed.type().empty()))
        return typed;

    const Subject subject{draft.at("params"),
                          fmt::format("parameter '{}' of '{}'", param.name, draft.kernel.name), &draft};
    Bound followed = bind_arithmetic(scope, params, param.follows, param.type, subject);
    if (followed.type().empty())
        return {};
    const Expression *fact = first_fact(followed.expression);
    const std::string port = fact ? fact->name : "";
    if (!param.value.is_none())
        followed.expression = unless_unknown(scope, std::move(followed.expression), param.value,
                                             param.name == "channels" || fact == &followed.expression);
    if (!is_given)
        return followed;
    if (port.empty())
        return typed;

    // A value that is computed from the stream comes back through it, since it would else be applied twice.
    draft.typed.push_back({port, {*property, typed.expression}});
    if (reads_streams(typed.expression))
        return followed;
    const Expression zero{.value = param.type == "f64" ? Value(0.0) : Value(0), .type = param.type};
    Expression is_set{
        .kind = Expression::Kind::compare, .name = "!=", .operands = {typed.expression, zero}, .type = "i64"};
    return {choice(std::move(is_set), std::move(typed.expression), std::move(followed.expression)),
            typed.value.real() != 0 ? typed.value : Value()};
}

class InputTies {
public:
    explicit InputTies(Draft &draft) : draft_(draft) {}

    // Reports an input that is not there, such as the fifth of a group of two.
    std::optional<std::size_t> find(const std::string &name, const Site &site) const
    {
        const std::vector<PlanField> &inputs = draft_.function.inputs;
        if (const PlanField *input = find_name(inputs, name))
            return static_cast<std::size_t>(input - inputs.data());
        draft_.scope().error(site, fmt::format("'{}' has no input '{}'", draft_.kernel.name, name));
        return {};
    }

    void check(const Expression &expression) const
    {
        if (expression.kind == Expression::Kind::fact || expression.kind == Expression::Kind::knows)
            if (checked_.insert(expression.name).second)
                find(expression.name, draft_.at("params"));
        for (const Expression &operand : expression.operands)
            check(operand);
    }

    void check(const std::vector<PlanRates> &ports) const
    {
        for (const PlanRates &port : ports) {
            for (const auto *count : {&port.pop, &port.peek, &port.push, &port.pad_before, &port.pad_after,
                                      &port.max_channels, &port.gathers})
                if (*count)
                    check(**count);
            for (const PlanFact &fact : port.facts)
                check(fact.value);
        }
    }

private:
    Draft &draft_;
    mutable std::set<std::string> checked_;
};

// Values that are computed from the stream differ from it on purpose, so they make a claim that never warns.
void add_claims(Draft &draft, const InputTies &ties)
{
    std::vector<PlanClaim> &claims = draft.planned.claims;
    for (const bool is_computed : {false, true}) {
        const std::string source = is_computed ? "" : "its parameters";
        for (const Draft::Typed &typed : draft.typed) {
            const auto input = reads_streams(typed.fact.value) == is_computed
                                   ? ties.find(typed.port, draft.at("params"))
                                   : std::nullopt;
            if (!input)
                continue;
            ties.check(typed.fact.value);
            if (claims.empty() || claims.back().input != *input || claims.back().source != source)
                claims.push_back({*input, {}, source});
            claims.back().facts.push_back(typed.fact);
        }
    }
}

} // namespace

std::string Draft::input_named(const std::string &name, std::string &fault) const
{
    if (library) {
        if (const PackPort *port = find_name(library->inputs, name))
            return port->count.is_none() ? name : name + std::to_string(port_number);
        if (const PackPort *port = library->find_port(name); port && find_id(library->inputs, port->id))
            return name;
    } else if (find_name(kernel.inputs, name)) {
        return name;
    }
    const auto names = library ? names_in(library->inputs) : names_in(kernel.inputs);
    fault = fmt::format("'{}' has no input '{}'{}", kernel.name, name,
                        names.empty() ? "" : "; it has " + listed(names));
    return {};
}

void add_library_params(Draft &draft, Bindings &params)
{
    const std::vector<PackParam> &declared = draft.library->params;
    std::vector<Bound> bounds;
    bounds.reserve(declared.size());
    const auto publish = [&](const std::string &name, const Bound &bound) {
        params[name] =
            reads_streams(bound.expression)
                ? Bound{{.kind = Expression::Kind::settled, .name = name, .type = bound.type()}, bound.value}
                : bound;
    };
    // A follower may name only earlier ones, so each is out of sight until its turn.
    for (const PackParam &param : declared) {
        const Bound &bound = bounds.emplace_back(params.at(param.name));
        if (!param.follows.empty())
            params.erase(param.name);
        else if (reads_streams(bound.expression))
            publish(param.name, bound);
    }
    for (std::size_t i = 0; i < declared.size(); ++i) {
        if (!declared[i].follows.empty()) {
            bounds[i] = bind_follower(draft, declared[i], params, std::move(bounds[i]));
            if (declared[i].live && !find_name(draft.kernel.params, declared[i].name))
                draft.declare(declared[i], bounds[i]);
            publish(declared[i].name, bounds[i]);
        }
        draft.add_param(declared[i].name, std::move(bounds[i]));
    }
    for (std::size_t i = 0; i < declared.size(); ++i) {
        if (declared[i].frequency.empty())
            continue;
        const Subject subject{draft.at("params"),
                              fmt::format("parameter '{}' of '{}'", declared[i].name, draft.kernel.name),
                              &draft};
        const std::string text = fmt::format("sample_rate > 0 ? 0.0 : ({})", declared[i].frequency);
        if (Bound bound = bind_arithmetic(draft.scope(), params, text, "f64", subject); !bound.type().empty())
            draft.planned.frequencies.push_back({i, std::move(bound.expression)});
    }
}

void bind_stream_keys(Draft &draft, const Port &port, const Bindings &params, bool is_input,
                      PlanRates &planned)
{
    const Scope &scope = draft.scope();
    const auto subject = [&](std::string_view key) {
        return Subject{draft.library ? draft.at("params") : Site{&draft.kernel, &port, key, port.name},
                       fmt::format("{} of '{}.{}'", key, draft.kernel.name, port.name), &draft};
    };
    const auto belongs = [&](std::string_view key, bool is_set, bool to_inputs) {
        if (is_set && to_inputs != is_input)
            scope.error(subject(key).site,
                        fmt::format("'{}.{}' is an {}, and only an {} takes '{}'", draft.kernel.name,
                                    port.name, is_input ? "input" : "output", is_input ? "output" : "input",
                                    key));
        return is_set && to_inputs == is_input;
    };
    for (const auto &[key, value, least, count] :
         {std::tuple{"pad_before", &port.pad_before, 0, &planned.pad_before},
          {"pad_after", &port.pad_after, 0, &planned.pad_after},
          {"max_channels", &port.max_channels, 1, &planned.max_channels}})
        if (belongs(key, !value->is_none(), true))
            *count = bind_count(scope, params, *value, least, subject(key)).expression;
    for (const auto &[property, value] : {std::pair{Property::channels, &port.channels},
                                          {Property::sample_rate, &port.sample_rate},
                                          {Property::centre_frequency, &port.centre_frequency},
                                          {Property::width, &port.width},
                                          {Property::height, &port.height}})
        if (const std::string_view key = streams::key_of(property); belongs(key, !value->is_none(), false))
            bind_fact(scope, params, *value, property, subject(key),
                      draft.library ? "" : fmt::format("{}.{}.{}", draft.planned.name, port.name, key),
                      planned.facts);

    planned.described = belongs("described", port.described, false);
    if (planned.described && draft.function.form == Form::paper)
        scope.error(
            subject("described").site,
            fmt::format("'{}' is in the paper's style, so it cannot call danbi_describe", draft.kernel.name));
    if (const PackPort *own = draft.library ? draft.library->find_port(port.name) : nullptr) {
        planned.deals = belongs("deals", own->deals, false);
        if (belongs("gathers", !own->gathers.is_none(), false))
            planned.gathers = bind_count(scope, params, own->gathers, 0, subject("gathers")).expression;
        if ((planned.deals || planned.gathers) && (port.like.empty() || draft.function.form != Form::block))
            scope.error(subject("like").site,
                        fmt::format("'{}.{}' deals or gathers, so it needs 'like' and 'push'",
                                    draft.kernel.name, port.name));
    }
    if (port.like.empty())
        return;
    // Each input of a group agrees with the group's first.
    const std::size_t number = std::exchange(draft.port_number, is_input ? 0 : draft.port_number);
    std::string fault;
    const std::string like = draft.input_named(port.like, fault);
    draft.port_number = number;
    const Subject about = subject("like");
    if (fault.empty())
        draft.likenesses.push_back(
            {about.site, like, (is_input ? draft.planned.inputs : draft.planned.outputs).size(), is_input});
    else
        scope.error(about.site, fmt::format("{}: {}", about.name, fault));
}

void tie_to_inputs(Draft &draft)
{
    PlanKernel &planned = draft.planned;
    const InputTies ties(draft);
    for (const Draft::Likeness &each : draft.likenesses)
        (each.is_input ? planned.inputs : planned.outputs)[each.port].like = ties.find(each.like, each.site);
    add_claims(draft, ties);
    ties.check(planned.inputs);
    ties.check(planned.outputs);
    for (const Expression &param : planned.params)
        ties.check(param);
    for (const PlanFrequency &frequency : planned.frequencies)
        ties.check(frequency.value);
    if (planned.firings)
        ties.check(*planned.firings);

    const std::string &mismatch = draft.kernel.mismatch;
    planned.mismatch_warns = mismatch == "warn";
    if (!mismatch.empty() && mismatch != "error" && mismatch != "warn")
        draft.scope().error(draft.at("mismatch"),
                            fmt::format("'mismatch' must be \"error\" or \"warn\", not \"{}\"", mismatch));
}

void claim_for_input(const Sheet &sheet, const GraphInput &input, Pin &pin)
{
    const Scope &scope = sheet.scope;
    PlanClaim claim{.source = fmt::format("the input '{}' of {}", input.name,
                                          scope.path.empty() ? "the graph" : '\'' + scope.path + '\'')};
    for (const auto &[property, value] :
         {std::pair{Property::channels, &input.channels}, {Property::sample_rate, &input.sample_rate}}) {
        const std::string_view key = streams::key_of(property);
        bind_fact(scope, sheet.params, *value, property,
                  {{&input, nullptr, key}, fmt::format("{} of the input '{}'", key, input.name)},
                  scope.flat_name(fmt::format("(input).{}.{}", input.name, key)), claim.facts);
    }
    if (claim.facts.empty())
        return;
    for (Route &route : pin.routes) {
        scope.count_pins(claim.facts.size());
        route.claims.insert(route.claims.begin(), claim);
        claim.source.clear(); // One warning is enough, however many kernels the input feeds.
    }
}

void plan_claims(Plan &plan, const Route &route)
{
    for (const PlanClaim &claim : route.claims)
        plan.kernels[route.kernel].outer_claims.emplace_back(claim).input = route.index;
}

} // namespace danbi::graphs
