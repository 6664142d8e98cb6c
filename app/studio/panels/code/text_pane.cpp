// Stacks the two.
#include "app/studio/panels/code/text_pane.h"

#include "app/studio/panels/widgets/labels.h"

namespace danbi::studio {

TextPane::TextPane(CodeEditor::Language language)
    : editor_(new CodeEditor(language)), find_bar_(new FindBar(*editor_))
{
    vbox(this, {{editor_, 1}, find_bar_}, {}, 0);
    setFocusProxy(editor_);
}

} // namespace danbi::studio
