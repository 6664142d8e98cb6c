// Makes the panels and connects them to the controllers.
#include "app/studio/shell/docks.h"

#include "app/studio/canvas/canvas.h"
#include "app/studio/controllers/controllers.h"
#include "app/studio/controllers/problem_list.h"
#include "app/studio/controllers/profile_controller.h"
#include "app/studio/controllers/view_controller.h"
#include "app/studio/debugger/debug_panel.h"
#include "app/studio/document/document.h"
#include "app/studio/panels/console.h"
#include "app/studio/panels/figure_tables.h"
#include "app/studio/panels/inspector/inspector.h"
#include "app/studio/panels/palette_panel.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/shell/results_panel.h"
#include "app/studio/shell/stage.h"
#include "app/studio/viewers/views_panel.h"
#include "app/studio/workspace/graph_page.h"

#include <QDockWidget>
#include <QGuiApplication>
#include <QMainWindow>

#include <utility>

namespace danbi::studio {

namespace {

// The results do not fold and unfold for a fault that lasts only while a value is being typed.
constexpr int contents_delay_ms = 600;
constexpr int least_results_height = 210;

QWidget *with_margins(QWidget *view)
{
    auto *page = new QWidget;
    vbox(page, {view}, {8, 2, 8, 0});
    page->setFocusProxy(view);
    page->setAccessibleName(view->accessibleName());
    return page;
}

} // namespace

Docks::Docks(QMainWindow &window, Controllers &controllers)
    : window_(window),
      controllers_(controllers),
      stage_(new Stage(controllers)),
      palette_(new PalettePanel),
      inspector_(new Inspector),
      console_(new Console(controllers.runs.session())),
      problems_(new ProblemsPanel),
      results_(new ResultsPanel),
      contents_timer_(single_shot(this, contents_delay_ms, [this] { follow_contents(); })),
      problem_list_(std::make_unique<ProblemList>(*problems_, controllers.workspace, controllers.runs,
                                                  controllers.navigator))
{
    window.setCentralWidget(stage_);
    window.setCorner(Qt::BottomLeftCorner, Qt::LeftDockWidgetArea);
    window.setCorner(Qt::BottomRightCorner, Qt::RightDockWidgetArea);
    add_dock(Qt::LeftDockWidgetArea, "palette", tr("&Palette"), palette_);
    add_dock(Qt::RightDockWidgetArea, "inspector", tr("&Inspector"), inspector_);
    add_dock(Qt::BottomDockWidgetArea, "results", tr("&Results"), results_);
    add_results();
    connect_results();
    connect_inspector();
    connect_run();

    Workspace &workspace = controllers.workspace;
    connect(palette_, &PalettePanel::chosen, this, [&workspace](const std::string &key) {
        GraphPage *graph = workspace.current_graph() ? workspace.current_graph() : workspace.new_graph();
        graph->show_text(false);
        workspace.show_page(graph);
        graph->canvas().add(key);
    });
    connect(&workspace, &Workspace::current_changed, this, &Docks::follow_workspace);
    connect(qApp, &QGuiApplication::applicationStateChanged, this, &Docks::refresh_palette);
    connect(&controllers.files, &FileCommands::saved, this, &Docks::refresh_palette);
    connect(palette_, &PalettePanel::problems_wanted, this, [this] { focus(problems_); });
    connect(problem_list_.get(), &ProblemList::changed, this, &Docks::label_problems);
    follow_workspace();
    refresh_palette();
}

Docks::~Docks() = default;

void Docks::add_dock(Qt::DockWidgetArea area, const QString &name, const QString &title, QWidget *contents)
{
    auto *dock = new QDockWidget(title);
    dock->setObjectName(name);
    dock->setFeatures(QDockWidget::DockWidgetClosable);
    dock->setTitleBarWidget(new QWidget);
    dock->setWidget(contents);
    window_.addDockWidget(area, dock);
    docks_ << dock;
}

void Docks::add_results()
{
    QWidget *problems = with_margins(problems_);
    const QList<QWidget *> watch = make_watch_pages();
    QWidget *debug = make_debug_panel();
    profiling_ = std::make_unique<ProfileController>(controllers_, &window_);
    const QList<QWidget *> profile = profiling_->make_profile_pages();
    connect(profiling_.get(), &ProfileController::page_wanted, this, &Docks::raise);
    connect(profiling_.get(), &ProfileController::reported, &controllers_.files, &FileCommands::reported);

    results_->add_group({tr("Problems"), {problems}}, tr("Faults of the graph, its code and its last run"));
    results_->add_group({tr("Console"), {console_}}, tr("What the compiler and the graph write"));
    results_->add_group({tr("Watch"), watch}, tr("The signals, controls and figures of a run"));
    results_->add_group({tr("Debug"), {debug}}, tr("Pause a run, step it, and look at its items"));
    results_->add_group({tr("Profile"), profile}, tr("Where the time goes, and what would help"));
    results_->add_group({tr("Compare"), profiling_->comparison_pages()},
                        tr("Earlier runs, other schedulers and other numbers of workers"));
    results_->set_folded(true);
    numbered_ = {palette_, inspector_,  watch[1], watch[2],  console_,
                 problems, front_page_, debug,    profile[0]};
}

QList<QWidget *> Docks::make_watch_pages()
{
    auto *panel = new ViewsPanel;
    front_page_ = stage_->add_front_panel(panel);
    views_ = std::make_unique<ViewController>(*panel, controllers_.workspace, controllers_.files,
                                              controllers_.runs);
    connect(views_.get(), &ViewController::reported, &controllers_.files, &FileCommands::reported);
    connect(views_.get(), &ViewController::attention_wanted, this, &Docks::show_front_panel);
    connect(panel, &ViewsPanel::parameter_picked, &controllers_.tuning, &TuningController::pick);
    connect(&controllers_.tuning, &TuningController::reported, &controllers_.files, &FileCommands::reported);

    QList<QWidget *> pages{front_page_};
    for (const auto subject : {FigureTable::Subject::kernels, FigureTable::Subject::queues}) {
        auto *table = new FigureTable(subject, controllers_.runs.live());
        pages << with_margins(table);
        connect(table, &FigureTable::chosen, this, [this](const std::string &name) {
            if (GraphPage *graph = controllers_.runs.graph())
                controllers_.navigator.jump_to_name(*graph, name);
        });
    }
    return pages;
}

QWidget *Docks::make_debug_panel()
{
    DebugController &debugging = controllers_.debugging;
    auto *panel = new DebugPanel(debugging.debugger(), debugging.lines().debugger());
    debugging.serve(*panel, controllers_.navigator);
    connect(&debugging, &DebugController::panel_wanted, this, [this, panel] { raise(panel); });
    return panel;
}

void Docks::connect_results()
{
    connect(results_, &ResultsPanel::chosen_by_user, this, [this] {
        unfolded_itself_ = awaits_output_ = false;
        stage_->set_filled(false);
        docks_.last()->show();
    });
    connect(results_, &ResultsPanel::folding, this, [this] {
        results_height_ = results_height();
        if (Page *page = controllers_.workspace.current_page();
            page && results_->isAncestorOf(window_.focusWidget()))
            page->setFocus();
    });
    connect(results_, &ResultsPanel::unfolded, this, [this] { resize_results(results_height_); });
    const auto show_output = [this] {
        if (std::exchange(awaits_output_, false) && results_->is_folded())
            unfold_to(console_);
    };
    connect(&controllers_.runs.session(), &RunSession::wrote, this, show_output);
    connect(&controllers_.runs.session(), &RunSession::wrote_binary, this, show_output);
}

void Docks::show_front_panel()
{
    raise(front_page_);
    if (const int tall_enough = window_.height() / 3; results_height() < tall_enough)
        resize_results(tall_enough);
}

int Docks::results_height() const
{
    return results_->is_folded() || !results_->isVisible() ? results_height_ : results_->height();
}

void Docks::resize_results(int height)
{
    const int usual = std::max(least_results_height, window_.height() / 4);
    window_.resizeDocks(docks_.last(1), {std::min(height > 0 ? height : usual, window_.height() / 2)},
                        Qt::Vertical);
}

void Docks::unfold_to(const QWidget *page)
{
    unfolded_itself_ |= results_->is_folded();
    results_->turn_to(page);
    results_->set_folded(false);
}

void Docks::follow_contents()
{
    const bool has_problems = !std::ranges::all_of(problems_->rows(), &ProblemRow::is_unfinished);
    const bool has_a_run = controllers_.runs.graph() != nullptr;
    const bool had_problems = std::exchange(had_problems_, has_problems);
    const bool had_a_run = std::exchange(had_a_run_, has_a_run);
    const bool shows_the_run = results_->is_current(console_) || results_->is_current(front_page_);
    const bool has_emptied = results_->is_current(problems_)
                                 ? problems_->rows().empty() || (had_problems && !has_problems)
                                 : shows_the_run && had_a_run && !has_a_run;
    if (has_problems && !had_problems && results_->is_folded())
        unfold_to(problems_);
    else if (unfolded_itself_ && has_emptied)
        results_->set_folded(true);
}

void Docks::connect_inspector()
{
    TuningController &tuning = controllers_.tuning;
    inspector_->set_run_lookup([this](const std::string &name) {
        GraphPage *graph = controllers_.workspace.current_graph();
        return graph ? controllers_.tuning.value_in_run(*graph, name) : ValueInRun();
    });
    connect(&tuning, &TuningController::changed, inspector_, &Inspector::refresh_soon);
    connect(inspector_, &Inspector::value_finished, &tuning.edits(), &EditFollower::follow_now);
    connect(inspector_, &Inspector::controls_wanted, this, &Docks::show_front_panel);
    connect(&controllers_.files, &FileCommands::about_to_save, inspector_, &Inspector::commit);
    connect(&controllers_.navigator, &Navigator::field_wanted, this,
            [this](ElementId id, const std::string &key) {
                raise(inspector_);
                inspector_->reveal(id, key);
            });
    connect(
        inspector_, &Inspector::open_requested, this,
        [this](ElementId kernel) {
            controllers_.navigator.open_kernel(*controllers_.workspace.current_graph(), kernel);
        },
        Qt::QueuedConnection);
    connect(&controllers_.workspace, &Workspace::graph_added, this, [this](GraphPage *graph) {
        connect(&graph->canvas(), &Canvas::inspector_requested, this, [this] { focus(inspector_); });
    });
}

void Docks::connect_run()
{
    const RunController &runs = controllers_.runs;
    const auto raise_problems = [this] { raise(problems_); };
    connect(&runs, &RunController::graph_changed, this, &Docks::follow_workspace);
    connect(&runs, &RunController::graph_changed, contents_timer_, qOverload<>(&QTimer::start));
    connect(&runs, &RunController::refused, this, raise_problems);
    connect(&controllers_.files, &FileCommands::refused, this, raise_problems);
    connect(&runs, &RunController::starting, this, [this] {
        console_->clear();
        console_->say(tr("Running %1").arg(controllers_.runs.graph()->title()));
        awaits_output_ = had_a_run_ = true;
        if (!results_->is_current(problems_))
            return;
        results_->turn_to(console_);
        if (std::exchange(unfolded_itself_, false))
            results_->set_folded(true);
    });
    connect(&runs.session(), &RunSession::greeted, this, [this] {
        if (!controllers_.tuning.controls().empty())
            show_front_panel();
    });
    connect(&runs, &RunController::ended, this, [this] {
        if (controllers_.runs.has_errors())
            raise(problems_);
    });
}

void Docks::raise(QWidget *panel)
{
    if (stage_->is_filled() && panel == front_page_)
        return;
    stage_->set_filled(false);
    for (QDockWidget *dock : docks_)
        if (dock->isAncestorOf(panel))
            dock->show();
    if (results_->isAncestorOf(panel))
        unfold_to(panel);
}

void Docks::focus(QWidget *panel)
{
    raise(panel);
    unfolded_itself_ &= !results_->isAncestorOf(panel);
    if (panel == inspector_)
        inspector_->focus_first_field();
    else
        panel->setFocus(Qt::ShortcutFocusReason);
}

void Docks::reset_sizes()
{
    stage_->set_filled(false);
    for (QDockWidget *dock : docks_)
        dock->show();
    window_.resizeDocks(docks_.first(2), {palette_->sizeHint().width(), inspector_->sizeHint().width()},
                        Qt::Horizontal);
    results_height_ = 0;
    if (!results_->is_folded())
        resize_results(0);
}

void Docks::leave_room_for_the_stage()
{
    for (QDockWidget *side : docks_.first(2))
        if (side->isVisible() && side->width() > window_.width() / 3)
            window_.resizeDocks({side}, {side->widget()->sizeHint().width()}, Qt::Horizontal);
}

void Docks::follow_workspace()
{
    for (Page *page : controllers_.workspace.pages())
        if (auto *graph = qobject_cast<GraphPage *>(page))
            graph->set_live_run(controllers_.runs.live_for(*graph));

    GraphPage *graph = controllers_.workspace.current_graph();
    const bool shows_canvas = graph && graph == controllers_.workspace.current_page() && !graph->shows_text();
    controllers_.canvas_actions.set_canvas(shows_canvas ? &graph->canvas() : nullptr);
    inspector_->set_document(graph ? &graph->document() : nullptr);
    inspector_->set_live_run(graph ? controllers_.runs.live_for(*graph) : nullptr,
                             graph ? graph->scope() : "");

    // Listing reads the folder, so it is done for another graph or a new subgraph, and not for each edit.
    const QString source =
        graph ? graph->path() + QString::number(graph->document().checked().files.size()) : "";
    if (std::exchange(palette_source_, source) != source)
        refresh_palette();
}

void Docks::refresh_palette()
{
    const GraphPage *graph = controllers_.workspace.current_graph();
    const Document blank;
    const Document &document = graph ? graph->document() : blank;
    palette_->set_entries(palette_entries(document));
    palette_->set_broken_packs(broken_packs(document));
    problem_list_->set_broken_packs(broken_packs(document));
}

void Docks::label_problems()
{
    results_->set_count(problems_, problems_->rows().size());
    contents_timer_->start();
    emit problems_changed();
}

} // namespace danbi::studio
