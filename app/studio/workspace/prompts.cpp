// Message boxes with plain text and buttons that say what they do.
#include "app/studio/workspace/prompts.h"

#include <QMessageBox>
#include <QPushButton>

namespace danbi::studio {

void show_failure(QWidget *parent, const QString &message)
{
    QMessageBox box(QMessageBox::Critical, {}, {}, QMessageBox::Ok, parent);
    box.setTextFormat(Qt::PlainText);
    box.setText(message);
    box.exec();
}

int ask(QWidget *parent, const QString &question, const QString &detail, const QStringList &answers,
        DefaultAnswer default_answer)
{
    QMessageBox box(QMessageBox::Question, {}, {}, QMessageBox::Cancel, parent);
    box.setTextFormat(Qt::PlainText);
    box.setText(question + "\n\n" + detail); // the informative text would guess at markup
    QList<QAbstractButton *> buttons;
    for (const QString &answer : answers)
        buttons << box.addButton(answer,
                                 buttons.isEmpty() ? QMessageBox::AcceptRole : QMessageBox::DestructiveRole);
    QAbstractButton *on_enter =
        default_answer == DefaultAnswer::first ? buttons.front() : box.button(QMessageBox::Cancel);
    box.setDefaultButton(static_cast<QPushButton *>(on_enter));
    box.exec();
    return static_cast<int>(buttons.indexOf(box.clickedButton()));
}

} // namespace danbi::studio
