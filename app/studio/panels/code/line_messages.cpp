#include "app/studio/panels/code/line_messages.h"

#include "app/studio/panels/code/code_colors.h"

#include <Qsci/qsciscintilla.h>

#include <map>

namespace danbi::studio {

LineMessages::LineMessages(QsciScintilla &editor) : QObject(&editor), editor_(editor)
{
    editor.setAnnotationDisplay(QsciScintilla::AnnotationIndented);
    for (const int marker : {error_mark, warning_mark})
        editor.markerDefine(QsciScintilla::LeftRectangle, marker);
    for (const int indicator : {error_underline, warning_underline})
        editor.indicatorDefine(QsciScintilla::SquiggleIndicator, indicator);
    connect(&editor, &QsciScintillaBase::SCN_MODIFIED, this,
            [this](int position, int kind, const char *, int, int lines_added) {
                if (kind & (QsciScintillaBase::SC_MOD_INSERTTEXT | QsciScintillaBase::SC_MOD_DELETETEXT))
                    follow_edit(position, lines_added);
            });
    connect(&editor, &QsciScintilla::cursorPositionChanged, this, [this](int line) {
        if (typing_line_ >= 0 && line != typing_line_) {
            typing_line_ = -1;
            show();
        }
    });
}

void LineMessages::set_from_run(const std::vector<launch::Diagnostic> &diagnostics)
{
    std::erase_if(messages_, [](const Message &message) { return message.is_from_run; });
    for (const launch::Diagnostic &diagnostic : diagnostics)
        messages_.push_back({std::clamp(diagnostic.line, 1, editor_.lines()) - 1,
                             diagnostic.severity == launch::Diagnostic::Severity::error, true,
                             QString::fromStdString(diagnostic.text)});
    show();
}

void LineMessages::set_from_typing(const std::vector<TypingFault> &faults)
{
    std::erase_if(messages_, [](const Message &message) { return !message.is_from_run; });
    for (const int indicator : {error_underline, warning_underline}) {
        editor_.SendScintilla(QsciScintillaBase::SCI_SETINDICATORCURRENT, indicator);
        editor_.SendScintilla(QsciScintillaBase::SCI_INDICATORCLEARRANGE, 0UL, editor_.length());
    }
    for (const TypingFault &fault : faults) {
        editor_.SendScintilla(QsciScintillaBase::SCI_SETINDICATORCURRENT,
                              fault.is_error ? error_underline : warning_underline);
        editor_.SendScintilla(QsciScintillaBase::SCI_INDICATORFILLRANGE, fault.start,
                              std::max(fault.end - fault.start, 1));
        const auto line = editor_.SendScintilla(QsciScintillaBase::SCI_LINEFROMPOSITION, fault.start);
        messages_.push_back({static_cast<int>(line), fault.is_error, false, fault.text});
    }
    show();
}

// Where the run has a message, clangd's would say the same in other words.
QString LineMessages::text_at_line(int line) const
{
    QStringList from_run, from_typing;
    for (const Message &message : messages_)
        if (message.line == line)
            (message.is_from_run ? from_run : from_typing) << message.text;
    return (from_run.isEmpty() ? from_typing : from_run).join('\n');
}

void LineMessages::follow_edit(int position, int lines_added)
{
    int first = 0, index = 0;
    editor_.lineIndexFromPosition(position, &first, &index);
    const int last = first - std::min(lines_added, 0);
    typing_line_ = first + std::max(lines_added, 0);
    if (messages_.empty())
        return;
    std::erase_if(messages_, [&](const Message &message) {
        const bool is_only_moved = index == 0 && lines_added != 0 && message.line == last;
        return message.line >= first && message.line <= last && !is_only_moved;
    });
    for (Message &message : messages_)
        message.line += message.line >= last ? lines_added : 0;
    // Scintilla forbids changes while it reports one.
    QMetaObject::invokeMethod(this, [this] { show(); }, Qt::QueuedConnection);
}

void LineMessages::show()
{
    for (const int marker : {error_mark, warning_mark})
        editor_.markerDeleteAll(marker);
    editor_.clearAnnotations();
    std::map<int, std::pair<bool, bool>>
        lines; // Each says whether it has an error, and whether it is worded.
    for (const Message &message : messages_) {
        auto &[has_error, is_worded] = lines[message.line];
        has_error = has_error || message.is_error;
        // A statement that is half typed is often faulted on the next line.
        const bool is_near_typing =
            typing_line_ >= 0 && (message.line == typing_line_ || message.line == typing_line_ + 1);
        is_worded = is_worded || message.is_from_run || !is_near_typing;
    }
    for (const auto &[line, facts] : lines) {
        const auto [has_error, is_worded] = facts;
        editor_.markerAdd(line, has_error ? error_mark : warning_mark);
        if (is_worded)
            editor_.annotate(line, text_at_line(line), has_error ? error_style : warning_style);
    }
}

} // namespace danbi::studio
