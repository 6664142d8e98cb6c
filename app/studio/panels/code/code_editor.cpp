// The editor's behaviour. Its colours are in code_colors.cpp.
#include "app/studio/panels/code/code_editor.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/panels/code/code_colors.h"
#include "app/studio/panels/code/code_insight.h"
#include "app/studio/panels/code/completion.h"
#include "app/studio/panels/code/indentation.h"
#include "app/studio/panels/code/line_messages.h"
#include "app/studio/panels/code/typing_aids.h"
#include "graphs/file/encoding.h"
#include "graphs/file/refusal.h"

#include <QKeyEvent>
#include <QRegularExpression>
#include <Qsci/qscicommand.h>
#include <Qsci/qscicommandset.h>
#include <Qsci/qscilexer.h>

namespace danbi::studio {
namespace {

constexpr int number_margin = 0;
constexpr int marker_margin = 1;

QsciScintilla::EolMode usual_line_end(const QByteArray &text)
{
    const qsizetype pairs = text.count("\r\n");
    const qsizetype feeds = text.count('\n') - pairs, returns = text.count('\r') - pairs;
    if (returns > std::max(pairs, feeds))
        return QsciScintilla::EolMac;
    return pairs > feeds ? QsciScintilla::EolWindows : QsciScintilla::EolUnix;
}

QsciLexer *lexer_for(CodeEditor::Language language, QObject *parent)
{
    using enum CodeEditor::Language;
    return language == toml     ? make_toml_lexer(parent)
           : language == python ? make_python_lexer(parent)
                                : make_c_lexer(parent, language == cpp);
}

} // namespace

CodeEditor::CodeEditor(Language language, QWidget *parent)
    : QsciScintilla(parent),
      language_(language),
      messages_(new LineMessages(*this)),
      insight_(new CodeInsight(*this))
{
    setAccessibleName(tr("Code"));
    setUtf8(true);
    setFrameShape(QFrame::NoFrame);
    setLexer(lexer_for(language, this));
    setAutoIndent(!holds_c());
    setIndentationsUseTabs(false);
    setTabWidth(indent_width);
    setBackspaceUnindents(true);
    setBraceMatching(SloppyBraceMatch);
    setCaretLineVisible(true);
    setCaretWidth(2);
    setExtraAscent(2);
    setExtraDescent(1);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    setMarginLineNumbers(number_margin, true);
    setMarginWidth(marker_margin, 16);
    SendScintilla(SCI_SETMARGINLEFT, 0UL, 6L);
    SendScintilla(SCI_AUTOCSETMAXHEIGHT, 10);

    // Ctrl+T and Ctrl+/ belong to the menus.
    for (const auto command : {QsciCommand::LineTranspose, QsciCommand::WordPartLeft})
        standardCommands()->find(command)->setKey(0);

    if (language != Language::toml)
        connect(this, &QsciScintillaBase::SCN_CHARADDED, this, &CodeEditor::react_to_typing);
    connect(this, &QsciScintilla::linesChanged, this, &CodeEditor::fit_margin);
    connect(ThemeEvents::instance(), &ThemeEvents::changed, this, &CodeEditor::apply_theme);
    apply_theme();
}

void CodeEditor::set_language(Language language)
{
    if (std::exchange(language_, language) == language)
        return;
    const std::unique_ptr<QsciLexer> old(lexer());
    setLexer(lexer_for(language, this));
    setAutoIndent(!holds_c());
    apply_theme();
}

void CodeEditor::load(const QByteArray &bytes)
{
    if (bytes == this->bytes())
        return;
    int line = 0;
    int index = 0;
    getCursorPosition(&line, &index);
    const int first_line = firstVisibleLine();

    // Only a file that would be saved with the same bytes is converted. Scintilla shows each invalid byte of
    // any other as its code, and keeps it.
    const std::string file = bytes.toStdString(), text = graphs::TextDecoder().decode(file, true);
    const std::string_view unmarked =
        std::string_view(text).substr(std::min(text.size(), graphs::byte_order_mark.size()));
    const char *marked = graphs::marked_encoding(file);
    marked_encoding_ = marked && graphs::with_mark(unmarked, marked) == file ? marked : nullptr;
    was_invalid_ = text.find('\0') != std::string::npos;
    const QByteArray utf8 =
        marked_encoding_ ? QByteArray(unmarked.data(), static_cast<qsizetype>(unmarked.size())) : bytes;
    setEolMode(usual_line_end(utf8));
    // setText would stop at a NUL.
    const bool read_only = isReadOnly();
    setReadOnly(false);
    beginUndoAction();
    SendScintilla(SCI_CLEARALL);
    SendScintilla(SCI_APPENDTEXT, static_cast<uintptr_t>(utf8.size()), utf8.constData());
    endUndoAction();
    setReadOnly(read_only);
    if (was_invalid_)
        show_diagnostics({});

    SendScintilla(SCI_GOTOPOS, SendScintilla(SCI_FINDCOLUMN, line, index));
    setFirstVisibleLine(first_line);
}

void CodeEditor::forget_history()
{
    SendScintilla(SCI_EMPTYUNDOBUFFER);
}

QByteArray CodeEditor::held_bytes() const
{
    return {static_cast<const char *>(SendScintillaPtrResult(SCI_GETCHARACTERPOINTER)), length()};
}

QByteArray CodeEditor::bytes() const
{
    const QByteArray held = held_bytes();
    // Undo may have brought back the invalid bytes of an earlier version, which converting would lose.
    return marked_encoding_ && held.isValidUtf8()
               ? QByteArray::fromStdString(graphs::with_mark(held.toStdString(), marked_encoding_))
               : held;
}

void CodeEditor::show_diagnostics(std::vector<launch::Diagnostic> diagnostics)
{
    try {
        if (was_invalid_ && diagnostics.empty())
            graphs::clean_text(bytes().toStdString());
    } catch (const graphs::Refusal &refusal) {
        diagnostics.push_back(
            {.line = refusal.position.line,
             .severity = launch::Diagnostic::Severity::warning,
             .text = tr("This line is not valid UTF-8. Its bytes are saved as they are.").toStdString()});
    }
    messages_->set_from_run(diagnostics);
}

void CodeEditor::go_to(int line, int column)
{
    SendScintilla(SCI_GOTOPOS, SendScintilla(SCI_FINDCOLUMN, std::max(line - 1, 0), std::max(column - 1, 0)));
    SendScintilla(SCI_VERTICALCENTRECARET);
    setFocus();
}

void CodeEditor::toggle_comments()
{
    studio::toggle_comments(*this, holds_c() ? "//" : "#");
}

void CodeEditor::offer_completions()
{
    offer_known_words();
    insight_->complete();
}

void CodeEditor::offer_known_words()
{
    const auto completer = language_ == Language::python ? complete_python : complete;
    show_completions(completer(line_before_cursor(), fields_ ? fields_() : QStringList()));
}

void CodeEditor::show_completions(const Completions &found)
{
    if (found.words.isEmpty() || isReadOnly()) {
        cancelList();
        return;
    }
    SendScintilla(SCI_AUTOCSETSEPARATOR, ' ');
    SendScintilla(SCI_AUTOCSHOW, static_cast<uintptr_t>(found.typed),
                  found.words.join(' ').toUtf8().constData());
}

bool CodeEditor::event(QEvent *event)
{
    // QScintilla answers a new palette by painting its margins in the platform's colours.
    const bool handled = QsciScintilla::event(event);
    if (event->type() == QEvent::PaletteChange && lexer())
        apply_theme();
    return handled;
}

void CodeEditor::keyPressEvent(QKeyEvent *event)
{
    if (event->key() == Qt::Key_Space && event->modifiers() == Qt::ControlModifier)
        offer_completions();
    else
        QsciScintilla::keyPressEvent(event);
}

void CodeEditor::apply_theme()
{
    color_editor(*this, Theme::current());
    fit_margin();
}

void CodeEditor::fit_margin()
{
    setMarginWidth(number_margin, QString(QString::number(std::max(lines(), 100)).size() + 1, '0'));
}

void CodeEditor::react_to_typing(int character)
{
    // With fewer letters, a list would be long, and would take the Enter that ends a line such as "do".
    static const QRegularExpression worth_asking(R"(((?<!\w)[A-Za-z_]\w{2,}|[A-Za-z_)\]]\w*(\.|->|::)\w*)$)");
    if (holds_c())
        indent_typed_line(*this, character);
    if (holds_c() && !is_typing_code(*this))
        cancelList();
    else if (character == '(')
        show_call_tip();
    else if (character == ')')
        SendScintilla(SCI_CALLTIPCANCEL);
    else if (!worth_asking.match(line_before_cursor()).hasMatch())
        offer_known_words();
    else if (!insight_->is_running() || !isListActive())
        offer_completions();
    else
        insight_->complete();
}

void CodeEditor::show_call_tip()
{
    static const QRegularExpression call(R"((\w+)\($)");
    const QString name = call.match(line_before_cursor()).captured(1);
    if (const QString tip = language_ == Language::python ? python_call_tip(name) : call_tip(name);
        !tip.isEmpty())
        SendScintilla(SCI_CALLTIPSHOW,
                      static_cast<uintptr_t>(SendScintilla(SCI_GETCURRENTPOS) - name.size() - 1),
                      tip.toUtf8().constData());
    else
        insight_->show_signature();
}

QString CodeEditor::line_before_cursor() const
{
    int line = 0;
    int index = 0;
    getCursorPosition(&line, &index);
    return text(positionFromLineIndex(line, 0), static_cast<int>(SendScintilla(SCI_GETCURRENTPOS)));
}

} // namespace danbi::studio
