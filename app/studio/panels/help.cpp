// Short pages that need no browser.
#include "app/studio/panels/help.h"

#include "app/services/launch/resources.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/inspector/form.h"
#include "app/studio/panels/widgets/labels.h"

#include <QCoreApplication>
#include <QDialog>
#include <QDialogButtonBox>

namespace danbi::studio {
namespace {

void show_page(QWidget *parent, const QString &title, int width, const std::function<void(Form &)> &describe)
{
    auto *dialog = new QDialog(parent);
    auto *form = new Form;
    form->present([&] { describe(*form); });
    vbox(dialog, {form, dialog_buttons(*dialog, QDialogButtonBox::Close)}, usual_margins);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->resize(width, dialog->heightForWidth(width));
    dialog->show();
}

} // namespace

void show_gestures(QWidget *parent)
{
    show_page(parent, Form::tr("Mouse and keys"), 560, [](Form &form) {
        form.title(Form::tr("Mouse and keys"),
                   Form::tr("Every command is also in a menu, which shows its key."));
        form.heading(Form::tr("Drawing"));
        form.figure(Form::tr("Add a kernel"), Form::tr("Drag from the palette, or double-click the canvas"));
        form.figure(Form::tr("Add a port"), Form::tr("Click a + on the selected card"));
        form.figure(Form::tr("Draw a queue"), Form::tr("Drag from an output to an input"));
        form.figure(Form::tr("Rewire a queue"), Form::tr("Drag it near one end"));
        form.figure(Form::tr("Link tickets"),
                    Form::tr("Drag from an input to another port of a parallel card"));
        form.figure(Form::tr("See a queue's items"), Form::tr("Right-click it, or press Ctrl+1 to Ctrl+5"));
        form.figure(Form::tr("Open code or a subgraph"), Form::tr("Double-click the card"));
        form.heading(Form::tr("Moving around"));
        form.figure(Form::tr("Select several"), Form::tr("Drag across the canvas"));
        form.figure(Form::tr("Pan"), Form::tr("Drag with the middle or right button, or with Space held"));
        form.figure(Form::tr("Zoom"), Form::tr("Turn the wheel"));
        form.figure(Form::tr("Select the next element"), Form::tr("Arrow keys"));
        form.figure(Form::tr("Move the selection"), Form::tr("Shift and arrow keys"));
        form.figure(Form::tr("Go to a panel, and back"), Form::tr("Alt+1 to Alt+9, and Alt+0"));
    });
}

void show_about(QWidget *parent)
{
    show_page(parent, Form::tr("About DANBI Studio"), 420, [](Form &form) {
        form.title(Form::tr("DANBI Studio %1").arg(QCoreApplication::applicationVersion()),
                   Form::tr("Draw a stream program, watch it run, and export it as C."));
        form.heading(Form::tr("Licence"));
        form.hint(
            Form::tr("The source is under the MIT licence. This editor links Qt %1 and QScintilla, and so is "
                     "distributed under the GPL, version 3. Exported programs hold neither.")
                .arg(qVersion()));
    });
}

QString kernel_api_header()
{
    return qt_path(launch::resources().runtime_include / "danbi/kernel.h");
}

} // namespace danbi::studio
