// The parts of a Sheet that do not depend on the element's type.
#include "app/studio/panels/inspector/sheet.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/document/editing.h"
#include "graphs/model/edits.h"
#include "graphs/model/types.h"

#include <QFileDialog>

namespace danbi::studio {

Sheet::Sheet(Document &document, Form &form, Requests requests, FieldAddress focus)
    : document(document),
      graph(document.graph()),
      form(form),
      requests(std::move(requests)),
      focus_(std::move(focus))
{
    for (const graphs::Problem &problem : document.checked().problems)
        unshown_.push_back(&problem);
    if (focus_.element != 0) {
        form.expand(QString::number(focus_.element));
        form.expand(QString::number(graphs::owner_of(graph, focus_.element)));
    }
}

void Sheet::about(const graphs::Element &element, const QString &name)
{
    form.about(QString::number(element.id), name);
}

void Sheet::text(const graphs::Element &element, const std::string &key, TextField field)
{
    form.text(std::move(field));
    finish_row(element, key);
}

void Sheet::name(const graphs::Element &element, const std::string &name)
{
    Document *target = &document;
    const ElementId id = element.id;
    TextField field{
        .label = tr("Name"),
        .value = qt(name),
        .set = [=](const QString &text) { rename(*target, id, text.trimmed().toStdString()); },
        .fault =
            [=](const QString &text) {
                return qt(graphs::rename_fault(target->graph(), id, text.trimmed().toStdString()));
            },
    };
    text(element, "name", std::move(field));
}

void Sheet::note(const graphs::Interface &interface, const std::string &text)
{
    if (text.empty())
        return;
    if (interface.origin == graphs::Interface::Origin::library)
        form.documentation(text);
    else
        form.hint(qt(text).trimmed());
}

void Sheet::item(const graphs::Element &element, const std::string &name, const std::string &key,
                 TextField field, const Action &details, const Action &underneath)
{
    about(element);
    const bool open = form.expandable(std::move(field), tr("%1 of %2").arg(qt(key), qt(name)));
    finish_row(element, key);
    if (underneath)
        underneath();
    const Action open_rows = [&] {
        about(element, qt(name));
        this->name(element, name);
        details();
        about(element, qt(name));
        form.button(tr("Remove %1").arg(qt(name)),
                    [target = &document, id = element.id] { remove(*target, {id}); });
    };
    if (open)
        form.nest(open_rows);
    problems([&](const graphs::Problem &problem) {
        return problem.part == element.id || problem.element == element.id;
    });
}

void Sheet::finish_row(const graphs::Element &element, const std::string &key)
{
    if (focus_.element == element.id && focus_.key == key)
        form.focus_last_row();
    problems([&](const graphs::Problem &problem) {
        return subject_of(problem) == element.id && problem.field == key;
    });
}

void Sheet::problems(const std::function<bool(const graphs::Problem &)> &matches)
{
    constexpr int most_shown = 5; // the Problems panel has them all
    int shown = 0;
    std::erase_if(unshown_, [&](const graphs::Problem *problem) {
        if (!matches(*problem))
            return false;
        if (++shown > most_shown)
            return true;
        const Theme &theme = Theme::current();
        if (problem->is_unfinished)
            form.hint(tr("To finish: %1").arg(qt(problem->message)), theme.accent);
        else
            form.hint(qt(problem->message),
                      problem->severity == graphs::Severity::error ? theme.error : theme.warning);
        if (problem->fix)
            form.button(qt(problem->fix->title),
                        [target = &document, copy = *problem] { apply_fix(*target, copy); });
        return true;
    });
}

ElementId Sheet::subject_of(const graphs::Problem &problem) const
{
    if (problem.part != 0)
        return problem.part;
    return problem.element != 0 ? problem.element : graph.id;
}

void Sheet::show_value(TextField &field, const graphs::Value &value, Expect expect)
{
    constexpr std::size_t most_items_shown = 2000;
    if (value.items().size() <= most_items_shown) {
        field.value = field_text(value, expect);
        return;
    }
    field.placeholder = tr("%L1 values").arg(value.items().size());
    field.help = tr("These are too many to edit here. Typing replaces them all.");
}

TextField Sheet::with_browse(TextField field) const
{
    field.browse = [parent = &form, folder = QDir(qt_path(document.folder())), set = field.set] {
        // A path may name a file to write, so it need not exist.
        QFileDialog dialog(parent, tr("Choose a file"), folder.path());
        dialog.setLabelText(QFileDialog::Accept, tr("Choose"));
        if (dialog.exec() != QDialog::Accepted)
            return;
        const QString file = dialog.selectedFiles().value(0);
        const QString relative = folder.relativeFilePath(file);
        set(relative.startsWith("../") ? file : relative);
    };
    return field;
}

QStringList Sheet::item_types() const
{
    return qt_list(graphs::number_types(), &graphs::NumberType::name) +
           qt_list(document.checked().records, &graphs::Record::name);
}

QStringList Sheet::references() const
{
    return qt_list(graph.params, [](const graphs::Param &parameter) { return '$' + parameter.name; });
}

} // namespace danbi::studio
