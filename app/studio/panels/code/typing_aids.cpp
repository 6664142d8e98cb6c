#include "app/studio/panels/code/typing_aids.h"

#include "app/studio/panels/code/indentation.h"

#include <Qsci/qscilexercpp.h>
#include <Qsci/qsciscintilla.h>

#include <climits>

namespace danbi::studio {
namespace {

using Sci = QsciScintillaBase;

int cursor_position(const QsciScintilla &editor)
{
    return static_cast<int>(editor.SendScintilla(Sci::SCI_GETCURRENTPOS));
}

int first_position_of_text(const QsciScintilla &editor, int line)
{
    return static_cast<int>(editor.SendScintilla(Sci::SCI_GETLINEINDENTPOSITION, line));
}

// Scintilla only styles what it is about to paint.
void style_up_to(QsciScintilla &editor, int end)
{
    const long styled = editor.SendScintilla(Sci::SCI_GETENDSTYLED);
    const long line = editor.SendScintilla(Sci::SCI_LINEFROMPOSITION, styled);
    if (styled < end)
        editor.recolor(static_cast<int>(editor.SendScintilla(Sci::SCI_POSITIONFROMLINE, line)), end);
}

bool is_code_at(const QsciScintilla &editor, int position)
{
    using C = QsciLexerCPP;
    constexpr std::array<long, 6> styles{C::Default,  C::Number,     C::Keyword,
                                         C::Operator, C::Identifier, C::KeywordSet2};
    return std::ranges::count(styles, editor.SendScintilla(Sci::SCI_GETSTYLEAT, position)) > 0;
}

// A string becomes zeros, since it is still a part of its statement.
std::string code_before(QsciScintilla &editor, int end)
{
    constexpr int most_bytes = 100'000;
    style_up_to(editor, end);
    const int start = std::max(end - most_bytes, 0);
    std::string code(editor.bytes(start, end).constData(), end - start);
    for (int at = start; at < end; ++at) {
        const long style = editor.SendScintilla(Sci::SCI_GETSTYLEAT, at);
        const bool is_string =
            style == QsciLexerCPP::DoubleQuotedString || style == QsciLexerCPP::SingleQuotedString;
        if (char &each = code[at - start]; each != '\n' && each != '\r' && !is_code_at(editor, at))
            each = is_string ? '0' : ' ';
    }
    return code;
}

void indent_line(QsciScintilla &editor, int line)
{
    const int start = editor.positionFromLineIndex(line, 0);
    const auto first =
        static_cast<char>(editor.SendScintilla(Sci::SCI_GETCHARAT, first_position_of_text(editor, line)));
    const std::string code = code_before(editor, start);
    const long style = editor.SendScintilla(Sci::SCI_GETSTYLEAT, start - 1);
    const bool is_in_comment = style == QsciLexerCPP::Comment || style == QsciLexerCPP::CommentDoc;
    editor.setIndentation(line, is_in_comment ? editor.indentation(line - 1) : indent_after(code, first));
}

} // namespace

bool is_typing_code(QsciScintilla &editor)
{
    style_up_to(editor, cursor_position(editor));
    return is_code_at(editor, cursor_position(editor) - 1);
}

void indent_typed_line(QsciScintilla &editor, int character)
{
    int line = 0, index = 0;
    editor.getCursorPosition(&line, &index);
    if (character == '{' || character == '}') {
        if (first_position_of_text(editor, line) + 1 == cursor_position(editor) && is_typing_code(editor))
            indent_line(editor, line);
    } else if (character == (editor.eolMode() == QsciScintilla::EolMac ? '\r' : '\n')) {
        // Enter between a pair of braces opens a line for what goes in them.
        if (editor.text(line - 1).trimmed().endsWith('{') && editor.text(line).trimmed().startsWith('}')) {
            editor.insert(editor.eolMode() == QsciScintilla::EolWindows ? "\r\n" : QString(QChar(character)));
            indent_line(editor, line + 1);
        }
        indent_line(editor, line);
        editor.SendScintilla(Sci::SCI_GOTOPOS, first_position_of_text(editor, line));
    }
}

void toggle_comments(QsciScintilla &editor, const char *mark)
{
    int first = 0, last = 0, index = 0, last_index = 0;
    editor.getSelection(&first, &index, &last, &last_index);
    if (first < 0) {
        editor.getCursorPosition(&first, &index);
        last = first;
    } else if (last_index == 0 && last > first) {
        --last;
    }
    std::vector<int> lines;
    int least_blanks = INT_MAX;
    bool all_have_it = true;
    for (int line = first; line <= last; ++line) {
        const QString text = editor.text(line).trimmed();
        if (text.isEmpty() && first != last)
            continue;
        lines.push_back(line);
        least_blanks = std::min(least_blanks,
                                first_position_of_text(editor, line) - editor.positionFromLineIndex(line, 0));
        all_have_it = all_have_it && text.startsWith(mark);
    }
    const QString spaced = QString(mark) + ' ';
    editor.beginUndoAction();
    for (const int line : lines) {
        const int start = all_have_it ? first_position_of_text(editor, line)
                                      : editor.positionFromLineIndex(line, 0) + least_blanks;
        const long old_size =
            all_have_it ? spaced.size() - !editor.text(line).trimmed().startsWith(spaced) : 0;
        // Replacing a target is the one edit that leaves the selection as it is.
        editor.SendScintilla(Sci::SCI_SETTARGETRANGE, start, start + old_size);
        editor.SendScintilla(Sci::SCI_REPLACETARGET, all_have_it ? 0 : spaced.size(),
                             spaced.toUtf8().constData());
    }
    editor.endUndoAction();
}

} // namespace danbi::studio
