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
#include "app/studio/shell/stage.h"
#include "app/studio/viewers/views_panel.h"
#include "app/studio/workspace/graph_page.h"

#include <QDockWidget>
#include <QGuiApplication>
#include <QMainWindow>
#include <QTabWidget>

#include <utility>

namespace danbi::studio {

namespace {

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
      results_(new QTabWidget),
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
    add_views();
    add_debug_panel();
    add_profiler();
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
    for (const auto subject : {FigureTable::Subject::kernels, FigureTable::Subject::queues}) {
        auto *table = new FigureTable(subject, controllers_.runs.live());
        results_->addTab(with_margins(table), table->accessibleName());
        connect(table, &FigureTable::chosen, this, [this](const std::string &name) {
            if (GraphPage *graph = controllers_.runs.graph())
                controllers_.navigator.jump_to_name(*graph, name);
        });
    }
    results_->addTab(console_, tr("Console"));
    results_->addTab(with_margins(problems_), tr("Problems"));
    results_->setAccessibleName(tr("Results"));
    raise(problems_);
}

void Docks::add_views()
{
    auto *panel = new ViewsPanel;
    front_page_ = stage_->add_front_panel(panel);
    results_->insertTab(results_->indexOf(problems_->parentWidget()) + 1, front_page_,
                        panel->accessibleName());
    views_ = std::make_unique<ViewController>(*panel, controllers_.workspace, controllers_.files,
                                              controllers_.runs);
    connect(views_.get(), &ViewController::reported, &controllers_.files, &FileCommands::reported);
    connect(views_.get(), &ViewController::attention_wanted, this, &Docks::show_front_panel);
    connect(panel, &ViewsPanel::parameter_picked, &controllers_.tuning, &TuningController::pick);
    connect(&controllers_.tuning, &TuningController::reported, &controllers_.files, &FileCommands::reported);
}

void Docks::show_front_panel()
{
    raise(front_page_);
    if (const int tall_enough = window_.height() / 3; results_->height() < tall_enough)
        window_.resizeDocks({qobject_cast<QDockWidget *>(results_->parent())}, {tall_enough}, Qt::Vertical);
}

void Docks::add_debug_panel()
{
    DebugController &debugging = controllers_.debugging;
    auto *panel = new DebugPanel(debugging.debugger());
    results_->addTab(panel, panel->accessibleName());
    debugging.serve(*panel, controllers_.navigator);
    connect(&debugging, &DebugController::panel_wanted, this, [this, panel] { raise(panel); });
}

void Docks::add_profiler()
{
    profiling_ = std::make_unique<ProfileController>(controllers_, &window_);
    profiler_pages_ = profiling_->add_pages_to(*results_);
    connect(profiling_.get(), &ProfileController::page_wanted, this, &Docks::raise);
    connect(profiling_.get(), &ProfileController::reported, &controllers_.files, &FileCommands::reported);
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
    connect(&runs, &RunController::refused, this, raise_problems);
    connect(&controllers_.files, &FileCommands::refused, this, raise_problems);
    connect(&runs, &RunController::starting, this, [this] {
        console_->clear();
        console_->say(tr("Running %1").arg(controllers_.runs.graph()->title()));
        if (results_->currentWidget()->isAncestorOf(problems_))
            results_->setCurrentWidget(console_);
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

QList<QWidget *> Docks::panels() const
{
    QList<QWidget *> all{palette_, inspector_};
    for (int i = 0; i < results_->count(); ++i)
        if (!profiler_pages_.contains(results_->widget(i)))
            all << results_->widget(i);
    return all + profiler_pages_; // last, since there are more pages than keys
}

void Docks::raise(QWidget *panel)
{
    if (stage_->is_filled() && panel == front_page_)
        return;
    stage_->set_filled(false);
    for (QDockWidget *dock : docks_)
        if (dock->isAncestorOf(panel))
            dock->show();
    for (int i = 0; i < results_->count(); ++i)
        if (results_->widget(i)->isAncestorOf(panel))
            results_->setCurrentIndex(i);
}

void Docks::focus(QWidget *panel)
{
    raise(panel);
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
    window_.resizeDocks(docks_.last(1), {window_.height() / 4}, Qt::Vertical);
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
    const std::size_t count = problems_->rows().size();
    results_->setTabText(results_->indexOf(problems_->parentWidget()),
                         count == 0 ? tr("Problems") : tr("Problems (%L1)").arg(count));
    emit problems_changed();
}

} // namespace danbi::studio
