// The graph speaks UTF-8 in std::string and Qt speaks QString. These cross between them.
#pragma once

#include <QFile>
#include <QStringList>

#include <filesystem>
#include <functional>

namespace danbi::studio {

inline QString qt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

// `name` gives the text of each element.
template <class Name = std::identity>
QStringList qt_list(const auto &elements, Name name = {})
{
    QStringList list;
    for (const auto &element : elements)
        list << qt(std::invoke(name, element));
    return list;
}

inline QString qt_path(const std::filesystem::path &path)
{
    return QFile::decodeName(path.c_str());
}

inline std::filesystem::path std_path(const QString &path)
{
    return QFile::encodeName(path).toStdString();
}

} // namespace danbi::studio
