#include "app/studio/session/live_values.h"

#include "app/studio/session/run_session.h"
#include "codegen/program.h"
#include "graphs/analysis/override.h"
#include "graphs/model/types.h"

namespace danbi::studio {
namespace {

// Gives none for text that is no value of the type.
graphs::Value value_from(const std::string &text, const std::string &type)
{
    std::string fault;
    return graphs::parse_override(text, type, fault);
}

graphs::Value bound_from(std::optional<double> bound)
{
    return bound ? graphs::Value(*bound) : graphs::Value();
}

LiveValues::Parameter parameter_from(const launch::LiveParam &told)
{
    LiveValues::Parameter parameter;
    parameter.name = told.name;
    parameter.type = told.type;
    parameter.note = told.note;
    parameter.value = told.value ? value_from(*told.value, told.type) : graphs::Value();
    parameter.min = bound_from(told.min);
    parameter.max = bound_from(told.max);
    std::vector<graphs::Value> choices;
    for (const std::string &text : told.choices)
        if (graphs::Value choice = value_from(text, told.type); !choice.is_none())
            choices.push_back(std::move(choice));
    parameter.choices = graphs::Value::array(std::move(choices));
    return parameter;
}

} // namespace

LiveValues::LiveValues(RunSession &session) : session_(session)
{
    connect(&session, &RunSession::greeted, this, &LiveValues::greet);
    connect(&session, &RunSession::received, this, &LiveValues::receive);
    connect(&session, &RunSession::ended, this, [this] {
        forget();
        emit changed();
    });
}

const LiveValues::Parameter *LiveValues::find(const std::string &name) const
{
    const auto found = index_.find(name);
    return found == index_.end() ? nullptr : &parameters_[found->second];
}

graphs::Value LiveValues::wanted(const Parameter &parameter) const
{
    graphs::Value value = parameter.value;
    for (const Request &request : requests_)
        if (const auto found = request.values.find(parameter.name); found != request.values.end())
            value = found->second;
    return value;
}

void LiveValues::set(Values values, std::function<void()> on_taken)
{
    const auto is_outdated = [&](const Request &request) {
        return std::ranges::all_of(request.values,
                                   [&](const auto &entry) { return values.contains(entry.first); });
    };
    if (!requests_.empty())
        requests_.erase(std::remove_if(requests_.begin() + 1, requests_.end(), is_outdated), requests_.end());
    requests_.push_back({std::move(values), std::move(on_taken)});
    if (requests_.size() == 1)
        send_first();
    emit changed();
}

void LiveValues::greet(const launch::Hello &hello)
{
    forget();
    for (const launch::LiveParam &told : hello.params)
        if (graphs::is_param_type(told.type) && index_.emplace(told.name, parameters_.size()).second)
            parameters_.push_back(parameter_from(told));
    is_connected_ = true;
    emit connected();
    emit changed();
}

void LiveValues::receive(const launch::Message &message)
{
    if (const auto *change = std::get_if<launch::Changed>(&message)) {
        take_values(*change);
        if (change->is_answer)
            conclude_first({});
        emit changed();
    } else if (const auto *refusal = std::get_if<launch::Refused>(&message);
               refusal && refusal->command == "set") {
        const QString text = QString::fromStdString(refusal->message);
        conclude_first(text);
        emit refused(text);
        emit changed();
    }
}

void LiveValues::take_values(const launch::Changed &change)
{
    for (const auto &[name, text] : change.values)
        if (const auto found = index_.find(name); found != index_.end()) {
            Parameter &parameter = parameters_[found->second];
            parameter.value = value_from(text, parameter.type);
            parameter.is_set_elsewhere = !change.is_answer;
        }
}

void LiveValues::conclude_first(const QString &refusal)
{
    if (requests_.empty())
        return;
    const Request request = std::move(requests_.front());
    requests_.pop_front();
    for (const auto &entry : request.values) {
        Parameter &parameter = parameters_[index_.at(entry.first)];
        parameter.refusal = refusal;
        parameter.is_set_elsewhere = parameter.is_set_elsewhere && !refusal.isEmpty();
    }
    if (!requests_.empty())
        send_first();
    if (refusal.isEmpty() && request.on_taken)
        request.on_taken();
}

void LiveValues::send_first()
{
    std::vector<launch::Assignment> assignments;
    for (const auto &[name, value] : requests_.front().values)
        assignments.push_back({name, codegen::param_text(value, parameters_[index_.at(name)].type)});
    session_.send(launch::set_command(assignments));
}

void LiveValues::forget()
{
    is_connected_ = false;
    parameters_.clear();
    index_.clear();
    requests_.clear();
}

} // namespace danbi::studio
