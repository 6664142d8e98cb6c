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

// In Python, `fields` are such as "inputs.in" and "params.window", with "first" for a block kernel.
Completions complete_python(const QString &before, const QStringList &fields);

// Sorts the words, and drops those that would only be in the way.
Completions tidied(Completions found);

// The signature and the comment of an API call, or nothing.
QString call_tip(const QString &name);
QString python_call_tip(const QString &name);

// The calls, constants and types of <danbi/kernel.h>.
const QStringList &api_words();

} // namespace danbi::studio
