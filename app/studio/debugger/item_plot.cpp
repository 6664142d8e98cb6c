#include "app/studio/debugger/item_plot.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/debugger/item_model.h"
#include "app/studio/panels/strings.h"
#include "app/studio/panels/widgets/labels.h"

#include <QHelpEvent>
#include <QPainter>
#include <QToolTip>

#include <cmath>

namespace danbi::studio {
namespace {

constexpr std::size_t most_curves = 4;
constexpr double label_width = 62, label_height = 16;
constexpr double least_dot_spacing = 7;

std::span<const graphs::Column> curves_of(const ItemPage &page)
{
    return std::span(page.columns).first(std::min(page.columns.size(), most_curves));
}

// Of the finite values. It is never empty.
std::pair<double, double> range_of(const ItemPage &page)
{
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (const graphs::Column &column : curves_of(page))
        for (int row = 0; row < page.rows && !page.item(row).empty(); ++row)
            if (const double value = column.value_in(page.item(row)); std::isfinite(value)) {
                low = std::min(low, value);
                high = std::max(high, value);
            }
    if (low > high)
        return {0, 1};
    const double room = low < high ? 0 : std::max(1.0, std::abs(low) / 1024);
    return {low - room, high + room};
}

} // namespace

ItemPlot::ItemPlot(const ItemModel &model) : model_(model)
{
    setAccessibleName(tr("Plot of the items"));
    connect(&model, &ItemModel::modelReset, this, qOverload<>(&QWidget::update));
}

QRectF ItemPlot::area() const
{
    return QRectF(rect()).adjusted(label_width, 6, -6, -label_height - 4);
}

double ItemPlot::x_of(double row) const
{
    return area().left() + area().width() * row / model_.page().rows;
}

bool ItemPlot::event(QEvent *event)
{
    const ItemPage &page = model_.page();
    if (event->type() != QEvent::ToolTip || page.rows == 0)
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    const int row =
        std::clamp(int((help->x() - area().left()) / area().width() * page.rows), 0, page.rows - 1);
    QStringList lines{tr("Item %1").arg(page.first + row)};
    if (!page.item(row).empty())
        for (const graphs::Column &column : curves_of(page))
            lines << qt(column.name + " = " + column.text_in(page.item(row)));
    lines << qt(debug_client::claims_text(page.claims, page.first + row));
    QToolTip::showText(help->globalPos(), plain_tooltip(lines.join('\n').trimmed()), this);
    return true;
}

void ItemPlot::paintEvent(QPaintEvent *)
{
    const Theme &theme = Theme::current();
    const ItemPage &page = model_.page();
    if (page.rows == 0)
        return;
    QPainter painter(this);
    painter.setFont(theme.small_font);
    painter.fillRect(area(), theme.field);
    paint_claims(painter);

    const auto [low, high] = range_of(page);
    const QRectF side(0, area().top(), label_width - 6, area().height());
    const QRectF foot(area().bottomLeft() + QPointF(0, 2), QSizeF(area().width(), label_height));
    painter.setPen(theme.muted_text);
    painter.drawText(side, Qt::AlignRight | Qt::AlignTop, QString::number(high, 'g', 4));
    painter.drawText(side, Qt::AlignRight | Qt::AlignBottom, QString::number(low, 'g', 4));
    painter.drawText(foot, Qt::AlignLeft, QString::number(page.first));
    painter.drawText(foot, Qt::AlignRight, QString::number(page.first + page.rows - 1));
    paint_curves(painter);
}

void ItemPlot::paint_claims(QPainter &painter) const
{
    const ItemPage &page = model_.page();
    const std::array words{tr("reserved"), tr("peeked"), tr("being written")}; // in the order of Claim::Kind
    const std::uint64_t end = page.first + page.rows;
    for (const debug_client::Claim &claim : page.claims) {
        const double left = x_of(double(std::clamp(claim.first, page.first, end) - page.first));
        const double right = x_of(double(std::clamp(claim.end, page.first, end) - page.first));
        if (right <= left)
            continue;
        const QRectF band(left, area().top(), std::max(right - left, 2.0), area().height());
        painter.fillRect(band, colour_of(claim.kind));
        const QString &word = words.at(static_cast<std::size_t>(claim.kind));
        painter.setPen(Theme::current().text);
        if (painter.fontMetrics().horizontalAdvance(word) < band.width())
            painter.drawText(band, Qt::AlignHCenter | Qt::AlignTop, word);
    }
}

void ItemPlot::paint_curves(QPainter &painter) const
{
    const Theme &theme = Theme::current();
    const ItemPage &page = model_.page();
    const std::array<QColor, most_curves> colours{theme.accent, theme.output_full, theme.text,
                                                  theme.feedback};
    const auto [low, high] = range_of(page);
    const bool has_dots = area().width() / page.rows >= least_dot_spacing;
    painter.setRenderHint(QPainter::Antialiasing);
    double legend_x = area().center().x() - 30.0 * double(curves_of(page).size());
    for (std::size_t i = 0; i < curves_of(page).size(); ++i) {
        const graphs::Column &column = page.columns[i];
        painter.setPen(QPen(colours.at(i), 1));
        painter.setBrush(colours.at(i));
        painter.drawText(QRectF(legend_x, area().bottom() + 2, width(), label_height), qt(column.name));
        legend_x += painter.fontMetrics().horizontalAdvance(qt(column.name)) + 12;

        QPointF before;
        bool follows_gap = true;
        for (int row = 0; row < page.rows && !page.item(row).empty(); ++row) {
            const double value = column.value_in(page.item(row));
            if (!std::isfinite(value)) {
                follows_gap = true;
                continue;
            }
            const double share = (value / 2 - low / 2) / (high / 2 - low / 2); // halves cannot overflow
            const QPointF point(x_of(row + 0.5), area().bottom() - 3 - share * (area().height() - 6));
            painter.drawLine(follows_gap ? point : before, point);
            if (has_dots)
                painter.drawEllipse(point, 1.8, 1.8);
            before = point;
            follows_gap = false;
        }
    }
}

} // namespace danbi::studio
