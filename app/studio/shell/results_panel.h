// The pages under the diagram, grouped by what the user is doing. It folds down to its row of tabs.
#pragma once

#include <QWidget>

class QAction;
class QBoxLayout;
class QStackedWidget;
class QTabBar;
class QToolButton;

namespace danbi::studio {

class ResultsPanel : public QWidget {
    Q_OBJECT

public:
    struct Group {
        QString name;
        QList<QWidget *> pages; // Each is listed by its accessible name.
    };

    ResultsPanel();

    void add_group(const Group &group, const QString &purpose);
    const QList<Group> &groups() const { return groups_; }
    void set_count(const QWidget *page,
                   std::size_t count); // The count stands in the tab of the page's group.

    // Wherever these take a page, any widget inside it will do.
    bool is_current(const QWidget *page) const;
    void turn_to(const QWidget *page); // This leaves the panel folded if it is.
    QWidget *neighbour(int step) const;

    bool is_folded() const { return is_folded_; }
    void set_folded(bool folded);
    QAction *fold_action() const { return fold_action_; }

signals:
    void folding(); // The pages are still shown.
    void unfolded();
    void chosen_by_user(); // The user has picked a page, or has folded or unfolded the panel.

private:
    QList<QWidget *> pages() const;
    int index_of(const QWidget *page) const;
    void choose(const QWidget *page);
    void refresh();

    QList<Group> groups_;
    QList<const QWidget *> last_shown_; // one for each group
    QList<QToolButton *> page_buttons_; // one for each page
    QWidget *strip_;
    QTabBar *tabs_;
    QWidget *divider_;
    QBoxLayout *button_row_;
    QStackedWidget *stack_;
    QAction *fold_action_;
    bool is_folded_ = false;
};

} // namespace danbi::studio
