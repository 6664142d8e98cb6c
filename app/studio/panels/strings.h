// The graph speaks UTF-8 in std::string and Qt speaks QString. These cross between them.
#pragma once

#include <QFile>
#include <QString>

#include <filesystem>

namespace danbi::studio {

inline QString qt(std::string_view text)
{
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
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
