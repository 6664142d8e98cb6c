// Appends the session's pieces of output, and follows the end unless the user has scrolled away.
#include "app/studio/panels/console.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/panels/widgets/labels.h"

#include <QLabel>
#include <QLocale>
#include <QPlainTextEdit>
#include <QScrollBar>

#include <utility>

namespace danbi::studio {
namespace {

QTextCursor end_of(const QPlainTextEdit &text)
{
    QTextCursor cursor(text.document());
    cursor.movePosition(QTextCursor::End);
    return cursor;
}

} // namespace

Console::Console(const RunSession &session, QWidget *parent)
    : QWidget(parent), text_(new QPlainTextEdit), notice_(paragraph({}))
{
    setAccessibleName(tr("Console"));
    text_->setAccessibleName(tr("Output"));
    text_->setReadOnly(true);
    text_->setFont(Theme::current().code_font);
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    text_->setFrameShape(QFrame::NoFrame);
    text_->setLineWrapMode(QPlainTextEdit::NoWrap);
    text_->setMaximumBlockCount(kept_lines);
    text_->document()->setDocumentMargin(10);
    text_->setPlaceholderText(
        tr("Press F5 to run the graph. What the compiler and the graph write appears here."));
    notice_->setAccessibleName(tr("Output left out"));
    notice_->setContentsMargins(10, 4, 10, 4);
    notice_->hide();
    setFocusProxy(text_);

    vbox(this, {text_, notice_}, {}, 0);

    connect(&session, &RunSession::wrote, this, [this](RunSession::Channel channel, const auto &piece) {
        dropped_bytes_ += piece.dropped_bytes;
        if (piece.dropped_bytes > 0)
            say(tr("[%1 left out]").arg(locale().formattedDataSize(piece.dropped_bytes)));
        write(piece.text, channel == RunSession::Channel::error);
    });
    connect(&session, &RunSession::wrote_binary, this, [this](qint64 total) {
        binary_bytes_ = total;
        show_notice();
    });
    QScrollBar *bar = text_->verticalScrollBar();
    connect(bar, &QScrollBar::actionTriggered, this,
            [this, bar] { follows_ = bar->sliderPosition() == bar->maximum(); });
    connect(bar, &QScrollBar::rangeChanged, this, &Console::follow_end);
}

void Console::clear()
{
    text_->clear();
    dropped_bytes_ = binary_bytes_ = 0;
    follows_ = true;
    show_notice();
}

void Console::say(const QString &line)
{
    end_line();
    write(line + '\n', true);
}

void Console::end_line()
{
    if (QTextCursor end = end_of(*text_); !end.atBlockStart())
        end.insertBlock();
}

void Console::write(const QString &text, bool muted)
{
    if (std::exchange(last_was_muted_, muted) != muted)
        end_line();
    // Text with no colour of its own follows the theme, so messages differ from output by a grey that suits
    // both.
    QTextCharFormat format;
    if (muted)
        format.setForeground(
            mix(Theme::light().muted_text, Theme::dark().muted_text, Theme::current().is_dark ? 0.8 : 0.2));
    end_of(*text_).insertText(text, format);
    follow_end();

    show_notice();
}

void Console::follow_end()
{
    if (QScrollBar *bar = text_->verticalScrollBar(); follows_)
        bar->setValue(bar->maximum());
}

void Console::show_notice()
{
    QStringList parts;
    if (binary_bytes_ > 0)
        parts << tr("The graph wrote %1 of binary data, which is not shown. To keep it, write it to a file.")
                     .arg(locale().formattedDataSize(binary_bytes_));
    if (dropped_bytes_ > 0)
        parts << tr("%1 of text came too fast to show and was left out.")
                     .arg(locale().formattedDataSize(dropped_bytes_));
    if (text_->blockCount() >= kept_lines)
        parts << tr("Only the last %L1 lines are kept.").arg(kept_lines);
    notice_->setText(parts.join(' '));
    notice_->setHidden(parts.isEmpty());
}

} // namespace danbi::studio
