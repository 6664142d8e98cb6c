#include "host/setup.h"

#include "base/output_file.h"
#include "fibers/sanitizers.h"
#include "host/port_files.h"

#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace danbi::runtime {

std::vector<std::string> read_defaults(const char *const *built_in, int descriptor)
{
    std::vector<std::string> defaults;
    for (; built_in && *built_in; ++built_in)
        defaults.emplace_back(*built_in);
    if (descriptor < 0)
        return defaults;

    lseek(descriptor, 0, SEEK_SET);
    std::FILE *file = fdopen(descriptor, "r");
    if (!file)
        throw Error(exit_invalid, "cannot read --defaults-fd ", descriptor, ": ", last_system_error());
    char *line = nullptr;
    for (std::size_t size = 0; getdelim(&line, &size, '\0', file) > 0;)
        defaults.emplace_back(line);
    std::free(line);
    std::fclose(file);
    return defaults;
}

std::vector<GraphFile> take_marked(std::vector<std::string> &defaults, char mark)
{
    const auto is_marked = [&](const std::string &entry) { return entry.starts_with(mark); };
    std::vector<GraphFile> files;
    for (const std::string &entry : defaults)
        if (const std::size_t equals = entry.find('='); is_marked(entry) && equals != entry.npos)
            files.push_back({entry.substr(1, equals - 1), entry.substr(equals + 1)});
    std::erase_if(defaults, is_marked);
    return files;
}

void wire(danbi_graph &graph, const danbi_program &program, std::vector<std::string> defaults,
          const Options &options)
{
    using enum FileUse::Kind;
    for (const auto &[flag, path] :
         {std::pair{"--stats", options.stats_path}, {"--trace", options.trace_path}}) {
        if (path == "-")
            throw Error(exit_invalid, flag,
                        " takes a file's name, since standard output belongs to the graph");
        graph.file_uses.push_back({report, path, flag});
    }
    for (const auto &[what, path] : take_marked(defaults, '<'))
        graph.file_uses.push_back({source, path, what});
    graph.file_uses.push_back({source, options.hostfile, "the hostfile"});
    if (options.profile_path != options.stats_path) // A run may bring its own profile up to date.
        graph.file_uses.push_back({source, options.profile_path, "the profile"});
    graph.file_uses.push_back({input, "-", "standard input", true});
    graph.file_uses.push_back({printed, "-", "standard output", true});
    retie_ports(program, defaults, options);
    graph.parameters = Parameters(program, defaults, options.params, options.base);
    graph.wire(program);
}

Settings settings_for(const Options &options, CpuShare share, std::size_t ranks_on_machine)
{
    // hwloc's plugins probe for graphics cards, which takes longer than all the rest of starting.
    constexpr const char *plugins = "HWLOC_PLUGINS_PATH";
    const bool users_choice = std::getenv(plugins) != nullptr;
    setenv(plugins, "", 0);
    Settings settings{place_workers(options.workers, share), options.scheduler, options.strict,
                      options.memory_limit ? *options.memory_limit : usable_memory() / 2 / ranks_on_machine};
    if (!users_choice)
        unsetenv(plugins);

    settings.paused = options.paused;
    settings.latency = options.latency;
    settings.debug = options.debug;
    if (options.debug) {
        settings.tuning.fuse_below = 0;
        prctl(PR_SET_PTRACER, PR_SET_PTRACER_ANY); // This fails harmlessly where ptrace is unrestricted.
    }
    if (DANBI_THREAD_SANITIZER || !options.record_folder.empty()) { // A race shows only if firings overlap.
        settings.tuning.share_above = 0;
        settings.tuning.slice = 10 * microsecond;
        settings.tuning.shuffles = settings.placement.workers > 1;
    }
    return settings;
}

void write_stats_of_no_run(ExitStatus refusal, const Options &options, const Settings &settings)
{
    if (refusal != exit_stuck || options.stats_path.empty())
        return;
    OutputFile file(options.stats_path, "the statistics");
    file.write(stats_json(
        {RunStatus::deadlock, static_cast<int>(settings.placement.workers), settings.scheduler}, ""));
    file.close();
}

} // namespace danbi::runtime
