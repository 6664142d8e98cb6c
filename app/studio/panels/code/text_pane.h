// A code editor with its find bar.
#pragma once

#include "app/studio/panels/code/code_editor.h"
#include "app/studio/panels/code/find_bar.h"

namespace danbi::studio {

class TextPane : public QWidget {
public:
    explicit TextPane(CodeEditor::Language language);

    CodeEditor &editor() const { return *editor_; }
    FindBar &find_bar() const { return *find_bar_; }

private:
    CodeEditor *editor_;
    FindBar *find_bar_;
};

} // namespace danbi::studio
