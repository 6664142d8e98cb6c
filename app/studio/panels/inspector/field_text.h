// Values of the graph file as people type them into a field: no quotes around text, no brackets around a
// list.
#pragma once

#include "graphs/model/graph.h"

#include <QString>

namespace danbi::studio {

enum class Expect {
    anything,
    literal, // The value decides its type, so 2.4M is a float as 2.4 is.
    real,    // A whole number is a float too.
    size,    // K, M and G count bytes, and stay as they are typed.
    text,
    list,
    words, // a list of strings, which need no quotes
};

// Spells a number as the file does: 2k is 2000, and 0,5 a half where the desktop writes it so. Any other text
// comes back as it is.
QString as_plain_number(const QString &text);

// Takes the field's own unit from behind a number: "10 ms" in seconds is "10 m".
QString without_unit(const QString &text, const QString &unit);

// What a field for a parameter of this declared type expects.
Expect expected_for(const std::string &parameter_type);

// None for an empty field. What is no TOML is kept as a string, for the validator to judge.
graphs::Value parse_field(const QString &text, Expect expect);

// What is typed for one of the graph's parameters, as the VALUE of --param.
QString override_text(const QString &text, const graphs::Param &parameter);

// The shortest text that parse_field reads back as `value`.
QString field_text(const graphs::Value &value, Expect expect);

} // namespace danbi::studio
