// Parameters and buffers: those that the user declares, and those that a library kernel or a subgraph offers.
#include "app/studio/panels/inspector/pages.h"

#include "app/studio/document/knobs.h"
#include "app/studio/document/note_text.h"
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

QStringList suggestions_for(const Sheet &sheet, const Setting &setting)
{
    QStringList suggestions = setting.type == "bool" ? QStringList{"true", "false"} : QStringList();
    suggestions += qt_list(setting.choices);
    // A view takes the parameter's name, where a reference would give it the value.
    if (setting.name == "click_sets") {
        for (const graphs::Tunable &tunable : sheet.document.checked().tunables())
            if (tunable.is_live() && tunable.value.is_number() && tunable.name.find('.') == std::string::npos)
                suggestions << qt(tunable.name);
        return suggestions;
    }
    return setting.fixed ? suggestions : suggestions + sheet.references();
}

// Gives what an empty field stands for, and where that comes from if it follows a stream.
QString unset_text(const Sheet &sheet, const Kernel &kernel, const Setting &setting, Expect expect)
{
    const auto &inherited = sheet.document.checked().inherited;
    if (const auto all = inherited.find(kernel.name); all != inherited.end()) {
        const auto found = std::ranges::find(all->second, setting.name, &graphs::Inherited::param);
        if (found != all->second.end()) {
            const QString value =
                found->value.is_number() ? qt(streams::number_text(found->value.real())) : QString();
            if (found->origin.empty())
                return value.isEmpty() ? Sheet::tr("follows the stream") : value;
            return (value.isEmpty() ? value : value + ", ") + Sheet::tr("from %1").arg(qt(found->origin));
        }
    }
    if (!setting.follows.empty())
        return Sheet::tr("follows the stream");
    return setting.default_value.is_none() ? Sheet::tr("required")
                                           : field_text(setting.default_value, expect);
}

// An empty field takes the parameter out of the file, so that the default holds.
void describe_offered_parameter(Sheet &sheet, const Kernel &kernel, const Setting &setting)
{
    const Expect expect = expected_for(setting.type);
    const Param *given = graphs::find_name(kernel.params, setting.name);
    const auto set = [name = setting.name, expect](Kernel &edited, const QString &text) {
        if (text.isEmpty()) {
            std::erase_if(edited.params, [&](const Param &each) { return each.name == name; });
            return;
        }
        set_kernel_value(edited, name, parse_field(text, expect));
    };
    TextField field{
        .label = qt(setting.name),
        .placeholder = unset_text(sheet, kernel, setting, expect),
        .help = qt(setting.type) + ". " + plain_note(setting.note),
        .suggestions = suggestions_for(sheet, setting),
        .set =
            sheet.editor(kernel, Sheet::tr("Change %1").arg(qt(setting.name)), set, "params." + setting.name),
    };
    if (given)
        Sheet::show_value(field, given->value, expect);
    if (!setting.devices.empty())
        describe_device_field(sheet, kernel, setting.name, std::move(field));
    else
        sheet.form.text(graphs::is_path_param(setting.name) ? sheet.with_browse(field) : field);
    if (given) {
        sheet.finish_row(*given, "value");
        sheet.problems([&](const graphs::Problem &problem) { return problem.part == given->id; });
    }
    describe_tuning(sheet, &kernel, setting.name);
    sheet.note(*sheet.document.interface(kernel.id), setting.note);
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
    for (const Setting &setting : interface.params)
        describe_offered_parameter(sheet, kernel, setting);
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
    sheet.about(kernel);
    if (interface.origin == Interface::Origin::own && !buffers.isEmpty())
        sheet.form.heading(Sheet::tr("Read-only buffers"),
                           {sheet.adder(kernel, &Kernel::buffers, Sheet::tr("Read a buffer"), new_use)});
    else if (!interface.buffers.empty() || !kernel.buffers.empty())
        sheet.form.heading(Sheet::tr("Buffers"));
    for (const Setting &setting : interface.buffers)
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
