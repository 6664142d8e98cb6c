// The panels around the tabs, kept in step with the page in front.
#pragma once

#include <QObject>

#include <memory>

class QDockWidget;
class QMainWindow;
class QTimer;

namespace danbi::studio {

class Console;
class Inspector;
class PalettePanel;
class ProblemList;
class ProblemsPanel;
class ProfileController;
class ResultsPanel;
class Stage;
class ViewController;
struct Controllers;

class Docks : public QObject {
    Q_OBJECT

public:
    Docks(QMainWindow &window, Controllers &controllers);
    ~Docks() override;

    // Those that can be hidden, and the panels that have the keys Alt+1, Alt+2 and so on.
    QList<QDockWidget *> docks() const { return docks_; }
    QList<QWidget *> numbered_panels() const { return numbered_; }
    void raise(QWidget *panel);
    void focus(QWidget *panel);

    ProblemsPanel &problems() const { return *problems_; }
    const ViewController &views() const { return *views_; }
    ProfileController &profiling() const { return *profiling_; }
    Stage &stage() const { return *stage_; }
    ResultsPanel &results() const { return *results_; }

    // The results unfold to this height, or to their usual share of the window while it is 0.
    int results_height() const;
    void set_results_height(int height) { results_height_ = height; }
    void reset_sizes();
    void leave_room_for_the_stage(); // Sizes that were saved on a larger screen may leave none.

signals:
    void problems_changed();

private:
    void add_dock(Qt::DockWidgetArea area, const QString &name, const QString &title, QWidget *contents);
    void add_results();
    QList<QWidget *> make_watch_pages();
    QWidget *make_debug_panel();
    void connect_results();
    void show_front_panel();
    void resize_results(int height);
    void unfold_to(const QWidget *page);
    void follow_contents();
    void connect_inspector();
    void connect_run();
    void follow_workspace();
    void refresh_palette();
    void label_problems();

    QMainWindow &window_;
    Controllers &controllers_;
    Stage *stage_;
    QWidget *front_page_ = nullptr;
    PalettePanel *palette_;
    Inspector *inspector_;
    Console *console_;
    ProblemsPanel *problems_;
    ResultsPanel *results_;
    QTimer *contents_timer_;
    QList<QDockWidget *> docks_;
    std::unique_ptr<ProblemList> problem_list_;
    std::unique_ptr<ViewController> views_;
    std::unique_ptr<ProfileController> profiling_;
    QList<QWidget *> numbered_;
    int results_height_ = 0;
    bool had_problems_ = false, had_a_run_ = false;
    bool unfolded_itself_ = false; // The user did not ask for it, so it folds again when its page is empty.
    bool awaits_output_ = false;   // The run has written nothing yet, and the user has not chosen a page.
    QString palette_source_;
};

} // namespace danbi::studio
