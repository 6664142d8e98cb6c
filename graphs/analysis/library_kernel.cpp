// A kernel from a pack, with the type and the values that the graph gives it.
#include "graphs/analysis/draft.h"

#include "graphs/analysis/records.h"
#include "graphs/model/names.h"

#include <fmt/core.h>

namespace danbi::graphs {

namespace {

void set_item_type(Draft &draft)
{
    const Kernel &kernel = draft.kernel;
    Interface &interface = draft.card.interface;
    interface.generic = draft.library->is_generic();
    interface.types = draft.library->types;
    if (!interface.generic)
        return forbid(draft.scope(), kernel, "type", &Kernel::type, "a library kernel with fixed types");
    if (interface.types.empty() || std::ranges::count(interface.types, kernel.type))
        draft.function.item_type = checked_type(draft.scope(), draft.at("type"), kernel.type, kernel.name);
    else
        draft.scope().error(draft.at("type"),
                            fmt::format("'{}' needs a type that {} takes{}: there are {}", kernel.name,
                                        kernel.use, kernel.type.empty() ? "" : ", not " + kernel.type,
                                        listed({interface.types.begin(), interface.types.end()})));
}

void set_library_buffers(Draft &draft)
{
    const Kernel &kernel = draft.kernel;
    for (const PackBuffer &buffer : draft.library->buffers) {
        const std::string type = draft.specialised(buffer.type);
        draft.card.interface.buffers.push_back({buffer.name, type, buffer.note});
        if (find_name(draft.library->params, buffer.name)) // bound with the parameters, if at all
            continue;
        if (const auto use = std::ranges::find(kernel.buffers, buffer.name, &BufferUse::field);
            use != kernel.buffers.end())
            add_buffer(draft, *use, type);
        else
            draft.scope().unfinished(draft.at("buffers"),
                                     fmt::format("'{}' needs a buffer for '{}'", kernel.name, buffer.name));
    }
    for (const BufferUse &use : kernel.buffers)
        if (!find_name(draft.library->buffers, use.field))
            draft.scope().error({&kernel, &use, "buffers"},
                                fmt::format("'{}' has no buffer '{}'", kernel.use, use.field),
                                removal_of(use.id, "Remove it"));
}

} // namespace

void draft_library(Draft &draft, const Use &use)
{
    const Scope &scope = draft.scope();
    const PackKernel &library = *use.kernel;
    Interface &interface = draft.card.interface;
    forbid_own_keys(scope, draft.kernel, "a library kernel");
    if (!library.parallel)
        forbid(scope, draft.kernel, "parallel", &Kernel::parallel, "a sequential library kernel");
    interface.origin = Interface::Origin::library;
    interface.note = library.note;
    interface.file = use.file;
    draft.function.name = library.function;
    draft.function.pack = use.pack->name;
    draft.planned.parallel = library.parallel;
    draft.planned.ordered &= library.ordered;
    draft.planned.blocking |= library.blocking;
    draft.planned.clock |= library.clock;
    set_item_type(draft);

    const Bindings params = bind_library_params(draft);
    check_library_ports(draft, params);
    set_library_buffers(draft);
    set_stack(draft, library.stack);
    set_firings(draft, library.firings, params);
    add_libraries(scope, draft.at("use"), library.libraries);
}

} // namespace danbi::graphs
