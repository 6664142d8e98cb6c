// Starts the child, ties its life to ours, and turns its three streams into signals.
#include "app/studio/session/run_session.h"

#include "app/services/launch/resources.h"
#include "app/services/launch/socket.h"
#include "app/studio/session/run_link.h"
#include "runtime/src/base/error.h"

#include <QFileInfo>
#include <QProcess>
#include <QTimer>

#include <array>
#include <chrono>
#include <csignal>
#include <utility>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

namespace danbi::studio {
namespace {

using namespace std::chrono_literals;

constexpr auto output_period = 50ms;
constexpr auto patience_after_cancel = 3s;
constexpr auto patience_for_graph = 30s;
constexpr std::size_t most_messages_before_graph = 1000;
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

RunSession::Outcome outcome_of(int status)
{
    using enum RunSession::Outcome;
    switch (status) {
    case runtime::exit_finished:
        return finished;
    case runtime::exit_invalid:
        return invalid;
    case runtime::exit_build_failed:
        return build_failed;
    case runtime::exit_stuck:
        return deadlock;
    case runtime::exit_stopped:
        return stopped;
    default:
        return failed;
    }
}

} // namespace

struct RunSession::Child {
    Child() = default;
    Child(const Child &) = delete;
    Child &operator=(const Child &) = delete;

    // Signals of these objects may be on the stack, and the process may take a moment to die.
    ~Child()
    {
        if (process->state() == QProcess::NotRunning) {
            process->deleteLater();
            return;
        }
        if (const auto group = static_cast<pid_t>(process->processId()); group > 0)
            ::kill(-group, SIGKILL);
        process->kill();
        connect(process, &QProcess::finished, process, &QObject::deleteLater);
    }

    QProcess *process = new QProcess;
    QObject context; // every connection to the child ends with it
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
    child_ = std::make_unique<Child>();
    hides_first_pause_ = !options.start_paused;
    open_link(sockets[0]);
    if (options.debug)
        link_->hold();
    watch_child();
    set_state(State::building);

