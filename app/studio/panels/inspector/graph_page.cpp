// The page for the graph as a whole, which shows while nothing is selected.
#include "app/studio/panels/inspector/pages.h"

#include "graphs/model/names.h"
#include "runtime/src/base/run_flags.h"

#include <QRegularExpression>

namespace danbi::studio {
namespace {

using graphs::Field;
using graphs::Graph;
using graphs::Record;

// The words are parted by blanks or commas, but a flag keeps its commas, and double quotes keep blanks.
void describe_words(Sheet &sheet, std::vector<std::string> Graph::*list, const char *key,
                    const QString &label, const QString &help)
{
    const auto set = [list](Graph &graph, const QString &text) {
        static const QRegularExpression word(R"re("([^"]*)"|(-\S+|[^,\s]+))re");
        (graph.*list).clear();
        for (const QRegularExpressionMatch &match : word.globalMatch(text))
            (graph.*list).push_back((match.captured(1) + match.captured(2)).toStdString());
    };
    QStringList words = qt_list(sheet.graph.*list);
    for (QString &word : words)
        if (word.contains(' '))
            word = '"' + word + '"';
    sheet.text(sheet.graph, key,
               {.label = label,
                .value = words.join(list == &Graph::libraries ? ", " : " "),
                .placeholder = Sheet::tr("none"),
                .help = help,
                .set = sheet.editor(sheet.graph, Sheet::tr("Change %1").arg(label.toLower()), set, key)});
}

void describe_libraries(Sheet &sheet)
{
    describe_words(sheet, &Graph::libraries, "libraries", Sheet::tr("Libraries"),
                   Sheet::tr("The pkg-config names of the libraries that your kernels call, such as zlib."));
    describe_words(sheet, &Graph::sources, "sources", Sheet::tr("Other sources"),
                   Sheet::tr("C and C++ files that are compiled and linked with your kernels."));
    describe_words(sheet, &Graph::compile_flags, "compile_flags", Sheet::tr("Compile flags"),
                   Sheet::tr("Such as -Iinclude or -DNAME=1, for your own files."));
    describe_words(sheet, &Graph::link_flags, "link_flags", Sheet::tr("Link flags"),
                   Sheet::tr("Such as -Llib -lname, or a library's file."));
}

Field new_field(const Record &record)
{
    Field field;
    field.name = graphs::unique_name(record.fields, "x");
    field.type = "f32";
    return field;
}

Record new_record(const Graph &graph)
{
    Record record;
    record.name = graphs::unique_name(graph.records, "record");
    record.fields.push_back(new_field(record));
    return record;
}

void describe_field(Sheet &sheet, const Field &field)
{
    const TextField type =
        sheet.string_field(field, &Field::type, "type",
                           {.label = qt(field.name), .suggestions = sheet.item_types() << "text" << "time"});
    sheet.item(field, field.name, "type", type, [&] {
        sheet.text(
            field, "count",
            sheet.count_field(
                field, &Field::count, "count",
                {.label = Sheet::tr("Count"),
                 .placeholder = Sheet::tr("no array"),
                 .help = Sheet::tr(
                     "A count makes the field a C array. A text needs one: its most bytes, and one more.")}));
    });
}

void describe_record(Sheet &sheet, const Record &record)
{
    const TextField note = sheet.string_field(
        record, &Record::note, "note", {.label = qt(record.name), .placeholder = Sheet::tr("what it holds")});
    sheet.item(record, record.name, "note", note, [&] {
        sheet.form.heading(Sheet::tr("Fields"),
                           {sheet.adder(record, &Record::fields, Sheet::tr("Add a field"), new_field)});
        for (const Field &field : record.fields)
            describe_field(sheet, field);
    });
}

} // namespace

void describe_graph(Sheet &sheet)
{
    const Graph &graph = sheet.graph;
    const QString stem = qt_path(sheet.document.path().stem());
    const QString name = graph.name.empty() ? stem : qt(graph.name);
    sheet.about(graph);
    sheet.form.title(name.isEmpty() ? Sheet::tr("Untitled") : name,
                     Sheet::tr("The whole graph. Select a kernel or a queue to edit it."));

    sheet.form.heading(Sheet::tr("Graph"));
    sheet.string(graph, &Graph::name, "name",
                 {.label = Sheet::tr("Program name"),
                  .placeholder = stem,
                  .help = Sheet::tr("The name of the exported program.")});
    sheet.value(
        graph, &Graph::latency, "latency",
        {.label = Sheet::tr("Latency (s)"),
         .placeholder = QString::number(runtime::default_latency),
         .help = Sheet::tr("How long the queues may delay an item, if the graph has a clock such as a "
                           "throttle, a device or a socket."),
         .suggestions = sheet.references()});
    describe_libraries(sheet);
    sheet.long_text(graph, &Graph::note, "note", Sheet::tr("Note"));

    describe_graph_parameters(sheet);

    sheet.about(graph);
    sheet.form.heading(Sheet::tr("Record types"),
                       {sheet.adder(graph, &Graph::records, Sheet::tr("Add a record type"), new_record)});
    if (graph.records.empty())
        sheet.form.hint(Sheet::tr("Add one to send C structs through queues."));
    for (const Record &record : graph.records)
        describe_record(sheet, record);
}

} // namespace danbi::studio
