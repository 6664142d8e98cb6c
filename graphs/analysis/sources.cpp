// Loads each file once, and measures the unfolded graph before anything unfolds it.
#include "graphs/analysis/sources.h"

#include "graphs/analysis/check_cache.h"
#include "graphs/file/toml_in.h"
#include "graphs/model/limits.h"
#include "graphs/model/lookup.h"
#include "graphs/model/names.h"

#include <fmt/core.h>

namespace danbi::graphs {

namespace {

namespace fs = std::filesystem;

// Links to folders are resolved, so that no detour hides a graph that includes itself.
fs::path real_path(const fs::path &file)
{
    std::error_code error;
    const fs::path folder = fs::weakly_canonical(file.parent_path(), error);
    return error ? file : folder / file.filename();
}

// A value that a kernel gives to a parameter of its pack or subgraph is that same parameter.
std::size_t unfolded_pins(const Kernel &kernel, const Use *use)
{
    const std::size_t own = pins_of(kernel);
    if (use && use->subgraph)
        return use->subgraph->pins + own - std::min(own, use->subgraph->graph->params.size());
    return use && use->kernel ? std::max(own, pins_of(*use->kernel)) : own;
}

// Counts the ports that a plain number adds to a group, so that a graph with too many is refused before they
// are made.
std::size_t grouped_ports(const Kernel &kernel, const PackKernel &library)
{
    std::size_t ports = 0;
    for (const auto *side : {&library.inputs, &library.outputs}) {
        for (const PackPort &group : *side) {
            const std::string_view count = group.count.string();
            const Param *given = count.starts_with('$') ? find_name(kernel.params, count.substr(1)) : nullptr;
            const auto size = static_cast<std::size_t>(given ? given->value.integer() : 0);
            ports += size > 0 && size <= limits::ports ? size - 1 : 0;
        }
    }
    return ports;
}

void measure(Source &source, const Kernel &kernel, const Use *use)
{
    const Source *inner = use ? use->subgraph : nullptr;
    const std::size_t pins = unfolded_pins(kernel, use);
    const std::size_t kernels = std::max<std::size_t>(inner ? inner->kernels : 0, 1);
    source.kernels = std::min(source.kernels + kernels, limits::kernels + 1);
    source.subgraphs =
        std::min(source.subgraphs + (inner ? inner->subgraphs + 1 : 0), limits::subgraph_uses + 1);
    source.pins = std::min(source.pins + pins, limits::pins + 1);
    const std::size_t grouped = inner                ? inner->grouped_ports
                                : use && use->kernel ? grouped_ports(kernel, *use->kernel)
                                                     : 0;
    source.grouped_ports = std::min(source.grouped_ports + grouped, limits::pins + 1);
    source.bytes = std::min(source.bytes + (inner ? inner->bytes : 0), limits::unfolded_bytes + 1);
    source.height = std::max(source.height, inner ? inner->height + 1 : 0);
}

} // namespace

Sources::Sources(const Graph &graph, CheckContext &context)
    : context_(context), values_(values_in(graph.written))
{
    Source &top = sources_.emplace_back(Source{&graph, context.path.string(), context.folder()});
    by_path_[(top.folder / context.path.filename()).string()] = &top;
    follow_uses(top, 0);
}

void Sources::follow_uses(Source &source, std::size_t depth)
{
    const Graph &graph = *source.graph;
    source.pins = graph.queues.size() + graph.tickets.size() + graph.params.size() + graph.buffers.size() +
                  graph.inputs.size() + graph.outputs.size() + graph.stickies.size();
    for (const Kernel &kernel : graph.kernels) {
        if (kernel.use.empty()) {
            measure(source, kernel, nullptr);
            continue;
        }
        const auto [found, is_new] = source.uses.try_emplace(kernel.use);
        Use &use = found->second;
        if (is_new) {
            use = kernel.uses_subgraph() ? find_subgraph(source, kernel.use, depth)
                                         : find_library_kernel(source, kernel.use);
            source.used.push_back(&use);
        }
        if (excess_) {
            excess_->kernel = &kernel; // the checked graph's comes last
            return;
        }
        measure(source, kernel, &use);
    }
    for (const Buffer &buffer : graph.buffers)
        if (const std::string use = reader_of_buffer_file(buffer.file);
            !use.empty() && !source.uses.contains(use))
            source.uses.emplace(use, find_library_kernel(source, use));
    source.is_open = false;
}

Use Sources::find_subgraph(const Source &user, const std::string &use, std::size_t depth)
{
    const fs::path path = real_path(user.folder / use);
    Use result{.file = path.string()};
    Source *&source = by_path_[result.file];
    if (depth + (source ? source->height : 0) >= limits::subgraph_depth) {
        excess_ = {fmt::format("subgraphs are nested more than {} deep", limits::subgraph_depth)};
    } else if (source && source->is_open) {
        result.fault = fmt::format("the subgraph '{}' includes itself", use);
    } else if (source) {
        result.subgraph = source;
    } else {
        files_.push_back(path);
        const std::string shown = (fs::path(user.shown_path).parent_path() / use).lexically_normal().string();
        const auto read = graphs_.emplace_back(context_.cache().load(result.file));
        const auto edited = context_.unsaved.find(path);
        const Graph *graph = edited != context_.unsaved.end() ? edited->second
                             : read && read->graph            ? &*read->graph
                                                              : nullptr;
        if (graph)
            values_ += values_in(graph->written);
        if (values_ > limits::file_values) {
            excess_ = {fmt::format("with '{}', the graph and its subgraphs pass the limit of {} values", use,
                                   limits::file_values)};
        } else if (!graph && !read) {
            result.fault = fmt::format("cannot find the subgraph '{}'", use);
        } else if (!graph) {
            result.fault = fmt::format("cannot read the subgraph '{}'", use);
            result.causes.emplace_back(read->problem).file = shown;
        } else {
            const fs::path relative = fs::path(use).is_absolute() || user.relative_folder.is_absolute()
                                          ? path.parent_path()
                                          : path.parent_path().lexically_relative(top().folder);
            result.subgraph = source = &sources_.emplace_back(
                Source{graph, shown, path.parent_path(), relative == "." ? fs::path() : relative});
            source->bytes = stamp_of(path).value_or(FileStamp{}).size;
            follow_uses(*source, depth + 1);
        }
    }
    return result;
}

Use Sources::find_library_kernel(const Source &user, const std::string &use)
{
    const auto [pack_name, kernel_name] = PortRef::parse(use);
    if (pack_name.empty() || kernel_name.empty())
        return {.fault =
                    fmt::format("'{}' is neither PACK.KERNEL nor a subgraph such as ./other.danbi", use)};

    Use result{.pack = context_.packs.find(pack_name, user.folder)};
    if (!result.pack)
        result.pack = context_.packs.find(pack_name, top().folder);
    if (!result.pack)
        return {.fault = fmt::format("cannot use '{}': {}", use, missing_pack_fault(user, pack_name))};

    const Pack &pack = *result.pack;
    if (packs_.insert(&pack).second)
        files_.push_back(pack.manifest());
    result.kernel = find_name(pack.kernels, kernel_name);
    if (result.kernel) {
        result.file = (pack.folder / result.kernel->source).lexically_normal().string();
    } else if (!pack.problems.empty()) {
        result.fault = fmt::format("cannot use '{}': the pack '{}' is broken", use, pack_name);
        result.causes = pack.problems;
    } else if (const std::string nearest = nearest_name(kernel_name, names_in(pack.kernels));
               !nearest.empty()) {
        result.meant = pack_name + '.' + nearest;
        result.fault = fmt::format("there is no library kernel '{}'; did you mean '{}'?", use, result.meant);
    } else {
        result.fault = fmt::format("there is no library kernel '{}'; the pack has {}", use,
                                   listed(names_in(pack.kernels)));
    }
    return result;
}

std::string Sources::missing_pack_fault(const Source &user, const std::string &name)
{
    std::string nearest;
    if (searches_left_ > 0) {
        --searches_left_;
        const auto packs = context_.packs.all(user.folder);
        std::vector<std::string_view> names;
        names.reserve(packs.size());
        for (const auto &pack : packs)
            names.push_back(pack->name);
        nearest = nearest_name(name, names);
    }
    return fmt::format("there is no pack '{}' beside the graph, on DANBI_PATH or built in{}", name,
                       did_you_mean(nearest));
}

} // namespace danbi::graphs
