#include "app/studio/workspace/installed_examples.h"

#include "app/studio/document/strings.h"
#include "app/studio/workspace/prompts.h"
#include "app/studio/workspace/relocation.h"

#include <QDirIterator>
#include <QStandardPaths>

namespace danbi::studio {
namespace {

QDir folder_of_copies()
{
    const QDir documents(QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation));
    return (documents.exists() ? documents : QDir::home()).filePath("danbi-examples");
}

QString unused_path(const QString &wanted)
{
    QString path = wanted;
    for (int number = 2; QFileInfo::exists(path); ++number)
        path = wanted + '-' + QString::number(number);
    return path;
}

QString copy_folder(const QDir &from, const QDir &to)
{
    Relocation relocation;
    for (QDirIterator files(from.path(), QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
        const QString file = files.next();
        relocation.copies[std_path(file)] = std_path(to.filePath(from.relativeFilePath(file)));
    }
    return qt(copy_files(relocation));
}

} // namespace

bool is_installed_example(const QString &file)
{
    const QString folder = QFileInfo(QFileInfo(file).canonicalFilePath()).path();
    return QFileInfo(folder).path().endsWith("/share/danbi/examples");
}

QString offer_copy_of_example(QWidget *parent, const QString &file)
{
    const QFileInfo example(QFileInfo(file).canonicalFilePath());
    const QDir usual = folder_of_copies().filePath(example.dir().dirName());
    const QDir fresh = unused_path(usual.path());
    const QString earlier = usual.filePath(example.fileName());
    const QString open_earlier = QObject::tr("Open &my copy");
    const QString look = QObject::tr("Only &look");

    QStringList answers{QObject::tr("&Edit a copy"), look};
    QString detail = QObject::tr("An installed example can be run, but not changed. The copy goes to %1.")
                         .arg(fresh.path());
    if (QFileInfo::exists(earlier)) {
        answers = {open_earlier, QObject::tr("Make a &new copy"), look};
        detail = QObject::tr("You have one in %1. A new one goes to %2.").arg(usual.path(), fresh.path());
    }
    const QString answer = answers.value(
        ask(parent, QObject::tr("Edit a copy of %1?").arg(example.completeBaseName()), detail, answers));
    if (answer.isEmpty())
        return {};
    if (answer == look || answer == open_earlier)
        return answer == look ? file : earlier;
    if (const QString failure = copy_folder(example.dir(), fresh); !failure.isEmpty()) {
        show_failure(parent, failure);
        return {};
    }
    return fresh.filePath(example.fileName());
}

} // namespace danbi::studio
