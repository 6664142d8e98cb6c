// Predicts the last run on other machines, and with changes that the user only supposes.
#pragma once

#include "app/services/advice/advice.h"

#include <QWidget>

class QLabel;
class QPushButton;
class QStackedLayout;

namespace danbi::studio {

class Profile;
class SpeedupCurve;
class TrialForm;

class AdvicePage : public QWidget {
    Q_OBJECT

public:
    // What-ifs are about the kernels that `profile` has selected.
    explicit AdvicePage(const Profile &profile);

    void set_run(const graphs::Plan &plan, const launch::RunStats &stats);
    void forget_run();

signals:
    void show_requested(const danbi::advice::Prediction &prediction, const QString &caption);
    void capacities_requested(const std::vector<danbi::advice::Capacity> &capacities);
    void reported(const QString &message);

protected:
    void showEvent(QShowEvent *event) override;

private:
    struct Answer {
        advice::Advice advice;
        std::optional<advice::Advice> before; // the what-ifs
        advice::Trial trial;
    };
    using Change = std::function<void(advice::Workload &, const std::vector<std::string> &kernels)>;

    QWidget *make_contents();
    std::vector<std::string> selected_kernels() const;
    void suppose(const QString &phrase, const Change &change);
    void suppose_nothing();
    void ask();
    void show_answer();
    void show_on_diagram();
    void enable_buttons();

    const Profile &profile_;
    std::optional<advice::Workload> measured_, supposed_;
    QStringList suppositions_;
    std::optional<Answer> answer_;
    int question_ = 0; // counts them, so that a stale answer is dropped
    bool is_working_ = false;

    QStackedLayout *stack_;
    QLabel *hint_, *headline_, *details_;
    TrialForm *form_;
    SpeedupCurve *curve_;
    QPushButton *faster_ = nullptr, *parallel_ = nullptr, *collapse_ = nullptr, *reset_ = nullptr;
    QPushButton *show_ = nullptr, *apply_ = nullptr;
};

} // namespace danbi::studio
