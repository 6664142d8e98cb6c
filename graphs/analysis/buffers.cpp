// Read-only buffers, and the kernels' uses of them.
#include "graphs/analysis/sheet.h"

#include "graphs/analysis/check_cache.h"
#include "graphs/analysis/records.h"
#include "graphs/model/names.h"

#include <fmt/core.h>

namespace danbi::graphs {

namespace {

std::string file_fault(const Scope &scope, const Buffer &buffer, std::size_t item_size)
{
    const auto stamp = stamp_of(scope.source.folder / buffer.file);
    if (!stamp)
        return fmt::format("cannot find the file '{}' of the buffer '{}'", buffer.file, buffer.name);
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
             buffer.file.empty() ? std::filesystem::path() : scope.source.relative_folder / buffer.file});
    return index->second;
}

} // namespace danbi::graphs
