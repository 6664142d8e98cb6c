// One row holds a tab for each group, and a button for each page of the group in front.
#include "app/studio/shell/results_panel.h"

#include "app/studio/panels/look/flat_style.h"
#include "app/studio/panels/look/icons.h"
#include "app/studio/panels/widgets/labels.h"

#include <QAction>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

namespace danbi::studio {
namespace {

constexpr int least_strip_height = 33;

// A page fills its frame, and scrolls where it cannot shrink any further. So no page can make the window
// larger than the screen. QScrollArea's own resizing would scroll any page that has wrapped text.
class PageFrame : public QScrollArea {
public:
    explicit PageFrame(QWidget *page)
    {
        setFrameShape(NoFrame);
        setFocusPolicy(Qt::NoFocus);
        setWidget(page);
    }

protected:
    bool viewportEvent(QEvent *event) override
    {
        if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest)
            widget()->resize(viewport()->size().expandedTo(widget()->minimumSizeHint()));
        return QScrollArea::viewportEvent(event);
    }
};

} // namespace

ResultsPanel::ResultsPanel()
    : strip_(new QWidget),
      tabs_(new QTabBar),
      divider_(new QWidget),
      button_row_(hbox(nullptr, {}, {}, 2)),
      stack_(new QStackedWidget),
      fold_action_(new QAction(this))
{
    setAccessibleName(tr("Results"));
    tabs_->setAccessibleName(tr("Groups of results"));
    tabs_->setDrawBase(false);
    tabs_->setExpanding(false);
    tabs_->setFocusPolicy(Qt::NoFocus);
    divider_->setFixedSize(1, 18);
    divider_->setBackgroundRole(QPalette::PlaceholderText);
    divider_->setAutoFillBackground(true);
    auto *fold_button = new QToolButton;
    fold_button->setDefaultAction(fold_action_);
    fold_button->setAutoRaise(true);
    fold_button->setFocusPolicy(Qt::NoFocus);
    fold_button->setAccessibleName(tr("Fold or unfold"));
    fold_action_->setShortcut(QKeySequence("Ctrl+J"));
    hbox(strip_, {tabs_, divider_, button_row_, Cell(), fold_button}, {2, 0, 6, 0}, 8);
    strip_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    // The tab bar's own hint is out of date until it is shown, and the panel folds before that.
    strip_->setFixedHeight(std::max(least_strip_height, fontMetrics().height() + 14));
    vbox(this, {strip_, {stack_, 1}}, {}, 0);

    const auto toggle = [this] {
        set_folded(!is_folded_);
        emit chosen_by_user();
    };
    connect(fold_action_, &QAction::triggered, this, toggle);
    connect(tabs_, &QTabBar::tabBarClicked, this, [this](int group) {
        if (group >= 0)
            choose(last_shown_[group]);
    });
    connect(tabs_, &QTabBar::currentChanged, this, [this](int group) { turn_to(last_shown_[group]); });
}

void ResultsPanel::add_group(const Group &group, const QString &purpose)
{
    groups_ << group;
    last_shown_ << group.pages.front();
    for (QWidget *page : group.pages) {
        stack_->addWidget(new PageFrame(page));
        auto *button = new QToolButton;
        button->setText(page->accessibleName());
        button->setAccessibleName(tr("Show %1").arg(page->accessibleName()));
        button->setToolButtonStyle(Qt::ToolButtonTextOnly);
        button->setFixedHeight(24);
        button->setCheckable(true);
        button->setAutoRaise(true);
        button->setFocusPolicy(Qt::NoFocus);
        connect(button, &QToolButton::clicked, this, [this, page] { choose(page); });
        button_row_->addWidget(button);
        page_buttons_ << button;
    }
    tabs_->setTabToolTip(tabs_->addTab(group.name), purpose);
    refresh();
}

void ResultsPanel::set_count(const QWidget *page, std::size_t count)
{
    const QWidget *whole = pages()[index_of(page)];
    for (int i = 0; i < groups_.size(); ++i)
        if (groups_[i].pages.contains(whole))
            tabs_->setTabText(i,
                              count == 0 ? groups_[i].name : tr("%1 (%L2)").arg(groups_[i].name).arg(count));
}

bool ResultsPanel::is_current(const QWidget *page) const
{
    return index_of(page) == stack_->currentIndex();
}

void ResultsPanel::turn_to(const QWidget *page)
{
    if (const int index = index_of(page); index >= 0)
        stack_->setCurrentIndex(index);
    refresh();
}

QWidget *ResultsPanel::neighbour(int step) const
{
    return pages()[(stack_->currentIndex() + stack_->count() + step) % stack_->count()];
}

void ResultsPanel::set_folded(bool folded)
{
    if (is_folded_ == folded)
        return;
    if (folded)
        emit folding();
    is_folded_ = folded;
    stack_->setHidden(folded);
    setMaximumHeight(folded ? strip_->maximumHeight() : QWIDGETSIZE_MAX);
    refresh();
    if (!folded)
        emit unfolded();
}

QList<QWidget *> ResultsPanel::pages() const
{
    QList<QWidget *> all;
    for (const Group &group : groups_)
        all << group.pages;
    return all;
}

int ResultsPanel::index_of(const QWidget *page) const
{
    for (int i = 0; i < stack_->count(); ++i)
        if (stack_->widget(i)->isAncestorOf(page))
            return i;
    return -1;
}

void ResultsPanel::choose(const QWidget *page)
{
    turn_to(page);
    set_folded(false);
    emit chosen_by_user();
}

void ResultsPanel::refresh()
{
    const QWidget *current = pages()[stack_->currentIndex()];
    const QSignalBlocker quiet(tabs_);
    for (int i = 0, index = 0; i < groups_.size(); ++i) {
        const QList<QWidget *> &members = groups_[i].pages;
        const bool is_in_front = members.contains(current);
        const bool has_buttons = is_in_front && !is_folded_ && members.size() > 1;
        if (is_in_front) {
            last_shown_[i] = current;
            tabs_->setCurrentIndex(i);
            divider_->setVisible(has_buttons);
        }
        for (const QWidget *page : members) {
            QToolButton *button = page_buttons_[index++];
            button->setVisible(has_buttons);
            button->setChecked(page == current);
        }
    }
    tabs_->setProperty(FlatStyle::shows_no_page, is_folded_);
    tabs_->update();
    fold_action_->setText(is_folded_ ? tr("Un&fold the Results") : tr("&Fold the Results"));
    fold_action_->setIcon(icon(is_folded_ ? "up" : "down"));
    fold_action_->setToolTip(fold_action_->iconText() + " (Ctrl+J)");
}

} // namespace danbi::studio
