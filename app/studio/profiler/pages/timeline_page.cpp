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

// Its entries wrap, and it is as tall as their rows.
class WrappedLegend : public QListWidget {
public:
    WrappedLegend()
    {
        setFlow(QListView::LeftToRight);
        setWrapping(true);
        setResizeMode(QListView::Adjust);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        setIconSize(swatch_size);
        setSpacing(1);
        lay_flat(this);
    }

    void fit_rows()
    {
        doItemsLayout();
        setFixedHeight(contentsSize().height() + 2 * frameWidth() + 2);
    }

protected:
    void resizeEvent(QResizeEvent *event) override
    {
        QListWidget::resizeEvent(event);
        fit_rows();
    }
};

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
        const auto choose = [this](const QModelIndex &index) {
            const auto &kernels = profile_.totals().kernels;
            const std::size_t row = index.row();
            emit profile_.chosen(row < named_.size() ? kernels[named_[row]].name : "");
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
        std::vector<std::size_t> named = profile_.colours().owners();
        std::ranges::sort(named);
        if (named != named_ || legend_->count() == 0) {
            named_ = std::move(named);
            legend_->clear();
            for (const std::size_t kernel : named_)
                new QListWidgetItem(swatch(kernel_colour(theme, profile_.colours().of(kernel))),
                                    profile_.kernel_name(kernel), legend_);
            if (kernels.size() > named_.size())
                new QListWidgetItem(swatch(kernel_colour(theme, KernelColours::others)),
                                    tr("%L1 more, with less work").arg(kernels.size() - named_.size()),
                                    legend_);
            new QListWidgetItem(swatch(stall_colour(theme)), tr("stall"), legend_);
            new QListWidgetItem(swatch(idle_colour(theme)), tr("no call"), legend_);
            legend_->fit_rows();
        }
        const auto selected = std::ranges::find_if(
            named_, [&](std::size_t kernel) { return profile_.is_selected(kernels[kernel].name); });
        if (selected == named_.end())
            legend_->clearSelection();
        else if (QListWidgetItem *item = legend_->item(int(selected - named_.begin())); !item->isSelected())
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
    WrappedLegend *legend_ = new WrappedLegend;
    std::vector<std::size_t> named_; // The legend names these kernels.
    QLabel *losses_ = elided_label({});
};

} // namespace

QWidget *make_timeline_page(Profile &profile, QAction *save_trace)
{
    return new TimelinePage(profile, save_trace);
}

} // namespace danbi::studio
