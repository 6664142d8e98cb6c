// A kernel's ports: their names, types and rates.
#include "graphs/analysis/draft.h"

#include "graphs/analysis/records.h"
#include "graphs/model/names.h"
#include "graphs/model/uses.h"

#include <fmt/core.h>

namespace danbi::graphs {

namespace {

Fix port_fix(const Kernel &kernel, const Port &port, std::string title, void (*edit)(Port &))
{
    return fix_in(&Graph::kernels, kernel.id, std::move(title), [id = port.id, edit](Kernel &edited) {
        for_each_port(edited, [&](Port &each) {
            if (each.id == id)
                edit(each);
        });
    });
}

class PortCheck {
public:
    PortCheck(Draft &draft, const Port &port, const Bindings &params)
        : draft_(draft),
          port_(port),
          params_(params),
          name_(draft.kernel.name + '.' + port.name),
          resolved_{.id = draft.library ? 0 : port.id, .name = port.name, .note = port.note}
    {}

    void add(bool is_input)
    {
        resolved_.type = draft_.library ? draft_.specialised(port_.type)
                                        : checked_type(draft_.scope(), at("type"), port_.type, name_);
        PlanRates rates;
        if (draft_.function.form == Form::block)
            rates = is_input ? input_rates() : output_rates();
        else if (has_rate(port_))
            draft_.scope().error(
                at("name"),
                fmt::format("'{}' has a rate, but a kernel in the paper's style declares none", name_));

        bind_stream_keys(draft_, port_, params_, is_input, rates);

        Route route{*draft_.card.planned, port_.name, resolved_.pop, resolved_.peek, resolved_.push};
        route.index = (is_input ? draft_.planned.inputs : draft_.planned.outputs).size();
        (is_input ? draft_.card.inputs : draft_.card.outputs).push_back({{route}});
        (is_input ? draft_.planned.inputs : draft_.planned.outputs).push_back(std::move(rates));
        (is_input ? draft_.function.inputs : draft_.function.outputs).push_back({port_.name, resolved_.type});
        (is_input ? draft_.card.interface.inputs : draft_.card.interface.outputs)
            .push_back(std::move(resolved_));
    }

private:
    // A library kernel's rates are in its manifest, and follow from the parameters that it is given.
    Site at(std::string_view key) const
    {
        return draft_.library ? Site{&draft_.kernel, nullptr, "params", port_.name}
                              : Site{&draft_.kernel, &port_, key, port_.name};
    }

    void refuse(std::string_view key, std::string message, const char *title, void (*edit)(Port &)) const
    {
        draft_.scope().error(at(key), std::move(message),
                             draft_.library ? std::nullopt
                                            : std::optional(port_fix(draft_.kernel, port_, title, edit)));
    }

    Expression rate(const Value &value, const char *key, std::optional<std::int64_t> &known) const
    {
        Bound bound =
            bind_count(draft_.scope(), params_, value, 1, {at(key), key + (" of '" + name_ + "'"), &draft_});
        known = known_count(bound);
        return std::move(bound.expression);
    }

    std::string lacks(std::string_view key) const
    {
        return fmt::format(
            "'{}' needs '{}': a block kernel declares a rate on every port, a dynamic one on none", name_,
            key);
    }

    PlanRates input_rates()
    {
        if (!port_.push.is_none()) {
            refuse("push", fmt::format("the input '{}' takes 'pop' and 'peek', not 'push'", name_),
                   "Make it 'pop'", [](Port &port) {
                       port.pop = port.pop.is_none() ? port.push : port.pop;
                       port.push = {};
                   });
            return {};
        }
        if (port_.pop.is_none()) {
            refuse("pop", lacks("pop"), "Set pop to 1", [](Port &port) { port.pop = 1; });
            return {};
        }
        PlanRates rates{rate(port_.pop, "pop", resolved_.pop)};
        resolved_.peek = resolved_.pop;
        rates.peek = port_.peek.is_none() ? rates.pop : rate(port_.peek, "peek", resolved_.peek);
        if (resolved_.pop && resolved_.peek && *resolved_.peek < *resolved_.pop) {
            refuse("peek",
                   fmt::format("peek of '{}' is {}, which is less than its pop of {}", name_, *resolved_.peek,
                               *resolved_.pop),
                   "Peek as many as it pops", [](Port &port) { port.peek = {}; });
        }
        return rates;
    }

    PlanRates output_rates()
    {
        if (!port_.pop.is_none() || !port_.peek.is_none()) {
            const char *key = port_.pop.is_none() ? "peek" : "pop";
            refuse(key, fmt::format("the output '{}' takes 'push', not '{}'", name_, key), "Make it 'push'",
                   [](Port &port) {
                       port.push = port.push.is_none() ? port.pop : port.push;
                       port.pop = port.peek = {};
                   });
            return {};
        }
        if (port_.push.is_none()) {
            refuse("push", lacks("push"), "Set push to 1", [](Port &port) { port.push = 1; });
            return {};
        }
        return {.push = rate(port_.push, "push", resolved_.push)};
    }

    Draft &draft_;
    const Port &port_;
    const Bindings &params_;
    std::string name_;
    ResolvedPort resolved_;
};

} // namespace

void check_port(Draft &draft, const Port &port, const Bindings &params, bool is_input)
{
    PortCheck(draft, port, params).add(is_input);
}

void check_ports(Draft &draft, const std::vector<Port> &inputs, const std::vector<Port> &outputs,
                 const Bindings &params)
{
    if (draft.function.form != Form::paper)
        draft.function.form = std::ranges::any_of(inputs, has_rate) || std::ranges::any_of(outputs, has_rate)
                                  ? Form::block
                                  : Form::dynamic;
    for (const Port &port : inputs)
        check_port(draft, port, params, true);
    for (const Port &port : outputs)
        check_port(draft, port, params, false);
}

void check_field_names(const Scope &scope, const Kernel &kernel)
{
    std::vector<std::string> fields;
    const auto claim = [&](const Site &site, const std::string &name, const std::string &field, NameUse use) {
        std::string fault = name_fault(field, use);
        if (fault.empty() && std::ranges::count(fields, field))
            fault = fmt::format("'{}' would have two fields named '{}'", kernel.name, field);
        fields.push_back(field);
        if (!fault.empty())
            scope.error(site, fault, renaming_of(site.part->id, name));
        return fault.empty();
    };
    for_each_port(kernel, [&](const Port &port) {
        claim({&kernel, &port, "name", port.name}, port.name, port.name, NameUse::kernel_field);
    });
    for (const BufferUse &use : kernel.buffers)
        if (claim({&kernel, &use, "buffers"}, use.field, use.field, NameUse::kernel_field))
            claim({&kernel, &use, "buffers"}, use.field, use.field + "_count", NameUse::kernel_field);
    fields.clear();
    for (const Param &param : kernel.params)
        claim({&kernel, &param, "params"}, param.name, param.name, NameUse::member);
}

} // namespace danbi::graphs
