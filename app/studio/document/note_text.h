// The notes of a pack's manifest, which are wrapped to fit that file and have `code` between backticks.
#pragma once

#include <QStringList>

#include <string_view>

namespace danbi::studio {

// One line for the summary, and one for each paragraph after it.
QString unwrapped_note(std::string_view note);

// Prose and code by turns, without the backticks. The first is prose.
QStringList split_at_code(const QString &note);

// Unwrapped and without backticks, for where there is only one font.
QString plain_note(std::string_view note);

} // namespace danbi::studio
