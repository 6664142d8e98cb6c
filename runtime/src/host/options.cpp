#include "host/options.h"

#include "base/error.h"
#include "base/run_flags.h"
#include "base/sizes.h"
#include "host/port_files.h"
#include "policies/policy.h"

#include <algorithm>
#include <cmath>

namespace danbi::runtime {

namespace {

constexpr std::uint64_t most_workers = 4096, most_ranks = 4096;

using Switch = std::pair<std::string_view, bool Options::*>;
constexpr Switch switches[]{{"--strict", &Options::strict},
                            {"--quiet", &Options::quiet},
                            {"--paused", &Options::paused},
                            {"--debug", &Options::debug},
                            {"--help", &Options::help},
                            {"-h", &Options::help},
                            {"--await-debugger", &Options::awaits_debugger}};

using TextFlag = std::pair<std::string_view, std::string Options::*>;
constexpr TextFlag text_flags[]{{"--stats", &Options::stats_path},
                                {"--trace", &Options::trace_path},
                                {"--listen", &Options::listen_path},
                                {"--record-changes", &Options::record_changes},
                                {"--replay-changes", &Options::replay_changes},
                                {"--hostfile", &Options::hostfile},
                                {"--profile", &Options::profile_path},
                                {"--launcher", &Options::launcher},
                                {"--record", &Options::record_folder},
                                {"--recorder", &Options::recorder},
                                {"--base", &Options::base}};

std::uint64_t whole_number(std::string_view flag, std::string_view text, std::uint64_t least,
                           std::uint64_t most)
{
    if (const auto number = parse_number<std::uint64_t>(text); number && *number >= least && *number <= most)
        return *number;
    throw Error(exit_invalid, flag, " takes a whole number from ", least, " to ", most, ", not '", text, "'");
}

std::uint64_t size_in_bytes(std::string_view flag, std::string_view text)
{
    if (const std::optional<std::uint64_t> size = parse_size(text))
        return *size;
    throw Error(exit_invalid, flag, " takes a size such as 64M or 2G, not '", text, "'");
}

double positive_seconds(std::string_view flag, std::string_view text)
{
    if (const auto seconds = parse_number<double>(text); seconds && std::isfinite(*seconds) && *seconds > 0)
        return *seconds;
    throw Error(exit_invalid, flag, " takes a number of seconds above 0, such as 0.02, not '", text, "'");
}

} // namespace

Options parse_options(std::span<const char *const> arguments)
{
    Options options;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const std::string_view argument = arguments[i];
        const std::string_view flag = argument.substr(0, argument.find('='));
        const auto value = [&]() -> std::string_view {
            if (flag.size() < argument.size())
                return argument.substr(flag.size() + 1);
            if (++i == arguments.size())
                throw Error(exit_invalid, flag, " needs a value");
            return arguments[i];
        };
        if (const auto *given = std::ranges::find(switches, argument, &Switch::first);
            given != std::end(switches))
            options.*given->second = true;
        else if (const auto *text = std::ranges::find(text_flags, flag, &TextFlag::first);
                 text != std::end(text_flags))
            options.*text->second = value();
        else if (flag == "--param")
            options.params.emplace_back(value());
        else if (flag == "--input" || flag == "--output")
            (flag == "--input" ? options.inputs : options.outputs).emplace_back(value());
        else if (flag == "--workers")
            options.workers = whole_number(flag, value(), 1, most_workers);
        else if (flag == "--scheduler")
            options.scheduler = scheduler_named(value()).name;
        else if (flag == "--memory-limit")
            options.memory_limit = size_in_bytes(flag, value());
        else if (flag == "--latency")
            options.latency = positive_seconds(flag, value());
        else if (flag == "--ranks")
            options.ranks = whole_number(flag, value(), 1, most_ranks);
        else if (flag == "--record-bytes")
            options.record_bytes = whole_number(flag, value(), 0, UINT64_MAX);
        else if (flag == "--recorder-fd")
            options.recorder_fd = static_cast<int>(whole_number(flag, value(), 0, INT32_MAX));
        else if (flag == "--recorder-pid")
            options.recorder_pid = static_cast<int>(whole_number(flag, value(), 1, INT32_MAX));
        else if (flag == "--defaults-fd")
            options.defaults_fd = static_cast<int>(whole_number(flag, value(), 0, INT32_MAX));
        else if (flag == "--monitor-fd")
            options.monitor_fd = static_cast<int>(whole_number(flag, value(), 0, INT32_MAX));
        else
            throw Error(exit_invalid, "unknown argument '", argument, "'; --help lists the flags");
    }
    if (options.paused && options.listen_path.empty() && options.monitor_fd < 0)
        throw Error(exit_invalid, "--paused needs --listen SOCKET, or nothing could resume the run");
    if (!options.hostfile.empty() && !options.ranks)
        throw Error(exit_invalid, "--hostfile needs --ranks N");
    return options;
}

std::string help_text(const danbi_program &program, const std::vector<std::string> &defaults)
{
    std::string text = concat("Usage: ", program.name, " [FLAG]...\n");
    if (program.note)
        text += concat("\n", program.note, "\n");
    text += "\nFlags:\n";
    for (const RunFlag &flag : run_flags) {
        std::string usage = concat("  ", flag.name, " ", flag.value);
        usage.resize(25, ' ');
        text += concat(usage, flag.help, "\n");
    }
    text += concat("\nSchedulers: ", scheduler_names(), "\n", ports_text(defaults));
    std::string params;
    for (const danbi_param_info &param : std::span(program.params, program.param_count)) {
        if (std::string_view(param.name).find('.') != std::string_view::npos)
            continue;
        constexpr std::size_t longest_shown = 70;
        const auto assigns = [&](const std::string &line) {
            return line.starts_with(concat(param.name, "="));
        };
        const auto assignment = std::ranges::find_if(defaults, assigns);
        const bool shown = assignment != defaults.end() && assignment->size() <= longest_shown;
        params += concat("  ", shown ? *assignment : param.name, "  (", param.type, ")\n");
        if (param.note)
            params += concat("      ", param.note, "\n");
    }
    return params.empty() ? text : text + "\nParameters:\n" + params;
}

} // namespace danbi::runtime
