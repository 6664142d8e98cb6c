#include "host/port_files.h"

#include "base/port_ties.h"
#include "host/setup.h"

namespace danbi::runtime {

namespace {

struct TiedPort {
    std::string side, name, kernel, use;
};

std::vector<TiedPort> take_tied_ports(std::vector<std::string> &defaults)
{
    std::vector<TiedPort> ports;
    for (const auto &[port, kernel] : take_marked(defaults, ties::entry_mark))
        ports.push_back({port.substr(0, port.find(' ')), port.substr(port.find(' ') + 1),
                         kernel.substr(0, kernel.find(' ')), kernel.substr(kernel.find(' ') + 1)});
    return ports;
}

void retie_port(const danbi_program &program, std::vector<std::string> &defaults, const TiedPort &port,
                const ties::Tie &tie)
{
    if (!tie.use.empty() && tie.use != port.use && !tie.params.at("path").empty())
        throw Error(exit_invalid, "--", port.side, ": '", tie.params.at("path"), "' needs ", tie.use,
                    ", but this program was exported with ", port.use, " at '", port.name,
                    "'; export it again, or start the name with its format, as in wav:-");
    for (const auto &[key, value] : tie.params) {
        const std::string name = concat(port.kernel, ".", key);
        if (std::ranges::none_of(std::span(program.params, program.param_count),
                                 [&](const danbi_param_info &param) { return param.name == name; }))
            throw Error(exit_invalid, "--", port.side, ": this program cannot set '", key, "' of '",
                        port.name, "'; give it when you export the graph");
        defaults.push_back(concat(name, "=", value));
    }
}

} // namespace

void retie_ports(const danbi_program &program, std::vector<std::string> &defaults, const Options &options)
{
    const std::vector<TiedPort> ports = take_tied_ports(defaults);
    for (const bool is_input : {true, false}) {
        std::vector<std::string> names;
        for (const TiedPort &port : ports)
            if ((port.side == "input") == is_input)
                names.push_back(port.name);
        try {
            for (const auto &[name, tie] :
                 ties::read_ties(is_input ? options.inputs : options.outputs, names, is_input))
                retie_port(program, defaults, *std::ranges::find(ports, name, &TiedPort::name), tie);
        } catch (const std::invalid_argument &fault) {
            throw Error(exit_invalid, fault.what());
        }
    }
}

std::string ports_text(std::vector<std::string> defaults)
{
    std::string text;
    for (const TiedPort &port : take_tied_ports(defaults))
        for (const std::string &entry : defaults)
            if (const std::string start = port.kernel + ".path="; entry.starts_with(start))
                text += concat("  --", port.side, " ", port.name, "=", entry.substr(start.size()), "  (",
                               port.use, ")\n");
    return text.empty() ? text : "\nPorts:\n" + text;
}

} // namespace danbi::runtime
