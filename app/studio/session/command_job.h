// One `danbi` command as a child process, for pages that show what it prints.
#pragma once

#include <QObject>

class QProcess;

namespace danbi::studio {

class CommandJob : public QObject {
    Q_OBJECT

public:
    ~CommandJob() override;

    // Runs `danbi ARGUMENTS --json` in `folder`. Cancels the one before it, if there is one.
    void start(const QString &folder, const QStringList &arguments);
    void cancel();
    bool is_running() const { return process_ != nullptr; }

signals:
    void said(const QString &line); // the latest on standard error
    void ended(const std::string &output, const QString &last_words, bool has_succeeded);

private:
    void conclude();

    QProcess *process_ = nullptr;
    QByteArray last_words_;
};

} // namespace danbi::studio
