// The three kinds of kernel: the user's own, a pack's, and a subgraph.
#include "graphs/analysis/draft.h"

#include "graphs/analysis/graph_params.h"
#include "graphs/analysis/records.h"
#include "graphs/model/c_names.h"
#include "graphs/model/characters.h"
#include "graphs/model/limits.h"
#include "graphs/model/names.h"
#include "graphs/model/types.h"

#include <fmt/core.h>

#include <charconv>

namespace danbi::graphs {

namespace {

// Refuses `field` unless it has its default.
template <class Type>
void forbid(const Scope &scope, const Kernel &kernel, std::string_view key, Type Kernel::*field,
            std::string_view whose)
{
    static const Kernel blank;
    if (kernel.*field != blank.*field)
        scope.error({&kernel, nullptr, key},
                    fmt::format("'{}' is {}, so it takes no '{}'", kernel.name, whose, key),
                    fix_in(&Graph::kernels, kernel.id, fmt::format("Remove '{}'", key),
                           [field](Kernel &edited) { edited.*field = blank.*field; }));
}

void forbid_own_keys(const Scope &scope, const Kernel &kernel, std::string_view whose)
{
    forbid(scope, kernel, "function", &Kernel::function, whose);
    forbid(scope, kernel, "source", &Kernel::source, whose);
    forbid(scope, kernel, "style", &Kernel::style, whose);
    forbid(scope, kernel, "inputs", &Kernel::inputs, whose);
    forbid(scope, kernel, "outputs", &Kernel::outputs, whose);
}

// 0 if it is no size, or too large.
std::size_t stack_size(const Value &value)
{
    const std::string text =
        value.is_integer() ? std::to_string(value.integer()) : lower_case(trimmed(value.string()));
    std::size_t count = 0;
    const char *end = text.data() + text.size();
    std::string_view unit = trimmed({std::from_chars(text.data(), end, count).ptr, end});
    const std::size_t power = unit.empty() ? 0 : std::string_view("kmg").find(unit.front()) + 1;
    unit.remove_prefix(power ? 1 : 0);
    const bool is_size = unit.empty() || unit == "b" || (power && unit == "ib");
    return is_size && count <= limits::stack_bytes >> (10 * power) ? count << (10 * power) : 0;
}

void set_stack(Draft &draft, const Value &stack)
{
    if (stack.is_none())
        return;
    draft.planned.stack = stack_size(stack);
    if (!draft.planned.stack)
        draft.scope().error(draft.at("stack"),
                            fmt::format("the stack of '{}' must be a size such as \"16M\", of at most {}G",
                                        draft.kernel.name, limits::stack_bytes >> 30));
}

void set_firings(Draft &draft, const Value &firings, const Bindings &params)
{
    if (firings.is_none())
        return;
    if (draft.function.form != Form::block)
        return forbid(draft.scope(), draft.kernel, "firings", &Kernel::firings,
                      "no block kernel (its ports declare no rates)");
    const Subject subject{draft.at("firings"), "firings of '" + draft.kernel.name + "'"};
    draft.planned.firings = bind_count(draft.scope(), params, firings, 0, subject).expression;
}

void add_buffer(Draft &draft, const BufferUse &use, std::string type)
{
    draft.planned.buffers.push_back(bind_buffer(draft.sheet, draft.kernel, use, type).value_or(0));
    draft.function.buffers.push_back({use.field, std::move(type)});
}

void check_function_name(Draft &draft)
{
    const Kernel &kernel = draft.kernel;
    const std::string &name = draft.function.name;
    const Site site = draft.at(kernel.function.empty() ? "name" : "function");
    if (!kernel.function.empty())
        draft.scope().error(site, identifier_fault(name));
    if (name == "danbi" || name.starts_with("danbi_"))
        draft.scope().error(
            site,
            fmt::format("the function '{}' starts with 'danbi', which the runtime keeps for itself", name));
    else if (draft.function.form == Form::paper && (is_c_keyword(name) || is_c_macro(name)))
        draft.scope().error(site,
                            fmt::format("C does not allow a function named '{}'; set 'function'", name));

    const Kernel &first = *draft.sheet.function_users.emplace(name, &kernel).first->second;
    if (&first != &kernel && std::filesystem::path(first.source_name()).lexically_normal() !=
                                 std::filesystem::path(kernel.source_name()).lexically_normal())
        draft.scope().error(draft.at("source"),
                            fmt::format("the function '{}' is in '{}' for '{}', but in '{}' for '{}'", name,
                                        first.source_name(), first.name, kernel.source_name(), kernel.name));
}

void draft_own(Draft &draft)
{
    const Scope &scope = draft.scope();
    const Kernel &kernel = draft.kernel;
    forbid(scope, kernel, "type", &Kernel::type, "no library kernel (its ports have the types)");
    if (kernel.style == "paper")
        draft.function.form = Form::paper;
    else if (!kernel.style.empty())
        scope.error(draft.at("style"),
                    fmt::format("unknown style '{}'; the only one is \"paper\"", kernel.style));

    const std::string source = kernel.source_name();
    draft.function.name = kernel.function_name();
    draft.card.interface.file = source.find('/') == std::string::npos
                                    ? scope.source.folder.native() + '/' + source
                                    : (scope.source.folder / source).lexically_normal().string();
    check_function_name(draft);
    check_field_names(scope, kernel);
    check_ports(draft, kernel.inputs, kernel.outputs, draft.sheet.params);

    for (const Param &param : kernel.params) {
        const Subject subject{{&kernel, &param, "params"},
                              "parameter '" + param.name + "' of '" + kernel.name + "'"};
        draft.add_param(param.name, bind_param(scope, draft.sheet.params, param, {},
                                               draft.planned.name + '.' + param.name, subject));
        if (const Param *count = find_name(kernel.params, param.name + "_count");
            count && draft.function.params.back().type.ends_with("[]"))
            scope.error({&kernel, count, "params"},
                        fmt::format("'{}' is the length of the array '{}'", count->name, param.name));
    }
    if (draft.function.form == Form::paper && !kernel.params.empty())
        scope.warning(
            draft.at("params"),
            fmt::format("'{}' cannot read its params: in the paper's style, give it a buffer", kernel.name));
    for (const BufferUse &use : kernel.buffers)
        add_buffer(draft, use, {});
}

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
        if (const auto use = std::ranges::find(kernel.buffers, buffer.name, &BufferUse::field);
            use != kernel.buffers.end())
            add_buffer(draft, *use, type);
        else
            draft.scope().error(draft.at("buffers"),
                                fmt::format("'{}' needs a buffer for '{}'", kernel.name, buffer.name));
    }
    for (const BufferUse &use : kernel.buffers)
        if (!find_name(draft.library->buffers, use.field))
            draft.scope().error({&kernel, &use, "buffers"},
                                fmt::format("'{}' has no buffer '{}'", kernel.use, use.field),
                                removal_of(use.id, "Remove it"));
}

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
    set_item_type(draft);

    for (const Param &param : library.params) {
        std::string type = draft.specialised(param.type);
        if (!type.empty() && !is_param_type(type)) {
            scope.error(draft.at("type"), fmt::format("the parameter '{}' of {} cannot be {}", param.name,
                                                      draft.kernel.use, type));
            type.clear();
        }
        interface.params.push_back({param.name, std::move(type), param.note, param.value});
    }
    const Bindings params = bind_settings(scope, draft.sheet.params, draft.kernel, interface.params, scope);
    for (const Param &param : library.params)
        draft.add_param(param.name, params.at(param.name));
    check_ports(draft, library.inputs, library.outputs, params);
    set_library_buffers(draft);
    set_stack(draft, library.stack);
    set_firings(draft, library.firings, params);
    add_libraries(scope, draft.at("use"), library.libraries);
}

