// Shows the rows, with a real button for each fix so that the keyboard reaches it.
#include "app/studio/panels/problems_panel.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/panels/look/icons.h"
#include "app/studio/panels/widgets/labels.h"

#include <QHeaderView>
#include <QPushButton>

namespace danbi::studio {
namespace {

enum Column { text_column, place_column, fix_column, column_count };

// Only this many rows get a button and room for all their text, so that a long list stays quick.
constexpr int detailed_rows = 60;
constexpr int row_height = 32;

bool look_the_same(const ProblemRow &a, const ProblemRow &b)
{
    return a.is_error == b.is_error && a.is_unfinished == b.is_unfinished && a.text == b.text &&
           a.place == b.place && a.fix_title == b.fix_title;
}

} // namespace

class ProblemsPanel::Model : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    std::vector<ProblemRow> rows;

    void reset(std::vector<ProblemRow> next)
    {
        beginResetModel();
        rows = std::move(next);
        endResetModel();
    }

    int rowCount(const QModelIndex &parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(rows.size());
    }

    int columnCount(const QModelIndex &) const override { return column_count; }

    QVariant data(const QModelIndex &index, int role) const override
    {
        const ProblemRow &row = rows[index.row()];
        if (index.column() == place_column && role == Qt::DisplayRole)
            return row.place;
        if (index.column() == place_column && role == Qt::ForegroundRole)
            return Theme::current().muted_text;
        if (index.column() != text_column)
            return {};
        switch (role) {
        case Qt::DisplayRole:
            return row.text;
        case Qt::ToolTipRole:
            return plain_tooltip(row.text);
        case Qt::AccessibleDescriptionRole:
            return row.is_error ? tr("Error") : row.is_unfinished ? tr("Unfinished") : tr("Warning");
        case Qt::DecorationRole:
            if (row.is_unfinished)
                return icon("unfinished", [] { return Theme::current().muted_text; });
            return row.is_error ? icon("error", [] { return Theme::current().error; })
                                : icon("warning", [] { return Theme::current().warning; });
        default:
            return {};
        }
    }
};

ProblemsPanel::ProblemsPanel(QWidget *parent) : QTableView(parent), model_(new Model(this))
{
    setAccessibleName(tr("Problems"));
    setModel(model_);
    lay_flat(this);
    setShowGrid(false);

    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(row_height);
    horizontalHeader()->hide();
    horizontalHeader()->setMinimumSectionSize(0);
    horizontalHeader()->setResizeContentsPrecision(detailed_rows);
    horizontalHeader()->setSectionResizeMode(text_column, QHeaderView::Stretch);
    show_when_empty(this, tr("No problems. Press F5 to build and run the graph."));

    const auto jump = [this](const QModelIndex &index) { call(index.row(), &ProblemRow::jump); };
    connect(this, &QAbstractItemView::clicked, this, jump);
    connect(this, &QAbstractItemView::activated, this, jump);
}

const std::vector<ProblemRow> &ProblemsPanel::rows() const
{
    return model_->rows;
}

void ProblemsPanel::set_rows(std::vector<ProblemRow> rows)
{
    if (std::ranges::equal(rows, model_->rows, look_the_same)) {
        model_->rows = std::move(rows); // keeps the selection, and a button that is being pressed
        return;
    }
    model_->reset(std::move(rows));
    add_fix_buttons();
    setColumnWidth(place_column, std::min(sizeHintForColumn(place_column) + 24, width() / 3));
    fit_rows();
}

void ProblemsPanel::jump_to_next()
{
    if (rows().empty())
        return;
    const int next = (currentIndex().row() + 1) % static_cast<int>(rows().size());
    selectRow(next);
    call(next, &ProblemRow::jump);
}

void ProblemsPanel::resizeEvent(QResizeEvent *event)
{
    QTableView::resizeEvent(event);
    fit_rows();
}

void ProblemsPanel::add_fix_buttons()
{
    int widest = 0;
    for (int row = 0; row < std::min(model_->rowCount({}), detailed_rows); ++row) {
        if (rows()[row].fix_title.isEmpty())
            continue;
        QPushButton *button =
            push_button(rows()[row].fix_title, [this, row] { call(row, &ProblemRow::fix); });
        auto *cell = new QWidget;
        hbox(cell, {button}, {2, 0, 2, 0});
        cell->setFocusProxy(button);
        setIndexWidget(model_->index(row, fix_column), cell);
        widest = std::max(widest, cell->sizeHint().width());
    }
    setColumnWidth(fix_column, widest);
}

void ProblemsPanel::fit_rows()
{
    for (int row = 0; row < std::min(model_->rowCount({}), detailed_rows); ++row)
        setRowHeight(row, std::max(row_height, sizeHintForRow(row) + 6));
}

void ProblemsPanel::call(int row, std::function<void()> ProblemRow::*action)
{
    // A copy, since the action may replace the rows.
    if (const std::function<void()> function = rows().at(row).*action)
        function();
}

} // namespace danbi::studio
