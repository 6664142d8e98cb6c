// Ties the profiler's pages to the run and to the diagram, and carries out their commands.
#pragma once

#include "app/studio/profiler/model/profile.h"

class QAction;

namespace danbi::debug_client {
class ReceivedGraph;
} // namespace danbi::debug_client

namespace danbi::history {
struct RecordedRun;
} // namespace danbi::history

namespace danbi::advice {
struct Capacity;
struct Prediction;
} // namespace danbi::advice

namespace danbi::verify {
struct Difference;
} // namespace danbi::verify

namespace danbi::studio {

class AdvicePage;
class SchedulersPage;
class GraphPage;
class RunsPage;
class VerifyPage;
struct Controllers;

class ProfileController : public QObject {
    Q_OBJECT

public:
    ProfileController(Controllers &controllers, QObject *parent);
    ~ProfileController() override;

    // Puts the pages among the tabs of Kernels and Queues, which must be the first two. Returns them.
    // The first pages say where one run's time went, and the second set several runs side by side.
    QList<QWidget *> make_profile_pages();
    QList<QWidget *> comparison_pages() const;

    // Runs the graph in front and collects its calls. If it is running already, collects them from now on.
    void profile();
    void verify();
    void compare_schedulers();
    QAction *save_trace_action() const { return save_trace_; }

    Profile &shown() { return profile_; }

signals:
    void page_wanted(QWidget *page);
    void reported(const QString &message);

private:
    void connect_run();
    void connect_pages();
    void follow_selection();
    void select_on_diagram(const std::string &name);
    void replay_span();
    void save_trace();
    void show_recorded(const history::RecordedRun &run, const history::RecordedRun *baseline);
    GraphPage *open_graph_of(const history::RecordedRun &run);
    void show_difference(const verify::Difference &difference);
    void take_run();
    void show_prediction(const advice::Prediction &prediction, const QString &caption);
    void apply_capacities(const std::vector<advice::Capacity> &capacities);

    Controllers &controllers_;
    Profile profile_;
    QAction *save_trace_;
    QWidget *timeline_;
    RunsPage *runs_page_;
    VerifyPage *verify_page_;
    SchedulersPage *schedulers_page_;
    AdvicePage *advice_page_;
    QString verified_file_;
    bool wants_calls_ = false;
    std::vector<std::unique_ptr<debug_client::ReceivedGraph>>
        recorded_graphs_; // their folders last while we do
};

} // namespace danbi::studio
