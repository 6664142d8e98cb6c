// Matches each described row with the widget that stood for it last time.
#include "app/studio/panels/inspector/form.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/document/note_text.h"
#include "app/studio/panels/filters/filter_row.h"
#include "app/studio/panels/widgets/labels.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPainter>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSlider>
#include <QToolButton>
#include <QVBoxLayout>

#include <utility>

namespace danbi::studio {

namespace {

// Plots a queue's fill over the run, between a line for empty and a line for full.
class Sparkline : public QWidget {
public:
    Sparkline()
    {
        setFixedHeight(56);
        setAccessibleName(tr("Fill over time"));
    }

    // From 0 to 1, oldest first.
    void set_values(std::vector<float> values)
    {
        values_ = std::move(values);
        update();
    }

protected:
    void paintEvent(QPaintEvent *) override
    {
        const Theme &theme = Theme::current();
        const QRectF area = QRectF(rect()).adjusted(1, 1.5, -1, -1.5);
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(theme.border);
        painter.drawLine(area.bottomLeft(), area.bottomRight());
        painter.setPen(QPen(theme.border, 1, Qt::DashLine));
        painter.drawLine(area.topLeft(), area.topRight());
        if (values_.size() < 2)
            return;

        QPolygonF line;
        const qreal step = area.width() / static_cast<qreal>(values_.size() - 1);
        for (const float value : values_)
            line << QPointF(area.left() + step * line.size(),
                            area.bottom() - std::clamp(value, 0.0F, 1.0F) * area.height());
        painter.setPen(Qt::NoPen);
        painter.setBrush(with_alpha(theme.output_full, 0.12));
        painter.drawPolygon(QPolygonF(line) << area.bottomRight() << area.bottomLeft());
        painter.setPen(QPen(theme.output_full, 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawPolyline(line);
    }

private:
    std::vector<float> values_;
};

} // namespace

Form::Form()
{
    vbox(this, {Cell()}, {14, 12, 14, 12}, 4);
}

void Form::present(const Action &describe)
{
    const std::vector<QWidget *> before = std::exchange(rows_, {});
    uses_.clear();
    about({});
    describe();
    if (rows_ != before)
        arrange();
    if (std::exchange(was_locked_, is_locked_) || is_locked_)
        apply_lock();
    if (QWidget *target = std::exchange(wants_focus_, nullptr)) {
        target->setFocus();
        if (auto *line = qobject_cast<QLineEdit *>(target->focusProxy()))
            line->selectAll();
    }
}

void Form::arrange()
{
    auto *column = static_cast<QVBoxLayout *>(layout());
    const QSet<QWidget *> kept(rows_.begin(), rows_.end());
    by_key_.removeIf([&](const auto &entry) {
        QWidget *widget = entry.value();
        column->removeWidget(widget);
        if (kept.contains(widget))
            return false;
        if (widget->isAncestorOf(focusWidget()) && focusWidget()->hasFocus())
            setFocus(); // or else Qt would pass the keyboard to some other field
        widget->hide();
        widget->deleteLater();
        return true;
    });

    QWidget *previous = nullptr;
    for (QWidget *widget : rows_) {
        column->insertWidget(column->count() - 1, widget);
        widget->show();
        for (QWidget *part : widget->findChildren<QWidget *>(Qt::FindDirectChildrenOnly)) {
            if (part->focusPolicy() == Qt::NoFocus)
                continue;
            if (previous)
                setTabOrder(previous, part);
            previous = part;
        }
    }
}

void Form::apply_lock()
{
    for (QAction *action : findChildren<QAction *>())
        action->setEnabled(!is_locked_);
    for (QWidget *part : findChildren<QWidget *>()) {
        if (auto *line = qobject_cast<QLineEdit *>(part)) {
            line->setReadOnly(is_locked_);
        } else if (auto *lines = qobject_cast<QPlainTextEdit *>(part)) {
            lines->setReadOnly(is_locked_);
        } else if (qobject_cast<QComboBox *>(part) || qobject_cast<QCheckBox *>(part) ||
                   qobject_cast<QToolButton *>(part) || qobject_cast<QSlider *>(part)) {
            part->setEnabled(!is_locked_);
        }
    }
}

template <class Row, class Make>
Row &Form::row(const QString &key, Make make)
{
    const QString full_key = subject_ + '/' + key;
    QWidget *&widget = by_key_[full_key + '#' + QString::number(uses_[full_key]++)];
    if (!widget)
        widget = make();
    widget->setContentsMargins(depth_ * 14, 0, 0, 0);
    rows_.push_back(widget);
    return *static_cast<Row *>(widget);
}

template <class Row>
Row &Form::row(const QString &key)
{
    return row<Row>(key, [] { return new Row; });
}

QString Form::accessible(const QString &label) const
{
    return subject_name_.isEmpty() ? label : tr("%1 of %2").arg(label, subject_name_);
}

void Form::about(const QString &subject, const QString &name)
{
    subject_ = subject;
    subject_name_ = name;
}

void Form::nest(const Action &describe)
{
    ++depth_;
    describe();
    --depth_;
}

void Form::title(const QString &text, const QString &subtitle)
{
    row<QLabel>("title", [] { return title_label({}); }).setText(text);
    hint(subtitle);
}

void Form::heading(const QString &text, std::vector<HeadingRow::Button> buttons)
{
    row<HeadingRow>("heading " + text).present(text, std::move(buttons));
}

void Form::hint(const QString &text, const QColor &color)
{
    auto &label = row<QLabel>(color.isValid() ? "message" : "hint", [] { return paragraph({}); });
    label.setText(text);
    if (color.isValid())
        set_text_color(&label, color);
}

void Form::documentation(std::string_view note)
{
    const QString code = "<span style='font-family:\"%1\"'>%2</span>";
    const QStringList spans = split_at_code(unwrapped_note(note));
    QString markup;
    for (qsizetype i = 0; i < spans.size(); ++i) {
        const QString span = spans[i].toHtmlEscaped().replace('\n', "<br>");
        markup += i % 2 ? code.arg(Theme::current().code_font.family(), span) : span;
    }
    auto &label = row<QLabel>("documentation", [] { return paragraph({}); });
    label.setTextFormat(Qt::RichText);
    label.setText(markup);
}

void Form::figure(const QString &label, const QString &value)
{
    row<FigureRow>("figure " + label).present(label, value);
}

void Form::sparkline(const std::vector<float> &values)
{
    row<Sparkline>("sparkline").set_values(values);
}

void Form::button(const QString &text, Action action)
{
    row<ButtonRow>("button " + text, [] {
        return new ButtonRow(new QPushButton);
    }).present(text, false, std::move(action));
}

void Form::check(const QString &text, bool checked, Action toggle)
{
    row<ButtonRow>("check " + text, [] {
        return new ButtonRow(new QCheckBox);
    }).present(text, checked, std::move(toggle));
}

void Form::choice(const QString &label, const QStringList &options, const QString &current, TextAction set)
{
    row<ChoiceRow>("choice " + label).present(label, accessible(label), options, current, std::move(set));
}

void Form::long_text(const QString &label, const QString &value, TextAction set)
{
    row<LongTextRow>("long " + label).present(label, value, std::move(set));
}

void Form::text(TextField field)
{
    const QString name = accessible(field.label);
    auto &widget = row<TextRow>("text " + field.label);
    widget.on_finished = on_finished;
    widget.present(std::move(field), name);
}

void Form::live(LiveField field)
{
    auto &widget = row<LiveRow>("live " + field.name);
    widget.on_finished = on_finished;
    widget.present(std::move(field));
}

FilterRow &Form::filter()
{
    return row<FilterRow>("filter");
}

Action Form::toggler(const QString &key)
{
    return [this, key] {
        if (!expanded_.remove(key))
            expanded_.insert(key);
        on_toggled();
    };
}

bool Form::fold(const QString &text)
{
    const QString key = subject_ + "/fold " + text;
    row<FoldRow>("fold " + text).present(text, expanded_.contains(key), toggler(key));
    return expanded_.contains(key);
}

bool Form::explained(TextField field)
{
    const QString name = accessible(field.label), key = subject_ + "/help " + field.label;
    auto &widget = row<TextRow>("explained " + field.label);
    widget.on_finished = on_finished;
    widget.present(std::move(field), name, toggler(key), expanded_.contains(key));
    return expanded_.contains(key);
}

QWidget *Form::explained_row(const QString &label) const
{
    return by_key_.value(subject_ + "/explained " + label + "#0");
}

bool Form::had_field(const QString &label) const
{
    return explained_row(label) != nullptr;
}

bool Form::is_editing(const QString &label) const
{
    return had_field(label) && explained_row(label)->focusProxy()->hasFocus();
}

bool Form::expandable(TextField field, const QString &accessible_name)
{
    const bool open = expanded_.contains(subject_);
    auto &widget = row<TextRow>("expandable");
    widget.on_finished = on_finished;
    widget.present(std::move(field), accessible_name, toggler(subject_), open);
    return open;
}

void Form::focus_first_field()
{
    const auto first = std::ranges::find_if(rows_, &QWidget::focusProxy);
    if (first != rows_.end())
        (*first)->setFocus(Qt::TabFocusReason);
}

void Form::commit()
{
    for (QWidget *widget : std::vector(rows_))
        if (auto *text = dynamic_cast<TextRow *>(widget))
            text->commit();
}

} // namespace danbi::studio
