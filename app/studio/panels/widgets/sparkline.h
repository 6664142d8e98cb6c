// A small plot of a queue's fill over the run.
#pragma once

#include <QWidget>

namespace danbi::studio {

class Sparkline : public QWidget {
public:
    Sparkline();

    // From 0 to 1, oldest first.
    void set_values(std::vector<float> values);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    std::vector<float> values_;
};

} // namespace danbi::studio
