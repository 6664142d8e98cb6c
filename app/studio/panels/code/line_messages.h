// The errors and warnings that a code editor shows under its lines: those of the last run, and those that
// clangd finds as the user types.
#pragma once

#include "app/services/launch/diagnostics.h"

#include <QObject>

class QsciScintilla;

namespace danbi::studio {

struct TypingFault {
    int start = 0, end = 0; // These are positions in the editor.
    bool is_error = true;
    QString text;
};

class LineMessages : public QObject {
public:
    explicit LineMessages(QsciScintilla &editor);

    // Each of these follows its line, until that line is edited.
    void set_from_run(const std::vector<launch::Diagnostic> &diagnostics);
    // The line that is being typed only gets them underlined, so that the text below it keeps still.
    void set_from_typing(const std::vector<TypingFault> &faults);

    QString text_at_line(int line) const;

private:
    struct Message {
        int line = 0; // It counts from 0.
        bool is_error = true;
        bool is_from_run = true;
        QString text;
    };

    void follow_edit(int position, int lines_added);
    void show();

    QsciScintilla &editor_;
    std::vector<Message> messages_;
    int typing_line_ = -1;
};

} // namespace danbi::studio
