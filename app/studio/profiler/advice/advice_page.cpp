// Simulations run in the background, one at a time, and only while the page is in view.
#include "app/studio/profiler/advice/advice_page.h"

#include "app/studio/canvas/live/units.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/profiler/advice/speedup_curve.h"
#include "app/studio/profiler/advice/trial_form.h"
#include "app/studio/profiler/background.h"
#include "app/studio/profiler/model/profile.h"
#include "app/studio/profiler/model/run_wording.h"

#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QStackedLayout>

#include <future>

namespace danbi::studio {
namespace {

QPushButton *make_button(const QString &name, const QString &help, std::function<void()> action)
{
    QPushButton *button = push_button(name, std::move(action));
    button->setToolTip(help);
    return button;
}

advice::Question question_for(const advice::Trial &trial)
{
    advice::Question question{
        .sized_for = trial.workers, .scheduler = trial.scheduler, .hardware = trial.hardware};
    if (const auto place = std::ranges::lower_bound(question.workers, trial.workers); *place != trial.workers)
        question.workers.insert(place, trial.workers);
    return question;
}

SpeedupCurve::Points speedups(const advice::Advice &advice, double advice::Forecast::*seconds, double alone)
{
    SpeedupCurve::Points points;
    for (const advice::Forecast &each : advice.forecasts)
        points << QPointF(each.workers, alone / each.*seconds);
    return points;
}

} // namespace

AdvicePage::AdvicePage(const Profile &profile)
    : profile_(profile),
      stack_(new QStackedLayout(this)),
      hint_(paragraph({})),
      headline_(plain_label({})),
      details_(paragraph({})),
      form_(new TrialForm),
      curve_(new SpeedupCurve)
{
    setAccessibleName(tr("Advice"));
    hint_->setAlignment(Qt::AlignCenter);
    headline_->setAccessibleName(tr("Prediction"));
    headline_->setWordWrap(true);
    QFont bold = headline_->font();
    bold.setBold(true);
    headline_->setFont(bold);
    details_->setAccessibleName(tr("About the prediction"));
    QScrollArea *scroller = scrolled(make_contents(), true);
    stack_->addWidget(hint_);
    stack_->addWidget(scroller);
    setFocusProxy(scroller);

    connect(form_, &TrialForm::changed, this, &AdvicePage::ask);
    connect(curve_, &SpeedupCurve::workers_chosen, form_, &TrialForm::set_workers);
    connect(&profile, &Profile::selection_changed, this, &AdvicePage::enable_buttons);
    forget_run();
}

QWidget *AdvicePage::make_contents()
{
    using Names = const std::vector<std::string>;
    faster_ =
        make_button(tr("Twice as fast"), tr("What if the selected kernels took half the time?"), [this] {
            suppose(tr("%1 twice as fast"), [](advice::Workload &workload, Names &kernels) {
                for (const std::string &kernel : kernels)
                    workload.speed_up(kernel, 2);
            });
        });
    parallel_ = make_button(tr("Parallel"), tr("What if the selected kernels were parallel?"), [this] {
        suppose(tr("%1 parallel"), [](advice::Workload &workload, Names &kernels) {
            for (const std::string &kernel : kernels)
                workload.make_parallel(kernel);
        });
    });
    collapse_ = make_button(tr("Collapsed"), tr("What if the selected kernels were one?"),
                            [this] { suppose(tr("%1 collapsed"), &advice::Workload::collapse); });
    reset_ = make_button(tr("As it is"), tr("Drop the what-ifs"), [this] { suppose_nothing(); });
    show_ = make_button(tr("Show timeline"), tr("Put the predicted run on the diagram and in the profiler"),
                        [this] { show_on_diagram(); });
    apply_ = make_button(tr("Apply capacities"), {},
                         [this] { emit capacities_requested(answer_->advice.capacities); });

    auto *buttons = new QGridLayout;
    buttons->setSpacing(4);
    buttons->addWidget(muted_label(tr("What if the selection were…")), 0, 0, 1, 2);
    int cell = 2;
    for (QPushButton *button : {faster_, parallel_, collapse_, reset_, show_, apply_}) {
        buttons->addWidget(button, cell / 2 + (cell >= 6 ? 1 : 0), cell % 2);
        ++cell;
    }
    buttons->setRowMinimumHeight(3, 10);
    buttons->setRowStretch(5, 1);
    // The words scroll by themselves, so that the curve stays whole in a low panel.
    auto *words = new QWidget;
    vbox(words, {headline_, details_, {}});
    auto *contents = new QWidget;
    hbox(contents, {form_, {curve_, 5}, {scrolled(words, true), 5}, buttons}, {12, 8, 12, 0}, 16);
    return contents;
}

void AdvicePage::set_run(const graphs::Plan &plan, const launch::RunStats &stats)
{
    forget_run();
    try {
        measured_.emplace(plan, stats);
        stack_->setCurrentIndex(1);
        suppose_nothing();
    } catch (const advice::Error &fault) {
        hint_->setText(tr("No advice: %1.").arg(qt(fault.what())));
    }
}

void AdvicePage::forget_run()
{
    measured_.reset();
    suppose_nothing();
    hint_->setText(tr("Run the graph (F5), best with one worker, to predict it on up to 256."));
    stack_->setCurrentIndex(0);
}

void AdvicePage::showEvent(QShowEvent *)
{
    if (!answer_)
        ask();
}

std::vector<std::string> AdvicePage::selected_kernels() const
{
    std::vector<std::string> kernels;
    for (std::size_t i = 0; supposed_ && i < supposed_->stages.size(); ++i) {
        const std::string &name = supposed_->stages[i].name;
        const auto is_selected = [this](const QString &part) {
            return profile_.is_selected(part.toStdString());
        };
        if (std::ranges::any_of(qt(name).split('+'), is_selected)) // as collapsed kernels are named
            kernels.push_back(name);
    }
    return kernels;
}

void AdvicePage::suppose(const QString &phrase, const Change &change)
{
    const std::vector<std::string> kernels = selected_kernels();
    try {
        change(*supposed_, kernels);
    } catch (const advice::Error &fault) {
        emit reported(tr("That cannot be supposed: %1.").arg(qt(fault.what())));
        return;
    }
    suppositions_ << phrase.arg(qt_list(kernels).join(", "));
    ask();
}

void AdvicePage::suppose_nothing()
{
    supposed_ = measured_;
    suppositions_.clear();
    ask();
}

void AdvicePage::ask()
{
    ++question_;
    answer_.reset();
    enable_buttons();
    headline_->setText(tr("Predicting…"));
    details_->setText(supposed_ ? qt_list(advice::findings_of(*supposed_)).join(' ') : QString());
    curve_->set_lines({});
    if (!supposed_ || !isVisible() || std::exchange(is_working_, true))
        return;
    in_background(*this,
                  [this, question = question_, trial = form_->trial(), supposed = *supposed_,
                   measured = suppositions_.isEmpty() ? std::nullopt : measured_]() -> Sequel {
                      std::optional<Answer> answer;
                      QString failure;
                      try {
                          auto before =
                              std::async(measured ? std::launch::async : std::launch::deferred,
                                         [&] { return advice::advise(*measured, question_for(trial)); });
                          answer =
                              Answer{.advice = advice::advise(supposed, question_for(trial)), .trial = trial};
                          if (measured)
                              answer->before = before.get();
                      } catch (const advice::Error &fault) {
                          failure = qt(fault.what());
                      }
                      return [this, question, answer, failure] {
                          is_working_ = false;
                          if (question != question_)
                              return ask();
                          answer_ = answer;
                          if (answer)
                              return show_answer();
                          headline_->setText(tr("No prediction"));
                          details_->setText(failure);
                      };
                  });
}

void AdvicePage::show_answer()
{
    using advice::Forecast;
    const auto &[advice, before, trial] = *answer_;
    const double alone = (before ? *before : advice).one_worker_seconds;
    const Forecast &chosen = *std::ranges::find(advice.forecasts, trial.workers, &Forecast::workers);
    curve_->set_lines(
        {.simulated = speedups(advice, &Forecast::seconds, alone),
         .modelled = speedups(advice, &Forecast::stealing_seconds, alone),
         .before = before ? speedups(*before, &Forecast::seconds, alone) : SpeedupCurve::Points(),
         .marked = QPointF(trial.workers, alone / chosen.seconds)});
    headline_->setText(tr("Predicted for %1: %2, or %3× as fast as one")
                           .arg(workers_text(trial.workers), format_duration(chosen.seconds))
                           .arg(alone / chosen.seconds, 0, 'f', 1));
    QStringList sentences, changes{tr("The smallest that keep this speed:")};
    if (!suppositions_.isEmpty())
        sentences << tr("Supposing %1.").arg(suppositions_.join("; "));
    details_->setText(
        ((sentences + qt_list(advice.sentences)).join(' ') + "\n\n" + qt_list(advice.findings).join(' '))
            .trimmed());
    for (const advice::Capacity &each : advice.capacities)
        changes << QString("%1: %L2 → %L3").arg(qt(each.to)).arg(each.present).arg(each.advised);
    apply_->setToolTip(plain_tooltip(changes.join('\n')));
    enable_buttons();
}

void AdvicePage::show_on_diagram()
{
    advice::Trial trial = answer_->trial;
    trial.keeps_timeline = true;
    QString caption =
        tr("A prediction, not a run: %1 under %2").arg(workers_text(trial.workers), qt(trial.scheduler));
    if (!suppositions_.isEmpty())
        caption += tr(", supposing %1").arg(suppositions_.join("; "));
    in_background(*this, [this, question = question_, trial, caption, supposed = *supposed_]() -> Sequel {
        return [this, question, caption, prediction = advice::simulate(supposed, trial)] {
            if (question == question_)
                emit show_requested(
                    prediction,
                    prediction.share < 1
                        ? tr("%1, for %2 of the input.").arg(caption, format_percent(prediction.share))
                        : caption + '.');
        };
    });
}

void AdvicePage::enable_buttons()
{
    const std::size_t selected = selected_kernels().size();
    faster_->setEnabled(selected > 0);
    parallel_->setEnabled(selected > 0);
    collapse_->setEnabled(selected > 1);
    reset_->setEnabled(!suppositions_.isEmpty());
    show_->setEnabled(answer_.has_value());
    // Capacities that suit a supposed graph need not suit the real one.
    apply_->setEnabled(answer_ && suppositions_.isEmpty() && !answer_->advice.capacities.empty());
}

} // namespace danbi::studio
