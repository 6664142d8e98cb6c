#include "app/studio/controllers/advice_controller.h"

#include "app/studio/controllers/controllers.h"
#include "app/studio/document/document.h"
#include "app/studio/document/editing.h"
#include "app/studio/profiler/advice/advice_page.h"
#include "app/studio/profiler/model/profile.h"
#include "app/studio/profiler/pages/schedulers_page.h"
#include "app/studio/workspace/graph_page.h"

#include <QUndoStack>

namespace danbi::studio {

AdviceController::AdviceController(Controllers &controllers, Profile &profile, QObject *parent)
    : QObject(parent),
      controllers_(controllers),
      profile_(profile),
      advice_page_(new AdvicePage(profile)),
      schedulers_page_(new SchedulersPage)
{
    RunController &runs = controllers.runs;
    connect(&runs, &RunController::starting, schedulers_page_, &SchedulersPage::cancel);
    connect(&runs, &RunController::graph_changed, advice_page_, &AdvicePage::forget_run);
    connect(&profile, &Profile::ended, this, &AdviceController::take_run);
    connect(schedulers_page_, &SchedulersPage::start_requested, this, &AdviceController::compare_schedulers);
    connect(schedulers_page_, &SchedulersPage::chosen, &runs, &RunController::set_scheduler);
    connect(advice_page_, &AdvicePage::show_requested, this, &AdviceController::show_prediction);
    connect(advice_page_, &AdvicePage::capacities_requested, this, &AdviceController::apply);
    connect(advice_page_, &AdvicePage::reported, this, &AdviceController::reported);
}

QList<QWidget *> AdviceController::pages() const
{
    return {schedulers_page_, advice_page_};
}

void AdviceController::compare_schedulers()
{
    RunController &runs = controllers_.runs;
    const std::optional<RunOptions> options = runs.prepare();
    if (!options)
        return;
    QStringList flags = options->parameter_flags();
    if (runs.workers > 0)
        flags << "--workers" << QString::number(runs.workers);
    emit page_wanted(schedulers_page_);
    schedulers_page_->start(runs.graph()->path(), flags);
}

void AdviceController::take_run()
{
    const GraphPage *graph = controllers_.runs.graph();
    if (graph && graph->document().checked().plan)
        advice_page_->set_run(*graph->document().checked().plan, profile_.totals());
}

void AdviceController::show_prediction(const advice::Prediction &prediction, const QString &caption)
{
    RunController &runs = controllers_.runs;
    profile_.show_prediction(prediction.messages, caption);
    runs.live().clear();
    runs.live().feed(prediction.messages.back());
    runs.live().set_replay(Replay{.caption = caption, .is_prediction = true});
    emit reported({});
    emit timeline_wanted();
}

void AdviceController::apply(const std::vector<advice::Capacity> &capacities)
{
    GraphPage *graph = controllers_.runs.graph();
    if (!graph)
        return;
    // A subgraph's file is left alone, since its other uses may need more.
    Document &document = graph->document();
    document.undo_stack().beginMacro(tr("Apply the advised capacities"));
    const auto applied = std::ranges::count_if(capacities, [&](const advice::Capacity &each) {
        return apply_capacity(document, each.to, each.advised);
    });
    document.undo_stack().endMacro();
    emit reported(applied == std::ssize(capacities)
                      ? tr("Capacities set: %1.").arg(applied)
                      : tr("Capacities set: %1 of %2. Queues inside subgraphs stay as they are.")
                            .arg(applied)
                            .arg(capacities.size()));
}

} // namespace danbi::studio