Card plan_kernel(Sheet &sheet, const Kernel &kernel, const Use *use)
{
    const Scope &scope = sheet.scope;
    Draft draft{sheet, kernel, use ? use->kernel : nullptr};
    draft.card.planned = scope.run.plan.kernels.size();
    draft.planned = {.name = scope.flat_name(kernel.name),
                     .element = scope.card ? scope.card : kernel.id,
                     .parallel = kernel.parallel,
                     .ordered = kernel.ordered,
                     .blocking = kernel.blocking};
    if (use)
        draft_library(draft, *use);
    else
        draft_own(draft);
    set_stack(draft, kernel.stack);
    set_firings(draft, kernel.firings, sheet.params);

    Interface &interface = draft.card.interface;
    interface.form = draft.function.form;
    interface.function = draft.function.name;
    interface.parallel = draft.function.parallel = draft.planned.parallel;
    interface.blocking = draft.planned.blocking;
    draft.card.ordered = draft.planned.ordered || interface.form == Form::block;
    if (!kernel.ordered && (draft.card.ordered || !interface.parallel))
        scope.warning(draft.at("ordered"),
                      fmt::format("'ordered = false' changes nothing: a {} kernel is always ordered",
                                  interface.parallel ? "block" : "sequential"),
                      fix_in(&Graph::kernels, kernel.id, "Remove 'ordered'",
                             [](Kernel &edited) { edited.ordered = true; }));
    share_function(draft);
    scope.run.plan.kernels.push_back(std::move(draft.planned));
    return std::move(draft.card);
}

