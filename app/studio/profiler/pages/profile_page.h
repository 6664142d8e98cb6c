// A page that answers one question about a run, or says what to do so that it can.
#pragma once

#include <QCoreApplication>
#include <QWidget>

class QLabel;
class QStackedLayout;
class QTimer;

namespace danbi::studio {

class Profile;

class ProfilePage : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ProfilePage)

protected:
    ProfilePage(Profile &profile, const QString &name);

    void set_contents(QWidget *contents);
    // Called while the page is in view, a few times a second at most. Returns a hint to show in place of the
    // contents, or an empty string.
    virtual QString refresh() = 0;

    void showEvent(QShowEvent *event) override;

    Profile &profile_;

private:
    void show_state();

    QLabel *prediction_, *hint_;
    QStackedLayout *stack_;
    QTimer *timer_;
};

} // namespace danbi::studio
