#include "app/studio/document/number_moves.h"

#include "app/studio/document/knobs.h"
#include "app/studio/document/strings.h"
#include "graphs/model/bounds.h"
#include "graphs/model/lookup.h"
#include "graphs/model/reference.h"

#include <cmath>
#include <numbers>
#include <set>

namespace danbi::studio {
namespace {

using graphs::Value;

// The graph's parameters that a kernel's value is computed from.
struct Derivation {
    graphs::Expression expression;
    std::set<const graphs::Param *> sources;
};

Derivation derivation_of(const graphs::Graph &graph, const graphs::Kernel &kernel, const std::string &name)
{
    Derivation derivation;
    const graphs::Param *given = graphs::find_name(kernel.params, name);
    const auto reference = given ? graphs::reference_in(given->value) : std::nullopt;
    if (!reference)
        return derivation;
    std::string fault;
    derivation.expression = graphs::parse_expression(*reference, fault).value_or(graphs::Expression());
    graphs::map_names(given->value, [&](const std::string &source) {
        if (const graphs::Param *param = graphs::find_name(graph.params, source))
            derivation.sources.insert(param);
        return source;
    });
    return derivation;
}

bool is_movable(const Derivation &derivation)
{
    if (derivation.sources.size() != 1)
        return derivation.sources.empty();
    const graphs::Param &source = **derivation.sources.begin();
    return source.value.is_number() && source.choices.items().empty() &&
           !graphs::reads_streams(derivation.expression);
}

// Finds by the secant method the value of the one source that gives `wanted`.
std::optional<double> source_value_for(const Derivation &derivation, double wanted)
{
    constexpr int most_steps = 40;
    const graphs::Param &source = **derivation.sources.begin();
    const auto miss = [&](double tried) {
        std::string fault;
        const std::function value_of = [&](const std::string &name) {
            return name == source.name ? Value(tried) : name == "pi" ? Value(std::numbers::pi) : Value();
        };
        const Value result = graphs::evaluate(derivation.expression, value_of, fault);
        return result.is_number() ? result.real() - wanted : NAN;
    };
    double before = source.value.real(), now = before == 0 ? 1 : before * 1.01;
    for (int step = 0; step < most_steps && std::isfinite(now); ++step) {
        if (std::abs(miss(now)) <= 1e-12 * std::max(std::abs(wanted), 1.0))
            return now;
        before = std::exchange(now, now - miss(now) * (now - before) / (miss(now) - miss(before)));
    }
    return std::nullopt;
}

Value within_bounds(double number, const Value &min, const Value &max, bool is_whole)
{
    number = std::max(number, min.is_number() ? min.real() : -0x1p53);
    number = std::min(number, max.is_number() ? max.real() : 0x1p53);
    return is_whole ? Value(std::llround(number)) : Value(number);
}

void move_source(graphs::Graph &graph, const Derivation &derivation, double wanted)
{
    const auto solved = source_value_for(derivation, wanted);
    if (!solved)
        return;
    graphs::Param &source = *graphs::find_id(graph.params, (*derivation.sources.begin())->id);
    source.value = within_bounds(QString::number(*solved, 'g', 9).toDouble(), source.min, source.max,
                                 graphs::type_of_param(source) == "i64");
}

} // namespace

bool can_move_number(const Document &document, ElementId kernel, const std::string &name)
{
    const graphs::Kernel *owner = graphs::find_id(document.graph().kernels, kernel);
    return owner && is_movable(derivation_of(document.graph(), *owner, name));
}

void move_numbers(Document &document, ElementId kernel, const NumberValues &values, const QString &gesture)
{
    const graphs::Kernel *owner = graphs::find_id(document.graph().kernels, kernel);
    if (!owner || values.empty())
        return;
    const auto change = [&](graphs::Graph &graph) {
        for (const auto &[name, number] : values) {
            const Derivation derivation = derivation_of(document.graph(), *owner, name);
            const graphs::Setting *setting = graphs::find_name(document.interface(kernel)->params, name);
            if (!setting || !is_movable(derivation))
                continue;
            if (derivation.sources.empty())
                set_kernel_value(
                    *graphs::find_id(graph.kernels, kernel), name,
                    within_bounds(number, setting->min, setting->max, number == std::round(number)));
            else
                move_source(graph, derivation, number);
        }
    };
    document.edit(Document::tr("Change %1").arg(qt(values.front().first)), change, gesture);
}

} // namespace danbi::studio
