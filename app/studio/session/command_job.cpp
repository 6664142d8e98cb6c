#include "app/studio/session/command_job.h"

#include "app/services/launch/resources.h"

#include <QProcess>

#include <csignal>
#include <utility>

#include <sys/prctl.h>

namespace danbi::studio {

CommandJob::~CommandJob()
{
    cancel();
}

void CommandJob::start(const QString &folder, const QStringList &arguments)
{
    cancel();
    last_words_.clear();
    process_ = new QProcess;
    connect(process_, &QProcess::readyReadStandardError, this, [this] {
        constexpr qsizetype most_bytes = 2000; // a graph may flood it
        const QByteArray all = last_words_ + process_->readAllStandardError();
        last_words_ = all.right(most_bytes);
        emit said(QString::fromUtf8(last_words_).trimmed().section('\n', -1));
    });
    connect(process_, &QProcess::finished, this, &CommandJob::conclude);
    connect(process_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
            conclude();
    });
    process_->setWorkingDirectory(folder);
    process_->setStandardInputFile(QProcess::nullDevice());
    process_->setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGTERM); });
    process_->start(QString::fromStdString(launch::resources().cli.string()),
                    arguments + QStringList{"--json"});
}

// On SIGTERM the child ends its runs and removes what they recorded, which takes a moment.
void CommandJob::cancel()
{
    QProcess *process = std::exchange(process_, nullptr);
    if (!process)
        return;
    process->disconnect(this);
    if (process->state() == QProcess::NotRunning) {
        process->deleteLater();
        return;
    }
    connect(process, &QProcess::finished, process, &QObject::deleteLater);
    process->terminate();
}

void CommandJob::conclude()
{
    const std::string output = process_->readAllStandardOutput().toStdString();
    const QString last_words = QString::fromUtf8(last_words_).trimmed();
    const QString cause = last_words.isEmpty() ? process_->errorString() : last_words;
    const bool has_succeeded = process_->error() == QProcess::UnknownError && process_->exitCode() == 0;
    cancel();
    emit ended(output, cause, has_succeeded);
}

} // namespace danbi::studio
