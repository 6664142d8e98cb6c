// The pages for a queue, a buffer, a note and a subgraph's own ports.
#include "app/studio/panels/inspector/pages.h"

#include "app/studio/document/editing.h"
#include "graphs/model/edits.h"

namespace danbi::studio {
namespace {

using graphs::Buffer;
using graphs::GraphInput;
using graphs::GraphOutput;
using graphs::PortRef;
using graphs::Queue;
using graphs::Sticky;

// Each as "KERNEL.PORT".
QStringList all_ports(const Sheet &sheet, Side side)
{
    QStringList ports;
    for (const graphs::Kernel &kernel : sheet.graph.kernels) {
        const graphs::Interface &interface = *sheet.document.interface(kernel.id);
        for (const graphs::ResolvedPort &port : side == Side::input ? interface.inputs : interface.outputs)
            ports << qt(kernel.name + '.' + port.name);
    }
    return ports;
}

QStringList unfed_inputs(const Sheet &sheet)
{
    QSet<QString> fed;
    for (const Queue &queue : sheet.graph.queues)
        fed << qt(queue.to.text());
    for (const GraphInput &input : sheet.graph.inputs)
        for (const PortRef &port : input.to)
            fed << qt(port.text());
    QStringList inputs = all_ports(sheet, Side::input);
    inputs.removeIf([&](const QString &port) { return fed.contains(port); });
    return inputs;
}

void describe_end(Sheet &sheet, const Queue &queue, Side side)
{
    const bool is_reader = side == Side::input;
    PortRef Queue::*end = is_reader ? &Queue::to : &Queue::from;
    const auto rewire = [end, id = queue.id](graphs::Graph &graph, const QString &port) {
        if (Queue *edited = graphs::find_id(graph.queues, id)) {
            edited->*end = PortRef::parse(port.toStdString());
            edited->feedback |= graphs::would_close_cycle(graph, edited->from.kernel, edited->to.kernel, id);
        }
    };
    sheet.form.choice(is_reader ? Sheet::tr("To") : Sheet::tr("From"),
                      is_reader ? unfed_inputs(sheet) : all_ports(sheet, side), qt((queue.*end).text()),
                      sheet.editor(sheet.graph, Sheet::tr("Rewire"), rewire));
    sheet.finish_row(queue, is_reader ? "to" : "from");
}

} // namespace

void describe_queue(Sheet &sheet, const Queue &queue)
{
    sheet.about(queue);
    sheet.form.title(queue.feedback ? Sheet::tr("Feedback queue") : Sheet::tr("Queue"),
                     qt(queue.from.text() + " → " + queue.to.text()));
    sheet.form.heading(Sheet::tr("Queue"));
    describe_end(sheet, queue, Side::output);
    describe_end(sheet, queue, Side::input);
    const auto &described = sheet.document.checked().streams;
    if (const auto found = described.find(queue.id); found != described.end()) {
        const QString text = qt(streams::stream_text(found->second));
        sheet.form.figure(Sheet::tr("Carries"), text.isEmpty() ? Sheet::tr("known once it runs") : text);
    }
    sheet.value(queue, &Queue::capacity, "capacity",
                {.label = Sheet::tr("Capacity"),
                 .placeholder = Sheet::tr("automatic"),
                 .help = Sheet::tr("In items. Unless the run is strict, a queue grows rather than hang."),
                 .suggestions = sheet.references()});
    sheet.value(queue, &Queue::initial, "initial",
                {.label = Sheet::tr("Initial items"),
                 .placeholder = Sheet::tr("none"),
                 .help = Sheet::tr("The items that it starts with, such as: 0, 0, 1")},
                Expect::list);
    sheet.flag(queue, &Queue::feedback, "feedback", Sheet::tr("Feedback: it closes a cycle"));
}

void describe_buffer(Sheet &sheet, const Buffer &buffer)
{
    sheet.about(buffer);
    sheet.form.title(qt(buffer.name), Sheet::tr("Read-only buffer"));
    sheet.form.heading(Sheet::tr("Buffer"));
    sheet.name(buffer, buffer.name);
    sheet.string(buffer, &Buffer::type, "type",
                 {.label = Sheet::tr("Item type"), .suggestions = sheet.item_types()});
    sheet.long_text(buffer, &Buffer::note, "note", Sheet::tr("Note"));

    sheet.form.heading(Sheet::tr("Contents"));
    sheet.value(buffer, &Buffer::values, "values", {.label = Sheet::tr("Values")}, Expect::list);
    const auto set_file = [](Buffer &edited, const QString &file) {
        edited.file = file.toStdString();
        if (!file.isEmpty())
            edited.values = {};
    };
    sheet.text(buffer, "file",
               sheet.with_browse({.label = Sheet::tr("File"),
                                  .value = qt(buffer.file),
                                  .set = sheet.editor(buffer, Sheet::tr("Change file"), set_file, "file")}));
    sheet.form.hint(Sheet::tr(
        "Type the values with commas between them, or name a file: text, .npy, sound or raw items."));
}

void describe_sticky(Sheet &sheet, const Sticky &sticky)
{
    sheet.about(sticky);
    sheet.form.title(Sheet::tr("Note"), Sheet::tr("Text on the canvas"));
    sheet.form.heading(Sheet::tr("Note"));
    sheet.long_text(sticky, &Sticky::text, "text", Sheet::tr("Text"));
    sheet.text(sticky, "width",
               sheet.count_field(sticky, &Sticky::width, "width",
                                 {.label = Sheet::tr("Width"), .placeholder = Sheet::tr("automatic")}));
    sheet.name(sticky, sticky.name);
}

void describe_graph_input(Sheet &sheet, const GraphInput &input)
{
    sheet.about(input);
    sheet.form.title(qt(input.name), Sheet::tr("An input of this graph, for use as a subgraph"));
    sheet.form.heading(Sheet::tr("Input"));
    sheet.name(input, input.name);
    for (const auto &[member, key, label] :
         {std::tuple(&GraphInput::sample_rate, "sample_rate", Sheet::tr("Sample rate")),
          std::tuple(&GraphInput::channels, "channels", Sheet::tr("Channels"))})
        sheet.value(
            input, member, key,
            {.label = label, .placeholder = Sheet::tr("as it is fed"), .suggestions = sheet.references()});
    sheet.long_text(input, &GraphInput::note, "note", Sheet::tr("Note"));

    sheet.form.heading(Sheet::tr("Feeds"));
    const auto toggle = [](GraphInput &edited, const QString &text) {
        const PortRef port = PortRef::parse(text.toStdString());
        if (std::erase(edited.to, port) == 0)
            edited.to.push_back(port);
    };
    const auto tie = sheet.editor(input, Sheet::tr("Change what it feeds"), toggle);
    for (const PortRef &port : input.to)
        sheet.form.check(qt(port.text()), true, [tie, text = qt(port.text())] { tie(text); });
    const QString prompt = Sheet::tr("(choose a port)");
    sheet.form.choice(Sheet::tr("Add"), unfed_inputs(sheet), prompt, [tie, prompt](const QString &port) {
        if (port != prompt)
            tie(port);
    });
    sheet.finish_row(input, "to");
}

void describe_graph_output(Sheet &sheet, const GraphOutput &output)
{
    sheet.about(output);
    sheet.form.title(qt(output.name), Sheet::tr("An output of this graph, for use as a subgraph"));
    sheet.form.heading(Sheet::tr("Output"));
    sheet.name(output, output.name);
    const auto tie = [](GraphOutput &edited, const QString &port) {
        edited.from = PortRef::parse(port.toStdString());
    };
    sheet.form.choice(Sheet::tr("From"), all_ports(sheet, Side::output), qt(output.from.text()),
                      sheet.editor(output, Sheet::tr("Rewire"), tie));
    sheet.finish_row(output, "from");
    sheet.long_text(output, &GraphOutput::note, "note", Sheet::tr("Note"));
}

} // namespace danbi::studio
