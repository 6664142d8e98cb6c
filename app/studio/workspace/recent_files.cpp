// Reads and writes the list at each use, so that several editors add to one list.
#include "app/studio/workspace/recent_files.h"

#include <QFile>
#include <QSettings>

namespace danbi::studio {
namespace {

constexpr auto key = "recent_files";
constexpr int most_files = 10;

} // namespace

QStringList recent_files()
{
    QStringList files = QSettings().value(key).toStringList();
    files.removeIf([](const QString &file) { return !QFile::exists(file); });
    return files;
}

void note_recent_file(const QString &path)
{
    QStringList files = recent_files();
    files.removeAll(path);
    files.prepend(path);
    QSettings().setValue(key, files.mid(0, most_files));
}

} // namespace danbi::studio
