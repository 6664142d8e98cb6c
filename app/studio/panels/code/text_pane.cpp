// Stacks the two.
#include "app/studio/panels/code/text_pane.h"

#include <QVBoxLayout>

namespace danbi::studio {

TextPane::TextPane(CodeEditor::Language language)
    : editor_(new CodeEditor(language)), find_bar_(new FindBar(*editor_))
{
    auto *layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(editor_, 1);
    layout->addWidget(find_bar_);
    setFocusProxy(editor_);
}

} // namespace danbi::studio
