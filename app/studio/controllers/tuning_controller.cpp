#include "app/studio/controllers/tuning_controller.h"

#include "app/studio/controllers/run_controller.h"
#include "app/studio/document/knobs.h"
#include "app/studio/panels/controls/front_panel.h"
#include "app/studio/workspace/graph_page.h"
#include "app/studio/workspace/workspace.h"
#include "codegen/program.h"
#include "graphs/analysis/override.h"
#include "graphs/model/lookup.h"

#include <cmath>

namespace danbi::studio {
namespace {

bool is_of_the_graph(const graphs::Tunable &tunable)
{
    return tunable.name.find('.') == std::string::npos;
}

graphs::Tunable as_overridden(const GraphPage &root, graphs::Tunable tunable)
{
    const auto given = root.run_options.parameters.find(qt(tunable.name));
    if (std::string fault; given != root.run_options.parameters.end())
        tunable.value = graphs::parse_override(given->toStdString(), tunable.type, fault);
    return tunable;
}

// The number is rounded too, since a pointer has only a few digits.
graphs::Value nearest_allowed(const graphs::Tunable &parameter, double number)
{
    const std::vector<graphs::Value> &choices = parameter.choices.items();
    if (!choices.empty())
        number = std::ranges::min(choices, {}, [&](const graphs::Value &choice) {
                     return std::abs(choice.real() - number);
                 }).real();
    else
        number = std::abs(number) >= 1000 ? std::round(number) : QString::number(number, 'g', 4).toDouble();
    number = std::max(number, number_in(parameter.min).value_or(number));
    return number_as(std::min(number, number_in(parameter.max).value_or(number)), parameter.type);
}

} // namespace

TuningController::TuningController(Workspace &workspace, RunController &runs)
    : workspace_(workspace), runs_(runs), values_(runs.session()), edits_(workspace, runs, values_)
{
    connect(&values_, &LiveValues::changed, this, &TuningController::changed);
    connect(&values_, &LiveValues::refused, this,
            [this](const QString &message) { emit reported(tr("The run refused: %1").arg(message)); });
    connect(&edits_, &EditFollower::changed, this, &TuningController::changed);
    connect(&workspace, &Workspace::current_changed, this, &TuningController::changed);
    connect(&workspace, &Workspace::graph_added, this, [this](const GraphPage *page) {
        connect(&page->document(), &Document::changed, this, &TuningController::changed);
        connect(&page->document(), &Document::selection_changed, this, &TuningController::changed);
    });
}

GraphPage *TuningController::graph() const
{
    if (runs_.session().state() != RunSession::State::idle)
        return runs_.graph();
    return workspace_.current_graph() ? workspace_.current_graph()->root() : nullptr;
}

ControlState TuningController::control_of(const LiveValues::Parameter &parameter) const
{
    ControlState state{static_cast<const graphs::Tunable &>(parameter), edits_.remark_on(parameter.name)};
    state.parameter.value = values_.wanted(parameter);
    return state;
}

std::vector<ControlState> TuningController::controls() const
{
    std::vector<ControlState> states;
    const auto add = [&](const auto &make) {
        if (states.size() <= FrontPanel::most_controls)
            states.push_back(make());
    };
    const GraphPage *root = graph();
    if (!root)
        return states;
    for (const LiveValues::Parameter &parameter : values_.parameters())
        if (is_of_the_graph(parameter))
            add([&] { return control_of(parameter); });
    if (!root->is_read_only()) {
        const Remark remark{values_.is_connected() ? tr("This needs a restart.") : QString()};
        for (const graphs::Tunable &tunable : root->document().checked().tunables())
            if (is_of_the_graph(tunable) && tunable.is_live() && !values_.find(tunable.name))
                add([&] { return ControlState{as_overridden(*root, tunable), remark}; });
        return states;
    }
    // The inspector of an attached run is locked, so the selected kernel's values are offered here.
    if (GraphPage *front = workspace_.current_graph(); front && front->root() == root)
        if (const auto *kernel =
                graphs::find_id(front->document().graph().kernels, front->document().selected())) {
            const std::string prefix = scoped_name(front->scope(), kernel->name) + '.';
            for (const LiveValues::Parameter &parameter : values_.parameters())
                if (parameter.name.starts_with(prefix))
                    add([&] { return control_of(parameter); });
        }
    return states;
}

void TuningController::set(const std::string &name, const graphs::Value &value, const QString &gesture)
{
    const LiveValues::Parameter *live = values_.find(name);
    if (!live)
        return write(name, value, gesture);
    values_.set({{name, value}}, [=, this] {
        edits_.note_applied(name, value);
        write(name, value, gesture);
    });
}

void TuningController::write(const std::string &name, const graphs::Value &value, const QString &gesture)
{
    GraphPage *root = graph();
    if (!root || root->is_read_only())
        return;
    const graphs::Tunable *tunable = graphs::find_name(root->document().checked().tunables(), name);
    if (tunable && root->run_options.parameters.contains(qt(name))) {
        root->run_options.parameters[qt(name)] = qt(codegen::param_text(value, tunable->type));
        follow_options();
    } else {
        turn_knob(root->document(), name, value, gesture);
    }
}

void TuningController::follow_options()
{
    edits_.follow_now();
    emit changed();
}

void TuningController::pick(const QString &name, double number)
{
    const std::string key = name.toStdString();
    const graphs::Tunable *parameter = values_.find(key);
    if (const GraphPage *root = graph(); root && !values_.is_connected())
        parameter = graphs::find_name(root->document().checked().tunables(), key);
    if (!parameter || !parameter->is_live() || (parameter->type != "f64" && parameter->type != "i64"))
        emit reported(
            tr("A click in this view sets %1, but the graph has no live number of that name.").arg(name));
    else if (std::isfinite(number))
        set(key, nearest_allowed(*parameter, number), {});
}

ValueInRun TuningController::value_in_run(GraphPage &page, const std::string &name) const
{
    ValueInRun result;
    if (page.root() == runs_.graph()) {
        // A subgraph's own parameter is that of its card.
        const std::string scope = page.scope();
        const bool is_of_card = !scope.empty() && name.find('.') == std::string::npos;
        const std::string full = is_of_card ? scope + '.' + name : scoped_name(scope, name);
        result.remark = edits_.remark_on(full);
        if (const LiveValues::Parameter *live = values_.find(full))
            result = {result.remark, live->type, live->value, live->is_set_elsewhere};
    }
    const auto given = page.run_options.parameters.find(qt(name));
    if (result.remark.text.isEmpty() && page.root() == &page && given != page.run_options.parameters.end())
        result.remark = {tr("The run options override this with %1.").arg(*given)};
    return result;
}

} // namespace danbi::studio
