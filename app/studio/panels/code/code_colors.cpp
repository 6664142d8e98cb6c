// Maps the lexers' styles to the theme.
#include "app/studio/panels/code/code_colors.h"

#include "app/studio/canvas/theme.h"
#include "app/studio/panels/code/completion.h"

#include <Qsci/qscilexercpp.h>
#include <Qsci/qscilexerproperties.h>
#include <Qsci/qscilexerpython.h>
#include <Qsci/qsciscintilla.h>

namespace danbi::studio {
namespace {

class KernelLexer : public QsciLexerCPP {
public:
    KernelLexer(QObject *parent, bool is_cpp) : QsciLexerCPP(parent), is_cpp_(is_cpp) {}

    const char *keywords(int set) const override
    {
        static const QByteArray types_and_api = "size_t ssize_t ptrdiff_t int8_t uint8_t int16_t uint16_t "
                                                "int32_t uint32_t int64_t uint64_t NULL " +
                                                api_words().join(' ').toUtf8();
        static const QByteArray cpp_words = QByteArray(QsciLexerCPP::keywords(1)) +
                                            " alignas alignof char8_t char16_t char32_t co_await co_return "
                                            "co_yield concept consteval constexpr constinit decltype final "
                                            "noexcept nullptr override requires "
                                            "static_assert thread_local";
        if (set == 1 && is_cpp_)
            return cpp_words.constData();
        if (set == 1)
            return "_Alignas _Atomic _Complex _Static_assert auto bool break case char const continue "
                   "default do "
                   "double else enum extern false float for goto if inline int long register restrict return "
                   "short signed sizeof static struct switch true typedef union unsigned void volatile while";
        return set == 2 ? types_and_api.constData() : nullptr;
    }

    // The lexer cannot know what the build defines, so it must not grey out #if branches.
    void refreshProperties() override
    {
        QsciLexerCPP::refreshProperties();
        emit propertyChanged("lexer.cpp.track.preprocessor", "0");
    }

private:
    bool is_cpp_;
};

// QScintilla's own keywords are those of Python 2.
class PythonKernelLexer : public QsciLexerPython {
public:
    using QsciLexerPython::QsciLexerPython;

    const char *keywords(int set) const override
    {
        if (set == 1)
            return "False None True and as assert async await break class continue def del elif else except "
                   "finally "
                   "for from global if import in is lambda nonlocal not or pass raise return try while with "
                   "yield";
        return set == 2 ? "DONE OK abs bool bytes complex dict enumerate float int len list max min open "
                          "print range str sum tuple zip"
                        : nullptr;
    }
};

void color_syntax(QsciLexer &lexer, const Theme &theme)
{
    lexer.setDefaultPaper(theme.field);
    lexer.setDefaultColor(theme.text);
    lexer.setDefaultFont(theme.code_font);
    lexer.setPaper(theme.field);
    lexer.setColor(theme.text);
    lexer.setFont(theme.code_font);
    const auto paint = [&lexer](const QColor &color, std::initializer_list<int> styles) {
        for (const int style : styles)
            lexer.setColor(color, style);
    };
    if (qobject_cast<QsciLexerCPP *>(&lexer)) {
        using C = QsciLexerCPP;
        paint(theme.muted_text, {C::Comment, C::CommentLine, C::CommentDoc, C::CommentLineDoc,
                                 C::PreProcessorComment, C::CommentDocKeyword, C::CommentDocKeywordError});
        paint(theme.accent, {C::Keyword});
        paint(theme.buffer, {C::KeywordSet2});
        paint(theme.working, {C::DoubleQuotedString, C::SingleQuotedString, C::RawString, C::UnclosedString});
        paint(theme.warning, {C::Number});
        paint(theme.feedback, {C::PreProcessor});
    } else if (qobject_cast<QsciLexerPython *>(&lexer)) {
        using P = QsciLexerPython;
        paint(theme.muted_text, {P::Comment, P::CommentBlock});
        paint(theme.accent, {P::Keyword});
        paint(theme.buffer, {P::HighlightedIdentifier, P::ClassName, P::FunctionMethodName});
        paint(theme.working, {P::DoubleQuotedString, P::SingleQuotedString, P::TripleDoubleQuotedString,
                              P::TripleSingleQuotedString, P::DoubleQuotedFString, P::SingleQuotedFString,
                              P::TripleDoubleQuotedFString, P::TripleSingleQuotedFString, P::UnclosedString});
        paint(theme.warning, {P::Number});
        paint(theme.feedback, {P::Decorator});
    } else {
        paint(theme.muted_text, {QsciLexerProperties::Comment});
        paint(theme.feedback, {QsciLexerProperties::Section});
        paint(theme.accent, {QsciLexerProperties::Key});
    }
}

void color_message(QsciScintilla &editor, int mark, int style, const QColor &color, const Theme &theme)
{
    editor.setMarkerBackgroundColor(color, mark);
    editor.setMarkerForegroundColor(color, mark);
    editor.SendScintilla(QsciScintilla::SCI_STYLESETFORE, style, color);
    editor.SendScintilla(QsciScintilla::SCI_STYLESETBACK, style, mix(theme.field, color, 0.1));
    editor.SendScintilla(QsciScintilla::SCI_STYLESETFONT, style,
                         theme.code_font.family().toUtf8().constData());
    editor.SendScintilla(QsciScintilla::SCI_STYLESETSIZE, style, theme.code_font.pointSize());
}

} // namespace

QsciLexer *make_c_lexer(QObject *parent, bool is_cpp)
{
    return new KernelLexer(parent, is_cpp);
}

QsciLexer *make_python_lexer(QObject *parent)
{
    return new PythonKernelLexer(parent);
}

QsciLexer *make_toml_lexer(QObject *parent)
{
    return new QsciLexerProperties(parent);
}

void color_editor(QsciScintilla &editor, Theme theme)
{
    // Scintilla takes font sizes in points only.
    theme.code_font.setPointSize(qRound(theme.code_font.pixelSize() * 72.0 / editor.logicalDpiY()));

    color_syntax(*editor.lexer(), theme);
    editor.SendScintilla(QsciScintilla::SCI_STYLESETBACK, QsciScintilla::STYLE_DEFAULT, theme.field);
    editor.setMarginsFont(theme.code_font);
    editor.setMarginsBackgroundColor(theme.field);
    editor.setMarginsForegroundColor(mix(theme.muted_text, theme.field, 0.25));
    editor.setCaretForegroundColor(theme.text);
    editor.setCaretLineBackgroundColor(mix(theme.field, theme.text, 0.04));
    editor.setSelectionBackgroundColor(mix(theme.field, theme.accent, 0.3));
    editor.resetSelectionForegroundColor();
    editor.setMatchedBraceBackgroundColor(theme.button);
    editor.setMatchedBraceForegroundColor(theme.accent);
    editor.setUnmatchedBraceBackgroundColor(theme.field);
    editor.setUnmatchedBraceForegroundColor(theme.text); // it takes the > of -> for a brace
    editor.setCallTipsBackgroundColor(theme.button);
    editor.setCallTipsForegroundColor(theme.text);
    color_message(editor, error_mark, error_style, theme.error, theme);
    color_message(editor, warning_mark, warning_style, theme.warning, theme);
    editor.setIndicatorForegroundColor(theme.error, error_underline);
    editor.setIndicatorForegroundColor(theme.warning, warning_underline);
}

} // namespace danbi::studio
