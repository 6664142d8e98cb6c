// The latest items as text, with a line wherever some passed unseen.
#include "app/studio/canvas/theme.h"
#include "app/studio/session/output_buffer.h"
#include "app/studio/viewers/instruments/instrument.h"

#include <QPlainTextEdit>
#include <QScrollBar>
#include <QStringDecoder>

#include <deque>

namespace danbi::studio {
namespace {

constexpr std::size_t bytes_at_once = 4096;
constexpr std::size_t lines_at_once = 100;
constexpr std::size_t most_elements = 16;
constexpr int kept_lines = 1000;

class Text : public Instrument {
public:
    explicit Text(const ViewSpec &spec)
        : shape_(spec.shape), channels_(shape_.channels_of(spec.settings.field, true))
    {
        edit_.setReadOnly(true);
        edit_.setUndoRedoEnabled(false);
        edit_.setFrameShape(QFrame::NoFrame);
        edit_.setFont(Theme::current().code_font);
        edit_.setLineWrapMode(QPlainTextEdit::NoWrap);
        edit_.setMaximumBlockCount(kept_lines);
    }

    QWidget &display() override { return edit_; }

    Catch wanted() const override
    {
        return {is_text() ? bytes_at_once
                          : std::clamp<std::size_t>(Catch::most_bytes / shape_.size, 1, lines_at_once)};
    }

    void feed(std::uint64_t first, std::string_view items) override
    {
        QString text;
        if (first > end_) {
            text = (column_ > 0 ? "\n" : "") + QObject::tr("… %L1 items not shown\n").arg(first - end_);
            missed_ += first - end_;
            column_ = 0;
            decoder_.resetState();
        }
        text += is_text() ? printable(decoder_(QByteArrayView(items)), column_, u'·') : lines(first, items);
        end_ = first + items.size() / shape_.size;
        if (!is_text())
            keep(first, items);

        QScrollBar &bar = *edit_.verticalScrollBar();
        const bool follows = bar.value() == bar.maximum();
        QTextCursor cursor(edit_.document());
        cursor.movePosition(QTextCursor::End);
        cursor.insertText(text);
        if (follows)
            bar.setValue(bar.maximum());
    }

    QString summary() const override
    {
        return missed_ == 0 ? QObject::tr("%L1 items").arg(end_)
                            : QObject::tr("%L1 items, of which %L2 passed unseen").arg(end_).arg(missed_);
    }

    void write(Csv &csv) const override
    {
        if (is_text()) {
            csv.text(QObject::tr("line")).end_row();
            for (const QString &line : edit_.toPlainText().split('\n'))
                csv.text(line).end_row();
            return;
        }
        csv.text(QObject::tr("item"));
        for_each_number([&](const Channel &part, std::size_t element) {
            const QString name = part.name.isEmpty() ? QObject::tr("value") : part.name;
            csv.text(part.count > 1 ? name + '[' + QString::number(element) + ']' : name);
        });
        csv.end_row();
        for (const Sweep::Part &item : kept_) {
            csv.number(QString::number(item.first));
            for_each_number([&](const Channel &part, std::size_t element) {
                const QString cell = part.cell(item.items.data(), element);
                part.is_number() ? csv.number(cell) : csv.text(cell);
            });
            csv.end_row();
        }
    }

private:
    void for_each_number(const std::function<void(const Channel &, std::size_t)> &visit) const
    {
        for (const Channel &channel : channels_)
            for (const Channel &part : channel.real_parts())
                for (std::size_t element = 0; element < part.count; ++element)
                    visit(part, element);
    }

    // The lines cut long arrays short, so the items themselves are kept for saving.
    void keep(std::uint64_t number, std::string_view items)
    {
        for (; !items.empty(); items.remove_prefix(shape_.size))
            kept_.push_back({number++, std::string(items.substr(0, shape_.size))});
        while (kept_.size() > std::clamp<std::size_t>(Catch::most_bytes / shape_.size, 1, kept_lines))
            kept_.pop_front();
    }

    bool is_text() const { return shape_.type == "u8"; }

    static QString field_text(const Channel &channel, const char *item)
    {
        QStringList values;
        for (std::size_t i = 0; i < std::min(channel.count, most_elements); ++i)
            values << channel.text(item, i);
        if (channel.count > most_elements)
            values << "…";
        const QString value = channel.count > 1 ? '[' + values.join(", ") + ']' : values[0];
        return channel.name.isEmpty() ? value : channel.name + " = " + value;
    }

    QString lines(std::uint64_t number, std::string_view items) const
    {
        QString text;
        for (; !items.empty(); items.remove_prefix(shape_.size)) {
            QStringList fields;
            for (const Channel &channel : channels_)
                // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): raw items, not text
                fields << field_text(channel, items.data());
            text +=
                QString::number(number++) + ": " + fields.join(", ").left(OutputBuffer::longest_line) + '\n';
        }
        return text;
    }

    ItemShape shape_;
    std::vector<Channel> channels_;
    std::deque<Sweep::Part> kept_;
    QPlainTextEdit edit_;
    QStringDecoder decoder_{QStringDecoder::Utf8};
    qsizetype column_ = 0;
    std::uint64_t end_ = 0, missed_ = 0;
};

} // namespace

std::unique_ptr<Instrument> make_text(const ViewSpec &spec)
{
    return std::make_unique<Text>(spec);
}

} // namespace danbi::studio
