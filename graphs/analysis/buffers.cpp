// Read-only buffers, and the kernels' uses of them.
#include "graphs/analysis/draft.h"

#include "graphs/analysis/check_cache.h"
#include "graphs/analysis/records.h"
#include "graphs/model/names.h"
#include "runtime/src/base/port_ties.h"

#include <fmt/core.h>

namespace danbi::graphs {

namespace {

std::string reader_fault(const Scope &scope, const Buffer &buffer, const std::string &reader)
{
    const Use &use = scope.source.uses.at(reader);
    if (!use.kernel)
        return fmt::format("cannot read '{}': {}", buffer.file, use.fault);
    const std::vector<std::string> &types = use.kernel->types;
    if (std::ranges::count(types, buffer.type) > 0)
        return {};
    return fmt::format(
        "{} reads '{}' as one of {}, and not as {}; if it holds raw items, end its name in .raw", reader,
        buffer.file, listed({types.begin(), types.end()}), buffer.type);
}

std::string file_fault(const Scope &scope, const Buffer &buffer, std::size_t item_size)
{
    const auto stamp = stamp_of(scope.source.folder / buffer.file);
    if (!stamp)
        return fmt::format("cannot find the file '{}' of the buffer '{}'", buffer.file, buffer.name);
    if (const std::string reader = reader_of_buffer_file(buffer.file); !reader.empty())
        return item_size ? reader_fault(scope, buffer, reader) : "";
    if (item_size && stamp->size % item_size)
        return fmt::format("'{}' has {} bytes, which is no whole number of {} items of {} bytes", buffer.file,
                           stamp->size, buffer.type, item_size);
    return {};
}

void check_contents(const Scope &scope, const Buffer &buffer)
{
    const Site site{&buffer};
    const std::string type = checked_type(scope, site.at("type"), buffer.type, buffer.name);
    if (buffer.values.is_none() == buffer.file.empty()) {
        scope.error(site.at("values"), fmt::format("the buffer '{}' needs either 'values' or 'file'{}",
                                                   buffer.name, buffer.file.empty() ? "" : ", not both"));
    } else if (!buffer.file.empty()) {
        scope.error(site.at("file"), file_fault(scope, buffer, size_of_item(scope.run, type)));
    } else if (!type.empty()) {
        const std::string fault =
            scope.run.context.cache().items_fault(buffer.values, type, scope.run.result.records);
        if (!fault.empty())
            scope.error(site.at("values"), fmt::format("values of '{}': {}", buffer.name, fault));
    }
}

// Adds the reader's function to the plan. Its parameters keep their defaults, so they are none of the plan's.
std::optional<PlanReader> plan_reader(const Scope &scope, const Buffer &buffer)
{
    Kernel kernel;
    kernel.use = reader_of_buffer_file(buffer.file);
    if (kernel.use.empty() || !reader_fault(scope, buffer, kernel.use).empty())
        return {};
    kernel.name = buffer.name;
    kernel.type = buffer.type;
    const Use &use = scope.source.uses.at(kernel.use);
    Sheet sheet{scope};
    Draft draft{sheet, kernel, use.kernel};
    draft.planned.name = scope.flat_name(buffer.name);
    const std::size_t known_params = scope.run.plan.params.size();
    draft_library(draft, use);
    scope.run.plan.params.resize(known_params);
    share_function(draft);

    draft.planned.params.clear();
    PlanReader reader{std::move(draft.planned)};
    // The row numbers that pandas writes are no items of a buffer.
    for (const PackParam &param : use.kernel->params)
        reader.params.push_back(param.name == "index" ? Value(false) : param.value);
    return reader;
}

} // namespace

void check_buffers(Sheet &sheet)
{
    for (const Buffer &buffer : sheet.scope.graph().buffers) {
        const bool is_first = sheet.buffers.emplace(buffer.name, &buffer).second;
        check_name(sheet.scope, buffer, "buffer", is_first);
        check_contents(sheet.scope, buffer);
    }
}

std::optional<std::size_t> bind_buffer(const Sheet &sheet, const Kernel &kernel, const BufferUse &use,
                                       std::string &type)
{
    const Scope &scope = sheet.scope;
    const Site site{&kernel, &use, "buffers"};
    const auto found = sheet.buffers.find(use.buffer);
    if (found == sheet.buffers.end()) {
        const std::string meant = scope.suggest(use.buffer, [&] { return names_in(scope.graph().buffers); });
        scope.error(site, fmt::format("there is no buffer '{}'{}", use.buffer, did_you_mean(meant)));
        return {};
    }
    const Buffer &buffer = *found->second;
    if (!size_of_item(scope.run, buffer.type))
        return {};
    if (!type.empty() && type != buffer.type)
        scope.error(site, fmt::format("'{}' needs {} for '{}', but the buffer '{}' holds {}", kernel.name,
                                      type, use.field, buffer.name, buffer.type));
    type = buffer.type;

    std::vector<PlanBuffer> &planned = scope.run.plan.buffers;
    const auto [index, is_new] = scope.run.buffers.try_emplace(&buffer, planned.size());
    if (is_new)
        planned.push_back(
            {scope.flat_name(buffer.name), buffer.type, buffer.values,
             buffer.file.empty() ? std::filesystem::path() : scope.source.relative_folder / buffer.file,
             plan_reader(scope, buffer)});
    return index->second;
}

std::string reader_of_buffer_file(const std::string &file)
{
    const std::string family(ties::family_of(ties::ending_of(file)));
    return family.empty() || family == "png" || family == "sigmf" ? "" : "io.read_" + family;
}

} // namespace danbi::graphs
