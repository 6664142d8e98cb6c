// Lays out the start page, and reads each example's own note to describe it.
#include "app/studio/panels/start_page.h"

#include "app/services/launch/resources.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/look/icons.h"
#include "app/studio/panels/manual_window.h"
#include "app/studio/panels/widgets/labels.h"
#include "graphs/file/reader.h"

#include <QDir>
#include <QGridLayout>
#include <QLabel>
#include <QListWidget>
#include <QPainter>
#include <QPushButton>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace danbi::studio {
namespace {

constexpr int least_column_width = 215;
constexpr int file_role = Qt::UserRole;
constexpr int detail_role = Qt::AccessibleDescriptionRole;

// A name, and a muted line under it.
class TwoLines : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem &, const QModelIndex &) const override
    {
        return static_cast<const QListView *>(parent())->gridSize();
    }

    void paint(QPainter *painter, const QStyleOptionViewItem &option, const QModelIndex &index) const override
    {
        if (option.state & (QStyle::State_MouseOver | QStyle::State_HasFocus))
            painter->fillRect(option.rect, option.palette.button());
        icon("graph").paint(painter, option.rect.left() + 6, option.rect.center().y() - 9, 20, 20);
        const QRect area = option.rect.adjusted(36, 6, -8, -6);
        const auto draw = [&](int role, QPalette::ColorRole color, Qt::Alignment where) {
            painter->setPen(option.palette.color(color));
            painter->drawText(
                area, where.toInt(),
                option.fontMetrics.elidedText(index.data(role).toString(), Qt::ElideRight, area.width()));
        };
        draw(Qt::DisplayRole, QPalette::Text, Qt::AlignTop);
        draw(detail_role, QPalette::PlaceholderText, Qt::AlignBottom);
    }
};

// Fills its width with as many columns as fit, so that all examples are seen at once.
class Columns : public QListWidget {
public:
    Columns()
    {
        setFlow(LeftToRight);
        setWrapping(true);
        setResizeMode(Adjust);
        setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        setVerticalScrollMode(ScrollPerPixel);
    }

protected:
    void resizeEvent(QResizeEvent *event) override
    {
        const int room = width() - verticalScrollBar()->sizeHint().width() - 4;
        setGridSize({room / std::max(room / least_column_width, 1), 2 * fontMetrics().height() + 14});
        QListWidget::resizeEvent(event);
    }
};

void add_file(QListWidget *list, const QString &file, const QString &name, const QString &detail)
{
    auto *item = new QListWidgetItem(name, list);
    item->setData(file_role, file);
    item->setData(detail_role, detail.simplified());
    item->setToolTip(plain_tooltip(detail));
}

} // namespace

QStringList example_files()
{
    const QDir examples(qt_path(launch::resources().examples));
    QStringList files;
    for (const QString &name : examples.entryList(QDir::Dirs | QDir::NoDotAndDotDot))
        if (const QFileInfo file(examples.filePath(name + '/' + name + ".danbi")); file.exists())
            files << file.canonicalFilePath();
    return files;
}

StartPage::StartPage(QWidget *parent)
    : QWidget(parent),
      recent_(make_list(tr("Recent files"), tr("The graphs that you open will be listed here.")))
{
    QListWidget *examples = make_list(tr("Examples"), tr("No examples are installed. Start with New graph."));
    for (const QString &file : example_files()) {
        const graphs::ReadResult read = graphs::load_graph(std_path(file));
        add_file(examples, file, QFileInfo(file).completeBaseName(),
                 read.graph ? qt(read.graph->note) : QString());
    }

    auto *create = new QPushButton(icon("new"), tr("New graph"));
    auto *open = new QPushButton(icon("open"), tr("Open…"));
    connect(create, &QPushButton::clicked, this, &StartPage::new_requested);
    connect(open, &QPushButton::clicked, this, &StartPage::open_requested);
    setFocusProxy(create);
    QPushButton *tutorial =
        push_button(tr("Start the tutorial"), [this] { show_manual(this, tutorial_page); });
    tutorial->setIcon(icon("run"));
    QPushButton *manual = push_button(tr("Read the manual"), [this] { show_manual(this); });
    manual->setIcon(icon("note"));

    auto *layout = new QGridLayout(this);
    layout->setContentsMargins(36, 28, 24, 8);
    layout->setHorizontalSpacing(16);
    layout->setColumnStretch(0, 3);
    layout->setColumnStretch(1, 1);
    layout->addWidget(title_label(tr("DANBI Studio"), 28), 0, 0, 1, 2);
    layout->addWidget(
        paragraph(tr("Draw a stream program, write its kernels in C, C++ or Python, and watch it run.")), 1,
        0, 1, 2);
    layout->addLayout(hbox(nullptr, {create, open, tutorial, manual, {}}, {0, 10, 0, 18}, 10), 2, 0, 1, 2);
    layout->addWidget(section_heading(tr("Examples")), 3, 0);
    layout->addWidget(section_heading(tr("Recent")), 3, 1);
    layout->addWidget(examples, 4, 0);
    layout->addWidget(recent_, 4, 1);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
}

void StartPage::set_recent_files(const QStringList &files)
{
    recent_->clear();
    for (const QString &file : files)
        add_file(recent_, file, QFileInfo(file).fileName(), QFileInfo(file).path());
}

QListWidget *StartPage::make_list(const QString &name, const QString &when_empty)
{
    auto *list = new Columns;
    list->setAccessibleName(name);
    list->setFrameShape(QFrame::NoFrame);
    list->setItemDelegate(new TwoLines(list));
    list->viewport()->setAttribute(Qt::WA_Hover);
    list->viewport()->setCursor(Qt::PointingHandCursor);
    QLabel *hint = show_when_empty(list, when_empty);
    hint->setAlignment(Qt::AlignLeft | Qt::AlignTop);
    list->viewport()->layout()->setContentsMargins(0, 8, 0, 0);
    const auto choose = [this](const QListWidgetItem *item) {
        emit file_chosen(item->data(file_role).toString());
    };
    connect(list, &QListWidget::itemClicked, this, choose);
    connect(list, &QListWidget::itemActivated, this, choose);
    return list;
}

} // namespace danbi::studio
