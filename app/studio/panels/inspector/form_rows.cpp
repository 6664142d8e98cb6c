// Lays out each kind of row, and passes on what the user does in it.
#include "app/studio/panels/inspector/form_rows.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/panels/controls/value_slider.h"
#include "app/studio/panels/look/icons.h"
#include "app/studio/panels/widgets/labels.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPainter>
#include <QPlainTextEdit>
#include <QStyleOptionFrame>
#include <QToolButton>

#include <utility>

namespace danbi::studio {
namespace {

constexpr int field_width = 142, gap = 4;
constexpr int longest_tooltip = 400;

// A label with a chevron, as flat as the labels around it.
class Disclosure : public QAbstractButton {
public:
    Disclosure()
    {
        setCheckable(true);
        setCursor(Qt::PointingHandCursor);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }

protected:
    void paintEvent(QPaintEvent *) override
    {
        QPainter painter(this);
        studio::icon(isChecked() ? "down" : "right").paint(&painter, -3, (height() - 14) / 2, 14, 14);
        const QRect area = rect().adjusted(14, 0, 0, 0);
        painter.setPen(palette().color(hasFocus() ? QPalette::Link : QPalette::WindowText));
        painter.drawText(area, Qt::AlignVCenter,
                         fontMetrics().elidedText(text(), Qt::ElideRight, area.width()));
    }
};

// The action may present the row anew, and so replace itself.
template <class Function, class... Arguments>
void call_copy(const Function &function, const Arguments &...arguments)
{
    if (function)
        Function{function}(arguments...);
}

} // namespace

// Writes a unit behind the number that it holds, where there is room.
class UnitEdit : public QLineEdit {
public:
    void set_unit(const QString &unit)
    {
        if (std::exchange(unit_, unit) != unit)
            update();
    }

protected:
    void paintEvent(QPaintEvent *event) override
    {
        constexpr int text_margin = 2, action_width = 22;
        QLineEdit::paintEvent(event);
        bool is_number = false;
        QString(text()).remove('_').toDouble(&is_number);
        QStyleOptionFrame frame;
        initStyleOption(&frame);
        const QRect room = style()
                               ->subElementRect(QStyle::SE_LineEditContents, &frame, this)
                               .adjusted(text_margin + fontMetrics().horizontalAdvance(text() + ' '), 0,
                                         -action_width * actions().size(), 0);
        if (!is_number || fontMetrics().horizontalAdvance(unit_) > room.width())
            return;
        QPainter painter(this);
        painter.setPen(Theme::current().muted_text);
        painter.drawText(room, Qt::AlignVCenter, unit_);
    }

private:
    QString unit_;
};

TextRow::TextRow()
    : label_(elided_label({})),
      disclosure_(new Disclosure),
      edit_(new UnitEdit),
      fault_(paragraph({})),
      suggest_(new QAction(icon("down"), tr("Suggestions"), edit_)),
      browse_(new QAction(icon("open"), tr("Choose a file"), edit_))
{
    vbox(this, {hbox(nullptr, {{label_, 1}, {disclosure_, 1}, edit_}), fault_}, {}, gap);
    fault_->hide();
    edit_->setFixedWidth(field_width);
    edit_->setMaxLength(std::numeric_limits<int>::max());
    suggest_->setShortcut(Qt::ALT | Qt::Key_Down);
    suggest_->setShortcutContext(Qt::WidgetShortcut);
    setFocusProxy(edit_);

    connect(edit_, &QLineEdit::textEdited, this, &TextRow::take_keystroke);
    connect(edit_, &QLineEdit::editingFinished, this, [this] {
        commit();
        call_copy(on_finished);
    });
    connect(suggest_, &QAction::triggered, this, &TextRow::offer_suggestions);
    connect(browse_, &QAction::triggered, this, [this] { call_copy(field_.browse); });
    connect(disclosure_, &QAbstractButton::clicked, this, [this] { call_copy(toggle_); });
}

void TextRow::present(TextField field, const QString &accessible_name, Action toggle, bool open)
{
    const bool has_other_menu =
        field.suggestions != field_.suggestions || field.look_up_state != field_.look_up_state;
    field_ = std::move(field);
    if (menu_ && has_other_menu)
        fill_menu();
    toggle_ = std::move(toggle);
    label_->setText(field_.label);
    label_->setHidden(bool(toggle_));
    disclosure_->setText(field_.label);
    disclosure_->setAccessibleName(tr("Details of %1").arg(field_.label));
    disclosure_->setChecked(open);
    disclosure_->setHidden(!toggle_);
    setToolTip(plain_tooltip(field_.help));
    const QString start = field_.value.left(longest_tooltip);
    const bool is_cut = fontMetrics().horizontalAdvance(start) > field_width - 40;
    edit_->setToolTip(is_cut ? plain_tooltip(start) : QString());
    edit_->setAccessibleName(accessible_name);
    suggest_->setText(field_.look_up ? tr("List the devices") : tr("Suggestions"));
    edit_->setAccessibleDescription(field_.help);
    edit_->setPlaceholderText(field_.placeholder);
    edit_->set_unit(field_.unit);
    for (const auto &[action, wanted] :
         {std::pair{suggest_, !field_.suggestions.isEmpty() || bool(field_.look_up)},
          std::pair{browse_, bool(field_.browse)}}) {
        if (wanted && !edit_->actions().contains(action))
            edit_->addAction(action, QLineEdit::TrailingPosition);
        else if (!wanted)
            edit_->removeAction(action);
    }

    // "1." must not turn into "1.0" under the user's fingers.
    const bool is_being_typed = edit_->hasFocus() && edit_->isModified();
    if (!is_being_typed && edit_->text() != field_.value) {
        edit_->setText(field_.value);
        edit_->setCursorPosition(0);
    }
}

void TextRow::take_keystroke(const QString &text)
{
    if (field_.fault)
        show_fault(text == field_.value ? QString() : field_.fault(text));
    else
        call_copy(field_.set, text);
}

void TextRow::commit()
{
    const bool was_modified = edit_->isModified();
    edit_->setModified(false);
    show_fault({});
    const QString text = edit_->text();
    if (!was_modified || text == field_.value)
        return;
    if (field_.fault && field_.fault(text).isEmpty())
        call_copy(field_.set, text);
    else
        edit_->setText(field_.value);
}

void TextRow::show_fault(const QString &fault)
{
    set_text_color(fault_, Theme::current().error);
    fault_->setText(fault);
    fault_->setHidden(fault.isEmpty());
}

void TextRow::offer_suggestions()
{
    menu_ = new QMenu(this);
    menu_->setAttribute(Qt::WA_DeleteOnClose);
    menu_->setMinimumWidth(edit_->width());
    fill_menu();
    menu_->popup(edit_->mapToGlobal(edit_->rect().bottomLeft()));
    call_copy(field_.look_up);
}

void TextRow::fill_menu()
{
    menu_->clear();
    if (!field_.look_up_state.isEmpty())
        menu_->addAction(without_mnemonic(field_.look_up_state))->setEnabled(false);
    for (qsizetype i = 0; const QString &suggestion : field_.suggestions)
        menu_->addAction(without_mnemonic(field_.suggestion_labels.value(i++, suggestion)), this,
                         [this, suggestion] {
                             edit_->setText(suggestion);
                             call_copy(field_.set, suggestion);
                             call_copy(on_finished);
                         });
    if (menu_->isVisible()) // It may have outgrown its place on the screen.
        menu_->popup(edit_->mapToGlobal(edit_->rect().bottomLeft()));
}

LiveRow::LiveRow()
    : icon_(new QLabel),
      mark_(muted_label({})),
      slider_(new ValueSlider),
      make_slider_(icon_button("settings", {}, [this] { call_copy(field_.make_slider); }))
{
    slider_->setFixedWidth(field_width);
    mark_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    mark_->setToolTip(tr("A change takes effect while the graph runs."));
    setFixedHeight(22);
    make_slider_->setToolTip(tr("Make a slider: turns this value into a parameter of the graph"));
    hbox(this, {icon_, {mark_, 1}, make_slider_, slider_}, {}, gap);
    slider_->on_moved = [this](double value, const QString &gesture) {
        call_copy(field_.set, value, gesture);
        call_copy(on_finished);
    };
}

void LiveRow::present(LiveField field)
{
    field_ = std::move(field);
    icon_->setPixmap(
        icon("live", [] { return Theme::current().accent; }).pixmap({12, 12}, devicePixelRatioF()));
    mark_->setText(field_.mark);
    mark_->setAccessibleName(tr("%1 is live").arg(field_.name));
    slider_->setAccessibleName(tr("Drag %1").arg(field_.name));
    slider_->setHidden(!field_.value && !slider_->isSliderDown());
    if (field_.value)
        slider_->present(*field_.value, field_.min, field_.max, field_.is_whole);
    make_slider_->setAccessibleName(tr("Make a slider for %1").arg(field_.name));
    make_slider_->setHidden(!field_.make_slider);
}

LongTextRow::LongTextRow() : label_(plain_label({})), edit_(new QPlainTextEdit)
{
    vbox(this, {label_, edit_}, {}, gap);
    label_->setContentsMargins(0, 4, 0, 0);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    edit_->setTabChangesFocus(true);
    setFocusProxy(edit_);
    connect(edit_, &QPlainTextEdit::textChanged, this, [this] { call_copy(set_, edit_->toPlainText()); });
}

void LongTextRow::present(const QString &label, const QString &value, TextAction set)
{
    set_ = {};
    edit_->setAccessibleName(label);
    label_->setText(label);
    if (edit_->toPlainText() != value)
        edit_->setPlainText(value);
    constexpr int characters_per_line = 32;
    const qsizetype lines =
        std::clamp<qsizetype>(value.size() / characters_per_line + value.count('\n') + 1, 2, 9);
    edit_->setFixedHeight(lines * fontMetrics().lineSpacing() + 16);
    set_ = std::move(set);
}

ChoiceRow::ChoiceRow() : label_(elided_label({})), box_(new QComboBox)
{
    hbox(this, {{label_, 1}, box_}, {}, gap);
    box_->setFixedWidth(field_width);
    box_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    setFocusProxy(box_);
    connect(box_, &QComboBox::textActivated, this, [this](const QString &text) { call_copy(set_, text); });
}

void ChoiceRow::present(const QString &label, const QString &accessible_name, const QStringList &options,
                        const QString &current, TextAction set)
{
    label_->setText(label);
    box_->setAccessibleName(accessible_name);
    // What the file says is shown even when it is no legal choice.
    const QStringList all = options.contains(current) ? options : QStringList{current} + options;
    if (std::exchange(options_, all) != all) {
        box_->clear();
        box_->addItems(all);
    }
    box_->setCurrentIndex(all.indexOf(current));
    set_ = std::move(set);
}

FigureRow::FigureRow() : label_(plain_label({})), value_(elided_label({}))
{
    hbox(this, {label_, {value_, 1}}, {}, gap);
    value_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    value_->setForegroundRole(QPalette::PlaceholderText);
    setFixedHeight(fontMetrics().height() + 4);
}

void FigureRow::present(const QString &label, const QString &value)
{
    label_->setText(label);
    value_->setText(value);
    value_->setAccessibleName(label);
    value_->setAccessibleDescription(value);
}

HeadingRow::HeadingRow() : label_(section_heading({})), layout_(hbox(this, {{label_, 1}}, {0, 8, 0, 0}, gap))
{
    label_->setMinimumHeight(20);
}

void HeadingRow::present(const QString &text, std::vector<Button> buttons)
{
    label_->setText(text.toUpper());
    for (std::size_t i = buttons_.size(); i < buttons.size(); ++i) {
        QToolButton *button = icon_button("add", buttons[i].name, [this, i] {
            if (i < buttons_.size())
                call_copy(buttons_[i].action);
        });
        button->setText(buttons[i].caption);
        button->setToolButtonStyle(buttons[i].caption.isEmpty() ? Qt::ToolButtonIconOnly
                                                                : Qt::ToolButtonTextBesideIcon);
        button->setFixedHeight(22);
        layout_->addWidget(button);
    }
    buttons_ = std::move(buttons);
}

FoldRow::FoldRow() : disclosure_(new Disclosure)
{
    hbox(this, {disclosure_});
    disclosure_->setFixedHeight(24);
    connect(disclosure_, &QAbstractButton::clicked, this, [this] { call_copy(toggle_); });
}

void FoldRow::present(const QString &text, bool open, Action toggle)
{
    disclosure_->setText(text);
    disclosure_->setAccessibleName(text);
    disclosure_->setChecked(open);
    toggle_ = std::move(toggle);
}

ButtonRow::ButtonRow(QAbstractButton *button) : button_(button)
{
    hbox(this, {button_});
    button_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    setFocusProxy(button_);
    connect(button_, &QAbstractButton::clicked, this, [this] { call_copy(action_); });
}

void ButtonRow::present(const QString &text, bool checked, Action action)
{
    button_->setText(without_mnemonic(text));
    button_->setAccessibleName(text);
    button_->setChecked(checked);
    action_ = std::move(action);
}

} // namespace danbi::studio
