// Converts between values and the text of a field.
#include "app/studio/panels/inspector/field_text.h"

#include "app/studio/panels/inspector/typed_numbers.h"
#include "graphs/analysis/override.h"
#include "graphs/file/reader.h"
#include "graphs/file/writer.h"

#include <QRegularExpression>

namespace danbi::studio {

QString as_plain_number(const QString &text)
{
    const QString respelled = without_metric_prefixes(with_decimal_points(text));
    bool is_number = false;
    respelled.toDouble(&is_number);
    return is_number ? respelled : text;
}

QString without_unit(const QString &text, const QString &unit)
{
    static const QRegularExpression number(R"(^[-+.\d])");
    const QString bare = text.trimmed();
    const bool has_unit = !unit.isEmpty() && bare.endsWith(unit) && bare.contains(number);
    return has_unit ? bare.chopped(unit.size()).trimmed() : text;
}

Expect expected_for(const std::string &parameter_type)
{
    if (parameter_type == "string")
        return Expect::text;
    if (parameter_type.empty())
        return Expect::literal;
    return parameter_type.ends_with("[]") ? Expect::list : Expect::anything;
}

graphs::Value parse_field(const QString &text, Expect expect)
{
    if (text.isEmpty())
        return {};
    if (expect == Expect::real) {
        graphs::Value value = parse_field(text, Expect::literal);
        return value.is_integer() ? value.real() : std::move(value);
    }
    QString bare = text.trimmed();
    if (expect == Expect::words && !bare.contains(QRegularExpression(R"(["'\[])"))) {
        std::vector<graphs::Value> words;
        for (const QString &word : bare.split(',', Qt::SkipEmptyParts))
            words.emplace_back(word.trimmed().toStdString());
        return graphs::Value::array(std::move(words));
    }
    if (expect == Expect::words)
        return graphs::read_value((bare.startsWith('[') ? bare : '[' + bare + ']').toStdString())
            .value_or(text.toStdString());
    const bool is_arithmetic = expect != Expect::text && bare.startsWith("$(");
    if (const QString pointed = with_decimal_points(bare),
        plain = without_metric_prefixes(pointed, is_arithmetic || expect == Expect::literal);
        plain != pointed && expect != Expect::text && expect != Expect::size)
        bare = plain;
    if (is_arithmetic)
        return with_decimal_points(bare).toStdString();
    const bool is_list = expect == Expect::list || bare.startsWith('[');
    const std::string with_points = with_decimal_points(bare).toStdString();
    std::string fault;
    const graphs::Value pasted = is_list ? graphs::parse_pasted_array(with_points, fault) : graphs::Value();
    // What is no array of numbers gets no commas, which would hide a decimal comma. Records have braces.
    const bool gets_commas = pasted.is_array() || (is_list && bare.contains('{'));
    const std::string typed = gets_commas ? as_comma_list(bare).toStdString() : with_points;
    const std::optional<graphs::Value> value = graphs::read_value(typed);
    if (value && value->is_string())
        return *value;
    // TOML comes first, since it keeps the nesting of records and complex items.
    graphs::Value otherwise = pasted.is_array() && expect != Expect::text ? pasted : text.toStdString();
    if (expect == Expect::list && !(value && value->is_array()))
        return graphs::read_value('[' + typed + ']').value_or(otherwise);
    if (value && expect != Expect::text && value->kind() != graphs::Value::Kind::date)
        return *value;
    return otherwise;
}

QString override_text(const QString &text, const graphs::Param &parameter)
{
    if (parameter.type.ends_with("[]") || parameter.value.is_array())
        return without_metric_prefixes(with_decimal_points(text));
    const bool is_text = parameter.type.empty() ? parameter.value.is_string() : parameter.type == "string";
    return is_text ? text : as_plain_number(text);
}

QString field_text(const graphs::Value &value, Expect expect)
{
    const QString written = QString::fromStdString(graphs::write_value(value));
    QString bare;
    if (value.is_string())
        bare = QString::fromStdString(value.string());
    else if (value.is_array())
        bare = written.mid(1, written.size() - 2).trimmed();
    if (const QString unquoted = QString(bare).remove('"');
        expect == Expect::words && parse_field(unquoted, expect) == value)
        return unquoted;
    return !bare.contains('\n') && parse_field(bare, expect) == value ? bare : written;
}

} // namespace danbi::studio
