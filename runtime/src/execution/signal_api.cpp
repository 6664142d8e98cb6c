// The C functions of <danbi/kernel.h> that read and give descriptions.
#include "execution/kernel.h"

#include <algorithm>

using namespace danbi::runtime;

namespace {

// Gives the number of ports if none has this field.
std::size_t port_with_field(const danbi_port_info *ports, std::size_t count, std::size_t field)
{
    return static_cast<std::size_t>(std::ranges::find(ports, ports + count, field, &danbi_port_info::field) -
                                    ports);
}

} // namespace

extern "C" {

const danbi_signal *danbi_firing_signal(danbi_firing *firing, size_t field)
{
    Context &context = Context::of(firing);
    const danbi_function &function = context.kernel.function;
    const Settlement &settlement = context.kernel.description.settlement;
    if (const std::size_t input = port_with_field(function.inputs, function.input_count, field);
        input < function.input_count)
        return &settlement.inputs[input].signal;
    if (const std::size_t output = port_with_field(function.outputs, function.output_count, field);
        output < function.output_count)
        return &settlement.outputs[output];
    context.fail("it passed danbi_signal_of a field that is no port; name an input or an output");
    static constexpr danbi_signal unknown{};
    return &unknown;
}

danbi_status danbi_firing_describe(danbi_firing *firing, size_t field, const danbi_signal *signal)
{
    Context &context = Context::of(firing);
    Kernel &kernel = context.kernel;
    const std::size_t output = port_with_field(kernel.function.outputs, kernel.function.output_count, field);
    if (output == kernel.outputs.size())
        return context.fail("it passed danbi_describe a field that is no output");
    const auto misuse = [&](std::string_view fault) {
        return context.fail(
            concat("it called danbi_describe on port '", kernel.outputs[output].name, "' ", fault));
    };
    const std::vector<std::size_t> &described = kernel.description.described_outputs;
    const auto place = std::ranges::find(described, output);
    if (place == described.end())
        return misuse("without described = true; add that key to the port");
    if (!signal || !is_valid(*signal))
        return misuse("with a sample rate that is negative, or a frequency that is not finite");
    if (kernel.is_proxy()) { // Its real self has told every rank.
        kernel.description.settlement.outputs[output] = *signal;
        return DANBI_OK;
    }

    AwaitedSignal &awaited = kernel.awaited[static_cast<std::size_t>(place - described.begin())];
    bool is_in_time = false;
    {
        const LockGuard hold(kernel.unit->lock);
        const Ring &ring = kernel.outputs[output].ring;
        if (awaited.is_pending() && ring.written.load() == ring.origin()) {
            awaited.signal = kernel.description.settlement.outputs[output] = *signal;
            is_in_time = awaited.conclude(context.job == Job::init ? AwaitedSignal::State::given_in_init
                                                                   : AwaitedSignal::State::given);
            kernel.run.startup.ask_for_settling();
        }
    }
    if (is_in_time)
        return DANBI_OK;
    return misuse(awaited.is_given() ? "twice; a stream keeps its description"
                                     : "after its first push; describe the stream before that");
}

} // extern "C"
