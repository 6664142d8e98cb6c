// Follows the run at a pace that can be read, and the user's own actions at once.
#include "app/studio/profiler/pages/profile_page.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/profiler/model/profile.h"

#include <QLabel>
#include <QStackedLayout>

namespace danbi::studio {

ProfilePage::ProfilePage(Profile &profile, const QString &name)
    : profile_(profile),
      prediction_(elided_label({})),
      hint_(paragraph({})),
      stack_(new QStackedLayout),
      timer_(single_shot(this, 200, [this] { show_state(); }))
{
    setAccessibleName(name);
    setContentsMargins(8, 2, 8, 0);
    hint_->setAlignment(Qt::AlignCenter);
    prediction_->hide();
    vbox(this, {prediction_, {stack_, 1}}, {}, 0);
    stack_->addWidget(hint_);

    connect(&profile, &Profile::updated, this, [this] {
        if (isVisible() && !timer_->isActive())
            timer_->start();
    });
    for (const auto signal : {&Profile::cleared, &Profile::span_changed, &Profile::selection_changed})
        connect(&profile, signal, this, &ProfilePage::show_state);
    connect(ThemeEvents::instance(), &ThemeEvents::changed, this, &ProfilePage::show_state);
}

void ProfilePage::set_contents(QWidget *contents)
{
    stack_->addWidget(contents);
    setFocusProxy(contents);
}

void ProfilePage::showEvent(QShowEvent *)
{
    show_state();
}

void ProfilePage::show_state()
{
    if (!isVisible())
        return;
    prediction_->setText(profile_.prediction());
    prediction_->setVisible(!profile_.prediction().isEmpty());
    set_text_color(prediction_, Theme::current().warning);
    hint_->setText(refresh());
    stack_->setCurrentIndex(hint_->text().isEmpty() ? 1 : 0);
    stack_->currentWidget()->update();
}

} // namespace danbi::studio
