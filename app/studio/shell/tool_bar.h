// Run and Stop, a few commands, the choices for a run, and its clock.
#pragma once

#include <QToolBar>

class QComboBox;
class QLabel;
class QMenu;
class QToolButton;

namespace danbi::studio {

struct Controllers;

class ToolBar : public QToolBar {
    Q_OBJECT

public:
    explicit ToolBar(Controllers &controllers);

    void add_run_controls(QAction *run, QAction *stop);
    void add_step_controls(QAction *pause, const QList<QAction *> &steps);
    void add_command(QAction *command);
    // A submenu for each of the bar's choices.
    void add_choices_to(QMenu *menu) const;

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    QComboBox *add_choice(const QString &name, const QStringList &options, const QString &help);
    void add_choices();
    void apply_heat() const;
    void show_clock();

    Controllers &controllers_;
    QAction *end_of_controls_;
    QAction *end_of_commands_;
    QList<QToolButton *> commands_;
    QList<QAction *> choice_labels_;
    QList<QComboBox *> choices_;
    QComboBox *heat_ = nullptr;
    QLabel *state_;
    QLabel *clock_;
};

} // namespace danbi::studio
