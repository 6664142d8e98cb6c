#include "app/studio/profiler/advice/trial_form.h"

#include "app/studio/document/strings.h"
#include "app/studio/panels/widgets/labels.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QSpinBox>

namespace danbi::studio {

TrialForm::TrialForm()
    : workers_(new QSpinBox),
      line_(new QSpinBox),
      message_(new QSpinBox),
      scheduler_(new QComboBox),
      interrupts_(new QCheckBox(tr("Messages interrupt")))
{
    constexpr int usual_workers = 16, most_nanoseconds = 100'000;
    const advice::Hardware usual;
    workers_->setRange(1, advice::most_workers);
    workers_->setValue(usual_workers);
    for (const auto &[box, value] :
         {std::pair(line_, usual.line_nanoseconds), {message_, usual.message_nanoseconds}}) {
        box->setRange(0, most_nanoseconds);
        box->setSuffix(" ns");
        box->setValue(int(value));
    }
    scheduler_->addItems(qt_list(advice::scheduler_names()));

    auto *form = new QFormLayout(this);
    form->setContentsMargins({});
    form->setVerticalSpacing(4);
    const auto add = [form](const QString &label, QWidget *field, const QString &name) {
        field->setAccessibleName(name);
        field->setToolTip(name);
        form->addRow(muted_label(label), field);
    };
    add(tr("Workers"), workers_, tr("Workers to predict for"));
    add(tr("Scheduler"), scheduler_, tr("Scheduler to predict for"));
    add(tr("Cache line"), line_, tr("Time for a cache line to move between cores"));
    add(tr("Message"), message_, tr("Time for a message between workers"));
    interrupts_->setAccessibleName(interrupts_->text());
    interrupts_->setToolTip(tr("As with messages in hardware, a worker answers in the middle of a call"));
    form->addRow(interrupts_);

    for (QSpinBox *box : {workers_, line_, message_}) {
        box->setKeyboardTracking(false);
        box->setButtonSymbols(QSpinBox::NoButtons);
        connect(box, &QSpinBox::valueChanged, this, &TrialForm::changed);
    }
    connect(scheduler_, &QComboBox::currentIndexChanged, this, &TrialForm::changed);
    connect(interrupts_, &QCheckBox::toggled, this, &TrialForm::changed);
}

advice::Trial TrialForm::trial() const
{
    return {workers_->value(),
            scheduler_->currentText().toStdString(),
            {double(line_->value()), double(message_->value()), interrupts_->isChecked()}};
}

void TrialForm::set_workers(int workers)
{
    workers_->setValue(workers);
}

} // namespace danbi::studio
