// One field that is filled in already, and a button to browse.
#include "app/studio/files/export_dialog.h"

#include "app/studio/panels/widgets/labels.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace danbi::studio {

QString choose_export_folder(QWidget *parent, const QString &graph_file)
{
    const QFileInfo graph(graph_file);
    const QString name = graph.completeBaseName() + "-export";
    QDialog dialog(parent);
    auto *folder = new QLineEdit(graph.dir().filePath(name));
    auto *browse = new QPushButton(QDialog::tr("&Browse…"));
    auto *buttons = dialog_buttons(dialog, QDialogButtonBox::Cancel);
    QPushButton *accept = buttons->addButton(QDialog::tr("&Export"), QDialogButtonBox::AcceptRole);
    folder->setAccessibleName(QDialog::tr("Folder"));

    auto *layout = new QGridLayout(&dialog);
    layout->setContentsMargins(18, 16, 18, 14);
    layout->setSpacing(10);
    layout->addWidget(title_label(QDialog::tr("Export %1").arg(graph.fileName())), 0, 0, 1, 2);
    layout->addWidget(
        paragraph(QDialog::tr("Writes a C project that builds with make or CMake, without Qt. "
                              "Name a new folder, or an earlier export to bring it up to date.")),
        1, 0, 1, 2);
    layout->addWidget(folder, 2, 0);
    layout->addWidget(browse, 2, 1);
    layout->addWidget(buttons, 3, 0, 1, 2);
    accept->setDefault(true);

    QObject::connect(folder, &QLineEdit::textChanged, accept,
                     [accept](const QString &text) { accept->setDisabled(text.trimmed().isEmpty()); });
    QObject::connect(browse, &QPushButton::clicked, folder, [&] {
        const QString holder =
            QFileDialog::getExistingDirectory(&dialog, QDialog::tr("Make the project inside"), graph.path());
        if (!holder.isEmpty())
            folder->setText(holder.endsWith('/' + name) ? holder : QDir(holder).filePath(name));
    });
    constexpr int width = 560;
    dialog.setWindowTitle(QDialog::tr("Export"));
    dialog.resize(width, dialog.heightForWidth(width));
    return dialog.exec() == QDialog::Accepted ? graph.dir().absoluteFilePath(folder->text()) : QString();
}

} // namespace danbi::studio
