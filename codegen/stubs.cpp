#include "codegen/stubs.h"

#include "codegen/stub_shape.h"
#include "graphs/file/disk.h"
#include "graphs/model/language.h"
#include "graphs/model/lookup.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <map>
#include <unordered_map>

namespace danbi::codegen {
namespace {

namespace fs = std::filesystem;

bool leads_inside(const fs::path &link, const fs::path &folder)
{
    std::error_code error;
    const fs::path target = fs::canonical(link, error);
    return !error && !folder.empty() && std::ranges::mismatch(folder, target).in1 == folder.end();
}

// A graph's folder is known by its real path, so any link on the way to a stub came with the graph's files.
fs::path link_that_leads_out(const fs::path &file, const fs::path &graph_folder)
{
    fs::path path;
    for (const fs::path &part : file.parent_path()) {
        path /= part;
        if (std::error_code ignored; fs::is_symlink(path, ignored) &&
                                     !leads_inside(path, path.parent_path()) &&
                                     !leads_inside(path, graph_folder))
            return path;
    }
    return {};
}

void create_if_missing(const fs::path &file, const fs::path &graph_folder, const std::string &text,
                       StubResult &result)
{
    if (graphs::is_present(file))
        return;
    if (const fs::path link = link_that_leads_out(file, graph_folder); !link.empty()) {
        result.errors.push_back(
            fmt::format("cannot write {}: {} is a link that leads out of its folder. Name the "
                        "real folder in the kernel's `source`, or make the file yourself",
                        file.string(), link.string()));
        return;
    }
    std::error_code ignored; // opening the file reports it
    fs::create_directories(file.parent_path(), ignored);
    if (std::FILE *stream = std::fopen(file.c_str(), "wxe")) {
        const bool complete = std::fwrite(text.data(), 1, text.size(), stream) == text.size();
        if (std::fclose(stream) == 0 && complete) {
            result.written.push_back(file);
            return;
        }
        const int cause = errno;
        fs::remove(file, ignored); // half a stub would never be written again
        errno = cause;
    }
    result.errors.push_back(fmt::format("cannot write {}: {}", file.string(), std::strerror(errno)));
}

// A port whose type is wrong gets a stub all the same, since stubs name types through the header.
std::vector<graphs::PlanField> fields_of(const std::vector<graphs::ResolvedPort> &ports)
{
    std::vector<graphs::PlanField> fields;
    fields.reserve(ports.size());
    for (const graphs::ResolvedPort &port : ports)
        fields.push_back({port.name, port.type});
    return fields;
}

// As much of a plan as the stub of `file` needs, from a graph that may have none.
graphs::Plan plan_of_file(const graphs::Graph &graph, const graphs::CheckResult &checked,
                          const std::string &file)
{
    graphs::Plan plan;
    for (const graphs::Kernel &kernel : graph.kernels) {
        const graphs::Interface &face = checked.interfaces.at(kernel.id);
        if (face.origin != graphs::Interface::Origin::own || face.file != file)
            continue;
        if (!graphs::find_name(plan.functions, face.function))
            plan.functions.push_back({.name = face.function,
                                      .source = file,
                                      .form = face.form,
                                      .parallel = face.parallel,
                                      .inputs = fields_of(face.inputs),
                                      .outputs = fields_of(face.outputs)});
        const std::size_t function = graphs::find_name(plan.functions, face.function) - plan.functions.data();
        plan.kernels.push_back({.name = kernel.name, .function = function, .links = face.links});
        if (!kernel.firings.is_none())
            plan.kernels.back().firings.emplace();
    }
    for (const graphs::Queue &queue : graph.queues)
        plan.queues.push_back(
            {.from = queue.from, .to = queue.to, .feedback = queue.feedback, .initial = queue.initial});
    return plan;
}

// The result follows Plan::functions.
std::vector<StubShape> stub_shapes(const graphs::Plan &plan)
{
    std::vector<StubShape> shapes;
    shapes.reserve(plan.functions.size());
    for (const graphs::PlanFunction &function : plan.functions)
        shapes.push_back({.function = &function});

    std::unordered_map<std::string, StubShape *> shape_of;
    for (const graphs::PlanKernel &kernel : plan.kernels) {
        StubShape &shape = *(shape_of[kernel.name] = &shapes[kernel.function]);
        shape.lacks_firings = shape.lacks_firings || !kernel.firings;
        for (std::size_t i = 0; i < kernel.outputs.size(); ++i)
            if (kernel.outputs[i].described)
                shape.described.insert(shape.function->outputs[i].name);
        for (const graphs::TicketLink &link : kernel.links)
            shape.issuers.insert(link.issuer);
        if (kernel.links.empty() && kernel.parallel && kernel.ordered && !shape.function->inputs.empty())
            shape.issuers.insert(shape.function->inputs.front().name);
    }

    std::set<graphs::PortRef> busy;
    const auto starts_empty = [](const graphs::PlanQueue &queue) {
        return queue.feedback && queue.initial.items().empty();
    };
    for (const graphs::PlanQueue &queue : plan.queues)
        if (!starts_empty(queue))
            busy.insert(queue.from);
    for (const graphs::PlanQueue &queue : plan.queues) {
        for (const graphs::PortRef &end : {queue.from, queue.to}) {
            const auto shape = shape_of.find(end.kernel);
            if (starts_empty(queue) && shape != shape_of.end() && !busy.contains(end) &&
                !shape->second->issuers.contains(end.port))
                shape->second->idle.insert(end.port);
        }
    }

    for (StubShape &shape : shapes) { // a kernel that read none of its inputs would be a source
        const auto is_idle = [&](const graphs::PlanField &port) { return shape.idle.contains(port.name); };
        if (!shape.function->inputs.empty() && std::ranges::all_of(shape.function->inputs, is_idle))
            shape.idle.erase(shape.function->inputs.front().name);
    }
    return shapes;
}

} // namespace

StubResult write_stubs(const graphs::Plan &plan)
{
    std::map<fs::path, std::vector<StubShape>> files;
    std::set<std::pair<std::string_view, std::string_view>> written; // file and function
    for (StubShape &shape : stub_shapes(plan)) {
        if (!shape.function->pack.empty())
            continue;
        if (written.emplace(shape.function->source.native(), shape.function->name).second)
            files[shape.function->source].push_back(std::move(shape));
    }
    StubResult result;
    for (const auto &[file, shapes] : files)
        create_if_missing(file, plan.folder,
                          graphs::language_of(file) == graphs::Language::python ? python_stub_text(shapes)
                                                                                : stub_text(shapes),
                          result);
    return result;
}

StubResult write_stub(const graphs::Graph &graph, const graphs::CheckResult &checked,
                      graphs::ElementId kernel)
{
    const auto face = checked.interfaces.find(kernel);
    if (face == checked.interfaces.end())
        return {};
    return write_stubs(plan_of_file(graph, checked, face->second.file));
}

} // namespace danbi::codegen
