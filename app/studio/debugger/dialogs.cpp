#include "app/studio/debugger/dialogs.h"

#include "app/services/debug_client/parsing.h"
#include "app/services/debug_client/targets.h"
#include "app/studio/canvas/theme.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/inspector/typed_numbers.h"
#include "app/studio/panels/widgets/labels.h"
#include "graphs/model/item_layout.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDir>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>

namespace danbi::studio {
namespace {

constexpr auto socket_key = "debugger/socket";

// A title, one field of code, and a note under it.
class FieldDialog : public QDialog {
public:
    FieldDialog(QWidget *parent, const QString &title, const QString &field_name) : QDialog(parent)
    {
        setWindowTitle(title);
        field->setAccessibleName(field_name);
        field->setFont(Theme::current().code_font);
        note->setAccessibleName(tr("Note"));
        note->setAlignment(Qt::AlignTop);
        note->setMinimumHeight(3 * note->fontMetrics().height());
        rows = vbox(this, {title_label(title), field, {note, 1}, buttons}, {16, 14, 16, 14});
        setMinimumWidth(480);
    }

    void say(const QString &text, bool is_error = false)
    {
        note->setText(text);
        set_text_color(note, is_error ? Theme::current().error : Theme::current().muted_text);
    }

    QBoxLayout *rows;
    QLineEdit *field = new QLineEdit;
    QLabel *note = paragraph({});
    QDialogButtonBox *buttons = dialog_buttons(*this, QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
};

QString help_for(const graphs::Plan &plan, const Subject &subject, const QString &kind)
{
    if (kind == "firing")
        return QDialog::tr("The run pauses before this firing. The first is 0.");
    if (kind != "if")
        return QDialog::tr("The run pauses after a commit that leaves %1 for a firing.")
            .arg(kind == "full" ? QDialog::tr("too little room") : QDialog::tr("too few items"));
    constexpr std::size_t most = 8;
    const std::string &type = debug_client::find_queue(plan, subject.name).type;
    QStringList names;
    for (const graphs::Column &column : graphs::columns_of(type, plan.records, most + 1))
        names << (std::cmp_less(names.size(), most) ? qt(column.name) : "…");
    return QDialog::tr("Such as %1 > 3, joined by && and ||. An item of %2 has: %3")
        .arg(names.value(0), qt(type), names.join(", "));
}

} // namespace

std::optional<debug_client::Breakpoint> ask_for_breakpoint(QWidget *parent, const graphs::Plan &current_plan,
                                                           const Subject &subject, const std::string &trigger)
{
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the file may be reloaded meanwhile
    const graphs::Plan plan = current_plan;
    FieldDialog dialog(parent, QDialog::tr("Break at %1").arg(qt(subject.name)),
                       subject.is_kernel() ? QDialog::tr("Firing number") : QDialog::tr("Condition"));
    auto *when = new QComboBox;
    when->setAccessibleName(QDialog::tr("When"));
    if (subject.is_kernel()) {
        when->addItem(QDialog::tr("Before the firing with this number"), "firing");
    } else {
        when->addItem(QDialog::tr("When an item meets this condition"), "if");
        when->addItem(QDialog::tr("When the queue is full"), "full");
        when->addItem(QDialog::tr("When the queue is empty"), "empty");
    }
    dialog.rows->insertWidget(1, when);
    when->setVisible(when->count() > 1);
    std::string_view rest = trigger;
    when->setCurrentIndex(std::max(0, when->findData(qt(debug_client::take_word(rest)))));
    dialog.field->setText(qt(rest));
    dialog.field->setPlaceholderText(dialog.field->accessibleName());
    dialog.field->selectAll();

    std::optional<debug_client::Breakpoint> breakpoint;
    const auto check = [&] {
        const QString kind = when->currentData().toString();
        dialog.field->setEnabled(kind == "if" || kind == "firing");
        const QString detail =
            dialog.field->isEnabled() ? with_decimal_points(dialog.field->text()) : QString();
        breakpoint.reset();
        try {
            dialog.say(help_for(plan, subject, kind));
            if (!detail.isEmpty() || !dialog.field->isEnabled())
                breakpoint = debug_client::parse_breakpoint(plan, subject.name + ' ' +
                                                                      (kind + ' ' + detail).toStdString());
        } catch (const debug_client::CommandError &error) {
            dialog.say(qt(debug_client::capitalised(error.what())), true);
        }
        dialog.buttons->button(QDialogButtonBox::Ok)->setEnabled(breakpoint.has_value());
    };
    QObject::connect(when, &QComboBox::currentIndexChanged, &dialog, check);
    QObject::connect(dialog.field, &QLineEdit::textChanged, &dialog, check);
    check();
    dialog.field->setFocus();
    return dialog.exec() == QDialog::Accepted ? breakpoint : std::nullopt;
}

void ask_for_socket(QWidget *parent, const std::function<QString(const QString &)> &attach)
{
    FieldDialog dialog(parent, QDialog::tr("Attach to a run"), QDialog::tr("Socket"));
    dialog.field->setText(QSettings().value(socket_key).toString());
    dialog.field->selectAll();
    dialog.say(QDialog::tr("The path that danbi run, or an exported program, was given with --listen."));
    dialog.buttons->button(QDialogButtonBox::Ok)->setText(QDialog::tr("&Attach"));
    dialog.buttons->disconnect(SIGNAL(accepted()));
    QObject::connect(dialog.buttons, &QDialogButtonBox::accepted, &dialog, [&] {
        QString path = dialog.field->text().trimmed();
        if (path.startsWith("~/"))
            path.replace(0, 1, QDir::homePath());
        if (const QString failure = attach(path); !failure.isEmpty()) {
            dialog.say(qt(debug_client::capitalised(failure.toStdString())), true);
            return;
        }
        QSettings().setValue(socket_key, path);
        dialog.accept();
    });
    dialog.exec();
}

} // namespace danbi::studio
