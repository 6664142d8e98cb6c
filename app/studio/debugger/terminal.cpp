#include "app/studio/debugger/terminal.h"

#include "app/studio/document/strings.h"

#include <QFileInfo>
#include <QProcess>
#include <QStandardPaths>

namespace danbi::studio {
namespace {

// Each with the flag after which it takes a command word by word. The desktop's own choices come first.
const QList<QStringList> &known_terminals()
{
    static const QList<QStringList> all{{"xdg-terminal-exec"},
                                        {"x-terminal-emulator", "-e"},
                                        {"gnome-terminal", "--"},
                                        {"ptyxis", "--"},
                                        {"konsole", "-e"},
                                        {"xfce4-terminal", "-x"},
                                        {"mate-terminal", "-x"},
                                        {"alacritty", "-e"},
                                        {"kitty"},
                                        {"foot"},
                                        {"xterm", "-e"}};
    return all;
}

QList<QStringList> candidates()
{
    QStringList chosen = QProcess::splitCommand(qEnvironmentVariable("TERMINAL"));
    if (chosen.isEmpty())
        return known_terminals();
    const auto known = std::ranges::find_if(known_terminals(), [&](const QStringList &terminal) {
        return terminal.front() == QFileInfo(chosen.front()).fileName();
    });
    if (chosen.size() == 1)
        chosen << (known == known_terminals().end() ? QStringList{"-e"} : known->mid(1));
    return {chosen};
}

} // namespace

QString open_in_terminal(const launch::CommandLine &command)
{
    if (QStandardPaths::findExecutable(qt(command.front())).isEmpty())
        return QProcess::tr("%1 is not installed.").arg(qt(command.front()));
    for (QStringList words : candidates()) {
        const QString terminal = QStandardPaths::findExecutable(words.takeFirst());
        if (!terminal.isEmpty() && QProcess::startDetached(terminal, words + qt_list(command)))
            return {};
    }
    return QProcess::tr("No terminal emulator was found; the variable TERMINAL can name one.");
}

} // namespace danbi::studio
