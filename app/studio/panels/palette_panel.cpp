// Lists the entries by group, or by rank while the user searches.
#include "app/studio/panels/palette_panel.h"
#include "app/studio/document/note_text.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/document/strings.h"
#include "app/studio/panels/look/icons.h"
#include "app/studio/panels/widgets/labels.h"

#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QMimeData>
#include <QPushButton>
#include <QSplitter>
#include <QTextEdit>

namespace danbi::studio {
namespace {

constexpr int key_role = Qt::UserRole;
constexpr int group_role = Qt::UserRole + 1; // of a heading
constexpr int is_pack_role = Qt::UserRole + 2;
constexpr int note_role = Qt::AccessibleDescriptionRole;
constexpr int list_share = 600, note_share = 170;

class EntryList : public QListWidget {
protected:
    QMimeData *mimeData(const QList<QListWidgetItem *> &items) const override
    {
        auto *payload = new QMimeData;
        payload->setData(palette_mime_type, items.front()->data(key_role).toString().toUtf8());
        return payload;
    }
};

QString icon_name(const std::string &key)
{
    if (key.starts_with("new:"))
        return qt(key).section(':', 1);
    return key.ends_with(".danbi") ? "subgraph" : "library";
}

} // namespace

PalettePanel::PalettePanel(QWidget *parent)
    : QWidget(parent),
      search_(new QLineEdit),
      list_(new EntryList),
      broken_(new QPushButton),
      note_(new QTextEdit)
{
    search_->setPlaceholderText(tr("Search kernels"));
    search_->setAccessibleName(tr("Search kernels"));
    search_->setClearButtonEnabled(true);
    list_->setAccessibleName(tr("Palette entries"));
    lay_flat(list_);
    list_->setDragDropMode(QAbstractItemView::DragOnly);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    show_when_empty(list_,
                    tr("No kernel matches. Try another word, or clear the search and write your own."));
    note_->setAccessibleName(tr("Documentation"));
    note_->setReadOnly(true);
    note_->setFrameShape(QFrame::NoFrame);
    note_->viewport()->setBackgroundRole(QPalette::Window);
    note_->setPlaceholderText(
        tr("Drag an entry to the canvas, or double-click it. Click one to read about it here."));
    broken_->setIcon(icon("warning", [] { return Theme::current().warning; }));
    broken_->setAccessibleName(tr("Broken packs"));
    broken_->hide();
    setFocusProxy(search_);
    setAccessibleName(tr("Palette"));

    // The documentation keeps its height, so that a click does not move the list under the pointer.
    auto *halves = new QSplitter(Qt::Vertical);
    halves->addWidget(list_);
    halves->addWidget(note_);
    halves->setSizes({list_share, note_share});
    halves->setChildrenCollapsible(false);
    vbox(this, {search_, broken_, {halves, 1}}, {10, 10, 10, 8});

    connect(search_, &QLineEdit::textChanged, this, &PalettePanel::fill);
    connect(search_, &QLineEdit::returnPressed, this, [this] { choose(list_->currentItem()); });
    connect(list_, &QListWidget::itemActivated, this, &PalettePanel::choose);
    connect(list_, &QListWidget::itemClicked, this, &PalettePanel::fold);
    connect(list_, &QListWidget::currentItemChanged, this, &PalettePanel::document);
    connect(broken_, &QPushButton::clicked, this, &PalettePanel::problems_wanted);
}

void PalettePanel::set_broken_packs(const Packs &packs)
{
    QStringList reasons;
    for (const auto &pack : packs)
        reasons << qt(pack->name + ": " + pack->problems[0].message);
    broken_->setText(packs.size() == 1 ? tr("1 broken pack") : tr("%L1 broken packs").arg(packs.size()));
    broken_->setToolTip(plain_tooltip(reasons.join('\n')));
    broken_->setVisible(!packs.empty());
}

void PalettePanel::set_entries(std::vector<PaletteEntry> entries)
{
    if (entries == entries_)
        return;
    entries_ = std::move(entries);
    fill();
}

void PalettePanel::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Down && search_->hasFocus())
        list_->setFocus(Qt::TabFocusReason);
    else if (event->key() == Qt::Key_Return && list_->hasFocus())
        fold(list_->currentItem());
    else if (event->key() == Qt::Key_Escape)
        search_->clear();
    else
        QWidget::keyPressEvent(event);
}

