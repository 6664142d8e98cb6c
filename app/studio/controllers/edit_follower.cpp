#include "app/studio/controllers/edit_follower.h"

#include "app/studio/controllers/run_controller.h"
#include "app/studio/controllers/started_program.h"
#include "app/studio/document/document.h"
#include "app/studio/document/unfinished.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/profiler/background.h"
#include "app/studio/workspace/graph_page.h"
#include "app/studio/workspace/workspace.h"
#include "graphs/model/bounds.h"
#include "graphs/model/names.h"

namespace danbi::studio {
namespace {

// Comparing generates the whole program, so it waits until a drag rests, and runs in the background.
constexpr int compare_pause_ms = 150;
constexpr int source_period_ms = 500;

QString listed_values(const std::vector<std::string> &names)
{
    return qt(graphs::listed({names.begin(), names.end()})).remove("(graph).");
}

} // namespace

EditFollower::EditFollower(Workspace &workspace, RunController &runs, LiveValues &values)
    : workspace_(workspace),
      runs_(runs),
      values_(values),
      send_timer_(single_shot(this, 0, [this] { send_values(); })),
      compare_timer_(single_shot(this, compare_pause_ms, [this] { compare_graphs(); })),
      source_timer_(new QTimer(this))
{
    connect(source_timer_, &QTimer::timeout, this, &EditFollower::name_reason);
    connect(&runs, &RunController::starting, this, &EditFollower::start);
    connect(&runs, &RunController::ended, this, &EditFollower::stop);
    connect(&values, &LiveValues::connected, this, &EditFollower::send_values);
    connect(&values, &LiveValues::refused, this, [this] { compare_timer_->start(); });
    connect(&workspace, &Workspace::graph_added, this, &EditFollower::watch);
    // The edits of a subgraph may be discarded with its tab.
    connect(&workspace, &Workspace::removing, this, &EditFollower::follow_now);
}

EditFollower::~EditFollower() = default;

void EditFollower::watch(GraphPage *graph)
{
    connect(&graph->document(), &Document::changed, this, [this, graph](const Change &change) {
        if (!started_ || change.only_moves)
            return;
        // A new check that edits nothing must not cut a typist's pause short.
        if (change.may_go_on || graph->shows_text())
            send_timer_->start(value_pause_ms);
        else if (!change.edited.empty() || !send_timer_->isActive())
            send_timer_->start(0);
    });
}

void EditFollower::follow_now()
{
    if (started_)
        send_timer_->start(0);
}

void EditFollower::note_applied(const std::string &name, const graphs::Value &value)
{
    if (const auto found = followed_.find(name); found != followed_.end() && !found->second.is_derived)
        found->second.value = value;
    unsent_.erase(name);
}

void EditFollower::start()
{
    stop();
    if (runs_.graph()->is_read_only())
        return;
    const graphs::CheckResult &checked = check();
    if (!checked.plan) // An override is invalid, and the run is about to say so.
        return;
    started_ = std::make_shared<StartedProgram>(*checked.plan, runs_.options_for(*runs_.graph()));
    for (const graphs::Tunable &tunable : checked.tunables())
        followed_[tunable.name] = {typed_value(tunable.value, tunable.type), tunable.is_derived};
    for (const auto &[kernel, params] : checked.inherited)
        for (const graphs::Inherited &each : params)
            inherited_.insert(kernel + '.' + each.param);
    source_timer_->start(source_period_ms);
}

void EditFollower::stop()
{
    for (QTimer *timer : {send_timer_, compare_timer_, source_timer_})
        timer->stop();
    started_.reset();
    ++comparisons_;
    own_check_.reset();
    followed_.clear();
    inherited_.clear();
    unsent_.clear();
    fixed_values_.clear();
    has_errors_ = has_other_structure_ = false;
    restart_reason_.clear();
    emit changed();
}

// The document's own check serves unless the run gets more than that has seen.
const graphs::CheckResult &EditFollower::check(const graphs::Graph *variant)
{
    const Document &root = runs_.graph()->document();
    std::vector<const Document *> subgraphs;
    for (const Page *page : workspace_.pages())
        if (const auto *graph = qobject_cast<const GraphPage *>(page);
            graph && graph != runs_.graph() && !graph->path().isEmpty() && graph->document().is_readable())
            subgraphs.push_back(&graph->document());
    std::vector<std::string> overrides;
    const RunOptions options = runs_.options_for(*runs_.graph());
    for (auto entry = options.parameters.begin(); entry != options.parameters.end(); ++entry)
        overrides.push_back((entry.key() + '=' + entry.value()).toStdString());
    if (!variant && overrides.empty() &&
        std::ranges::none_of(root.graph().kernels, &graphs::Kernel::uses_subgraph))
        return root.checked();
    own_check_ = std::make_unique<graphs::CheckResult>(
        root.check_with(variant ? *variant : root.graph(), std::move(overrides), subgraphs));
    return *own_check_;
}

void EditFollower::send_values()
{
    if (!started_ || !values_.is_connected())
        return;
    LiveValues::Values changes;
    for (const graphs::Tunable &tunable : check().tunables()) {
        const LiveValues::Parameter *live = values_.find(tunable.name);
        const graphs::Value value = typed_value(tunable.value, tunable.type);
        // The check has reported what is out of bounds, and another type is another program.
        if (!live || live->type != tunable.type || !graphs::bounds_fault(tunable, value).empty())
            continue;
        const Followed before = std::exchange(followed_[tunable.name], {value, tunable.is_derived});
        // The run itself keeps up a value that is derived from others.
        if (before.is_derived == tunable.is_derived && (tunable.is_derived || before.value == value))
            continue;
        unsent_.insert(tunable.name);
        if (!value.is_none())
            changes[tunable.name] = value;
    }
    if (!changes.empty())
        values_.set(changes, [this, changes] {
            for (const auto &[name, value] : changes)
                if (followed_[name].value == value)
                    unsent_.erase(name);
            compare_timer_->start();
        });
    compare_timer_->start();
}

void EditFollower::compare_graphs()
{
    if (!started_ || !values_.is_connected() || send_timer_->isActive())
        return;
    const std::optional<graphs::Plan> &plan = check().plan;
    has_errors_ = !plan;
    fixed_values_ = plan ? started_->other_values(*plan) : std::vector<std::string>();
    const std::optional<graphs::Graph> variant = plan ? without_values_that_the_run_took() : std::nullopt;
    if (const std::optional<graphs::Plan> &compared = variant ? check(&*variant).plan : plan)
        compare_structures(*compared);
    std::erase_if(fixed_values_, [this](const std::string &name) { return values_.find(name); });
    for (const std::string &name : unsent_)
        if (!values_.find(name)->refusal.isEmpty() || followed_.at(name).value.is_none())
            fixed_values_.push_back(name);
    name_reason();
    emit changed();
}

// A number in place of an inherited value changes the wiring's text, but a run that has taken it needs no
// restart.
std::optional<graphs::Graph> EditFollower::without_values_that_the_run_took() const
{
    graphs::Graph graph = runs_.graph()->document().graph();
    std::size_t removed = 0;
    for (graphs::Kernel &kernel : graph.kernels)
        removed += std::erase_if(kernel.params, [&](const graphs::Param &param) {
            const std::string name = kernel.name + '.' + param.name;
            return param.value.is_number() && inherited_.contains(name) && values_.find(name);
        });
    return removed > 0 ? std::optional(std::move(graph)) : std::nullopt;
}

void EditFollower::compare_structures(const graphs::Plan &plan)
{
    in_background(*this, [this, started = started_, plan, comparison = ++comparisons_]() -> Sequel {
        return [this, comparison, is_same = started->has_structure_of(plan)] {
            if (comparison != comparisons_)
                return;
            has_other_structure_ = !is_same;
            name_reason();
        };
    });
}

QString EditFollower::changed_source() const
{
    for (const auto &[file, stamp] : started_->sources())
        if (graphs::stamp_of(file) != stamp)
            return qt_path(file.filename());
    for (const Page *page : workspace_.pages())
        if (page->is_modified() && started_->sources().contains(std_path(page->path())))
            return page->title();
    return {};
}

void EditFollower::name_reason()
{
    QString reason;
    if (has_errors_)
        reason =
            (is_only_unfinished(runs_.graph()->document().checked().problems) ? tr("The graph is unfinished.")
                                                                              : tr("The graph has errors.")) +
            tr(" The run goes on as it was started, and still takes live values.");
    else if (const QString source = changed_source(); !source.isEmpty())
        reason = tr("The change of %1 needs a restart.").arg(source);
    else if (has_other_structure_)
        reason = tr("The change of the graph needs a restart.");
    else if (!fixed_values_.empty())
        reason = tr("The change of %1 needs a restart.").arg(listed_values(fixed_values_));
    else if (!started_->has_options(runs_.options_for(*runs_.graph())))
        reason = tr("The change of the run options needs a restart.");
    else if (!runs_.is_debug_run() && runs_.needs_debugger())
        reason = tr("This run is optimised, so stopping at a line needs a restart.");
    if (std::exchange(restart_reason_, reason) != reason)
        emit changed();
}

Remark EditFollower::remark_on(const std::string &name) const
{
    const LiveValues::Parameter *live = values_.find(name);
    if (live && !live->refusal.isEmpty())
        return {tr("The run refused: %1").arg(live->refusal), true};
    if (std::ranges::count(fixed_values_, name) > 0)
        return {tr("This needs a restart.")};
    return {};
}

} // namespace danbi::studio
