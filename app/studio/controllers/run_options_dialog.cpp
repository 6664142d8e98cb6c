// One field for each of the graph's parameters, and the checks that slow a run down.
#include "app/studio/controllers/run_options_dialog.h"

#include "app/studio/document/document.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/inspector/form.h"
#include "app/studio/panels/inspector/sheet.h"
#include "app/studio/panels/inspector/typed_numbers.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/workspace/graph_page.h"
#include "graphs/model/limits.h"

#include <QDialog>
#include <QDialogButtonBox>
#include <QPushButton>

namespace danbi::studio {
namespace {

void describe_overrides(Form &form, const graphs::Graph &graph, RunOptions &options)
{
    form.heading(Form::tr("Parameters"));
    form.hint(graph.params.empty() ? Form::tr("The graph has no parameters. Add them in the inspector.")
                                   : Form::tr("These override the file's values, which stay as they are."));
    for (const graphs::Param &parameter : graph.params) {
        const QString name = qt(parameter.name);
        TextField field{.label = name, .help = qt(parameter.note)};
        Sheet::show_value(field, parameter.value, expected_for(parameter.type));
        if (field.placeholder.isEmpty())
            field.placeholder = field.value;
        field.value = options.parameters.value(name);
        field.set = [&options, name, parameter](const QString &text) {
            if (text.isEmpty())
                options.parameters.remove(name);
            else
                options.parameters[name] = override_text(text, parameter);
        };
        form.text(std::move(field));
    }
}

void describe_changes_of_run(Form &form, RunOptions &options)
{
    const auto path = [&](QString &option, const QString &label, const QString &example,
                          const QString &help) {
        form.text({.label = label,
                   .value = option,
                   .placeholder = Form::tr("such as %1").arg(example),
                   .help = help,
                   .set = [&option](const QString &text) { option = text.trimmed(); }});
    };
    form.heading(Form::tr("Changes of live parameters"));
    path(options.record_changes, Form::tr("Record to"), "changes.txt",
         Form::tr("Each run writes this file anew, with every change and the item at which it took effect."));
    path(options.replay_changes, Form::tr("Replay from"), "changes.txt",
         Form::tr("Each run makes the changes in this file, at the same items."));
    path(options.listen, Form::tr("Listen at"), "run.socket",
         Form::tr("A socket through which danbi set can change the run."));
    form.hint(Form::tr("These paths start at the graph's folder."));
}

void describe_checks(Form &form, RunOptions &options)
{
    form.heading(Form::tr("Queues"));
    form.check(Form::tr("Strict: queues never grow"), options.strict,
               [&options] { options.strict = !options.strict; });
    form.text({.label = Form::tr("Memory limit"),
               .value = options.memory_limit,
               .placeholder = Form::tr("such as 64M"),
               .set = [&options](const QString &text) {
                   options.memory_limit = with_decimal_points(text.trimmed());
               }});

    const QString none = Form::tr("none");
    form.heading(Form::tr("Your kernels"));
    form.choice(
        Form::tr("Sanitizer"), {none, "address", "thread"},
        options.sanitizer.isEmpty() ? none : options.sanitizer,
        [&options, none](const QString &choice) { options.sanitizer = choice == none ? "" : choice; });
    form.hint(
        Form::tr("A sanitizer finds bad pointers or data races, and makes the run several times slower."));
}

void describe_ranks(Form &form, RunOptions &options)
{
    form.heading(Form::tr("Several processes"));
    TextField ranks{.label = Form::tr("Ranks"),
                    .value = options.ranks > 1 ? QString::number(options.ranks) : QString(),
                    .placeholder = "1",
                    .set = [&options](const QString &text) { options.ranks = std::max(text.toInt(), 1); }};
    ranks.fault = [](const QString &text) {
        const bool is_allowed =
            text.trimmed().isEmpty() ||
            (text.toInt() > 0 && std::cmp_less_equal(text.toInt(), graphs::limits::ranks));
        return is_allowed ? QString()
                          : Form::tr("Give a whole number from 1 to %1.").arg(graphs::limits::ranks);
    };
    form.text(std::move(ranks));
    form.text({.label = Form::tr("Hostfile"),
               .value = options.hostfile,
               .placeholder = Form::tr("this machine alone"),
               .set = [&options](const QString &text) { options.hostfile = text.trimmed(); }});
    form.hint(Form::tr("Open MPI starts the ranks."));
}

} // namespace

bool edit_run_options(GraphPage &graph)
{
    RunOptions options = graph.run_options;
    auto *form = new Form;
    form->present([&] {
        form->title(Form::tr("Run options"), Form::tr("For %1, until its tab is closed").arg(graph.title()));
        describe_overrides(*form, graph.document().graph(), options);
        describe_changes_of_run(*form, options);
        describe_checks(*form, options);
        describe_ranks(*form, options);
    });

    QDialog dialog(&graph);
    bool run_now = false;
    auto *buttons = dialog_buttons(dialog, QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QPushButton *run = buttons->addButton(Form::tr("&Run"), QDialogButtonBox::AcceptRole);
    QObject::connect(run, &QPushButton::clicked, &dialog, [&] { run_now = true; });
    vbox(&dialog, {scrolled(form), buttons}, usual_margins);
    run->setDefault(true);
    dialog.setWindowTitle(Form::tr("Run options"));
    constexpr int width = 400;
    dialog.resize(width, std::min(form->heightForWidth(width - 40) + 80, 640));
    form->focus_first_field();
    if (dialog.exec() != QDialog::Accepted)
        return false;
    graph.run_options = options;
    return run_now;
}

} // namespace danbi::studio
