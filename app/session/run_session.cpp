// Starts the child, ties its life to ours, and turns its three streams into signals.
#include "app/session/run_session.h"

#include "app/launch/resources.h"

#include <QFileInfo>
#include <QProcess>
#include <QSocketNotifier>
#include <QTimer>

#include <array>
#include <chrono>
#include <csignal>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace danbi::studio {
namespace {

using namespace std::chrono_literals;

constexpr auto output_period = 50ms;
constexpr auto patience_after_cancel = 3s;
constexpr int pipe_bytes = 1 << 20;            // so that a repaint here does not stall the graph's writer
constexpr qsizetype scanned_bytes = 256 << 10; // compilers speak first; what follows is the graph's own text
constexpr qsizetype last_words_bytes = 2000;

// Runs between fork and exec.
void prepare_child(pid_t editor, int monitor)
{
    setpgid(0, 0); // one signal then reaches the compilers too
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != editor)
        _exit(1);
    fcntl(monitor, F_SETFD, 0);
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, pipe_bytes);
}

RunSession::Outcome outcome_of(int status, QProcess::ExitStatus how)
{
    using enum RunSession::Outcome;
    if (how == QProcess::CrashExit)
        return failed;
    switch (status) {
    case 0:
        return finished;
    case 2:
        return invalid;
    case 3:
        return build_failed;
    case 4:
        return deadlock;
    case 130:
        return stopped;
    default:
        return failed;
    }
}

} // namespace

struct RunSession::Child {
    explicit Child(int socket) : monitor(socket) {}
    Child(const Child &) = delete;
    Child &operator=(const Child &) = delete;

    // Signals of these objects may be on the stack, and the process may take a moment to die.
    ~Child()
    {
        notifier->setEnabled(false);
        close(monitor);
        if (process->state() == QProcess::NotRunning) {
            process->deleteLater();
            return;
        }
        if (const auto group = static_cast<pid_t>(process->processId()); group > 0)
            ::kill(-group, SIGKILL);
        process->kill();
        connect(process, &QProcess::finished, process, &QObject::deleteLater);
    }

    int monitor;
    QProcess *process = new QProcess;
    QSocketNotifier *notifier = new QSocketNotifier(monitor, QSocketNotifier::Read, process);
    QObject context; // every connection to the child ends with it
    launch::MessageReader reader;
    OutputBuffer output{true};
    OutputBuffer errors{false};
    qint64 reported_binary_bytes = 0;
    QByteArray unscanned;
    qsizetype scanned = 0;
    QByteArray last_words;
};

RunSession::RunSession(QObject *parent) : QObject(parent)
{
    auto *timer = new QTimer(this);
    connect(timer, &QTimer::timeout, this, &RunSession::flush_output);
    connect(this, &RunSession::state_changed, timer,
            [this, timer] { state_ == State::idle ? timer->stop() : timer->start(output_period); });
}

RunSession::~RunSession() = default;

void RunSession::start(const QString &graph_file, const RunOptions &options)
{
    kill();
    std::array<int, 2> sockets{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()) != 0) {
        emit ended(Outcome::failed, tr("Cannot start the run: %1").arg(qt_error_string(errno)));
        return;
    }
    child_ = std::make_unique<Child>(sockets[0]);
    watch_child();
    set_state(State::building);

    QProcess *process = child_->process;
    const QFileInfo graph(graph_file);
    process->setWorkingDirectory(graph.absolutePath());
    process->setStandardInputFile(QProcess::nullDevice());
    process->setChildProcessModifier([editor = getpid(), fd = sockets[1]] { prepare_child(editor, fd); });
    process->start(QString::fromStdString(launch::resources().cli.string()),
                   QStringList{"run", graph.absoluteFilePath(), "--monitor-fd", QString::number(sockets[1])} +
                       options.arguments());
    close(sockets[1]);
}

