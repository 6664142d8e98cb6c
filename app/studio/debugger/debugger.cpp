#include "app/studio/debugger/debugger.h"

#include "app/services/debug_client/gdb.h"
#include "app/services/debug_client/parsing.h"
#include "app/studio/debugger/breakpoint_list.h"
#include "app/studio/document/strings.h"
#include "app/studio/session/run_session.h"
#include "graphs/analysis/plan.h"

#include <QFileInfo>
#include <QProcess>
#include <QStandardPaths>

namespace danbi::studio {
namespace {

constexpr int most_unanswered = 8; // a held key must not queue up steps for minutes
constexpr int gdb_watch_ms = 50;
constexpr int patience_for_gdb_ms = 15'000; // a terminal may fail after it has started

// Empty for one that an edit has made void, which the panel explains.
std::string command_for(const BreakpointList::Entry &entry, const graphs::Plan &plan)
{
    try {
        return entry.enabled ? debug_client::parse_breakpoint(plan, entry.breakpoint.text()).command(entry.id)
                             : "";
    } catch (const debug_client::CommandError &) {
        return {};
    }
}

// Each with the flag after which it takes a command word by word. The desktop's own choices come first.
const QList<QStringList> &known_terminals()
{
    static const QList<QStringList> all{{"xdg-terminal-exec"},
                                        {"x-terminal-emulator", "-e"},
                                        {"gnome-terminal", "--"},
                                        {"ptyxis", "--"},
                                        {"konsole", "-e"},
                                        {"xfce4-terminal", "-x"},
                                        {"mate-terminal", "-x"},
                                        {"alacritty", "-e"},
                                        {"kitty"},
                                        {"foot"},
                                        {"xterm", "-e"}};
    return all;
}

QList<QStringList> candidates()
{
    QStringList chosen = QProcess::splitCommand(qEnvironmentVariable("TERMINAL"));
    if (chosen.isEmpty())
        return known_terminals();
    const auto known = std::ranges::find_if(known_terminals(), [&](const QStringList &terminal) {
        return terminal.front() == QFileInfo(chosen.front()).fileName();
    });
    if (chosen.size() == 1)
        chosen << (known == known_terminals().end() ? QStringList{"-e"} : known->mid(1));
    return {chosen};
}

// Starts a command in the user's terminal emulator. Returns why it cannot, or an empty string.
QString open_in_terminal(const launch::CommandLine &command)
{
    if (QStandardPaths::findExecutable(qt(command.front())).isEmpty())
        return QProcess::tr("%1 is not installed.").arg(qt(command.front()));
    for (QStringList words : candidates()) {
        const QString terminal = QStandardPaths::findExecutable(words.takeFirst());
        if (!terminal.isEmpty() && QProcess::startDetached(terminal, words + qt_list(command)))
            return {};
    }
    return QProcess::tr("No terminal emulator was found; the variable TERMINAL can name one.");
}

} // namespace

Debugger::Debugger(RunSession &session) : session_(session)
{
    connect(&session, &RunSession::received, this, &Debugger::receive);
    connect(&session, &RunSession::greeted, this, [this](const launch::Hello &hello) {
        pid_ = hello.pid;
        send_breakpoints();
        emit changed();
    });
    connect(&session, &RunSession::pause_changed, this, &Debugger::changed);
    connect(&session, &RunSession::pause_changed, this, &Debugger::pause_changed);
    connect(&session, &RunSession::state_changed, this, [this] {
        if (session_.state() == RunSession::State::idle) {
            pid_ = unanswered_ = 0;
            sent_.clear();
            gdb_watch_.stop();
        }
        emit changed();
    });
    connect(&gdb_watch_, &QTimer::timeout, this, [this] {
        if (debug_client::is_traced(pid_))
            resume();
    });
}

Debugger::~Debugger() = default;

void Debugger::prepare(BreakpointList &breakpoints)
{
    plan_ = breakpoints.plan() ? std::make_unique<graphs::Plan>(*breakpoints.plan()) : nullptr;
    if (breakpoints_)
        breakpoints_->disconnect(this);
    breakpoints_ = &breakpoints;
    breakpoints.change([](auto &entries) {
        for (BreakpointList::Entry &entry : entries)
            entry.hits = 0;
    });
    connect(&breakpoints, &BreakpointList::changed, this, &Debugger::send_breakpoints);
}

const launch::Paused *Debugger::pause() const
{
    return session_.pause() ? &*session_.pause() : nullptr;
}

bool Debugger::is_live() const
{
    return session_.state() == RunSession::State::running || session_.state() == RunSession::State::stopping;
}

void Debugger::pause_or_resume()
{
    if (pause())
        resume();
    else if (is_live() && !is_waiting())
        ask("pause");
}

void Debugger::step(Step step, const std::string &kernel)
{
    gdb_watch_.stop();
    if (pause() && unanswered_ < most_unanswered)
        ask((step == Step::firing ? "step firing" : "step op") + (kernel.empty() ? "" : ' ' + kernel));
}

void Debugger::ask_for_items(const std::string &input, std::uint64_t first, std::uint64_t count)
{
    if (pause())
        session_.send("items " + input + ' ' + std::to_string(first) + ' ' + std::to_string(count));
}

void Debugger::open_gdb(const std::string &kernel)
{
    if (!plan_ || pid_ == 0)
        return;
    launch::CommandLine command;
    try {
        command = debug_client::gdb_command(pid_, *plan_, kernel);
    } catch (const debug_client::CommandError &) {
        emit reported(tr("%1 is not in the graph as it was run.").arg(qt(kernel)));
        return;
    }
    session_.send("allow-debugger");
    if (!pause())
        pause_or_resume();

    const QString text = qt(debug_client::shell_text(command));
    if (session_.process_id() != pid_) {
        emit gdb_is_left_to_the_user(
            tr("The run is on another machine. Paste this into a terminal there, and then resume the run."),
            text);
        return;
    }
    gdb_watch_.start(gdb_watch_ms);
    const auto leave_to_the_user = [this, text](const QString &obstacle) {
        emit gdb_is_left_to_the_user(
            obstacle + ' ' + tr("The run waits until you paste this into a terminal."), text);
    };
    if (const QString obstacle = open_in_terminal(command); !obstacle.isEmpty())
        return leave_to_the_user(obstacle);
    emit reported(tr("gdb opens in a terminal, and stops at the next call of %1.").arg(qt(kernel)));
    QTimer::singleShot(patience_for_gdb_ms, this, [this, leave_to_the_user, watch = gdb_watch_.timerId()] {
        if (gdb_watch_.timerId() == watch)
            leave_to_the_user(tr("gdb has not attached."));
    });
}

void Debugger::receive(const launch::Message &message)
{
    if (const auto *items = std::get_if<launch::Items>(&message)) {
        emit items_arrived(*items);
    } else if (const auto *refused = std::get_if<launch::Refused>(&message);
               refused && refused->command != "set") {
        unanswered_ = 0;
        emit reported(tr("The run refused: %1").arg(qt(refused->message)));
        emit changed();
    } else if (const auto *pause = std::get_if<launch::Paused>(&message)) {
        unanswered_ = std::max(unanswered_ - 1, 0);
        if (pause->breakpoint && breakpoints_)
            breakpoints_->change_one(*pause->breakpoint, [](BreakpointList::Entry &entry) { ++entry.hits; });
    }
}

void Debugger::send_breakpoints()
{
    if (pid_ == 0 || !plan_ || !breakpoints_)
        return;
    std::map<std::uint64_t, std::string> wanted;
    for (const BreakpointList::Entry &entry : breakpoints_->entries())
        if (std::string command = command_for(entry, *plan_); !command.empty())
            wanted.emplace(entry.id, std::move(command));
    for (const auto &[id, command] : sent_)
        if (!wanted.contains(id) || wanted.at(id) != command)
            session_.send("delete " + std::to_string(id));
    for (const auto &[id, command] : wanted)
        if (!sent_.contains(id) || sent_.at(id) != command)
            session_.send(command);
    sent_ = std::move(wanted);
}

void Debugger::ask(const std::string &command)
{
    ++unanswered_;
    session_.send(command);
    emit changed();
}

void Debugger::resume()
{
    gdb_watch_.stop();
    session_.send("resume");
}

} // namespace danbi::studio