    QProcess *process = child_->process;
    const QFileInfo graph(graph_file);
    process->setWorkingDirectory(graph.absolutePath());
    process->setStandardInputFile(QProcess::nullDevice());
    process->setChildProcessModifier([editor = getpid(), fd = sockets[1]] { prepare_child(editor, fd); });
    process->start(QString::fromStdString(launch::resources().cli.string()),
                   QStringList{"run", graph.absoluteFilePath(), "--monitor-fd", QString::number(sockets[1]),
                               "--paused"} +
                       options.arguments());
    close(sockets[1]);
}

QString RunSession::attach(const QString &socket_path)
{
    std::string error;
    const int socket = launch::connect_to_run(socket_path.toStdString(), error);
    if (socket < 0)
        return QString::fromStdString(error);
    kill();
    hides_first_pause_ = false;
    open_link(socket);
    connect(link_, &RunLink::closed, this,
            [this] { finish(Outcome::failed, tr("The connection closed before the run had ended.")); });
    QTimer::singleShot(patience_for_graph, link_, [this] {
        if (is_attached() && state_ == State::building)
            finish(Outcome::failed, tr("The program on this socket does not answer as a run does."));
    });
    send("graph");
    set_state(State::building);
    return {};
}

void RunSession::open_link(int socket)
{
    link_ = new RunLink(socket);
    link_->setParent(this);
    connect(link_, &RunLink::received, this, &RunSession::receive);
}

void RunSession::watch_child()
{
    QProcess *process = child_->process;
    QObject *context = &child_->context;
    connect(process, &QProcess::readyReadStandardOutput, context, [this] { read_streams(); });
    connect(process, &QProcess::readyReadStandardError, context, [this] { read_streams(); });
    connect(process, &QProcess::finished, context, [this](int status, QProcess::ExitStatus how) {
        link_->read();
        read_streams();
        if (how == QProcess::CrashExit)
            child_->last_words += tr("\nThe run was ended by signal %1.").arg(status).toUtf8();
        finish(how == QProcess::CrashExit ? Outcome::failed : outcome_of(status));
    });
    connect(process, &QProcess::errorOccurred, context, [this, process](QProcess::ProcessError error) {
        if (error != QProcess::FailedToStart)
            return;
        child_->last_words =
            tr("Cannot start %1: %2").arg(process->program(), process->errorString()).toUtf8();
        finish(Outcome::failed);
    });
}

void RunSession::release()
{
    if (link_)
        link_->release();
}

void RunSession::stop()
{
    emit about_to_end();
    release();
    if (state_ == State::running) {
        send("stop");
        set_state(State::stopping);
    } else if (state_ == State::stopping) {
        send("cancel");
        QTimer::singleShot(patience_after_cancel, link_, [this] { kill(); });
        set_state(State::cancelling);
    } else {
        kill();
    }
}

void RunSession::kill()
{
    emit about_to_end();
    release();
    // A run that is cancelled is recorded, and one that is killed is not.
    if (child_ && (state_ == State::running || state_ == State::stopping)) {
        constexpr int patience_ms = 500;
        child_->process->disconnect(&child_->context);
        send("cancel");
        child_->process->waitForFinished(patience_ms);
    }
    if (is_attached())
        finish(Outcome::detached);
    else if (link_)
        finish(state_ == State::building ? Outcome::stopped : Outcome::killed);
}

qint64 RunSession::process_id() const
{
    if (is_attached())
        return launch::peer_of(link_->socket());
    return child_ ? child_->process->processId() : 0;
}

void RunSession::set_state(State state)
{
    state_ = state;
    emit state_changed();
}

void RunSession::receive(const launch::Message &message)
{
    if (state_ == State::building && is_attached()) {
        await_graph(message);
        return;
    }
    if (state_ == State::building)
        set_state(State::running);
    deliver(message);
}

// Listeners can make nothing of a message until they have the graph.
void RunSession::await_graph(const launch::Message &message)
{
    const auto *hello = std::get_if<launch::Hello>(&message);
    if (hello && hello->protocol != launch::protocol_version) {
        finish(Outcome::failed, tr("The run speaks version %1 of the protocol, and this editor version %2.")
                                    .arg(hello->protocol)
                                    .arg(launch::protocol_version));
    } else if (std::holds_alternative<launch::End>(message)) {
        finish(Outcome::failed, tr("The run ended before it had sent its graph."));
    } else if (const auto *graph = std::get_if<launch::GraphFiles>(&message)) {
        const RunLink *link = link_; // a listener may leave the run
        emit graph_arrived(*graph);
        if (link_ == link)
            set_state(State::running);
        for (const launch::Message &held : std::exchange(before_graph_, {}))
            if (link_ == link)
                deliver(held);
    } else if (!std::holds_alternative<launch::Sample>(message) &&
               before_graph_.size() < most_messages_before_graph) {
        before_graph_.push_back(message);
    }
}

void RunSession::deliver(const launch::Message &message)
{
    const auto *paused = std::get_if<launch::Paused>(&message);
    const bool has_resumed = std::holds_alternative<launch::Resumed>(message);
    if ((paused && paused->reason == launch::Paused::Reason::start && hides_first_pause_) ||
        (has_resumed && !pause_))
        return;
    if (paused)
        pause_ = *paused;
    else if (has_resumed)
        pause_.reset();
    emit received(message);
    if (paused || has_resumed)
        emit pause_changed();

    if (const auto *hello = std::get_if<launch::Hello>(&message)) {
        emit greeted(*hello);
        if (hides_first_pause_)
            send("resume");
    } else if (const auto *end = std::get_if<launch::End>(&message); end && is_attached()) {
        finish(outcome_of(runtime::exit_status_of(end->stats.status)));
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
    if (!child_)
        return;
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
    if (link_)
        link_->send(command);
}

void RunSession::finish(Outcome outcome, const QString &cause)
{
    flush_output();
    const QString last_words = child_ ? QString::fromUtf8(child_->last_words).trimmed() : cause;
    link_->close();
    std::exchange(link_, nullptr)->deleteLater();
    child_.reset();
    before_graph_.clear();
    const bool was_paused = std::exchange(pause_, {}).has_value();
    set_state(State::idle);
    if (was_paused)
        emit pause_changed();
    emit ended(outcome, last_words);
}

} // namespace danbi::studio
