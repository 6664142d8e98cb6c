// The machine and the scheduler that a prediction is for.
#pragma once

#include "app/services/advice/simulation.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QSpinBox;

namespace danbi::studio {

class TrialForm : public QWidget {
    Q_OBJECT

public:
    TrialForm();

    advice::Trial trial() const;
    void set_workers(int workers);

signals:
    void changed();

private:
    QSpinBox *workers_, *line_, *message_;
    QComboBox *scheduler_;
    QCheckBox *interrupts_;
};

} // namespace danbi::studio
