// An installed example is shared, often read-only, and replaced by the next version, so edits belong in a
// copy.
#pragma once

#include <QString>

class QWidget;

namespace danbi::studio {

// False for the examples of a checkout, which are edited in place.
bool is_installed_example(const QString &file);

// Asks, and copies the example's folder if the user agrees. Gives the file to open in place of `file`, which
// is empty if they cancel or the copy fails.
QString offer_copy_of_example(QWidget *parent, const QString &file);

} // namespace danbi::studio
