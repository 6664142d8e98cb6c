// Lays out the bar, and keeps its buttons and clock in step with the run.
#include "app/studio/shell/tool_bar.h"

#include "app/services/advice/simulation.h"
#include "app/studio/canvas/canvas.h"
#include "app/studio/canvas/theme.h"
#include "app/studio/controllers/controllers.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/look/icons.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/workspace/graph_page.h"

#include <QActionGroup>
#include <QComboBox>
#include <QLabel>
#include <QMenu>
#include <QThread>
#include <QToolButton>

#include <bit>

namespace danbi::studio {
namespace {

using State = RunSession::State;

// More workers than cores is allowed, and shows how a graph behaves on a busy machine.
QStringList worker_counts()
{
    const int cores = QThread::idealThreadCount();
    QStringList counts{ToolBar::tr("auto")};
    for (int count = 1; count <= std::max(2 * cores, 8); ++count)
        if (count <= 4 || count == cores || std::has_single_bit(static_cast<unsigned>(count)))
            counts << QString::number(count);
    return counts;
}

QString stop_text(State state)
{
    if (state == State::stopping)
        return ToolBar::tr("Cancel");
    return state == State::cancelling ? ToolBar::tr("Kill") : ToolBar::tr("Stop");
}

void describe(QAction *action)
{
    const QString keys = action->shortcut().toString(QKeySequence::NativeText);
    action->setToolTip(keys.isEmpty() ? action->iconText() : action->iconText() + " (" + keys + ')');
}

} // namespace

ToolBar::ToolBar(Controllers &controllers)
    : controllers_(controllers),
      end_of_controls_(addSeparator()),
      state_(plain_label("●")),
      clock_(plain_label({}))
{
    setObjectName("tools");
    setWindowTitle(tr("Toolbar"));
    setMovable(false);
    setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    setContextMenuPolicy(Qt::PreventContextMenu);

    auto *gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    end_of_commands_ = addWidget(gap);
    add_choices();

    state_->setContentsMargins(16, 0, 0, 0);
    clock_->setContentsMargins(0, 0, 12, 0);
    clock_->setFont(Theme::current().code_font);
    clock_->setAccessibleName(tr("Elapsed time"));
    addWidget(state_);
    addWidget(clock_);
    connect(&controllers.runs.live(), &LiveRun::updated, this, &ToolBar::show_clock);
    connect(&controllers.runs.session(), &RunSession::state_changed, this, &ToolBar::show_clock);
    connect(&controllers.runs, &RunController::problems_changed, this, &ToolBar::show_clock);
    connect(ThemeEvents::instance(), &ThemeEvents::changed, this, &ToolBar::show_clock);
    show_clock();
}

void ToolBar::add_run_controls(QAction *run, QAction *stop)
{
    run->setIcon(icon("run", [] { return Theme::current().working; }));
    stop->setIcon(icon("stop", [] { return Theme::current().output_full; }));
    for (QAction *action : {run, stop}) {
        insertAction(end_of_controls_, action);
        auto *button = static_cast<QToolButton *>(widgetForAction(action));
        button->setAutoRaise(false);
        button->setMinimumWidth(88); // so that a new text moves nothing
        describe(action);
    }
    const RunSession &session = controllers_.runs.session();
    connect(&session, &RunSession::state_changed, this, [run, stop, &session] {
        run->setText(session.state() == State::idle ? tr("&Run") : tr("&Restart"));
        stop->setText('&' + stop_text(session.state()));
        describe(run);
        describe(stop);
    });
}

void ToolBar::add_step_controls(QAction *pause, const QList<QAction *> &steps)
{
    insertAction(end_of_controls_, pause);
    auto *button = static_cast<QToolButton *>(widgetForAction(pause));
    button->setAutoRaise(false);
    button->setMinimumWidth(96); // so that a new text moves nothing
    for (QAction *step : steps) {
        insertAction(end_of_controls_, step);
        static_cast<QToolButton *>(widgetForAction(step))->setToolButtonStyle(Qt::ToolButtonIconOnly);
        describe(step);
    }
}

void ToolBar::add_command(QAction *command)
{
    insertAction(end_of_commands_, command);
    describe(command);
    commands_ << static_cast<QToolButton *>(widgetForAction(command));
}

// Texts give way before any control does.
void ToolBar::resizeEvent(QResizeEvent *event)
{
    constexpr int width_for_commands = 1430, width_for_labels = 1190;
    for (QToolButton *button : commands_)
        button->setToolButtonStyle(width() < width_for_commands ? Qt::ToolButtonIconOnly
                                                                : Qt::ToolButtonTextBesideIcon);
    for (QAction *label : choice_labels_)
        label->setVisible(width() >= width_for_labels);
    QToolBar::resizeEvent(event);
}

void ToolBar::add_choices()
{
    RunController &runs = controllers_.runs;
    connect(add_choice(tr("Workers"), worker_counts(), tr("The threads of the next run")),
            &QComboBox::currentTextChanged, this,
            [&runs](const QString &text) { runs.workers = text.toInt(); });
    const QComboBox *scheduler = add_choice(tr("Scheduler"), qt_list(advice::scheduler_names()),
                                            tr("How the next run chooses kernels"));
    connect(scheduler, &QComboBox::currentTextChanged, &runs, &RunController::set_scheduler);
    connect(&runs, &RunController::scheduler_changed, scheduler, &QComboBox::setCurrentText);
    // In the order of HeatMeasure.
    heat_ = add_choice(tr("Heat"), {tr("Stall"), tr("CPU share"), tr("Workers")}, tr("What tints the cards"));
    connect(heat_, &QComboBox::currentIndexChanged, this, &ToolBar::apply_heat);
    connect(&controllers_.workspace, &Workspace::page_added, this, &ToolBar::apply_heat);
}

QComboBox *ToolBar::add_choice(const QString &name, const QStringList &options, const QString &help)
{
    QLabel *label = muted_label(name);
    label->setContentsMargins(14, 0, 2, 0);
    auto *box = new QComboBox;
    box->addItems(options);
    box->setAccessibleName(name);
    box->setToolTip(help);
    box->setMinimumWidth(box->sizeHint().width() + 8);
    box->setFocusPolicy(Qt::TabFocus); // a click leaves the keyboard with the diagram
    choice_labels_ << addWidget(label);
    addWidget(box);
    choices_ << box;
    return box;
}

void ToolBar::add_choices_to(QMenu *menu) const
{
    for (QComboBox *box : choices_) {
        QMenu *submenu = menu->addMenu(box->accessibleName());
        auto *group = new QActionGroup(submenu);
        for (int i = 0; i < box->count(); ++i) {
            QAction *action =
                submenu->addAction(box->itemText(i), box, [box, i] { box->setCurrentIndex(i); });
            group->addAction(action)->setCheckable(true);
        }
        connect(submenu, &QMenu::aboutToShow, box,
                [box, group] { group->actions()[box->currentIndex()]->setChecked(true); });
    }
}

void ToolBar::apply_heat() const
{
    for (Page *page : controllers_.workspace.pages())
        if (const auto *graph = qobject_cast<GraphPage *>(page))
            graph->canvas().set_heat_measure(static_cast<HeatMeasure>(heat_->currentIndex()));
}

void ToolBar::show_clock()
{
    const RunController &runs = controllers_.runs;
    const auto tenths = static_cast<qint64>(runs.live().seconds() * 10);
    clock_->setText(QString::asprintf("%02lld:%02lld.%lld", tenths / 600, tenths / 10 % 60, tenths % 10));

    const Theme &theme = Theme::current();
    const State state = runs.session().state();
    const QColor at_rest = runs.has_errors() ? theme.error : theme.card_border;
    const QColor busy = state == State::running ? theme.working : theme.warning;
    set_text_color(state_, state == State::idle ? at_rest : busy);
}

} // namespace danbi::studio
