// Makes the shared labels and buttons.
#include "app/studio/panels/widgets/labels.h"

#include "app/studio/panels/look/icons.h"

#include <QAbstractItemView>
#include <QDialog>
#include <QLabel>
#include <QPainter>
#include <QToolButton>
#include <QTreeView>
#include <QVBoxLayout>

namespace danbi::studio {
namespace {

class ElidedLabel : public QLabel {
public:
    QSize minimumSizeHint() const override { return {0, QLabel::minimumSizeHint().height()}; }

protected:
    void paintEvent(QPaintEvent *) override
    {
        const QRect area = contentsRect();
        QPainter(this).drawText(area, static_cast<int>(alignment()),
                                fontMetrics().elidedText(text().simplified(), Qt::ElideRight, area.width()));
    }
};

QLabel *as_plain(QLabel *label, const QString &text)
{
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    return label;
}

QLabel *in_bold(QLabel *label, int pixels)
{
    QFont font = label->font();
    font.setPixelSize(pixels);
    font.setWeight(QFont::DemiBold);
    label->setFont(font);
    return label;
}

QBoxLayout *filled(QBoxLayout *box, std::initializer_list<Cell> cells, QMargins margins, int spacing)
{
    box->setContentsMargins(margins);
    box->setSpacing(spacing);
    for (const auto &[widget, layout, stretch] : cells)
        widget   ? box->addWidget(widget, stretch)
        : layout ? box->addLayout(layout, stretch)
                 : box->addStretch();
    return box;
}

} // namespace

QLabel *plain_label(const QString &text)
{
    return as_plain(new QLabel, text);
}

QLabel *muted_label(const QString &text)
{
    QLabel *label = plain_label(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QLabel *paragraph(const QString &text)
{
    QLabel *label = muted_label(text);
    label->setWordWrap(true);
    label->setMinimumWidth(1); // a long word must not widen the panel
    return label;
}

QLabel *section_heading(const QString &text)
{
    QLabel *label = in_bold(elided_label(text.toUpper()), 11);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QLabel *title_label(const QString &text, int pixels)
{
    return in_bold(elided_label(text), pixels);
}

QLabel *elided_label(const QString &text)
{
    return as_plain(new ElidedLabel, text);
}

void set_text_color(QWidget *widget, const QColor &color)
{
    QPalette palette;
    palette.setColor(widget->foregroundRole(), color);
    widget->setPalette(palette);
}

QPushButton *push_button(const QString &name, std::function<void()> action)
{
    auto *button = new QPushButton(without_mnemonic(name));
    button->setAccessibleName(name);
    QObject::connect(button, &QPushButton::clicked, button, std::move(action));
    return button;
}

QDialogButtonBox *dialog_buttons(QDialog &dialog, QDialogButtonBox::StandardButtons which,
                                 std::function<void()> accept)
{
    auto *buttons = new QDialogButtonBox(which);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    QObject::connect(
        buttons, &QDialogButtonBox::accepted, &dialog,
        accept ? std::move(accept) : [&dialog] { dialog.accept(); });
    return buttons;
}

QToolButton *icon_button(const QString &icon_name, const QString &name, std::function<void()> action)
{
    auto *button = new QToolButton;
    button->setIcon(icon(icon_name));
    button->setAutoRaise(true);
    button->setAccessibleName(name);
    button->setToolTip(plain_tooltip(name));
    QObject::connect(button, &QToolButton::clicked, button, std::move(action));
    return button;
}

QString plain_tooltip(const QString &text)
{
    if (text.isEmpty())
        return {};
    constexpr int longest_unwrapped = 60;
    const QString wrapping = text.size() > longest_unwrapped ? "pre-wrap" : "pre";
    return "<p style='white-space:" + wrapping + "'>" + text.toHtmlEscaped() + "</p>";
}

QString without_mnemonic(QString text)
{
    return text.replace('&', "&&");
}

QBoxLayout *hbox(QWidget *owner, std::initializer_list<Cell> cells, QMargins margins, int spacing)
{
    return filled(new QHBoxLayout(owner), cells, margins, spacing);
}

QBoxLayout *vbox(QWidget *owner, std::initializer_list<Cell> cells, QMargins margins, int spacing)
{
    return filled(new QVBoxLayout(owner), cells, margins, spacing);
}

QScrollArea *scrolled(QWidget *contents, bool takes_focus)
{
    auto *area = new QScrollArea;
    area->setWidget(contents);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(takes_focus ? Qt::StrongFocus : Qt::NoFocus);
    return area;
}

QTimer *single_shot(QObject *owner, int interval_ms, std::function<void()> action)
{
    auto *timer = new QTimer(owner);
    timer->setSingleShot(true);
    timer->setInterval(interval_ms);
    QObject::connect(timer, &QTimer::timeout, owner, std::move(action));
    return timer;
}

void lay_flat(QAbstractItemView *view)
{
    if (auto *tree = qobject_cast<QTreeView *>(view)) {
        tree->setRootIsDecorated(false);
        tree->setUniformRowHeights(true);
        tree->setAllColumnsShowFocus(true);
    }
    view->setFrameShape(QFrame::NoFrame);
    view->viewport()->setBackgroundRole(QPalette::Window);
    view->setEditTriggers(QAbstractItemView::NoEditTriggers);
    view->setSelectionMode(QAbstractItemView::SingleSelection);
    view->setSelectionBehavior(QAbstractItemView::SelectRows);
    view->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    view->setTabKeyNavigation(false);
}

QLabel *show_when_empty(QAbstractItemView *view, const QString &hint)
{
    QLabel *label = paragraph(hint);
    label->setAlignment(Qt::AlignCenter);
    label->setAttribute(Qt::WA_TransparentForMouseEvents);
    (new QVBoxLayout(view->viewport()))->addWidget(label);

    const QAbstractItemModel *model = view->model();
    const auto update = [label, model] { label->setVisible(model->rowCount() == 0); };
    QObject::connect(model, &QAbstractItemModel::rowsInserted, label, update);
    QObject::connect(model, &QAbstractItemModel::rowsRemoved, label, update);
    QObject::connect(model, &QAbstractItemModel::modelReset, label, update);
    update();
    return label;
}

} // namespace danbi::studio
