// A stream's description as the validator, the editor and the running program all see it, and its wording.
// They all compile this file, so it needs nothing but the standard library.
#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <vector>

namespace danbi::streams {

enum class Property { sample_rate, channels, centre_frequency, width, height };

inline constexpr std::array properties{Property::sample_rate, Property::channels, Property::centre_frequency,
                                       Property::width, Property::height};

// Gives the key in a graph file, which is also the field of danbi_signal.
constexpr std::string_view key_of(Property property)
{
    constexpr std::array keys{"sample_rate", "channels", "centre_frequency", "width", "height"};
    return keys[static_cast<std::size_t>(property)];
}

constexpr bool is_frequency(Property property)
{
    return property == Property::sample_rate || property == Property::centre_frequency;
}

// One property of one stream. Only a check has late facts: those that wait for a header or a parameter.
struct Fact {
    enum class State { unknown, known, late };

    State state = State::unknown;
    double value = 0;

    static Fact late() { return {State::late}; }
    static Fact of(double value) { return value == 0 ? Fact{} : Fact{State::known, value}; }

    bool is_unknown() const { return state == State::unknown; }
    bool is_known() const { return state == State::known; }
    bool is_late() const { return state == State::late; }
    bool operator==(const Fact &) const = default;
};

using Facts = std::array<Fact, properties.size()>;

// A stream got `push` of every `pop` items of a whole. Its facts alone cannot tell whether that parted
// channels or dealt them out in time, so the kernel that gathers the parts needs this record.
struct Deal {
    Fact pop, push;
    Facts whole, part;
};

struct Stream {
    Facts facts;
    std::vector<Deal> deals{}; // The latest is last. They are no part of the description that anyone sees.

    static Stream late() { return {{Fact::late(), Fact::late(), Fact::late(), Fact::late(), Fact::late()}}; }

    Fact &operator[](Property property) { return facts[static_cast<std::size_t>(property)]; }
    const Fact &operator[](Property property) const { return facts[static_cast<std::size_t>(property)]; }
    bool is_unknown() const { return facts == Facts{}; }
    bool operator==(const Stream &other) const { return facts == other.facts; }
};

// `Signal` is danbi_signal.
template <typename Signal>
Stream stream_of(const Signal &signal, const std::vector<Deal> &deals = {})
{
    const auto count = [](std::size_t number) { return Fact::of(static_cast<double>(number)); };
    return {{Fact::of(signal.sample_rate), count(signal.channels),
             signal.has_centre ? Fact{Fact::State::known, signal.centre_frequency} : Fact{},
             count(signal.width), count(signal.height)},
            deals};
}

template <typename Signal>
void store(const Stream &stream, Signal &signal)
{
    const auto count = [&](Property property) {
        return static_cast<std::size_t>(std::fmin(stream[property].value, 0x1p62));
    };
    signal.sample_rate = stream[Property::sample_rate].value;
    signal.channels = count(Property::channels);
    signal.has_centre = stream[Property::centre_frequency].is_known();
    signal.centre_frequency = stream[Property::centre_frequency].value;
    signal.width = count(Property::width);
    signal.height = count(Property::height);
}

inline std::string number_text(double number, int digits = 15)
{
    char text[32];
    return {text, std::to_chars(text, text + sizeof text, number, std::chars_format::general, digits).ptr};
}

// Gives "44.1 kHz".
inline std::string frequency_text(double hertz, int digits = 7)
{
    constexpr std::array units{" Hz", " kHz", " MHz", " GHz"};
    std::size_t unit = 0;
    for (; std::abs(hertz) >= 1000 && unit + 1 < units.size(); ++unit)
        hertz /= 1000;
    return number_text(hertz, digits) + units[unit];
}

// Words the known facts: "48 kHz, 2 ch", "2.4 MHz, centre 100.1 MHz" or "3 ch, 640 x 480". Empty if none is.
inline std::string stream_text(const Stream &stream, int digits = 7)
{
    const auto &[rate, channels, centre, width, height] = stream.facts;
    std::string text;
    const auto add = [&](const std::string &part) { text += (text.empty() ? "" : ", ") + part; };
    if (rate.is_known())
        add(frequency_text(rate.value, digits));
    if (channels.is_known())
        add(number_text(channels.value) + " ch");
    if (centre.is_known())
        add("centre " + frequency_text(centre.value, digits));
    if (width.is_known())
        add(number_text(width.value) + (height.is_known() ? " x " + number_text(height.value) : " wide"));
    else if (height.is_known())
        add(number_text(height.value) + " high");
    return text;
}

} // namespace danbi::streams
