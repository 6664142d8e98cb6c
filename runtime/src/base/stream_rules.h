// How descriptions pass through a kernel, and what contradicts them. The validator and the running program
// both compile this file, so they agree. A message's text follows the kernel's name.
#pragma once

#include "stream_facts.h"

#include <map>
#include <optional>
#include <span>

namespace danbi::streams {

// Gives a * b / c, which is late if a part is, unless one is unknown.
inline Fact scaled(Fact a, Fact b, Fact c)
{
    if (a.is_unknown() || b.is_unknown() || c.is_unknown())
        return {};
    if (a.is_late() || b.is_late() || c.is_late())
        return Fact::late();
    const double result = b == c ? a.value : a.value * b.value / c.value;
    return std::isfinite(result) ? Fact::of(result) : Fact{};
}

inline Fact frame_size(const Stream &stream)
{
    return stream[Property::channels].is_unknown() ? Fact::of(1) : stream[Property::channels];
}

inline Fact items_per_second(const Stream &stream)
{
    return scaled(stream[Property::sample_rate], frame_size(stream), Fact::of(1));
}

// Rates that went through different arithmetic may differ in their last digits.
inline bool differ(Fact a, Fact b, double tolerance = 1e-9)
{
    return a.is_known() && b.is_known() && std::abs(a.value - b.value) > tolerance * std::abs(a.value);
}

// Groups the same items into frames of another size.
inline void reframe(Stream &stream, Fact channels)
{
    const Fact before = frame_size(stream);
    stream[Property::channels] = channels;
    stream[Property::sample_rate] = scaled(stream[Property::sample_rate], before, frame_size(stream));
}

// Gives a block kernel's output that says nothing of itself.
inline Stream carried(Stream stream, Fact pop, Fact push)
{
    if (pop.is_known() && pop == push)
        return stream;
    const Fact rate = scaled(items_per_second(stream), push, pop);
    const auto forget = [&](Fact &fact) {
        fact = !fact.is_unknown() && (pop.is_late() || push.is_late()) ? Fact::late() : Fact{};
    };
    for (Fact &fact : stream.facts)
        forget(fact);
    for (Deal &deal : stream.deals)
        for (const Property size : {Property::width, Property::height})
            forget(deal.whole[static_cast<std::size_t>(size)]);
    stream[Property::sample_rate] = rate;
    return stream;
}

// Gives an output that is `like` an input. Whole frames stay frames, and a part of a frame changes its size.
inline Stream regrouped(const Stream &input, Fact pop, Fact push)
{
    Stream output = carried(input, pop, push);
    if (pop.is_known() && pop == push)
        return output;
    const Fact channels = input[Property::channels], rate = input[Property::sample_rate];
    const auto divides = [](Fact part, Fact whole) { return std::fmod(whole.value, part.value) == 0; };
    output[Property::centre_frequency] = input[Property::centre_frequency];
    if (channels.is_unknown())
        return output;
    if (channels.is_late() || pop.is_late() || push.is_late()) {
        for (const Property property : {Property::channels, Property::width, Property::height})
            output[property] = input[property].is_unknown() ? Fact{} : Fact::late();
        return output;
    }
    if (divides(channels, pop) && divides(channels, push)) {
        output[Property::channels] = channels;
        output[Property::sample_rate] = scaled(rate, push, pop);
    } else if (divides(pop, channels)) {
        output = input;
        output[Property::channels] = scaled(channels, push, pop);
    }
    return output;
}

inline void deal(const Stream &whole, Stream &part, Fact pop, Fact push)
{
    part.deals = whole.deals;
    part.deals.push_back({pop, push, whole.facts, part.facts});
}

// Gives the output what the part was dealt from, if the kernel undoes that deal and the part has kept its
// frames. The items a second stay, so the parts may have been resampled.
inline void gather(const Stream &part, Stream &output, Fact pop, Fact push)
{
    if (part.deals.empty())
        return;
    const Deal &last = part.deals.back();
    const Stream whole{last.whole}, as_dealt{last.part};
    const Fact channels = whole[Property::channels];
    // Channels that were typed on the parts of raw items tell more than the whole did.
    const auto size_of = [&](const Stream &stream) {
        return channels.is_unknown() ? stream[Property::channels] : frame_size(stream);
    };
    bool is_late = false;
    const auto may_equal = [&](Fact a, Fact b) {
        is_late = is_late || a.is_late() || b.is_late();
        return a == b || a.is_late() || b.is_late();
    };
    if (!may_equal(pop, last.push) || !may_equal(push, last.pop) ||
        !may_equal(size_of(part), size_of(as_dealt)))
        return;
    output.deals.assign(part.deals.begin(), part.deals.end() - 1);
    reframe(output, is_late ? Fact::late() : channels);

    Fact &rate = output[Property::sample_rate];
    const Fact old_rate = whole[Property::sample_rate];
    if (differ(rate, old_rate))
        return;
    if (rate.is_known() && old_rate.is_known())
        rate = old_rate; // This takes back the rounding of the parts' rates.
    is_late = is_late || (rate.is_late() && !old_rate.is_unknown());
    for (const Property size : {Property::width, Property::height})
        if (!whole[size].is_unknown() && may_equal(part[size], as_dealt[size]))
            output[size] = is_late ? Fact::late() : whole[size];
}

// Gives the fault of a parameter that stands for this frequency where no sample rate is known, if it has one.
inline std::string unit_fault(std::string_view param, double value, double frequency)
{
    if (!(std::abs(frequency) > 0.5))
        return {};
    return "needs a sample rate: " + std::string(param) + " is " + number_text(value) +
           (value == frequency ? "" : ", which means a frequency of " + number_text(frequency, 6)) +
           ", but the input's sample rate is unknown, so frequencies are in cycles per item and at most 0.5; "
           "set sample_rate here or on the source";
}

// Gives the fault of an expression that reads an unknown fact. It follows the name of what is being computed.
inline std::string unknown_text(std::string_view port, Property property)
{
    return "needs " + std::string(port) + '.' + std::string(key_of(property)) +
           ", which is unknown: nothing upstream states it";
}

// Gives the fault of a value that an output states, if it has one. It follows the name of that key.
inline std::string sign_fault(Property property, double value)
{
    const bool is_allowed =
        property == Property::centre_frequency ? std::isfinite(value) : std::isfinite(value) && value >= 0;
    return is_allowed ? "" : "is " + number_text(value) + ", which no stream has";
}

// Lets typed values replace the facts of an input, and gives a warning if they contradict them. A sample rate
// of 1 stands for cycles an item, so it replaces nothing.
inline std::string claim(Stream &stream, const Stream &typed, std::string_view port, std::string_view source)
{
    constexpr double typing_tolerance = 1e-6;
    const Stream given = stream;
    std::string contradicting;
    for (const Property property : {Property::channels, Property::sample_rate, Property::centre_frequency,
                                    Property::width, Property::height}) {
        const Fact fact = typed[property];
        if (fact.is_unknown() || (property == Property::sample_rate && fact == Fact::of(1)) ||
            !sign_fault(property, fact.value).empty())
            continue;
        // Contradicting channels have already changed the rate, which is no second contradiction.
        if (differ(fact, (contradicting.empty() ? stream : given)[property], typing_tolerance))
            contradicting += (contradicting.empty() ? "" : " and ") + std::string(key_of(property)) + " = " +
                             number_text(fact.value);
        if (property == Property::channels)
            reframe(stream, fact);
        stream[property] = fact;
    }
    if (contradicting.empty() || source.empty())
        return {};
    return "takes " + contradicting + " from " + std::string(source) + ", but the stream at '" +
           std::string(port) + "' is " + stream_text(given);
}

// Names a stream that a kernel cannot take, and the library kernel that would mend it.
struct Mismatch {
    enum class Remedy { none, resample, duplicate, pick, mix };

