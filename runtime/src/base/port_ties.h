// Reads --input and --output, which tie a graph's own ports to files, and chooses the io kernel for a file by
// its name. The `danbi` command and exported programs both compile this file.
#pragma once

#include "param_value.h"

#include <algorithm>
#include <map>
#include <span>
#include <stdexcept>
#include <vector>

namespace danbi::ties {

// Gives "audio" for "WAV", since io.read_audio and io.write_audio take such files. Raw items have no family.
inline std::string_view family_of(std::string_view ending)
{
    constexpr std::pair<std::string_view, std::string_view> families[]{
        {"numbers", " txt "},
        {"csv", " csv tsv tab "},
        {"npy", " npy "},
        {"audio", " wav wave rf64 w64 flac aif aiff aifc au caf ogg oga opus mp3 m4a "},
        {"sigmf", " sigmf sigmf-meta sigmf-data "},
        {"png", " png "}};
    for (const auto &[family, endings] : families)
        if (ending.find(' ') == ending.npos &&
            endings.find(' ' + param_value::lower_case(ending) + ' ') != endings.npos)
            return family;
    return {};
}

// Gives what follows the last dot of the file's name.
inline std::string_view ending_of(std::string_view path)
{
    path.remove_prefix(path.rfind('/') + 1);
    const std::size_t dot = path.rfind('.');
    return dot == path.npos || dot == 0 ? std::string_view() : path.substr(dot + 1);
}

// The library kernel that takes the place of one port.
struct Tie {
    std::string use; // It is empty until the port has a file.
    std::map<std::string, std::string> params;
};

// `file` may start with its format, as in "wav:-". A parameter that has been given stays.
inline void tie_to_file(Tie &tie, std::string_view file, bool is_input)
{
    const std::string prefix = param_value::lower_case(file.substr(0, file.find(':')));
    const bool has_prefix = prefix.size() < file.size() && (prefix == "raw" || !family_of(prefix).empty());
    const std::string ending = has_prefix ? prefix : param_value::lower_case(ending_of(file));
    const std::string family(family_of(ending));
    tie.use = (is_input ? "io.read" : "io.write") + (family.empty() ? "" : '_' + family);
    tie.params["path"] = file.substr(has_prefix ? prefix.size() + 1 : 0);
    if (tie.use == "io.write_audio")
        tie.params.try_emplace("format", has_prefix ? prefix : "auto");
    if (tie.use == "io.write_csv")
        tie.params.try_emplace("separator", ending == "csv" ? "," : "tab");
}

// Takes the values of one flag: FILE, PORT=FILE and PORT.PARAMETER=VALUE. Gives the ties by port. Throws
// std::invalid_argument.
inline std::map<std::string, Tie> read_ties(std::span<const std::string> values,
                                            std::span<const std::string> ports, bool is_input)
{
    constexpr std::string_view in_names = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.";
    const std::string side = is_input ? "input" : "output";
    std::string names;
    for (const std::string &port : ports)
        names += (names.empty() ? "" : ", ") + port;
    const auto fault = [&](const std::string &text) {
        return std::invalid_argument("--" + side + ": the graph " + text);
    };

    std::map<std::string, Tie> ties;
    for (const std::string &value : values) {
        const std::size_t end = value.find_first_not_of(in_names);
        const bool is_named = end != value.npos && end > 0 && value[end] == '=';
        if (ports.empty())
            throw fault("has no [[" + side + "]] of its own");
        if (!is_named && ports.size() > 1)
            throw fault("has the " + side + "s " + names + ", so name one, as in " + ports[0] + '=' + value);
        const std::string name = is_named ? value.substr(0, end) : ports[0];
        const std::string port = name.substr(0, name.find('.')), text = value.substr(is_named ? end + 1 : 0);
        if (std::ranges::count(ports, port) == 0)
            throw fault("has no " + side + " '" + port + "'; it has " + names);
        Tie &tie = ties[port];
        if (port != name && name != port + ".path")
            tie.params[name.substr(port.size() + 1)] = text;
        else if (tie.use.empty())
            tie_to_file(tie, text, is_input);
        else
            throw fault("takes one file for its " + side + " '" + port + "', not two");
    }
    return ties;
}

// An exported program learns from this entry among its defaults which kernel has taken a port's place.
constexpr char entry_mark = '|';

inline std::string entry_of(bool is_input, const std::string &port, const std::string &kernel,
                            const std::string &use)
{
    return entry_mark + std::string(is_input ? "input " : "output ") + port + '=' + kernel + ' ' + use;
}

} // namespace danbi::ties
