// Syntax highlighting for the code editor, in the colours of the theme.
#pragma once

class QObject;
class QsciLexer;
class QsciScintilla;

namespace danbi::studio {

struct Theme;

// Scintilla's numbers for messages about lines: marks in the margin, and styles and indicators that no lexer
// uses.
inline constexpr int error_mark = 1;
inline constexpr int warning_mark = 0;
inline constexpr int error_style = 200;
inline constexpr int warning_style = 201;
inline constexpr int error_underline = 8;
inline constexpr int warning_underline = 9;

QsciLexer *make_c_lexer(QObject *parent, bool is_cpp);
QsciLexer *make_python_lexer(QObject *parent);
QsciLexer *make_toml_lexer(QObject *parent);

void color_editor(QsciScintilla &editor, Theme theme);

} // namespace danbi::studio