    std::string text;
    std::size_t input = 0; // The remedy goes before this one of the inputs that were compared.
    Remedy remedy = Remedy::none;
    double amount = 0; // This is the rate to reach, the number of copies, or the number of channels to keep.
};

inline std::optional<Mismatch> too_many_channels(const Stream &stream, std::string_view port, double most)
{
    const Fact channels = stream[Property::channels];
    if (!channels.is_known() || channels.value <= most)
        return {};
    const bool is_mono = most == 1;
    return Mismatch{
        "takes " + (is_mono ? "one channel" : "at most " + number_text(most) + " channels") +
            ", but the stream at '" + std::string(port) + "' has " + number_text(channels.value) +
            (is_mono ? "; insert math.mix to mix them, flow.pick to take one, or flow.split to part them"
                     : "; insert flow.pick to choose among them"),
        0, is_mono ? Mismatch::Remedy::mix : Mismatch::Remedy::pick, most};
}

// One of the inputs whose items a kernel combines. Only the ratios of their pops matter.
struct Combined {
    std::string_view port;
    Stream stream;
    Fact pop = Fact::of(1);

    Fact firing_rate() const { return scaled(items_per_second(stream), Fact::of(1), pop); }
};

inline std::optional<Mismatch> contradiction(std::span<const Combined> inputs, std::size_t first,
                                             std::size_t second)
{
    const Combined &a = inputs[first], &b = inputs[second];
    const bool in_step = a.pop == b.pop;
    const auto differs = [&](Property property) {
        return in_step && differ(a.stream[property], b.stream[property]);
    };
    const Fact size_a = frame_size(a.stream), size_b = frame_size(b.stream);
    const bool compares_frames = size_a.is_late() || size_b.is_late();
    const bool rates_differ =
        compares_frames ? differs(Property::sample_rate) : differ(a.firing_rate(), b.firing_rate());
    if (!rates_differ && !differs(Property::channels) && !differs(Property::width) &&
        !differs(Property::height))
        return {};

    const int digits = stream_text(a.stream) == stream_text(b.stream) && in_step ? 15 : 7;
    const auto side = [&](const Combined &input) {
        return stream_text(input.stream, digits) + " at '" + std::string(input.port) + '\'';
    };
    Mismatch mismatch{"cannot combine " + side(a) + " with " + side(b), second};
    if (!in_step)
        mismatch.text += ", whose items it takes in the ratio " + number_text(a.pop.value) + ":" +
                         number_text(b.pop.value);
    // The message names every remedy, and the first is the one to apply now.
    const auto advise = [&](bool at_first, Mismatch::Remedy remedy, double amount,
                            const std::string &kernel) {
        const bool is_first_remedy = mismatch.remedy == Mismatch::Remedy::none;
        mismatch.text += (is_first_remedy ? "; insert " : ", and ") + kernel + " before '" +
                         std::string((at_first ? a : b).port) + '\'';
        if (is_first_remedy)
            mismatch = {mismatch.text, at_first ? first : second, remedy, amount};
    };
    if (differs(Property::channels) ||
        (in_step && differ(size_a, size_b) && !differs(Property::sample_rate) && rates_differ)) {
        const double few = std::fmin(size_a.value, size_b.value),
                     many = std::fmax(size_a.value, size_b.value);
        if (few == 1)
            advise(size_a.value == few, Mismatch::Remedy::duplicate, many,
                   "flow.duplicate with copies = " + number_text(many));
        else
            advise(size_a.value == many, Mismatch::Remedy::pick, few, "flow.pick");
    }
    const bool mends_channels = mismatch.remedy != Mismatch::Remedy::none;
    if (mends_channels ? differs(Property::sample_rate) : rates_differ) {
        const bool by_frames = compares_frames || mends_channels;
        // Raising the lower rate loses nothing of either signal.
        const auto pace = [&](const Combined &input) {
            return (by_frames ? input.stream[Property::sample_rate] : input.firing_rate()).value;
        };
        const Combined &slow = pace(a) < pace(b) ? a : b, &fast = &slow == &a ? b : a;
        const double rate = by_frames ? pace(fast)
                                      : items_per_second(fast.stream).value * slow.pop.value /
                                            (fast.pop.value * frame_size(slow.stream).value);
        advise(&slow == &a, Mismatch::Remedy::resample, rate,
               "dsp.resample with to_rate = " + number_text(rate));
    }
    return mismatch;
}

// Inputs agree if they would all fire the kernel at one rate, and those of equal pops also have one shape.
// Each then takes from the others what it does not know. Centre frequencies may differ.
inline std::optional<Mismatch> agree(std::span<Combined> inputs)
{
    // The best informed input for each pop and property, and for the rate of firing.
    std::map<double, std::array<std::size_t, properties.size()>> informed;
    std::size_t timed = 0;
    const auto is_better = [](Fact fact, Fact than) {
        return fact.is_known() ? !than.is_known() : fact.is_late() && than.is_unknown();
    };
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        auto &best = informed.try_emplace(inputs[i].pop.value, std::array{i, i, i, i, i}).first->second;
        for (std::size_t fact = 0; fact < best.size(); ++fact) {
            if (auto mismatch = contradiction(inputs, best[fact], i))
                return mismatch;
            if (is_better(inputs[i].stream.facts[fact], inputs[best[fact]].stream.facts[fact]))
                best[fact] = i;
        }
        if (auto mismatch = contradiction(inputs, timed, i))
            return mismatch;
        if (is_better(inputs[i].firing_rate(), inputs[timed].firing_rate()))
            timed = i;
    }

