// A strip across the top of a page that says something and offers answers, without stopping the user.
#pragma once

#include <QWidget>

#include <functional>

class QBoxLayout;
class QLabel;

namespace danbi::studio {

class Banner : public QWidget {
public:
    struct Answer {
        QString title;
        std::function<void()> action; // may be empty; any answer hides the banner
    };

    Banner();

    void say(const QString &text, const std::vector<Answer> &answers = {});

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    QLabel *text_;
    QBoxLayout *buttons_;
};

} // namespace danbi::studio
