#include "app/studio/debugger/debugger.h"

#include "app/services/debug_client/parsing.h"
#include "app/studio/debugger/breakpoint_list.h"
#include "app/studio/document/strings.h"
#include "app/studio/session/run_session.h"
#include "graphs/analysis/plan.h"

namespace danbi::studio {
namespace {

constexpr int most_unanswered = 8; // a held key must not queue up steps for minutes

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

} // namespace

Debugger::Debugger(RunSession &session) : session_(session)
{
    connect(&session, &RunSession::received, this, &Debugger::receive);
    connect(&session, &RunSession::greeted, this, [this] {
        has_greeted_ = true;
        send_breakpoints();
        emit changed();
    });
    connect(&session, &RunSession::pause_changed, this, &Debugger::changed);
    connect(&session, &RunSession::pause_changed, this, &Debugger::pause_changed);
    connect(&session, &RunSession::state_changed, this, [this] {
        if (session_.state() == RunSession::State::idle) {
            has_greeted_ = false;
            unanswered_ = 0;
            sent_.clear();
        }
        emit changed();
    });
}

Debugger::~Debugger() = default;

void Debugger::prepare(BreakpointList &breakpoints)
{
    plan_ = breakpoints.plan_as_saved();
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
        session_.send("resume");
    else if (is_live() && !is_waiting())
        ask("pause");
}

void Debugger::step(Step step, const std::string &kernel)
{
    if (pause() && unanswered_ < most_unanswered)
        ask((step == Step::firing ? "step firing" : "step op") + (kernel.empty() ? "" : ' ' + kernel));
}

void Debugger::ask_for_items(const std::string &input, std::uint64_t first, std::uint64_t count)
{
    if (pause())
        session_.send("items " + input + ' ' + std::to_string(first) + ' ' + std::to_string(count));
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
    if (!has_greeted_ || !plan_ || !breakpoints_)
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

} // namespace danbi::studio
