// One `danbi` command as a child process, for pages that show what it prints.
#pragma once

#include <QObject>

class QProcess;

namespace danbi::studio {

class CommandJob : public QObject {
    Q_OBJECT

public:
    ~CommandJob() override;

    // `danbi COMMAND GRAPH --json FLAGS`. Cancels the one before it, if there is one.
    void start(const QString &command, const QString &graph_file, const QStringList &flags);
    void cancel();
    bool is_running() const { return process_ != nullptr; }

signals:
    void said(const QString &line); // the latest on standard error
    void ended(const std::string &output, const QString &last_words);

private:
    void conclude();

    QProcess *process_ = nullptr;
    QByteArray last_words_;
};

} // namespace danbi::studio
