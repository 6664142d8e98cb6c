// Shows the text and makes a button for each answer.
#include "app/studio/panels/widgets/banner.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/panels/widgets/labels.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>

namespace danbi::studio {

Banner::Banner() : text_(paragraph({})), buttons_(new QHBoxLayout)
{
    text_->setForegroundRole(QPalette::WindowText);
    hbox(this, {{text_, 1}, buttons_}, {14, 7, 8, 7});
    hide();
}

void Banner::say(const QString &text, const std::vector<Answer> &answers)
{
    text_->setText(text);
    setAccessibleName(text);
    for (QPushButton *old : findChildren<QPushButton *>()) {
        old->hide();
        old->deleteLater();
    }
    for (const Answer &answer : answers)
        buttons_->addWidget(push_button(answer.title, [this, action = answer.action] {
            hide();
            if (action)
                action();
        }));
    show();
}

void Banner::paintEvent(QPaintEvent *)
{
    const Theme &theme = Theme::current();
    QPainter painter(this);
    painter.fillRect(rect(), mix(theme.field, theme.warning, 0.12));
    painter.fillRect(0, 0, 3, height(), theme.warning);
}

} // namespace danbi::studio
