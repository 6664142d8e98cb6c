// What the code editor offers while the user types: the kernel API, and the fields of this file's kernels.
#pragma once

#include <QStringList>

namespace danbi::studio {

struct Completions {
    qsizetype typed = 0; // how much of the word is there already
    QStringList words;   // sorted
};

// `before` is the line up to the cursor. `fields` are what may follow `k->`, such as "params.window".
Completions complete(const QString &before, const QStringList &fields);

// The signature and the comment of an API call, or nothing.
QString call_tip(const QString &name);

// The calls, constants and types of <danbi/kernel.h>.
const QStringList &api_words();

} // namespace danbi::studio
