#include "app/studio/debugger/items_pane.h"

#include "app/studio/debugger/debugger.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/plot/plot.h"
#include "app/studio/panels/widgets/labels.h"
#include "graphs/analysis/plan.h"

#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QScrollBar>
#include <QStackedLayout>
#include <QToolButton>
#include <QTreeView>

namespace danbi::studio {
namespace {

constexpr std::uint64_t longest_page = 4096;
constexpr std::uint64_t most_bytes = 1 << 20; // in one answer of the run

// A curve for each of the first few numbers of an item, over a band for each reserved range.
Chart chart_of(const ItemPage &page)
{
    Chart chart{.x = {.title = Plot::tr("items"), .is_whole = true}};
    for (const graphs::Column &column : page.columns) {
        if (!column.is_number() || chart.traces.size() == Plot::most_traces)
            continue;
        Trace &trace = chart.traces.emplace_back(Trace{qt(column.name), double(page.first)});
        for (int row = 0; row < page.rows && !page.item(row).empty(); ++row)
            trace.values.push_back(column.value_in(page.item(row)));
    }
    const std::array names{Plot::tr("reserved"), Plot::tr("peeked"),
                           Plot::tr("being written")}; // by Claim::Kind
    const auto edge = [&](std::uint64_t item) {
        return double(std::clamp(item, page.first, page.first + page.rows)) - 0.5;
    };
    for (const debug_client::Claim &claim : page.claims)
        if (edge(claim.first) < edge(claim.end))
            chart.bands.push_back(
                {{edge(claim.first), edge(claim.end)}, claim_colour(claim.kind), names.at(int(claim.kind))});
    return chart;
}

} // namespace

ItemsPane::ItemsPane(Debugger &debugger)
    : debugger_(debugger),
      model_(new ItemModel(this)),
      queue_(new QComboBox),
      count_(elided_label({})),
      pages_(new QScrollBar(Qt::Horizontal)),
      as_plot_(
          icon_button("plot", tr("Show as a plot"), [this] { show_page(model_->page(), hint_->text()); })),
      table_(new QTreeView),
      plot_(new Plot),
      views_(new QStackedLayout)
{
    queue_->setAccessibleName(tr("Queue"));
    queue_->setPlaceholderText(tr("Queue"));
    queue_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    queue_->setMinimumContentsLength(11);
    count_->setAccessibleName(tr("Items held"));
    count_->setForegroundRole(QPalette::PlaceholderText);
    pages_->setAccessibleName(tr("Part of the queue"));
    pages_->setToolTip(pages_->accessibleName());
    pages_->setFocusPolicy(Qt::StrongFocus);
    pages_->setPageStep(1);
    as_plot_->setCheckable(true);
    table_->setModel(model_);
    table_->setAccessibleName(tr("Items"));
    table_->header()->setResizeContentsPrecision(50);
    table_->header()->setMinimumSectionSize(56);
    lay_flat(table_);
    hint_ = show_when_empty(table_, {});
    views_->addWidget(table_);
    plot_->setAccessibleName(tr("Plot of the items"));
    views_->addWidget(plot_);
    vbox(this, {hbox(nullptr, {queue_, {count_, 1}, as_plot_}, {}, 4), {views_, 1}, pages_}, {6, 0, 6, 0}, 2);

    connect(queue_, &QComboBox::currentTextChanged, this,
            [this](const QString &input) { show_queue(input.toStdString()); });
    connect(pages_, &QScrollBar::valueChanged, this, [this](int page) {
        sought_.reset();
        turn_to(page * page_length_);
    });
    connect(&debugger, &Debugger::pause_changed, this, [this] {
        sought_.reset();
        follow_pause();
    });
    connect(&debugger, &Debugger::items_arrived, this, &ItemsPane::show_items);
    follow_pause();
}

void ItemsPane::show_queue(const std::string &input, std::optional<std::uint64_t> item)
{
    if (wanted_ == qt(input) && !item)
        return;
    sought_ = item;
    wanted_ = qt(input);
    skipped_ = 0;
    table_->scrollToTop();
    follow_pause();
}

void ItemsPane::follow_pause()
{
    const launch::Paused *pause = debugger_.pause();
    const QStringList inputs = pause ? qt_list(pause->stats.queues, &launch::QueueStats::to) : QStringList();
    {
        const QSignalBlocker quiet(queue_);
        queue_->clear();
        queue_->addItems(inputs);
        queue_->setCurrentIndex(static_cast<int>(inputs.indexOf(wanted_)));
        queue_->setDisabled(inputs.isEmpty());
    }
    turn_to(skipped_);
}

void ItemsPane::turn_to(std::uint64_t skipped)
{
    const launch::Paused *pause = debugger_.pause();
    const graphs::Plan *plan = debugger_.plan();
    const std::string input = wanted_.toStdString();
    const launch::QueueStats *stats = pause && plan ? debug_client::queue_into(pause->stats, input) : nullptr;
    const graphs::PlanQueue *queue = nullptr;
    if (stats)
        for (const graphs::PlanQueue &each : plan->queues)
            queue = each.to.text() == input ? &each : queue;
    awaited_ = {};
    if (!queue) {
        count_->clear();
        pages_->hide();
        show_page({},
                  pause ? tr("Click a queue to see its items.") : tr("A pause shows what each queue holds."));
        return;
    }

    awaited_.columns = graphs::columns_of(queue->type, plan->records);
    awaited_.item_size = graphs::item_size(queue->type, plan->records).value_or(1);
    awaited_.claims = debug_client::claims_on(*pause, input);
    std::uint64_t length = stats->left;
    for (const debug_client::Claim &claim : awaited_.claims)
        if (claim.kind == debug_client::Claim::Kind::pushed && claim.end > stats->popped)
            length = std::max(length, claim.end - stats->popped);
    page_length_ = std::clamp<std::uint64_t>(most_bytes / awaited_.item_size, 1, longest_page);
    if (sought_)
        skipped = (*sought_ - stats->popped) / page_length_ * page_length_;
    skipped_ = skipped < length ? skipped : 0;
    awaited_.first = stats->popped + skipped_;
    awaited_.rows = static_cast<int>(std::min(page_length_, length - skipped_));

    count_->setText(tr("%L1 of %L2 · %3").arg(stats->left).arg(stats->capacity).arg(qt(queue->type)));
    const QSignalBlocker quiet(pages_);
    pages_->setVisible(length > page_length_);
    pages_->setMaximum(
        static_cast<int>(std::min<std::uint64_t>((length - (length > 0)) / page_length_, INT_MAX)));
    pages_->setValue(static_cast<int>(skipped_ / page_length_));
    if (skipped_ < stats->left)
        debugger_.ask_for_items(input, awaited_.first, awaited_.rows);
    else
        show_page(awaited_, tr("The queue is empty."));
}

// An answer for another page or an earlier pause is followed by the right one.
void ItemsPane::show_items(const launch::Items &items)
{
    if (qt(items.to) != wanted_ || items.first != awaited_.first || awaited_.rows == 0)
        return;
    ItemPage page = awaited_;
    page.bytes = items.bytes;
    show_page(std::move(page));
    if (sought_ && *sought_ - awaited_.first < std::uint64_t(awaited_.rows)) {
        const QModelIndex row = model_->index(static_cast<int>(*sought_ - awaited_.first), 0);
        table_->setCurrentIndex(row);
        table_->scrollTo(row, QAbstractItemView::PositionAtCenter);
    }
}

void ItemsPane::show_page(ItemPage page, const QString &hint_if_empty)
{
    hint_->setText(hint_if_empty);
    plot_->present(chart_of(page));
    model_->set_page(std::move(page));
    for (int column = 0; column + 1 < model_->columnCount(); ++column)
        table_->resizeColumnToContents(column);
    views_->setCurrentIndex(as_plot_->isChecked() && model_->rowCount() > 0);
}

} // namespace danbi::studio
