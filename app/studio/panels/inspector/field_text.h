// Values of the graph file as people type them into a field: no quotes around text, no brackets around a
// list.
#pragma once

#include "graphs/model/graph.h"

#include <QString>

namespace danbi::studio {

enum class Expect { anything, text, list };

// 0,5 is a half where the desktop writes it so. Any other text comes back as it is.
QString with_decimal_point(const QString &text);

// What a field for a parameter of this declared type expects.
Expect expected_for(const std::string &parameter_type);

// None for an empty field. What is no TOML is kept as a string, for the validator to judge.
graphs::Value parse_field(const QString &text, Expect expect);

// What is typed for one of the graph's parameters, as the VALUE of --param.
QString override_text(const QString &text, const graphs::Param &parameter);

// The shortest text that parse_field reads back as `value`.
QString field_text(const graphs::Value &value, Expect expect);

} // namespace danbi::studio
