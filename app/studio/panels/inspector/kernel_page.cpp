// The page for a kernel, be it the user's own, a library's or a subgraph.
#include "app/studio/panels/inspector/pages.h"

#include "app/studio/document/editing.h"
#include "app/studio/document/note_text.h"
#include "app/studio/document/palette.h"
#include "app/studio/panels/filters/filter_settings.h"
#include "app/studio/panels/manual_window.h"
#include "graphs/model/language.h"

namespace danbi::studio {
namespace {

using graphs::Interface;
using graphs::Kernel;
using graphs::Port;
using Origin = Interface::Origin;

// In the order of graphs::Form.
QStringList form_names()
{
    return {Sheet::tr("block"), Sheet::tr("dynamic"), Sheet::tr("as in the paper")};
}

QString subtitle(const Kernel &kernel, const Interface &interface)
{
    if (interface.origin == Origin::own) {
        const QStringList kinds{Sheet::tr("Block kernel"), Sheet::tr("Dynamic kernel"),
                                Sheet::tr("Paper-style kernel")};
        return kinds[static_cast<int>(interface.form)] + " · " + qt(kernel.source_name());
    }
    return (kernel.uses_subgraph() ? Sheet::tr("Subgraph") : Sheet::tr("Library kernel")) + " · " +
           qt(kernel.use);
}

QString port_label(const std::string &name, Side side)
{
    return side == Side::input ? "→ " + qt(name) : qt(name) + " →";
}

// The form is not a key of its own: a kernel is a block kernel because its ports have rates.
void set_form(Kernel &kernel, const QString &name)
{
    const auto form = static_cast<graphs::Form>(form_names().indexOf(name));
    const auto set_rate = [form](graphs::Value &rate, const graphs::Value &initial) {
        if (form != graphs::Form::block)
            rate = {};
        else if (rate.is_none())
            rate = initial;
    };
    kernel.style = form == graphs::Form::paper ? "paper" : "";
    set_rate(kernel.firings, {});
    for (Port &port : kernel.inputs) {
        set_rate(port.pop, 1);
        set_rate(port.peek, {});
    }
    for (Port &port : kernel.outputs)
        set_rate(port.push, 1);
}

void describe_own_basics(Sheet &sheet, const Kernel &kernel, const Interface &interface)
{
    const QStringList ways{Sheet::tr("in sequence"), Sheet::tr("in parallel")};
    const auto set_way = [ways](Kernel &edited, const QString &way) { edited.parallel = way == ways[1]; };
    sheet.form.choice(Sheet::tr("Runs"), ways, ways[kernel.parallel ? 1 : 0],
                      sheet.editor(kernel, Sheet::tr("Change how it runs"), set_way));
    sheet.finish_row(kernel, "parallel");
    sheet.form.choice(Sheet::tr("Form"), form_names(), form_names()[static_cast<int>(interface.form)],
                      sheet.editor(kernel, Sheet::tr("Change form"), set_form));
    sheet.finish_row(kernel, "style");

    QStringList languages;
    for (const auto language : {graphs::Language::c, graphs::Language::cpp, graphs::Language::python})
        languages << qt(graphs::language_name(language));
    const auto set_language = [languages](Kernel &edited, const QString &name) {
        graphs::set_language(edited, static_cast<graphs::Language>(languages.indexOf(name)));
    };
    sheet.form.choice(Sheet::tr("Language"), languages,
                      qt(graphs::language_name(graphs::language_of(kernel.source_name()))),
                      sheet.editor(kernel, Sheet::tr("Change language"), set_language));
}

void describe_firings(Sheet &sheet, const Kernel &kernel)
{
    sheet.value(kernel, &Kernel::firings, "firings",
                {.label = Sheet::tr("Ends after"),
                 .placeholder = Sheet::tr("no limit"),
                 .help = Sheet::tr("The number of firings after which the kernel ends."),
                 .suggestions = sheet.references()});
}

void describe_item_type(Sheet &sheet, const Kernel &kernel, const Interface &interface)
{
    const QStringList types = qt_list(interface.types);
    sheet.string(
        kernel, &Kernel::type, "type",
        {.label = Sheet::tr("Item type"), .suggestions = types.isEmpty() ? sheet.item_types() : types});
}

void show_port_problems(Sheet &sheet, const Kernel &kernel, const std::string &port)
{
    sheet.problems(
        [&](const graphs::Problem &each) { return each.element == kernel.id && each.port == port; });
}

void describe_input_stream(Sheet &sheet, const Port &port)
{
    const auto count = [&](graphs::Value Port::*member, const std::string &key, const QString &label,
                           const QString &help) {
        sheet.value(port, member, key,
                    {.label = label,
                     .placeholder = Sheet::tr("none"),
                     .help = help,
                     .suggestions = sheet.references()});
    };
    count(&Port::pad_before, "pad_before", Sheet::tr("Pad before"),
          Sheet::tr("The zeros that are read before the first item."));
    count(&Port::pad_after, "pad_after", Sheet::tr("Pad after"),
          Sheet::tr("The zeros that are read after the last item."));
    count(&Port::max_channels, "max_channels", Sheet::tr("Most channels"),
          Sheet::tr("A stream with more is refused."));
}

void describe_output_stream(Sheet &sheet, const Port &port)
{
    const auto fact = [&](graphs::Value Port::*member, const std::string &key, const QString &label) {
        sheet.value(port, member, key,
                    {.label = label, .placeholder = Sheet::tr("follows"), .suggestions = sheet.references()});
    };
    fact(&Port::sample_rate, "sample_rate", Sheet::tr("Sample rate"));
    fact(&Port::channels, "channels", Sheet::tr("Channels"));
    fact(&Port::centre_frequency, "centre_frequency", Sheet::tr("Centre"));
    fact(&Port::width, "width", Sheet::tr("Width"));
    fact(&Port::height, "height", Sheet::tr("Height"));
    sheet.flag(port, &Port::described, "described", Sheet::tr("Its code describes the stream"));
}

void describe_presence(Sheet &sheet, const Kernel &kernel, const Interface &interface)
{
    sheet.flag(kernel, &Kernel::enabled, "enabled", Sheet::tr("Enabled"));
    if (kernel.bypass || graphs::bypass_fault(interface).empty())
        sheet.flag(kernel, &Kernel::bypass, "bypass", Sheet::tr("Bypassed"));
    if (!kernel.mismatch.empty())
        sheet.string(kernel, &Kernel::mismatch, "mismatch",
                     {.label = Sheet::tr("On mismatch"),
                      .placeholder = "error",
                      .help = Sheet::tr("What happens when its streams do not fit each other."),
                      .suggestions = {"error", "warn"}});
}

void describe_port(Sheet &sheet, const Port &port, Side side, bool has_rates)
{
    const auto rate = [&](graphs::Value Port::*member, const std::string &key, bool applies,
                          TextField field) {
        field.suggestions = sheet.references();
        if ((has_rates && applies) || !(port.*member).is_none())
            sheet.value(port, member, key, std::move(field));
    };
    const TextField type = sheet.string_field(
        port, &Port::type, "type", {.label = port_label(port.name, side), .suggestions = sheet.item_types()});
    sheet.item(port, port.name, "type", type, [&] {
        rate(&Port::pop, "pop", side == Side::input,
             {.label = Sheet::tr("Pop"), .help = Sheet::tr("The items that one firing removes.")});
        rate(&Port::peek, "peek", side == Side::input,
             {.label = Sheet::tr("Peek"),
              .placeholder = Sheet::tr("same as pop"),
              .help = Sheet::tr("The items that one firing sees.")});
        rate(&Port::push, "push", side == Side::output,
             {.label = Sheet::tr("Push"), .help = Sheet::tr("The items that one firing writes.")});
        sheet.string(port, &Port::like, "like",
                     {.label = Sheet::tr("Like"),
                      .help = Sheet::tr("The input whose sample rate and channels this stream has.")});
        side == Side::input ? describe_input_stream(sheet, port) : describe_output_stream(sheet, port);
        sheet.string(port, &Port::note, "note", {.label = Sheet::tr("Note")});
    });
}

void describe_own_ports(Sheet &sheet, const Kernel &kernel, const Interface &interface)
{
    const auto adder = [&](Side side) -> Action {
        return [target = &sheet.document, reveal = sheet.requests.reveal, id = kernel.id, side] {
            reveal({add_port(*target, id, side), "name"});
        };
    };
    sheet.form.heading(Sheet::tr("Ports"),
                       {{Sheet::tr("Add an input"), adder(Side::input), Sheet::tr("in")},
                        {Sheet::tr("Add an output"), adder(Side::output), Sheet::tr("out")}});
    if (kernel.inputs.empty() && kernel.outputs.empty())
        sheet.form.hint(Sheet::tr("Add an input or an output with the buttons above."));
    for (const Side side : {Side::input, Side::output})
        for (const Port &port : side == Side::input ? kernel.inputs : kernel.outputs) {
            describe_port(sheet, port, side, interface.form == graphs::Form::block);
            show_port_problems(sheet, kernel, port.name);
        }
}

void describe_given_ports(Sheet &sheet, const Kernel &kernel, const Interface &interface)
{
    sheet.about(kernel);
    sheet.form.heading(Sheet::tr("Ports"));
    for (const Side side : {Side::input, Side::output})
        for (const graphs::ResolvedPort &port : side == Side::input ? interface.inputs : interface.outputs) {
            sheet.form.figure(port_label(port.name, side), qt(port.type));
            sheet.note(interface, port.note);
            show_port_problems(sheet, kernel, port.name);
        }
}

void describe_code(Sheet &sheet, const Kernel &kernel)
{
    sheet.string(
        kernel, &Kernel::function, "function",
        {.label = Sheet::tr("Function"),
         .placeholder = qt(kernel.name),
         .help = Sheet::tr("The prefix of its functions. Kernels with the same ports may share one.")});
    const TextField source =
        sheet.string_field(kernel, &Kernel::source, "source",
                           {.label = Sheet::tr("File"), .placeholder = qt(kernel.source_name())});
    sheet.text(kernel, "source", sheet.with_browse(source));
}

void describe_use(Sheet &sheet, const Kernel &kernel)
{
    TextField use = sheet.string_field(kernel, &Kernel::use, "use", {.label = Sheet::tr("Uses")});
    use.fault = [](const QString &text) {
        return text.isEmpty() ? Sheet::tr("Name a library kernel or a subgraph's file.") : QString();
    };
    sheet.text(kernel, "use", use);
}

void describe_rank(Sheet &sheet, const Kernel &kernel)
{
    sheet.value(kernel, &Kernel::rank, "rank",
                {.label = Sheet::tr("Rank"),
                 .placeholder = Sheet::tr("automatic"),
                 .help = Sheet::tr("Where it runs when the graph is spread over several ranks."),
                 .suggestions = {"0", "1", "2"}});
}

void describe_needs(Sheet &sheet, const Kernel &kernel)
{
    sheet.value(kernel, &Kernel::stack, "stack",
                {.label = Sheet::tr("Stack"),
                 .placeholder = Sheet::tr("default"),
                 .help = Sheet::tr("A larger stack for its firings, such as 16M."),
                 .suggestions = {"1M", "16M", "256M"}},
                Expect::size);
    sheet.flag(kernel, &Kernel::blocking, "blocking", Sheet::tr("May sleep in a system call"));
    if (kernel.use.empty() || kernel.clock)
        sheet.flag(kernel, &Kernel::clock, "clock", Sheet::tr("Is a clock: real time paces it"));
}

// A library kernel shows its summary, and the rest of its note on request. A filter's plot takes the room of
// its summary.
void describe_purpose(Sheet &sheet, const Kernel &kernel, const Interface &interface)
{
    if (interface.origin != Origin::library)
        return sheet.note(interface, interface.note);
    QStringList paragraphs = unwrapped_note(interface.note).split('\n');
    if (!filter_settings(kernel, sheet.document.checked()))
        sheet.note(interface, paragraphs.takeFirst().toStdString());
    const bool is_in_manual = is_built_in(sheet.document, kernel.use);
    if ((paragraphs.isEmpty() && !is_in_manual) || !sheet.form.fold(Sheet::tr("More about it")))
        return;
    sheet.note(interface, paragraphs.join("\n\n").toStdString());
    const QString use = qt(kernel.use);
    const QString page = "docs/library/" + use.section('.', 0, 0) + ".md#" + QString(use).remove('.');
    if (is_in_manual)
        sheet.form.button(Sheet::tr("Open the manual"),
                          [form = &sheet.form, page] { show_manual(form, page); });
}

} // namespace

void describe_kernel(Sheet &sheet, const Kernel &kernel)
{
    const Interface &interface = *sheet.document.interface(kernel.id);
    const bool is_own = interface.origin == Origin::own;
    sheet.about(kernel);
    sheet.form.title(qt(kernel.name), subtitle(kernel, interface));
    describe_purpose(sheet, kernel, interface);
    // A library kernel is mostly its parameters, so they come first and need no scrolling.
    const bool is_library = interface.origin == Origin::library;
    if (is_library) {
        describe_filter(sheet, kernel);
        describe_kernel_parameters(sheet, kernel, interface);
        sheet.about(kernel);
    }

    sheet.form.heading(Sheet::tr("Kernel"));
    sheet.name(kernel, kernel.name);
    if (is_own)
        describe_own_basics(sheet, kernel, interface);
    if (interface.generic || !kernel.type.empty())
        describe_item_type(sheet, kernel, interface);
    if ((interface.form == graphs::Form::block && !kernel.uses_subgraph()) || !kernel.firings.is_none())
        describe_firings(sheet, kernel);

    if (is_own)
        describe_own_ports(sheet, kernel, interface);
    if (!is_library)
        describe_kernel_parameters(sheet, kernel, interface);
    if (!is_own)
        describe_given_ports(sheet, kernel, interface);
    describe_kernel_buffers(sheet, kernel, interface);
    describe_kernel_tickets(sheet, kernel, interface);

    sheet.about(kernel);
    sheet.form.heading(Sheet::tr("Code"));
    is_own ? describe_code(sheet, kernel) : describe_use(sheet, kernel);
    if (!kernel.uses_subgraph())
        describe_needs(sheet, kernel);
    describe_rank(sheet, kernel);
    describe_presence(sheet, kernel, interface);
    if (interface.origin != Origin::missing)
        sheet.form.button(kernel.uses_subgraph() ? Sheet::tr("Enter the subgraph")
                                                 : Sheet::tr("Open the code"),
                          [open = sheet.requests.open, id = kernel.id] { open(id); });

    sheet.form.heading(Sheet::tr("Description"));
    sheet.string(kernel, &Kernel::label, "label",
                 {.label = Sheet::tr("Label"), .placeholder = qt(kernel.name)});
    sheet.long_text(kernel, &Kernel::note, "note", Sheet::tr("Note"));
}

} // namespace danbi::studio
