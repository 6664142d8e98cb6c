// Parameters and buffers: those that the user declares, and those that a library kernel or a subgraph offers.
#include "app/studio/panels/inspector/pages.h"

#include "app/studio/document/palette.h"
#include "graphs/analysis/applying.h"
#include "graphs/model/bounds.h"
#include "graphs/model/names.h"
#include "graphs/model/types.h"

namespace danbi::studio {
namespace {

using graphs::BufferUse;
using graphs::Interface;
using graphs::Kernel;
using graphs::Param;
using graphs::Setting;

template <class Owner>
HeadingRow::Button parameter_adder(Sheet &sheet, const Owner &owner)
{
    return sheet.adder(owner, &Owner::params, Sheet::tr("Add a parameter"), [](const Owner &edited) {
        Param parameter;
        parameter.name = graphs::unique_name(edited.params, "value");
        parameter.value = 1;
        return parameter;
    });
}

QStringList parameter_types()
{
    const auto array_of = [](const graphs::NumberType &type) { return std::string(type.name) + "[]"; };
    return QStringList{"i64", "f64", "bool", "string"} + qt_list(graphs::number_types(), array_of);
}

// An untyped 1.5 that is typed over with 2 would become an integer, which a run cannot take and a slider
// would step through.
bool stays_real(const Sheet &sheet, const std::string &full_name)
{
    const graphs::Tunable *tunable = graphs::find_name(sheet.document.checked().tunables(), full_name);
    const std::string in_run = sheet.requests.in_run(full_name).type;
    return in_run.empty() ? tunable && tunable->is_live() && tunable->type == "f64" : in_run == "f64";
}

void describe_bounds(Sheet &sheet, const Param &parameter)
{
    const std::string type = graphs::type_of_param(parameter);
    const auto bound = [&](graphs::Value Param::*member, const std::string &key, bool applies,
                           TextField field, Expect expect) {
        if (applies || !(parameter.*member).is_none())
            sheet.value(parameter, member, key, std::move(field), expect);
    };
    const bool has_numbers = type != "string" && type != "bool";
    bound(&Param::min, "min", has_numbers, {.label = Sheet::tr("Minimum"), .placeholder = Sheet::tr("none")},
          Expect::anything);
    bound(&Param::max, "max", has_numbers, {.label = Sheet::tr("Maximum"), .placeholder = Sheet::tr("none")},
          Expect::anything);
    bound(&Param::choices, "choices", type != "bool" && !type.ends_with("[]"),
          {.label = Sheet::tr("Choices"),
           .placeholder = Sheet::tr("any"),
           .help = Sheet::tr("The values that it may have, with commas between them.")},
          type == "string" ? Expect::words : Expect::list);
}

// `kernel` is null for a parameter of the graph.
void describe_parameter(Sheet &sheet, const Kernel *kernel, const Param &parameter)
{
    const std::string full_name = kernel ? kernel->name + '.' + parameter.name : parameter.name;
    const bool is_path = graphs::is_path_param(parameter.name);
    const Expect expect = is_path ? Expect::text : expected_for(parameter.type);
    TextField value =
        sheet.value_field(parameter, &Param::value, "value",
                          {.label = qt(parameter.name),
                           .placeholder = Sheet::tr("required"),
                           .help = qt(parameter.note),
                           .suggestions = qt_list(graphs::choice_texts(parameter)) +
                                          (kernel ? sheet.references() : QStringList())},
                          expect == Expect::literal && stays_real(sheet, full_name) ? Expect::real : expect);
    const auto details = [&] {
        sheet.string(parameter, &Param::type, "type",
                     {.label = Sheet::tr("Type"),
                      .placeholder = Sheet::tr("as its value"),
                      .suggestions = parameter_types()});
        describe_bounds(sheet, parameter);
        if ((kernel && !is_path) || parameter.live)
            sheet.flag(parameter, &Param::live, "live", Sheet::tr("Live: may change in a run"));
        if (const auto *tunable = graphs::find_name(sheet.document.checked().tunables(), full_name);
            !kernel && tunable && !tunable->is_live())
            sheet.form.hint(Sheet::tr("It is not live: %1.").arg(qt(tunable->fixed_by)));
        sheet.string(parameter, &Param::note, "note", {.label = Sheet::tr("Note")});
    };
    sheet.item(parameter, parameter.name, "value", is_path ? sheet.with_browse(value) : value, details,
               [&] { describe_tuning(sheet, kernel, parameter.name); });
}

void describe_offered_buffer(Sheet &sheet, const Kernel &kernel, const Setting &setting)
{
    const QString none = Sheet::tr("(none)");
    const auto is_it = [field = setting.name](const BufferUse &use) { return use.field == field; };
    const auto set = [is_it, none, field = setting.name](Kernel &edited, const QString &buffer) {
        std::erase_if(edited.buffers, is_it);
        if (buffer == none)
            return;
        BufferUse &use = edited.buffers.emplace_back();
        use.field = field;
        use.buffer = buffer.toStdString();
    };
    const auto given = std::ranges::find_if(kernel.buffers, is_it);
    sheet.form.choice(qt(setting.name),
                      QStringList{none} + qt_list(sheet.graph.buffers, &graphs::Buffer::name),
                      given == kernel.buffers.end() ? none : qt(given->buffer),
                      sheet.editor(kernel, Sheet::tr("Change %1").arg(qt(setting.name)), set));
}

// A buffer that stands in for a parameter is offered only where that parameter applies.
std::vector<Setting> offered_buffers(const Sheet &sheet, const Kernel &kernel, const Interface &interface)
{
    std::vector<Setting> buffers = interface.buffers;
    const auto library = find_library_kernel(sheet.document, kernel.use);
    std::erase_if(buffers, [&](const Setting &buffer) {
        const graphs::PackParam *param = library ? graphs::find_name(library->params, buffer.name) : nullptr;
        return param && std::ranges::count(kernel.buffers, buffer.name, &BufferUse::field) == 0 &&
               !graphs::applies(*param, interface.params);
    });
    return buffers;
}

} // namespace

void describe_graph_parameters(Sheet &sheet)
{
    sheet.form.heading(Sheet::tr("Parameters"), {parameter_adder(sheet, sheet.graph)});
    if (sheet.graph.params.empty())
        sheet.form.hint(Sheet::tr("Add one, and use it in a kernel, a rate or a capacity as $name."));
    for (const Param &parameter : sheet.graph.params)
        describe_parameter(sheet, nullptr, parameter);
}

void describe_kernel_parameters(Sheet &sheet, const Kernel &kernel, const Interface &interface)
{
    sheet.about(kernel);
    if (interface.origin == Interface::Origin::own)
        sheet.form.heading(Sheet::tr("Parameters"), {parameter_adder(sheet, kernel)});
    else if (!interface.params.empty() || !kernel.params.empty())
        sheet.form.heading(Sheet::tr("Parameters"));
    describe_offered_parameters(sheet, kernel, interface);
    sheet.finish_row(kernel, "params");
    for (const Param &parameter : kernel.params)
        if (!graphs::find_name(interface.params, parameter.name))
            describe_parameter(sheet, &kernel, parameter);
}

void describe_kernel_buffers(Sheet &sheet, const Kernel &kernel, const Interface &interface)
{
    const QStringList buffers = qt_list(sheet.graph.buffers, &graphs::Buffer::name);
    const auto new_use = [first = buffers.value(0).toStdString()](const Kernel &edited) {
        BufferUse use;
        use.field = graphs::unique_field_name(edited, first);
        use.buffer = first;
        return use;
    };
    const std::vector<Setting> offered = offered_buffers(sheet, kernel, interface);
    sheet.about(kernel);
    if (interface.origin == Interface::Origin::own && !buffers.isEmpty())
        sheet.form.heading(Sheet::tr("Read-only buffers"),
                           {sheet.adder(kernel, &Kernel::buffers, Sheet::tr("Read a buffer"), new_use)});
    else if (!offered.empty() || !kernel.buffers.empty())
        sheet.form.heading(Sheet::tr("Buffers"));
    for (const Setting &setting : offered)
        describe_offered_buffer(sheet, kernel, setting);
    for (const BufferUse &use : kernel.buffers) {
        if (graphs::find_name(interface.buffers, use.field))
            continue;
        const TextField buffer = sheet.string_field(use, &BufferUse::buffer, "buffer",
                                                    {.label = qt(use.field), .suggestions = buffers});
        sheet.item(use, use.field, "buffer", buffer, [] {});
    }
}

} // namespace danbi::studio
