#include "app/services/launch/invocation.h"

#include "app/services/launch/toolchain.h"
#include "codegen/graph_files.h"
#include "codegen/includes.h"
#include "runtime/src/base/stop_signals.h"

#include <sys/mman.h>
#include <unistd.h>

namespace danbi::launch {

int inherited_file(std::string_view contents)
{
    const int file = memfd_create("danbi", 0);
    if (file < 0 || write(file, contents.data(), contents.size()) != std::ssize(contents))
        throw std::system_error(errno, std::generic_category(), "cannot pass the graph on to its program");
    return file;
}

sigset_t hold_interrupts()
{
    const sigset_t held = runtime::signal_set(runtime::stop_signals());
    sigprocmask(SIG_BLOCK, &held, nullptr);
    return held;
}

bool is_run_of(const RunStats &stats, const graphs::Plan &plan)
{
    const auto joins_the_same = [](const graphs::PlanQueue &drawn, const QueueStats &queue) {
        return drawn.from.text() == queue.from && drawn.to.text() == queue.to;
    };
    return std::ranges::equal(plan.queues, stats.queues, joins_the_same) &&
           std::ranges::equal(plan.kernels, stats.kernels, {}, &graphs::PlanKernel::name, &KernelStats::name);
}

std::unordered_map<std::string, std::string> paths_in(const graphs::Plan &plan,
                                                      std::span<const std::string> params)
{
    std::unordered_map<std::string, std::string> paths;
    for (const graphs::PlanParam &param : plan.params) {
        const std::string &path = param.value.string();
        paths[param.name] = path.empty() || path == "-" ? path : (plan.folder / path).string();
    }
    for (const std::string &assignment : params)
        paths[assignment.substr(0, assignment.find('='))] = assignment.substr(assignment.find('=') + 1);
    return paths;
}

std::vector<runtime::FileUse> sources_of(const graphs::Plan &plan, std::set<std::filesystem::path> files)
{
    files.insert(plan.files.begin(), plan.files.end());
    // A build has listed the many headers of a pack. The user's own may also hide behind an #if.
    std::set<std::filesystem::path> compiled;
    for (const graphs::PlanFunction &function : plan.functions)
        if ((function.pack.empty() || !files.contains(function.source)) &&
            compiled.insert(function.source).second)
            for (const std::filesystem::path &file :
                 codegen::with_included_files(function.source, plan.include_folders))
                if (function.source.extension() != ".py" ||
                    file.extension() == ".py") // A package may hold results too.
                    files.insert(file);
    for (const std::filesystem::path &source : plan.sources)
        for (const std::filesystem::path &file : codegen::with_included_files(source, plan.include_folders))
            files.insert(file);
    std::vector<runtime::FileUse> sources;
    sources.reserve(files.size());
    for (const std::filesystem::path &file : files)
        sources.push_back({runtime::FileUse::Kind::source, file,
                           file == plan.files.front() ? "the graph itself" : "a source of the graph"});
    return sources;
}

CommandLine invocation(const BuiltProgram &program, const graphs::Plan &plan,
                       std::span<const codegen::GeneratedFile> files, std::span<const std::string> params,
                       std::vector<runtime::FileUse> guarded)
{
    std::string defaults; // a long array would not fit on a command line
    for (const std::string &assignment : codegen::default_values(plan))
        defaults += assignment + '\0';
    for (const codegen::GeneratedFile &file : files)
        defaults += codegen::file_default(file) + '\0';
    std::ranges::move(sources_of(plan, program.sources), std::back_inserter(guarded));
    for (const runtime::FileUse &source : guarded)
        defaults += '<' + source.user + '=' + source.path + '\0';

    CommandLine command{program.path, "--base", plan.folder};
    constexpr std::size_t longest_argument = 64 << 10;
    for (const std::string &assignment : params)
        if (assignment.size() > longest_argument)
            defaults += assignment + '\0';
        else
            append(command, {"--param", assignment});
    append(command, {"--defaults-fd", std::to_string(inherited_file(defaults))});
    return command;
}

} // namespace danbi::launch
