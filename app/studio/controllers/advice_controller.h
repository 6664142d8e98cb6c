// Ties the pages that compare schedulers and predict runs to the graph and to the diagram.
#pragma once

#include <QObject>

namespace danbi::advice {
struct Capacity;
struct Prediction;
} // namespace danbi::advice

namespace danbi::studio {

class AdvicePage;
class Profile;
class SchedulersPage;
struct Controllers;

class AdviceController : public QObject {
    Q_OBJECT

public:
    AdviceController(Controllers &controllers, Profile &profile, QObject *parent);

    QList<QWidget *> pages() const;
    void compare_schedulers();

signals:
    void page_wanted(QWidget *page);
    void timeline_wanted();
    void reported(const QString &message);

private:
    void take_run();
    void show_prediction(const advice::Prediction &prediction, const QString &caption);
    void apply(const std::vector<advice::Capacity> &capacities);

    Controllers &controllers_;
    Profile &profile_;
    AdvicePage *advice_page_;
    SchedulersPage *schedulers_page_;
};

} // namespace danbi::studio
