// The panels around the tabs, kept in step with the page in front.
#pragma once

#include <QObject>

#include <memory>

class QDockWidget;
class QMainWindow;
class QTabWidget;

namespace danbi::studio {

class Console;
class Inspector;
class PalettePanel;
class ProblemList;
class ProblemsPanel;
class ProfileController;
class Stage;
class ViewController;
struct Controllers;

class Docks : public QObject {
    Q_OBJECT

public:
    Docks(QMainWindow &window, Controllers &controllers);
    ~Docks() override;

    // Those that can be hidden, and the panels in them that can take the keyboard.
    QList<QDockWidget *> docks() const { return docks_; }
    QList<QWidget *> panels() const;
    void raise(QWidget *panel);
    void focus(QWidget *panel);

    ProblemsPanel &problems() const { return *problems_; }
    const ViewController &views() const { return *views_; }
    ProfileController &profiling() const { return *profiling_; }
    Stage &stage() const { return *stage_; }
    void reset_sizes();

signals:
    void problems_changed();

private:
    void add_dock(Qt::DockWidgetArea area, const QString &name, const QString &title, QWidget *contents);
    void add_results();
    void add_views();
    void show_front_panel();
    void add_debug_panel();
    void add_profiler();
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
    QTabWidget *results_;
    QList<QDockWidget *> docks_;
    std::unique_ptr<ProblemList> problem_list_;
    std::unique_ptr<ViewController> views_;
    std::unique_ptr<ProfileController> profiling_;
    QList<QWidget *> profiler_pages_;
    QString palette_source_;
};

} // namespace danbi::studio