Card subgraph_card(const Sheet &sheet, const Kernel &kernel, const Use &use)
{
    const Scope &scope = sheet.scope;
    constexpr std::string_view whose = "a subgraph";
    forbid_own_keys(scope, kernel, whose);
    forbid(scope, kernel, "type", &Kernel::type, whose);
    forbid(scope, kernel, "parallel", &Kernel::parallel, whose);
    forbid(scope, kernel, "ordered", &Kernel::ordered, whose);
    forbid(scope, kernel, "blocking", &Kernel::blocking, whose);
    forbid(scope, kernel, "stack", &Kernel::stack, whose);
    forbid(scope, kernel, "firings", &Kernel::firings, whose);
    forbid(scope, kernel, "buffers", &Kernel::buffers, whose);

    const Scope &inner = scope.run.scopes.emplace_back(
        Scope{scope.run, *use.subgraph, scope.flat_name(kernel.name), scope.card ? scope.card : kernel.id});
    std::vector<Setting> settings = declared_settings(inner);
    Card card = unfold(inner, bind_settings(scope, sheet.params, kernel, settings, inner));
    card.interface.origin = Interface::Origin::subgraph;
    card.interface.params = std::move(settings);
    card.interface.note = inner.graph().note;
    card.interface.file = use.file;
    return card;
}

Card placeholder()
{
    return {.interface = {.origin = Interface::Origin::missing}};
}

Card missing_card(const Scope &scope, const Kernel &kernel, const Use &use)
{
    std::optional<Fix> fix;
    if (!use.meant.empty())
        fix = fix_in(&Graph::kernels, kernel.id, fmt::format("Use '{}'", use.meant),
                     [meant = use.meant](Kernel &edited) { edited.use = meant; });
    scope.error({&kernel, nullptr, "use"}, use.fault, std::move(fix));
    for (Problem cause : use.causes) {
        cause.element = kernel.id;
        if (scope.run.reported_inside.insert(to_string(cause)).second)
            scope.report(std::move(cause));
    }
    Card card = placeholder();
    card.interface.file = use.file;
    return card;
}

} // namespace

std::string Draft::specialised(const std::string &type) const
{
    if (!type.starts_with(generic_type))
        return type;
    return function.item_type.empty() ? "" : function.item_type + type.substr(generic_type.size());
}

void Draft::add_param(const std::string &name, Bound bound)
{
    if (is_path_param(name))
        bound = as_path(scope().run, std::move(bound), planned.name + '.' + name);
    function.params.push_back({name, bound.type()});
    planned.params.push_back(std::move(bound.expression));
}

Card check_kernel(Sheet &sheet, const Kernel &kernel)
{
    const Scope &scope = sheet.scope;
    if (kernel.inputs.size() + kernel.outputs.size() + kernel.params.size() + kernel.buffers.size() >
        limits::ports) {
        scope.error({&kernel}, fmt::format("'{}' has more than {} ports, parameters and buffers", kernel.name,
                                           limits::ports));
        return placeholder();
    }
    const Use *use = kernel.use.empty() ? nullptr : &scope.source.uses.at(kernel.use);
    if (!use || use->kernel)
        return plan_kernel(sheet, kernel, use);
    return use->subgraph ? subgraph_card(sheet, kernel, *use) : missing_card(scope, kernel, *use);
}

} // namespace danbi::graphs