void PalettePanel::fill()
{
    const bool searching = !search_->text().trimmed().isEmpty();
    list_->clear();
    QString group;
    for (const PaletteMatch &match : search_palette(entries_, search_->text())) {
        if (!searching && std::exchange(group, match.entry->group) != match.entry->group)
            add_heading(*match.entry);
        add_entry(*match.entry, searching);
    }
    apply_folds();
    if (searching)
        list_->setCurrentRow(0);
}

// In the groups, a preset stands indented under its kernel.
void PalettePanel::add_entry(const PaletteEntry &entry, bool is_found)
{
    auto *item =
        new QListWidgetItem(is_found && !entry.use.empty() ? entry.full_title() : entry.title, list_);
    if (entry.is_preset() && !is_found) {
        item->setText(QString(3, QChar(0x2003)) + entry.title);
    } else {
        item->setIcon(icon(icon_name(entry.key)));
    }
    item->setData(key_role, qt(entry.key));
    item->setData(note_role, entry.note);
    item->setToolTip(plain_tooltip(entry.note.section('\n', 0, 0)));
}

void PalettePanel::add_heading(const PaletteEntry &first)
{
    const QString &group = first.group;
    auto *item = new QListWidgetItem(group.toUpper(), list_);
    item->setData(is_pack_role, !first.use.empty());
    item->setData(note_role, first.group_note);
    item->setToolTip(plain_tooltip(first.group_note.section('\n', 0, 0)));
    QFont font = list_->font();
    font.setPixelSize(11);
    font.setWeight(QFont::DemiBold);
    item->setFont(font);
    item->setData(group_role, group);
    item->setFlags(Qt::ItemIsEnabled);
    item->setSizeHint({0, 26});
}

void PalettePanel::fold(const QListWidgetItem *item)
{
    if (!item || !item->data(group_role).isValid())
        return;
    if (const QString group = item->data(group_role).toString(); !toggled_.remove(group))
        toggled_.insert(group);
    apply_folds();
}

void PalettePanel::apply_folds()
{
    bool is_folded = false;
    for (int row = 0; row < list_->count(); ++row) {
        QListWidgetItem *item = list_->item(row);
        if (item->data(group_role).isValid()) {
            is_folded =
                item->data(is_pack_role).toBool() != toggled_.contains(item->data(group_role).toString());
            item->setIcon(icon(is_folded ? "right" : "down"));
        } else {
            item->setHidden(is_folded);
        }
    }
}

void PalettePanel::choose(const QListWidgetItem *item)
{
    if (item && item->data(key_role).isValid())
        emit chosen(item->data(key_role).toString().toStdString());
}

void PalettePanel::document(const QListWidgetItem *item)
{
    note_->clear();
    const std::string key = item ? item->data(key_role).toString().toStdString() : "";
    const auto entry = std::ranges::find(entries_, key, &PaletteEntry::key);
    if (entry == entries_.end())
        return note_->setPlainText(item ? item->data(note_role).toString() : QString());
    QTextCursor cursor(note_->document());
    QTextCharFormat plain, bold;
    plain.setProperty(QTextFormat::FontPixelSize, Theme::current().body_font.pixelSize());
    bold = plain;
    bold.setFontWeight(QFont::DemiBold);
    QTextBlockFormat spaced;
    spaced.setTopMargin(5);
    cursor.setBlockFormat(spaced);
    cursor.insertText(entry->use.empty() ? entry->title : entry->full_title(), bold);
    QTextCharFormat code = plain;
    code.setFontFamilies(Theme::current().code_font.families());
    const auto insert_with_code = [&](const QString &text) {
        const QStringList spans = split_at_code(text);
        for (qsizetype i = 0; i < spans.size(); ++i)
            cursor.insertText(spans[i], i % 2 ? code : plain);
    };
    if (!entry->marked_note.isEmpty())
        insert_with_code('\n' + entry->marked_note);
    else if (!entry->note.isEmpty())
        cursor.insertText('\n' + entry->note.trimmed(), plain);
    for (const QString &line : entry->reference.split('\n', Qt::SkipEmptyParts)) {
        const QString head = line.section(": ", 0, 0);
        cursor.insertText('\n' + head, bold);
        insert_with_code(line.sliced(head.size()));
    }
    note_->moveCursor(QTextCursor::Start);
}

} // namespace danbi::studio
