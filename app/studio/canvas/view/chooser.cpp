// The field keeps the focus, and passes the keys that move to the list.
#include "app/studio/canvas/view/chooser.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/canvas/view/canvas_view.h"
#include "app/studio/document/document.h"

#include <QBoxLayout>
#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QTreeWidget>

namespace danbi::studio {
namespace {

constexpr int usual_width = 420, choice_height = 26, most_rows = 9, margin = 6;

QString style_for(const Theme &theme)
{
    return QStringLiteral("#chooser { background: %1; border: 1px solid %2; border-radius: 8px; }"
                          "QLineEdit { background: %3; color: %4; border: 1px solid %5; border-radius: 5px; "
                          "padding: 5px; }"
                          "QTreeWidget { background: %1; color: %4; border: none; outline: none; }"
                          "QTreeWidget::item { padding: 0 4px; border-radius: 0; }"
                          "QTreeWidget::item:selected { background: %6; color: %4; }")
        .arg(theme.card.name(), theme.card_border.name(), theme.field.name(), theme.text.name(),
             theme.accent.name(), mix(theme.card, theme.accent, 0.25).name());
}

} // namespace

Chooser::Chooser(CanvasView &view, QPoint at, const QString &prompt, Source source, const QString &typed)
    : QFrame(&view),
      view_(view),
      at_(at),
      source_(std::move(source)),
      field_(new QLineEdit(typed)),
      list_(new QTreeWidget)
{
    setObjectName("chooser");
    setStyleSheet(style_for(view.drawing().theme()));
    setAttribute(Qt::WA_NoMousePropagation);
    field_->setPlaceholderText(prompt);
    field_->setAccessibleName(prompt);
    field_->installEventFilter(this);
    field_->selectAll();
    list_->setAccessibleName(tr("Choices"));
    list_->setColumnCount(2);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setUniformRowHeights(true);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    // A click on the list must not give the focus to the canvas behind it.
    setFocusPolicy(Qt::ClickFocus);
    setFocusProxy(field_);

    auto *column = new QVBoxLayout(this);
    column->setContentsMargins(margin, margin, margin, margin);
    column->setSpacing(margin);
    column->addWidget(field_);
    column->addWidget(list_);

    connect(field_, &QLineEdit::textChanged, this, &Chooser::refill);
    connect(list_, &QTreeWidget::itemClicked, this,
            [this](QTreeWidgetItem *item) { take(list_->indexOfTopLevelItem(item)); });
    // A mere check may come at any moment, and the keys that follow would then go to the canvas as commands.
    connect(&view.document(), &Document::changed, this, [this](const Change &change) {
        if (change.opened || !change.added.empty() || !change.removed.empty() || !change.edited.empty())
            dismiss();
    });
    refill();
    show();
    field_->setFocus();
}

void Chooser::refill()
{
    choices_ = source_(field_->text().trimmed());
    if (choices_.empty())
        choices_.push_back({tr("Nothing matches")});
    list_->clear();
    const QColor muted = view_.drawing().theme().muted_text;
    for (const Choice &choice : choices_) {
        auto *item = new QTreeWidgetItem(list_, {choice.text, choice.detail});
        item->setSizeHint(1, {0, choice_height});
        item->setForeground(1, muted);
        item->setFirstColumnSpanned(choice.detail.isEmpty());
        if (!choice.take)
            item->setForeground(0, muted);
    }
    if (choices_.front().take)
        list_->setCurrentItem(list_->topLevelItem(0));

    ensurePolished();
    list_->setFixedHeight(std::min<int>(most_rows, choices_.size()) * choice_height + 2);
    layout()->activate();
    const QSize size(std::min(usual_width, view_.width() - 2 * margin), layout()->sizeHint().height());
    const auto within = [](int at, int room) { return std::max(margin, std::min(at, room - margin)); };
    setGeometry({QPoint(within(at_.x(), view_.width() - size.width()),
                        within(at_.y(), view_.height() - size.height())),
                 size});
}

bool Chooser::eventFilter(QObject *, QEvent *event)
{
    if (event->type() == QEvent::FocusOut &&
        static_cast<QFocusEvent *>(event)->reason() != Qt::PopupFocusReason)
        dismiss();
    if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent *>(event)->key() == Qt::Key_Escape)
        event->accept();
    return event->type() == QEvent::KeyPress && handle_key(static_cast<QKeyEvent *>(event)->key());
}

bool Chooser::handle_key(int key)
{
    const int row = list_->indexOfTopLevelItem(list_->currentItem()), rows = list_->topLevelItemCount();
    if (key == Qt::Key_Escape)
        dismiss();
    else if (key == Qt::Key_Return || key == Qt::Key_Enter)
        take(row);
    else if (key == Qt::Key_Down || key == Qt::Key_Up)
        list_->setCurrentItem(
            list_->topLevelItem((std::max(row, 0) + (key == Qt::Key_Down ? 1 : rows - 1)) % rows));
    else
        return false;
    return true;
}

void Chooser::take(int row)
{
    if (row < 0 || !choices_[row].take)
        return;
    dismiss();
    choices_[row].take();
}

void Chooser::dismiss()
{
    field_->removeEventFilter(this);
    if (field_->hasFocus())
        view_.setFocus();
    hide();
    deleteLater();
}

} // namespace danbi::studio
