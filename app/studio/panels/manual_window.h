// The manual, in a window beside the editor. It shows the Markdown files that are installed, and needs no
// browser.
#pragma once

#include <QString>

class QWidget;

namespace danbi::studio {

// `page` is such as "docs/tutorial.md" or "docs/library/dsp.md#dspfir". Each editor's window has one manual.
void show_manual(QWidget *parent, const QString &page = "README.md");

inline constexpr auto tutorial_page = "docs/tutorial.md";

} // namespace danbi::studio
