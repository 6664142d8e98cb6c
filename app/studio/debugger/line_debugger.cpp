#include "app/studio/debugger/line_debugger.h"

#include "app/services/debug_client/gdb.h"
#include "app/services/debug_client/lines/line_map.h"
#include "app/services/debug_client/parsing.h"
#include "app/studio/debugger/debugger.h"
#include "app/studio/document/strings.h"
#include "app/studio/session/run_session.h"
#include "graphs/file/disk.h"

#include <QFileInfo>
#include <QPointer>
#include <QProcess>
#include <QStandardPaths>
#include <QTimer>

#include <csignal>

#include <sys/prctl.h>
#include <unistd.h>

namespace danbi::studio {
namespace {

using StepperState = debug_client::LineStepper::State;
using LineEntry = LineBreakpoints::Entry;

constexpr std::size_t most_steps_ahead = 8; // A held key must not queue up steps for minutes.
constexpr int patience_for_attaching_ms = 60'000, patience_for_exit_ms = 3'000, patience_for_kill_ms = 20'000;

QString without_gdb(const QString &reason)
{
    return reason + ' ' + LineDebugger::tr("The run goes on, past the breakpoints on lines.");
}

} // namespace

QString canonical_file(const QString &path)
{
    const QString canonical = QFileInfo(path).canonicalFilePath();
    return canonical.isEmpty() ? path : canonical;
}

std::string text_on_disk(const QString &path)
{
    std::string cause;
    return QFileInfo(path).isFile() ? graphs::read_file(std_path(path), cause).value_or("") : "";
}

LineDebugger::LineDebugger(RunSession &session, const Debugger &debugger)
    : session_(session), debugger_(debugger)
{
    connect(&session, &RunSession::received, this, &LineDebugger::receive);
    connect(&session, &RunSession::greeted, this, &LineDebugger::attach);
    connect(&session, &RunSession::about_to_end, this, &LineDebugger::let_go);
    connect(&session, &RunSession::state_changed, this, [this] {
        if (session_.state() == RunSession::State::idle)
            end_gdb();
    });
    connect(&breakpoints_, &LineBreakpoints::changed, this, [this] {
        if (stepper_)
            stepper_->set_breakpoints(wanted());
        else if (!pids_.empty() && !breakpoints_.entries().empty())
            start_gdb();
    });
}

LineDebugger::~LineDebugger()
{
    blockSignals(true);
    breakpoints_.blockSignals(true);
    end_gdb();
}

QString LineDebugger::what_is_missing()
{
    return QStandardPaths::findExecutable("gdb").isEmpty()
               ? tr("Stopping at a line needs gdb, which is not on the PATH. On Debian it is in the package "
                    "gdb.")
               : QString();
}

void LineDebugger::prepare(const QStringList &sources)
{
    built_.clear();
    for (const QString &file : sources)
        built_[file] = text_on_disk(file);
    fault_.clear();
    breakpoints_.change([](std::vector<LineEntry> &entries) {
        for (LineEntry &entry : entries)
            entry.hits = 0;
    });
    forget_crash();
}

void LineDebugger::forget_crash()
{
    crash_.reset();
    emit changed();
}

const debug_client::LineStop *LineDebugger::stop() const
{
    return is_in_firing() ? &stepper_->stop() : crash_ ? &*crash_ : nullptr;
}

bool LineDebugger::is_in_firing() const
{
    return is_stopped() || is_waiting() || is_in(StepperState::stepping);
}

bool LineDebugger::is_stopped() const
{
    return is_in(StepperState::stopped);
}

bool LineDebugger::is_waiting() const
{
    return is_in(StepperState::waiting);
}

QString LineDebugger::message() const
{
    if (is_waiting() && stop()->call)
        return tr("%1 waits for items, room or its turn, while the others run on. F6 gives up the step.")
            .arg(qt(debug_client::capitalised(stop()->call->text())));
    if (is_in(StepperState::stepping))
        return tr("Stepping… F6 gives up the step.");
    return stop() ? qt(stop()->message) : QString();
}

void LineDebugger::step(Step step)
{
    if (is_stopped())
        stepper_->step(step);
    else if (is_in(StepperState::stepping) && steps_ahead_.size() < most_steps_ahead)
        steps_ahead_.push_back(step);
}

void LineDebugger::resume()
{
    if (stepper_)
        stepper_->resume();
}

int LineDebugger::line_in(const std::string &text, const launch::Frame &frame) const
{
    const auto built = built_.find(canonical_file(qt(frame.file)));
    return built == built_.end() ? frame.line : debug_client::LineMap(*built, text).follow(frame.line);
}

void LineDebugger::receive(const launch::Message &message)
{
    const auto *failure = std::get_if<launch::Failure>(&message);
    if (!failure || !failure->message.starts_with("crashed: "))
        return;
    crash_ = {debug_client::LineStop::Reason::crash,
              '\'' + failure->kernel + "' " + launch::crash_text(failure->message) + '.',
              launch::stack_of_crash(failure->message), failure->call};
    std::erase_if(crash_->stack,
                  [](const launch::Frame &frame) { return !QFileInfo(qt(frame.file)).isFile(); });
    for (const launch::Frame &frame : crash_->stack)
        if (const QString file = canonical_file(qt(frame.file)); !built_.contains(file))
            built_[file] = text_on_disk(file);
    if (crash_->stack.empty() && !crash_->call)
        crash_.reset();
}

void LineDebugger::attach(const launch::Hello &hello)
{
    // The numbers of another machine's processes mean nothing here.
    const bool is_here = !session_.is_attached() || session_.process_id() == hello.pid;
    pids_ = is_here && debugger_.plan() ? hello.debug_pids : std::vector<std::int64_t>();
    if (!pids_.empty() && (!session_.is_attached() || !breakpoints_.entries().empty()))
        start_gdb();
    else
        session_.release();
}

void LineDebugger::start_gdb()
{
    const std::vector<std::int64_t> pids = std::exchange(pids_, {});
    if (const QString missing = what_is_missing(); !missing.isEmpty())
        return fail(without_gdb(missing));
    QProcess *gdb = gdb_ = new QProcess;
    // The stepper may be on the stack when gdb fails, so it is deleted later.
    const auto fail_soon = [this, gdb](const QString &reason) {
        QTimer::singleShot(0, gdb, [=, self = QPointer(this)] {
            if (self && self->gdb_ == gdb)
                self->fail(reason);
        });
    };
    stepper_ = std::make_unique<debug_client::LineStepper>(
        *debugger_.plan(),
        debug_client::LineStepper::Listener{
            .write = [gdb](std::string_view bytes) { gdb->write(QByteArrayView(bytes).toByteArray()); },
            .changed = [this] { follow_stepper(); },
            .failed = [fail_soon](const std::string &reason) { fail_soon(without_gdb(qt(reason))); },
            .placed = [this](std::uint64_t id, int line) { place(id, line); }});

    connect(gdb, &QProcess::readyReadStandardOutput, this,
            [this, gdb] { stepper_->feed(gdb->readAllStandardOutput().toStdString()); });
    connect(gdb, &QProcess::finished, this, [fail_soon](int, QProcess::ExitStatus how) {
        const QString reason = tr("gdb has ended unexpectedly.");
        fail_soon(how == QProcess::NormalExit
                      ? without_gdb(reason)
                      : reason + ' ' +
                            tr("The run will crash with SIGTRAP at any breakpoint that is left in it."));
    });
    connect(gdb, &QProcess::errorOccurred, this, [fail_soon, gdb](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
            fail_soon(without_gdb(tr("gdb cannot be started: %1.").arg(gdb->errorString())));
    });
    QTimer::singleShot(patience_for_attaching_ms, this, [this, fail_soon, started = QPointer(gdb)] {
        if (started && started == gdb_ && is_in(StepperState::attaching))
            fail_soon(without_gdb(tr("gdb does not answer.")));
    });

    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.remove("DEBUGINFOD_URLS");
    gdb->setProcessEnvironment(environment);
    gdb->setWorkingDirectory("/");
    gdb->setStandardErrorFile(QProcess::nullDevice());
    gdb->setChildProcessModifier([] {
        setpgid(0, 0);                    // Ctrl-C in the editor's terminal is not for gdb.
        prctl(PR_SET_PDEATHSIG, SIGTERM); // On this signal, gdb takes its breakpoints out before it ends.
    });
    QStringList words = qt_list(debug_client::gdb_for_machines());
    const QString program = words.takeFirst();
    gdb->start(program, words);
    stepper_->attach(pids, wanted());
}

void LineDebugger::follow_stepper()
{
    session_.release();
    const bool has_stepped = is_stopped() && stepper_->stop().reason == debug_client::LineStop::Reason::step;
    if (!has_stepped && !is_in(StepperState::stepping))
        steps_ahead_.clear();
    if (has_stepped && !steps_ahead_.empty()) {
        const Step next = steps_ahead_.front();
        steps_ahead_.pop_front();
        return stepper_->step(next);
    }
    if (is_waiting() && session_.pause()) // The firing would wait for as long as the pause lasts.
        session_.send("resume");
    if (is_stopped() && stepper_->stop().breakpoint)
        breakpoints_.change_one(*stepper_->stop().breakpoint, [](LineEntry &entry) { ++entry.hits; });
    emit changed();
    if (is_stopped())
        emit stopped();
}

void LineDebugger::place(std::uint64_t id, int line)
{
    const auto found = std::ranges::find(breakpoints_.entries(), id, &LineEntry::id);
    if (found == breakpoints_.entries().end() || (line > 0 && line == wanted()[id].line))
        return;
    const int moved =
        line_in(breakpoints_.text_of(found->file), {.file = found->file.toStdString(), .line = line});
    if (line == 0 || moved != found->line)
        breakpoints_.change_one(id, [&](LineEntry &entry) {
            if (line == 0)
                entry.fault = tr("This run has no code at this line or after it.");
            else
                entry.line = moved;
        });
}

std::map<std::uint64_t, debug_client::SourceLine> LineDebugger::wanted() const
{
    std::map<std::uint64_t, debug_client::SourceLine> lines;
    for (const LineEntry &entry : breakpoints_.entries()) {
        const auto built = built_.find(entry.file);
        if (entry.enabled)
            lines[entry.id] = {
                std_path(entry.file),
                built == built_.end()
                    ? entry.line
                    : debug_client::LineMap(breakpoints_.text_of(entry.file), *built).follow(entry.line)};
    }
    return lines;
}

// The session may now wait for the run without an event loop, so the commands are written at once.
void LineDebugger::let_go()
{
    pids_.clear();
    if (!stepper_)
        return;
    stepper_->let_go();
    if (gdb_->state() == QProcess::Running && gdb_->bytesToWrite() > 0)
        gdb_->waitForBytesWritten(50);
}

void LineDebugger::fail(const QString &reason)
{
    end_gdb();
    fault_ = reason;
    session_.release();
    emit changed();
    emit reported(fault_);
}

void LineDebugger::end_gdb()
{
    pids_.clear();
    QProcess *gdb = std::exchange(gdb_, nullptr);
    if (!gdb)
        return;
    gdb->disconnect(this);
    stepper_.reset();
    steps_ahead_.clear();
    if (gdb->state() == QProcess::NotRunning) {
        gdb->deleteLater();
    } else {
        connect(gdb, &QProcess::finished, gdb, &QObject::deleteLater);
        // A gdb that is killed leaves its breakpoints in a run that may go on, so that is the last resort.
        QTimer::singleShot(patience_for_exit_ms, gdb, &QProcess::terminate);
        QTimer::singleShot(patience_for_kill_ms, gdb, &QProcess::kill);
        gdb->closeWriteChannel(); // gdb obeys what it has been sent, and then detaches and ends.
    }
    breakpoints_.change([](std::vector<LineEntry> &entries) {
        for (LineEntry &entry : entries)
            entry.fault.clear();
    });
    emit changed();
}

} // namespace danbi::studio
