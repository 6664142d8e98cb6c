// The few questions that must stop the user. Their text is never read as markup.
#pragma once

#include <QStringList>

class QWidget;

namespace danbi::studio {

enum class DefaultAnswer { first, cancel };

void show_failure(QWidget *parent, const QString &message);

// The index of the chosen answer, or -1 for Cancel. The first answer is the default.
int ask(QWidget *parent, const QString &question, const QString &detail, const QStringList &answers,
        DefaultAnswer default_answer = DefaultAnswer::first);

} // namespace danbi::studio
