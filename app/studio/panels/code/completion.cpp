// Reads the API from the header that kernels are compiled with, so that the two cannot drift apart.
#include "app/studio/panels/code/completion.h"

#include "app/services/launch/resources.h"

#include <QFile>
#include <QMap>
#include <QRegularExpression>

namespace danbi::studio {
namespace {

// From each public name to its call tip.
QMap<QString, QString> read_api()
{
    QFile header(launch::resources().runtime_include / "danbi/kernel.h");
    if (!header.open(QIODevice::ReadOnly))
        return {};
    const QRegularExpression call(R"(^#define ((danbi_\w+)\([^)]*\)))");
    const QRegularExpression name(R"(^(?:    (?=DANBI_\w+,)|\} )(\w+)[,;])");
    QMap<QString, QString> api;
    QString comment;
    for (const QString &line : QString::fromUtf8(header.readAll()).split('\n')) {
        if (line.isEmpty())
            comment.clear();
        else if (line.startsWith("// "))
            comment += '\n' + line.mid(3);
        else if (const auto macro = call.match(line); macro.hasMatch())
            api[macro.captured(2)] = macro.captured(1) + comment;
        else if (const auto word = name.match(line); word.hasMatch())
            api[word.captured(1)] = QString();
    }
    return api;
}

const QMap<QString, QString> &api()
{
    static const QMap<QString, QString> names = read_api();
    return names;
}

} // namespace

Completions complete(const QString &before, const QStringList &fields)
{
    constexpr int shortest_api_prefix = 3;
    static const QRegularExpression field(R"(\bk->((?:\w+\.)*)(\w*)$)");
    static const QRegularExpression word(R"((?<![\w.>])\w+$)");

    Completions result;
    if (const auto access = field.match(before); access.hasMatch()) {
        result.typed = access.capturedLength(2);
        for (const QString &candidate : fields)
            if (candidate.startsWith(access.captured(1) + access.captured(2)))
                result.words << candidate.mid(access.capturedLength(1)).section('.', 0, 0);
    } else if (const QString prefix = word.match(before).captured(); prefix.size() >= shortest_api_prefix) {
        result.typed = prefix.size();
        for (const QString &candidate : api_words())
            if (candidate.startsWith(prefix))
                result.words << candidate;
    }
    return tidied(result);
}

Completions tidied(Completions found)
{
    found.words.sort();
    found.words.removeDuplicates();
    // A word that is already whole needs no list, which would swallow the next Enter.
    if (found.words.size() == 1 && found.words.front().size() == found.typed)
        found.words.clear();
    return found;
}

QString call_tip(const QString &name)
{
    return api().value(name);
}

const QStringList &api_words()
{
    static const QStringList words = api().keys();
    return words;
}

} // namespace danbi::studio
