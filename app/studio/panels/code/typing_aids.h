// The edits that a code editor makes for its user: indenting C, and turning lines into comments.
#pragma once

class QsciScintilla;

namespace danbi::studio {

// Whether the character before the cursor is C, and not part of a comment or a string.
bool is_typing_code(QsciScintilla &editor);

// Indents the cursor's line if `character`, which has just been typed, has started it.
void indent_typed_line(QsciScintilla &editor, int character);

// Takes `mark` from the selected lines if all have it, and else gives it to them. It is one undo step.
void toggle_comments(QsciScintilla &editor, const char *mark);

} // namespace danbi::studio
