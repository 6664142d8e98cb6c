// Access to values, and their equality.
#include "graphs/model/value.h"

#include <cmath>

namespace danbi::graphs {

namespace {

template <class T>
const T &nothing()
{
    static const T empty;
    return empty;
}

template <class T, class Data>
const T &shared(const Data &data)
{
    const auto *pointer = std::get_if<std::shared_ptr<const T>>(&data);
    return pointer && *pointer ? **pointer : nothing<T>();
}

} // namespace

Value Value::array(std::vector<Value> items)
{
    Value value;
    value.data_ = std::make_shared<const std::vector<Value>>(std::move(items));
    return value;
}

Value Value::table(std::vector<Entry> entries)
{
    Value value;
    value.data_ = std::make_shared<const std::vector<Entry>>(std::move(entries));
    return value;
}

Value Value::date(std::string text)
{
    Value value;
    value.data_ = Date{std::move(text)};
    return value;
}

bool Value::boolean() const
{
    return is_bool() && std::get<bool>(data_);
}

std::int64_t Value::integer() const
{
    return is_integer() ? std::get<std::int64_t>(data_) : 0;
}

double Value::real() const
{
    return is_real() ? std::get<double>(data_) : static_cast<double>(integer());
}

const std::string &Value::string() const
{
    if (const auto *date = std::get_if<Date>(&data_))
        return date->text;
    return is_string() ? std::get<std::string>(data_) : nothing<std::string>();
}

const std::vector<Value> &Value::items() const
{
    return shared<std::vector<Value>>(data_);
}

const std::vector<Entry> &Value::entries() const
{
    return shared<std::vector<Entry>>(data_);
}

const Value &Value::operator[](std::string_view key) const
{
    for (const Entry &entry : entries())
        if (entry.key == key)
            return entry.value;
    return nothing<Value>();
}

const Spelling &Value::spelling() const
{
    return spelling_ ? *spelling_ : nothing<Spelling>();
}

Value Value::spelled(Spelling spelling) const
{
    Value copy = *this;
    copy.spelling_ = std::make_shared<const Spelling>(std::move(spelling));
    return copy;
}

bool Value::operator==(const Value &other) const
{
    if (kind() != other.kind())
        return false;
    switch (kind()) {
    case Kind::none:
        return true;
    case Kind::boolean:
        return boolean() == other.boolean();
    case Kind::integer:
        return integer() == other.integer();
    case Kind::real:
        if (std::isnan(real()))
            return std::isnan(other.real());
        return real() == other.real() && std::signbit(real()) == std::signbit(other.real());
    case Kind::string:
    case Kind::date:
        return string() == other.string();
    case Kind::array:
        return &items() == &other.items() || items() == other.items();
    case Kind::table:
        return &entries() == &other.entries() || entries() == other.entries();
    }
    return false;
}

std::string describe(Value::Kind kind)
{
    static constexpr const char *names[] = {"nothing",  "a boolean", "an integer", "a float",
                                            "a string", "a date",    "an array",   "a table"};
    return names[static_cast<std::size_t>(kind)];
}

} // namespace danbi::graphs
