#include "app/studio/panels/filters/filter_settings.h"

#include "graphs/analysis/expression.h"
#include "graphs/model/lookup.h"
#include "graphs/model/reference.h"

#include <algorithm>
#include <array>

namespace danbi::studio {
namespace {

// Gives the rate of sound, unless the frequencies that are set cannot be meant for that.
double likely_rate(const FilterSettings &settings)
{
    double highest = 0, rate = 48000;
    for (const char *name : {"cutoff", "upper_cutoff", "pass_edge", "stop_edge", "upper_pass_edge",
                             "upper_stop_edge", "symbol_rate"})
        if (settings.given.contains(name))
            highest = std::max(highest, settings[name].real());
    if (highest > 0 && highest <= 0.5)
        return 1;
    while (highest > rate / 2 && rate < 1e12)
        rate *= 10;
    return rate;
}

// A filter can be designed before it is connected, or before a run has read its file's header. What waits for
// the stream's rate is then computed from an assumed one.
void assume_a_rate(FilterSettings &settings, const graphs::Kernel &kernel, const graphs::Interface &interface)
{
    using Kind = graphs::Expression::Kind;
    const double rate = likely_rate(settings);
    settings.is_rate_assumed = settings["nominal_rate"].real() == 0;
    for (const graphs::Setting &param : interface.params) {
        if (!settings[param.name].is_none())
            continue;
        // The names in a graph's reference are not the kernel's parameters.
        const graphs::Param *given = graphs::find_name(kernel.params, param.name);
        const graphs::LeafValue leaf = [&](const graphs::Expression &node, std::string &) -> graphs::Value {
            if (node.kind == Kind::param)
                return given ? graphs::Value() : settings[node.name];
            if (node.property != streams::Property::sample_rate)
                return {};
            return node.kind == Kind::knows ? graphs::Value(1) : graphs::Value(rate);
        };
        const std::string_view text = given ? graphs::reference_in(given->value).value_or("") : param.follows;
        std::string fault;
        if (const auto arithmetic = graphs::parse_expression(text, fault))
            settings.values[param.name] = graphs::evaluate(*arithmetic, leaf, fault);
    }
}

} // namespace

const graphs::Value &FilterSettings::operator[](const std::string &name) const
{
    static const graphs::Value absent;
    const auto found = values.find(name);
    return found == values.end() ? absent : found->second;
}

double FilterSettings::rate() const
{
    for (const char *name : {"nominal_rate", "sample_rate"})
        if ((*this)[name].real() > 0)
            return (*this)[name].real();
    return 1;
}

bool FilterSettings::is_in_hertz() const
{
    return (*this)["nominal_rate"].real() == 0 && rate() != 1;
}

std::optional<FilterSettings> filter_settings(const graphs::Kernel &kernel,
                                              const graphs::CheckResult &checked)
{
    constexpr std::array filters{"dsp.fir", "dsp.complex_fir", "dsp.iir", "dsp.dc_block", "dsp.deemphasis"};
    const graphs::Interface &interface = checked.interfaces.at(kernel.id);
    if (interface.origin != graphs::Interface::Origin::library ||
        std::ranges::count(filters, kernel.use) == 0)
        return std::nullopt;
    FilterSettings settings{.kernel = graphs::PortRef::parse(kernel.use).port};
    for (const graphs::Setting &param : interface.params)
        settings.values[param.name] = param.value;
    for (const graphs::Param &param : kernel.params)
        settings.given.insert(param.name);
    if (!settings.values.contains("sample_rate")) {
        const auto input = checked.flat_streams.find(kernel.name + ".in");
        if (input != checked.flat_streams.end() && input->second[streams::Property::sample_rate].is_known())
            settings.values["sample_rate"] = input->second[streams::Property::sample_rate].value;
    } else if (settings["sample_rate"].is_none() && !settings.given.contains("sample_rate")) {
        assume_a_rate(settings, kernel, interface);
    }
    return settings;
}

} // namespace danbi::studio