    const auto source = [&](const Combined &input, Property property) -> const Stream & {
        return inputs[informed.at(input.pop.value)[static_cast<std::size_t>(property)]].stream;
    };
    std::map<double, const Stream *> dealt;
    for (const Combined &input : inputs)
        if (!input.stream.deals.empty())
            dealt.try_emplace(input.pop.value, &input.stream);
    for (Combined &input : inputs) {
        if (const auto found = dealt.find(input.pop.value);
            found != dealt.end() && input.stream.deals.empty())
            input.stream.deals = found->second->deals;
        if (input.stream[Property::channels].is_unknown())
            reframe(input.stream, source(input, Property::channels)[Property::channels]);
        for (const Property property : {Property::centre_frequency, Property::width, Property::height})
            if (input.stream[property].is_unknown())
                input.stream[property] = source(input, property)[property];
    }
    for (Combined &input : inputs) {
        Fact &rate = input.stream[Property::sample_rate];
        if (rate.is_unknown())
            rate = source(input, Property::sample_rate)[Property::sample_rate];
        if (rate.is_unknown())
            rate = scaled(scaled(items_per_second(inputs[timed].stream), input.pop, inputs[timed].pop),
                          Fact::of(1), frame_size(input.stream));
    }
    return {};
}

} // namespace danbi::streams
