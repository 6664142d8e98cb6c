#include "host/setup.h"

#include "base/output_file.h"
#include "fibers/sanitizers.h"

#include <unistd.h>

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

std::vector<GraphFile> take_graph_files(std::vector<std::string> &defaults)
{
    const auto is_file = [](const std::string &entry) { return entry.starts_with('@'); };
    std::vector<GraphFile> files;
    for (const std::string &entry : defaults)
        if (const std::size_t equals = entry.find('='); is_file(entry) && equals != entry.npos)
            files.push_back({entry.substr(1, equals - 1), entry.substr(equals + 1)});
    std::erase_if(defaults, is_file);
    return files;
}

Settings settings_for(const Options &options, Roommates roommates, std::size_t ranks_on_machine)
{
    // Its plugins probe for graphics cards, which takes longer than all the rest of starting.
    constexpr const char *plugins = "HWLOC_PLUGINS_PATH";
    const bool users_choice = std::getenv(plugins) != nullptr;
    setenv(plugins, "", 0);
    Settings settings{place_workers(options.workers, roommates), options.scheduler, options.strict,
                      options.memory_limit ? *options.memory_limit : usable_memory() / 2 / ranks_on_machine};
    if (!users_choice)
        unsetenv(plugins);

    settings.paused = options.paused;
    if (DANBI_THREAD_SANITIZER || !options.record_folder.empty()) { // a race shows only if firings overlap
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
    file.write(stats_json({"deadlock", settings.placement.workers, settings.scheduler}, ""));
    file.close();
}

} // namespace danbi::runtime
