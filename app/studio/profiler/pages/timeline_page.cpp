// The timeline, under its legend and buttons, and over a line that says what it lacks.
#include "app/studio/canvas/theme.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/profiler/colors.h"
#include "app/studio/profiler/model/profile.h"
#include "app/studio/profiler/pages/pages.h"
#include "app/studio/profiler/pages/profile_page.h"
#include "app/studio/profiler/timeline/timeline.h"

#include <QBoxLayout>
#include <QLabel>
#include <QListWidget>
#include <QToolButton>

namespace danbi::studio {
namespace {

class TimelinePage : public ProfilePage {
public:
    TimelinePage(Profile &profile, QAction *save_trace)
        : ProfilePage(profile, tr("Timeline")), timeline_(new Timeline(profile))
    {
        QBoxLayout *bar = hbox(nullptr, {{make_legend(), 1}}, {}, 0);
        bar->addWidget(icon_button("zoom-in", tr("Zoom in (+)"), [this] { timeline_->zoom_by(2); }));
        bar->addWidget(icon_button("zoom-out", tr("Zoom out (-)"), [this] { timeline_->zoom_by(0.5); }));
        bar->addWidget(
            icon_button("fit", tr("Show the whole run (Home)"), [this] { timeline_->show_all(); }));
        auto *save = new QToolButton;
        save->setDefaultAction(save_trace);
        save->setAutoRaise(true);
        save->setAccessibleName(tr("Save the trace"));
        bar->addWidget(save);

        auto *contents = new QWidget;
        vbox(contents, {bar, {timeline_, 1}, losses_}, {}, 1);
        losses_->setAccessibleName(tr("Losses"));
        contents->setFocusProxy(timeline_);
        set_contents(contents);
    }

private:
    QListWidget *make_legend()
    {
        legend_->setAccessibleName(tr("Legend"));
        legend_->setFlow(QListView::LeftToRight);
        legend_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        legend_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        legend_->setFixedHeight(fontMetrics().height() + 12);
        legend_->setIconSize(swatch_size);
        legend_->setSpacing(3);
        lay_flat(legend_);
        const auto choose = [this](const QModelIndex &index) {
            const auto &kernels = profile_.totals().kernels;
            const std::size_t row = index.row();
            emit profile_.chosen(row < kernels.size() ? kernels[row].name : "");
        };
        connect(legend_, &QListView::clicked, this, choose);
        connect(legend_, &QListView::activated, this, choose);
        connect(&profile_, &Profile::cleared, legend_, &QListWidget::clear);
        connect(ThemeEvents::instance(), &ThemeEvents::changed, legend_, [this] {
            legend_->clear();
            fill_legend();
        });
        return legend_;
    }

    void fill_legend()
    {
        const Theme &theme = Theme::current();
        const auto &kernels = profile_.totals().kernels;
        if (std::cmp_not_equal(legend_->count(), kernels.size() + 2)) {
            legend_->clear();
            for (std::uint32_t i = 0; i < kernels.size(); ++i)
                new QListWidgetItem(swatch(kernel_colour(theme, i)), profile_.kernel_name(i), legend_);
            new QListWidgetItem(swatch(kernel_colour(theme, launch::Call::stall)), tr("stall"), legend_);
            new QListWidgetItem(swatch(idle_colour(theme)), tr("no call"), legend_);
        }
        const auto selected = std::ranges::find_if(
            kernels, [this](const auto &each) { return profile_.is_selected(each.name); });
        if (selected == kernels.end())
            legend_->clearSelection();
        else if (QListWidgetItem *item = legend_->item(int(selected - kernels.begin())); !item->isSelected())
            legend_->setCurrentItem(item);
    }

    QString refresh() override
    {
        fill_legend();
        losses_->setText(profile_.losses());
        losses_->setToolTip(plain_tooltip(losses_->text()));
        losses_->setHidden(losses_->text().isEmpty());
        set_text_color(losses_, Theme::current().warning);
        if (profile_.calls().count() > 0)
            return {};
        return profile_.threads().empty()
                   ? tr("Press F7 to profile a run, and see which kernel each worker ran when.")
                   : tr("No calls have been collected. Press F7 to profile the run.");
    }

    Timeline *timeline_;
    QListWidget *legend_ = new QListWidget;
    QLabel *losses_ = elided_label({});
};

} // namespace

QWidget *make_timeline_page(Profile &profile, QAction *save_trace)
{
    return new TimelinePage(profile, save_trace);
}

} // namespace danbi::studio