void RunSession::watch_child()
{
    QProcess *process = child_->process;
    QObject *context = &child_->context;
    connect(child_->notifier, &QSocketNotifier::activated, context, [this] { read_monitor(); });
    connect(process, &QProcess::readyReadStandardOutput, context, [this] { read_streams(); });
    connect(process, &QProcess::readyReadStandardError, context, [this] { read_streams(); });
    connect(process, &QProcess::finished, context, [this](int status, QProcess::ExitStatus how) {
        read_monitor();
        read_streams();
        if (how == QProcess::CrashExit)
            child_->last_words += tr("\nThe run was ended by signal %1.").arg(status).toUtf8();
        finish(outcome_of(status, how));
    });
    connect(process, &QProcess::errorOccurred, context, [this, process](QProcess::ProcessError error) {
        if (error != QProcess::FailedToStart)
            return;
        child_->last_words =
            tr("Cannot start %1: %2").arg(process->program(), process->errorString()).toUtf8();
        finish(Outcome::failed);
    });
}

void RunSession::stop()
{
    if (state_ == State::running) {
        send(launch::stop_command);
        set_state(State::stopping);
    } else if (state_ == State::stopping) {
        send(launch::cancel_command);
        QTimer::singleShot(patience_after_cancel, &child_->context, [this] { kill(); });
        set_state(State::cancelling);
    } else {
        kill();
    }
}

void RunSession::kill()
{
    if (child_)
        finish(state_ == State::building ? Outcome::stopped : Outcome::killed);
}

qint64 RunSession::process_id() const
{
    return child_ ? child_->process->processId() : 0;
}

void RunSession::set_state(State state)
{
    state_ = state;
    emit state_changed();
}

void RunSession::read_monitor()
{
    // Bounded, so that a child that never pauses cannot hold the event loop. The socket holds far less.
    constexpr int most_reads = 64;
    std::array<char, 64 << 10> bytes;
    for (int i = 0; i < most_reads; ++i) {
        const ssize_t count = recv(child_->monitor, bytes.data(), bytes.size(), MSG_DONTWAIT);
        if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR))
            child_->notifier->setEnabled(false);
        if (count <= 0)
            return;
        for (const launch::Message &message :
             child_->reader.feed({bytes.data(), static_cast<size_t>(count)})) {
            if (state_ == State::building)
                set_state(State::running);
            emit received(message);
        }
    }
}

void RunSession::read_streams()
{
    child_->output.append(child_->process->readAllStandardOutput());
    const QByteArray errors = child_->process->readAllStandardError();
    child_->errors.append(errors);
    child_->last_words = (child_->last_words + errors.right(last_words_bytes)).right(last_words_bytes);
    scan_for_diagnostics(errors);
}

void RunSession::scan_for_diagnostics(const QByteArray &bytes)
{
    if (child_->scanned > scanned_bytes)
        return;
    child_->scanned += bytes.size();
    child_->unscanned += bytes;
    const qsizetype whole_lines = child_->unscanned.lastIndexOf('\n') + 1;
    const auto found =
        launch::parse_diagnostics({child_->unscanned.data(), static_cast<size_t>(whole_lines)});
    child_->unscanned.remove(0, whole_lines);
    for (const launch::Diagnostic &diagnostic : found)
        emit diagnosed(diagnostic);
}

void RunSession::flush_output()
{
    const auto flush = [this](Channel channel, OutputBuffer &buffer) {
        if (const OutputBuffer::Piece piece = buffer.take(); !piece.text.isEmpty())
            emit wrote(channel, piece);
    };
    flush(Channel::output, child_->output);
    if (const qint64 total = child_->output.binary_bytes(); total != child_->reported_binary_bytes) {
        child_->reported_binary_bytes = total;
        emit wrote_binary(total);
    }
    flush(Channel::error, child_->errors);
}

void RunSession::send(std::string_view command)
{
    ::send(child_->monitor, command.data(), command.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
}

void RunSession::finish(Outcome outcome)
{
    flush_output();
    const QString last_words = QString::fromUtf8(child_->last_words).trimmed();
    child_.reset();
    set_state(State::idle);
    emit ended(outcome, last_words);
}

} // namespace danbi::studio
