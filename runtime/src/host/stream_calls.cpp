// Implements <danbi/settling.h>, by the rules that the validator shares.
#include "base/arithmetic.h"
#include "base/stream_rules.h"
#include "host/wiring.h"

#include <danbi/settling.h>

#include <vector>

namespace {

namespace rules = danbi::streams;

rules::Stream stream_at(danbi_graph *graph, size_t input)
{
    return rules::stream_of(*danbi_input_signal(graph, input), graph->settlement->inputs[input].deals);
}

rules::Fact fact_of_count(size_t count)
{
    return rules::Fact::of(static_cast<double>(count));
}

void tell_mismatch(danbi_graph *graph, const std::optional<rules::Mismatch> &mismatch, bool only_warns)
{
    if (mismatch && only_warns)
        danbi_caution(graph, "%s", mismatch->text.c_str());
    else if (mismatch)
        danbi_refuse(graph, "%s", mismatch->text.c_str());
}

template <typename Number>
Number unless_faulty(danbi_graph *graph, Number result, const std::string &fault)
{
    danbi_require(graph, fault.empty(), fault.c_str());
    return fault.empty() ? result : 1;
}

template <typename Change>
void change_output(danbi_graph *graph, size_t output, Change change)
{
    danbi_signal &signal = *danbi_output_signal(graph, output);
    rules::Stream stream = rules::stream_of(signal, graph->settlement->output_deals[output]);
    change(stream);
    rules::store(stream, signal);
    graph->settlement->output_deals[output] = std::move(stream.deals);
}

} // namespace

extern "C" {

double danbi_real_function(danbi_graph *graph, const char *name, double a, double b)
{
    std::string fault;
    return unless_faulty(graph, danbi::arithmetic::real_function(name, a, b, fault), fault);
}

int64_t danbi_integer_function(danbi_graph *graph, const char *name, int64_t a, int64_t b)
{
    std::string fault;
    return unless_faulty(graph, danbi::arithmetic::integer_function(name, a, b, fault), fault);
}

int64_t danbi_rounding_function(danbi_graph *graph, const char *name, double a)
{
    std::string fault;
    return unless_faulty(graph, danbi::arithmetic::rounding_function(name, a, fault), fault);
}

bool danbi_knows(danbi_graph *graph, size_t input, danbi_property property)
{
    return stream_at(graph, input).facts[property].is_known();
}

double danbi_fact(danbi_graph *graph, size_t input, const char *port, danbi_property property)
{
    const rules::Stream stream = stream_at(graph, input);
    const rules::Fact fact = property == DANBI_CHANNELS ? rules::frame_size(stream) : stream.facts[property];
    return unless_faulty(graph, fact.value,
                         fact.is_known() ? "" : rules::unknown_text(port, rules::properties[property]));
}

void danbi_claim(danbi_graph *graph, size_t input, const char *port, const char *source, danbi_typed typed)
{
    using rules::Fact;
    const rules::Stream values{{Fact::of(typed.sample_rate), Fact::of(typed.channels),
                                Fact::of(typed.centre_frequency), Fact::of(typed.width),
                                Fact::of(typed.height)}};
    rules::Stream stream = stream_at(graph, input);
    if (const std::string warning = rules::claim(stream, values, port, source); !warning.empty())
        danbi_caution(graph, "%s", warning.c_str());
    rules::store(stream, *danbi_input_signal(graph, input));
}

void danbi_agree(danbi_graph *graph, const danbi_combined *inputs, size_t count, bool only_warns)
{
    std::vector<rules::Combined> combined;
    combined.reserve(count);
    for (const danbi_combined &each : std::span(inputs, count))
        combined.push_back({each.port, stream_at(graph, each.input), fact_of_count(each.pop)});
    tell_mismatch(graph, rules::agree(combined), only_warns);
    for (size_t i = 0; i < count; ++i) {
        rules::store(combined[i].stream, *danbi_input_signal(graph, inputs[i].input));
        graph->settlement->inputs[inputs[i].input].deals = combined[i].stream.deals;
    }
}

void danbi_limit_channels(danbi_graph *graph, size_t input, const char *port, size_t most, bool only_warns)
{
    tell_mismatch(graph, rules::too_many_channels(stream_at(graph, input), port, static_cast<double>(most)),
                  only_warns);
}

void danbi_limit_frequency(danbi_graph *graph, const char *param, double value, double frequency)
{
    if (const std::string fault = rules::unit_fault(param, value, frequency); !fault.empty())
        danbi_refuse(graph, "%s", fault.c_str());
}

void danbi_carry(danbi_graph *graph, size_t output, size_t input, size_t pop, size_t push)
{
    change_output(graph, output, [&](rules::Stream &stream) {
        if (stream.is_unknown())
            stream = rules::carried(stream_at(graph, input), fact_of_count(pop), fact_of_count(push));
    });
}

void danbi_take_after(danbi_graph *graph, size_t output, size_t input, size_t pop, size_t push)
{
    change_output(graph, output, [&](rules::Stream &stream) {
        stream = rules::regrouped(stream_at(graph, input), fact_of_count(pop), fact_of_count(push));
    });
    graph->settlement->takes_after_input = true;
}

void danbi_set_fact(danbi_graph *graph, size_t output, danbi_property property, double value)
{
    if (property == DANBI_SAMPLE_RATE)
        graph->settlement->takes_after_input = false;
    const std::string fault = rules::sign_fault(rules::properties[property], value);
    change_output(graph, output, [&](rules::Stream &stream) {
        stream.facts[property] = rules::Fact::of(unless_faulty(graph, value, fault));
    });
}

void danbi_reframe(danbi_graph *graph, size_t output, size_t channels)
{
    change_output(graph, output,
                  [&](rules::Stream &stream) { rules::reframe(stream, fact_of_count(channels)); });
}

void danbi_deal(danbi_graph *graph, size_t output, size_t input, size_t pop, size_t push)
{
    change_output(graph, output, [&](rules::Stream &stream) {
        rules::deal(stream_at(graph, input), stream, fact_of_count(pop), fact_of_count(push));
    });
}

void danbi_gather(danbi_graph *graph, size_t output, size_t input, size_t pop, size_t push)
{
    change_output(graph, output, [&](rules::Stream &stream) {
        rules::gather(stream_at(graph, input), stream, fact_of_count(pop), fact_of_count(push));
    });
}

} // extern "C"
