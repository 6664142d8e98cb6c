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
    auto *layout = new QHBoxLayout(this);
    layout->setContentsMargins(14, 7, 8, 7);
    layout->addWidget(text_, 1);
    layout->addLayout(buttons_);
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
    for (const Answer &answer : answers) {
        auto *button = new QPushButton(answer.title);
        button->setAccessibleName(answer.title);
        connect(button, &QPushButton::clicked, this, [this, action = answer.action] {
            hide();
            if (action)
                action();
        });
        buttons_->addWidget(button);
    }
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
