// Resolves the ends of queues, ties and ticket links, and suggests what a wrong one meant.
#include "graphs/analysis/ends.h"

#include "graphs/model/limits.h"
#include "graphs/model/names.h"
#include "graphs/model/uses.h"

#include <fmt/core.h>

namespace danbi::graphs {

namespace {

End end_on(Card &card, const std::string &name, Side side)
{
    const std::vector<ResolvedPort> &ports =
        side == Side::input ? card.interface.inputs : card.interface.outputs;
    const ResolvedPort *port = find_name(ports, name);
    if (!port)
        return side == Side::either ? end_on(card, name, Side::input) : End{};
    return {&card, port, &(side == Side::input ? card.inputs : card.outputs)[port - ports.data()]};
}

End add_to_placeholder(Card &card, const std::string &name, Side side)
{
    if (side == Side::either || card.inputs.size() + card.outputs.size() >= limits::ports)
        return {};
    (side == Side::input ? card.interface.inputs : card.interface.outputs).push_back({.name = name});
    (side == Side::input ? card.inputs : card.outputs).emplace_back();
    return end_on(card, name, side);
}

// `meant` is null if there is nothing to suggest.
void refuse(const Scope &scope, const Site &site, const std::string &message, const PortRef &name,
            const PortRef *meant)
{
    if (!meant)
        return scope.error(site, message);
    scope.error(site, message + did_you_mean(meant->text()),
                Fix{fmt::format("Change it to '{}'", meant->text()), [name, meant = *meant](Graph &graph) {
                        for_each_port_use(graph, [&](PortRef &end) {
                            if (end == name)
                                end = meant;
                        });
                    }});
}

void refuse_port(const Scope &scope, Card &card, const PortRef &name, Side side, const Site &site)
{
    std::vector<std::string_view> names =
        names_in(side == Side::output ? card.interface.outputs : card.interface.inputs);
    if (side == Side::either)
        std::ranges::copy(names_in(card.interface.outputs), std::back_inserter(names));
    const std::string_view noun = side == Side::either ? "port" : side == Side::input ? "input" : "output";

    if (end_on(card, name.port, Side::either))
        return scope.error(site, fmt::format("'{}' is an {}, but '{}' needs an {}", name.text(),
                                             side == Side::input ? "output" : "input", site.field, noun));
    const PortRef meant{name.kernel, names.size() == 1 ? std::string(names[0])
                                                       : scope.suggest(name.port, [&] { return names; })};
    std::string message = name.port.empty()
                              ? fmt::format("'{}' must be KERNEL.PORT, not '{}'", site.field, name.text())
                              : fmt::format("there is no {} '{}'", noun, name.text());
    if (meant.port.empty())
        message += fmt::format("; '{}' has {}", name.kernel, names.empty() ? "none" : listed(names));
    refuse(scope, site, message, name, meant.port.empty() ? nullptr : &meant);
}

} // namespace

End find_end_quietly(Sheet &sheet, const PortRef &name, Side side)
{
    const auto found = sheet.card_named.find(name.kernel);
    if (found == sheet.card_named.end())
        return {};
    Card &card = *found->second;
    const End end = end_on(card, name.port, side);
    return end || card.interface.origin != Interface::Origin::missing
               ? end
               : add_to_placeholder(card, name.port, side);
}

End find_end(Sheet &sheet, const PortRef &name, Side side, const Site &site)
{
    const Scope &scope = sheet.scope;
    if (name.text().empty()) {
        scope.unfinished(site,
                         fmt::format("'{}' is missing: it names a port as \"KERNEL.PORT\"", site.field));
        return {};
    }
    const auto found = sheet.card_named.find(name.kernel);
    if (found == sheet.card_named.end()) {
        const PortRef meant{scope.suggest(name.kernel, [&] { return names_in(scope.graph().kernels); }),
                            name.port};
        refuse(scope, site, fmt::format("there is no kernel '{}'", name.kernel), name,
               meant.kernel.empty() ? nullptr : &meant);
        return {};
    }
    Card &card = *found->second;
    const End end = find_end_quietly(sheet, name, side);
    if (!end && card.interface.origin != Interface::Origin::missing)
        refuse_port(scope, card, name, side, site);
    return end;
}

} // namespace danbi::graphs
