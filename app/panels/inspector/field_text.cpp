// Converts between values and the text of a field.
#include "app/panels/inspector/field_text.h"

#include "graphs/file/reader.h"
#include "graphs/file/writer.h"

#include <QLocale>
#include <QRegularExpression>

namespace danbi::studio {

QString with_decimal_point(QString text)
{
    static const QRegularExpression number(R"(^[-+]?\d+,\d+([eE][-+]?\d+)?$)");
    return QLocale().decimalPoint() == "," && number.match(text).hasMatch() ? text.replace(',', '.') : text;
}

Expect expected_for(const std::string &parameter_type)
{
    if (parameter_type == "string")
        return Expect::text;
    return parameter_type.ends_with("[]") ? Expect::list : Expect::anything;
}

graphs::Value parse_field(const QString &text, Expect expect)
{
    if (text.isEmpty())
        return {};
    const std::string typed = with_decimal_point(text.trimmed()).toStdString();
    const std::optional<graphs::Value> value = graphs::read_value(typed);
    if (value && value->is_string())
        return *value;
    if (expect == Expect::list && !(value && value->is_array()))
        return graphs::read_value('[' + typed + ']').value_or(text.toStdString());
    if (value && expect != Expect::text && value->kind() != graphs::Value::Kind::date)
        return *value;
    return text.toStdString();
}

QString field_text(const graphs::Value &value, Expect expect)
{
    const QString written = QString::fromStdString(graphs::write_value(value));
    QString bare;
    if (value.is_string())
        bare = QString::fromStdString(value.string());
    else if (value.is_array())
        bare = written.mid(1, written.size() - 2).trimmed();
    return !bare.contains('\n') && parse_field(bare, expect) == value ? bare : written;
}

} // namespace danbi::studio
