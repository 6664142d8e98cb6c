// Runs `danbi verify` as a child process, and shows the first item that depends on the number of workers.
#pragma once

#include "app/services/verify/report.h"
#include "app/studio/session/command_job.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace danbi::studio {

class VerifyPage : public QWidget {
    Q_OBJECT

public:
    VerifyPage();

    // Cancels the one before it, if there is one.
    void start(const QString &graph_file, const QStringList &flags);
    void cancel();
    bool is_running() const { return job_.is_running(); }

signals:
    void start_requested();
    void ended(const QString &sentence);
    void found(const danbi::verify::Difference &difference); // after `ended`, and when the user asks again

private:
    void take_report(const std::string &json, const QString &last_words);
    void say(const QString &headline, const QString &details);

    CommandJob job_;
    std::optional<verify::Difference> difference_;
    QLabel *headline_, *item_, *details_;
    QPushButton *start_, *reveal_;
};

QString difference_sentence(const verify::Difference &difference);
QString difference_tag(const verify::Difference &difference); // such as "Item 17: 3 ≠ 4"

} // namespace danbi::studio
