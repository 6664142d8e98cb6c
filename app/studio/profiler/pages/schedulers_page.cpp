#include "app/studio/profiler/pages/schedulers_page.h"

#include "app/services/compare/results.h"
#include "app/studio/canvas/live/units.h"
#include "app/studio/canvas/theme.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/widgets/labels.h"
#include "app/studio/profiler/model/run_wording.h"
#include "app/studio/profiler/pages/sorted_row.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QHeaderView>
#include <QLabel>
#include <QPainter>
#include <QStyledItemDelegate>

namespace danbi::studio {
namespace {

enum Column { name_column, time_column, speed_column, utilisation_column, stall_column };
constexpr int bar_role = Qt::UserRole; // from 0 to 1
constexpr int number_width = 64, side_width = 210;

// A figure, and then its bar.
class BarDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        if (!index.data(bar_role).isValid())
            return QStyledItemDelegate::paint(painter, option, index);
        const Theme &theme = Theme::current();
        const QColor colour = index.column() == stall_column         ? theme.ticket
                              : index.column() == utilisation_column ? theme.working
                                                                     : theme.accent;
        QRectF bar = QRectF(option.rect).adjusted(number_width + 8, 4, -8, -4);
        bar.setWidth(std::max(bar.width(), 0.0) * std::clamp(index.data(bar_role).toDouble(), 0.0, 1.0));
        painter->fillRect(bar, colour);
        painter->setPen(theme.text);
        painter->drawText(QRect(option.rect.topLeft(), QSize(number_width, option.rect.height())),
                          Qt::AlignRight | Qt::AlignVCenter, index.data().toString());
    }
};

void add_row(QTreeWidget &table, const compare::Result &result, double longest, double fastest)
{
    auto *row = new SortedRow(&table, {qt(result.scheduler)});
    const auto chart = [row](Column column, const QString &text, double number, double most) {
        row->set_number(column, text, number);
        row->setData(column, bar_role, most > 0 ? number / most : 0);
    };
    if (!result.failure.empty()) {
        row->setText(name_column, SchedulersPage::tr("%1 did not run it: %2")
                                      .arg(qt(result.scheduler), qt(result.failure).simplified()));
        row->setToolTip(name_column, plain_tooltip(qt(result.failure)));
        row->setFirstColumnSpanned(true);
        row->setFlags(Qt::NoItemFlags);
        return;
    }
    chart(time_column, result.was_cut ? SchedulersPage::tr("cut") : format_duration(result.seconds),
          result.seconds, longest);
    chart(speed_column, QString("%1×").arg(result.speed, 0, 'f', 2), result.speed, fastest);
    chart(utilisation_column, format_percent(result.utilisation), result.utilisation, 1);
    chart(stall_column, format_percent(result.stall), result.stall, 1);
}

} // namespace

SchedulersPage::SchedulersPage()
    : table_(new QTreeWidget),
      summary_(paragraph({})),
      start_(push_button(tr("Start or cancel comparing"),
                         [this] { job_.is_running() ? cancel() : emit start_requested(); })),
      use_(push_button(tr("Use this one"),
                       [this] { emit chosen(table_->selectedItems().first()->text(name_column)); }))
{
    setAccessibleName(tr("Schedulers"));
    setFocusProxy(start_);
    table_->setAccessibleName(tr("Schedulers compared"));
    table_->setHeaderLabels({tr("Scheduler"), tr("Time"), tr("Speed"), tr("Utilisation"), tr("Stall")});
    table_->setItemDelegate(new BarDelegate(table_));
    table_->header()->setSectionResizeMode(QHeaderView::Stretch);
    table_->header()->setSortIndicator(-1, Qt::AscendingOrder);
    table_->setSortingEnabled(true);
    lay_flat(table_);
    summary_->setAccessibleName(tr("About the comparison"));
    summary_->setFixedWidth(side_width);
    summary_->setAlignment(Qt::AlignTop);
    summary_->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Ignored);
    use_->setEnabled(false);

    QBoxLayout *side = vbox(nullptr, {hbox(nullptr, {start_, use_}), {summary_, 1}}, {0, 8, 0, 0});
    hbox(this, {{table_, 1}, side}, {8, 2, 12, 0});

    connect(table_, &QTreeWidget::itemSelectionChanged, this,
            [this] { use_->setEnabled(!table_->selectedItems().isEmpty()); });
    connect(&job_, &CommandJob::said, this, &SchedulersPage::say);
    connect(&job_, &CommandJob::ended, this, &SchedulersPage::take_results);
    say(tr("Compare (Ctrl+F7) runs the graph under each scheduler."));
}

void SchedulersPage::start(const QString &graph_file, const QStringList &flags)
{
    table_->clear();
    job_.start(QFileInfo(graph_file).absolutePath(), QStringList{"compare", graph_file} + flags);
    if (job_.is_running())
        say(tr("Comparing…"));
}

void SchedulersPage::cancel()
{
    if (!job_.is_running())
        return;
    job_.cancel();
    say(tr("Comparing was cancelled."));
}

void SchedulersPage::take_results(const std::string &json, const QString &last_words)
{
    const auto results = compare::parse_results(json);
    if (!results || results->schedulers.empty())
        return say(last_words);
    const auto fastest = std::ranges::max(results->schedulers, {}, &compare::Result::speed);
    const double longest = std::ranges::max(results->schedulers, {}, &compare::Result::seconds).seconds;
    for (const compare::Result &result : results->schedulers)
        add_row(*table_, result, longest, fastest.speed);
    const QString verdict =
        results->workers == 0
            ? tr("The graph failed under every scheduler.")
            : tr("%1 was fastest with %2.").arg(qt(fastest.scheduler), workers_text(results->workers));
    say((QStringList{verdict} + qt_list(results->notes)).join(' '));
}

void SchedulersPage::say(const QString &text)
{
    summary_->setText(text);
    start_->setText(job_.is_running() ? tr("Cancel") : tr("Compare"));
}

} // namespace danbi::studio
