// Reads the API from the modules that run Python kernels, so that the two cannot drift apart.
#include "app/studio/panels/code/completion.h"

#include "app/services/launch/resources.h"

#include <QFile>
#include <QMap>
#include <QRegularExpression>

namespace danbi::studio {
namespace {

// From each public method that has a docstring to its call tip.
QMap<QString, QString> read_python_api(const char *module)
{
    QFile file(launch::resources().runtime_source / "python/danbi_kernel" / module);
    if (!file.open(QIODevice::ReadOnly))
        return {};
    const QRegularExpression method(
        R"re(    def ([a-z]\w*)\(\s*self,?\s*([^)]*)\) -> [^\n]*:\n\s+"""([^\n]*)""")re");
    QMap<QString, QString> tips;
    for (const QRegularExpressionMatch &match : method.globalMatch(QString::fromUtf8(file.readAll())))
        tips[match.captured(1)] =
            match.captured(1) + '(' + match.captured(2).simplified() + ")\n" + match.captured(3);
    return tips;
}

const QMap<QString, QString> &python_kernel_api()
{
    static const QMap<QString, QString> tips = read_python_api("kernel.py");
    return tips;
}

const QMap<QString, QString> &python_port_api()
{
    static const QMap<QString, QString> tips = read_python_api("ports.py");
    return tips;
}

} // namespace

Completions complete_python(const QString &before, const QStringList &fields)
{
    static const QRegularExpression of_kernel(R"((?<![\w.])k\.(\w*)$)");
    static const QRegularExpression of_port(R"(\bk\.(?:in|out)puts\[[^\]]+\]\.(\w*)$)");
    static const QRegularExpression key(R"(\bk\.(\w+)\[["'](\w*)$)");

    QString typed;
    QStringList candidates;
    if (const auto member = of_kernel.match(before); member.hasMatch()) {
        typed = member.captured(1);
        candidates =
            python_kernel_api().keys() + QStringList{"DONE", "first", "inputs", "outputs", "params", "state"};
    } else if (const auto method = of_port.match(before); method.hasMatch() && !fields.contains("first")) {
        typed = method.captured(1);
        candidates = python_port_api().keys();
    } else if (const auto name = key.match(before); name.hasMatch()) {
        typed = name.captured(2);
        for (const QString &field : fields)
            if (field.startsWith(name.captured(1) + '.'))
                candidates << field.section('.', 1, 1);
    }
    candidates.removeIf([&](const QString &word) { return !word.startsWith(typed); });
    return tidied({typed.size(), candidates});
}

QString python_call_tip(const QString &name)
{
    return python_kernel_api().value(name, python_port_api().value(name));
}

} // namespace danbi::studio
