// danbi-studio: reads the command line, and opens a window or draws a picture.
#include "app/studio/controllers/controllers.h"
#include "app/studio/files/draw_command.h"
#include "app/studio/panels/look/desktop_portal.h"
#include "app/studio/shell/main_window.h"
#include "app/studio/workspace/open_tabs.h"

#include <QApplication>
#include <QCommandLineParser>

#include <clocale>
#include <cstdio>

namespace {

using namespace danbi::studio;

constexpr int bad_input = 2;

int refuse(const QString &message)
{
    std::fprintf(stderr, "danbi-studio: %s\n", qUtf8Printable(message));
    return bad_input;
}

bool has_display()
{
    return !(qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
             qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"));
}

// Decided before Qt starts, since Qt aborts if it wants a display and finds none.
bool wants_a_window(int argc, char **argv)
{
    const QStringList windowless{"--draw", "-h", "--help", "--help-all", "-v", "--version"};
    return std::none_of(argv + 1, argv + argc,
                        [&](const char *argument) { return windowless.contains(argument); });
}

int edit(const QStringList &files, const QString &socket)
{
    const DesktopPortal portal;
    Controllers &controllers = MainWindow::open_window()->controllers();
    if (socket.isEmpty())
        restore_tabs(controllers.workspace, files);
    for (const QString &file : files)
        controllers.workspace.open_chosen(file);
    controllers.recovery.restore();
    if (const QString failure = socket.isEmpty() ? "" : controllers.debugging.attach(socket);
        !failure.isEmpty())
        return refuse(failure);
    return QApplication::exec();
}

} // namespace

int main(int argc, char **argv)
{
    const bool on_screen = wants_a_window(argc, argv) && has_display();
    if (!on_screen) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qunsetenv("QT_QPA_PLATFORMTHEME");
    }
    const QApplication application(argc, argv);
    std::setlocale(LC_NUMERIC, "C"); // Qt has just taken the user's, and no file may depend on it
    QApplication::setOrganizationName("danbi");
    QApplication::setApplicationName("danbi-studio");
    QApplication::setApplicationDisplayName("DANBI Studio");
    QApplication::setDesktopFileName("danbi-studio");
    QApplication::setApplicationVersion(DANBI_VERSION);

    QCommandLineParser parser;
    parser.setApplicationDescription("Draw a stream program, run it, and watch it live.");
    parser.addPositionalArgument("GRAPH", "The graphs or kernel files to open.", "[GRAPH...]");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOptions({
        {"attach", "Watch and step the run that listens there.", "SOCKET"},
        {"draw", "Draw GRAPH into a file, with no window, and exit."},
        {{"o", "output"}, "With --draw: the SVG, PNG or PDF file.", "FILE"},
        {"stats", "With --draw: show these statistics as a heatmap.", "FILE"},
        {"theme", "With --draw: light or dark.", "NAME", "light"},
    });
    if (!parser.parse(QApplication::arguments()))
        return refuse(parser.errorText());
    parser.process(application);

    const QStringList files = parser.positionalArguments();
    if (parser.isSet("draw")) {
        const QString failure = draw({files.size() == 1 ? files.front() : QString(), parser.value("output"),
                                      parser.value("stats"), parser.value("theme")});
        return failure.isEmpty() ? 0 : refuse(failure);
    }
    if (parser.isSet("output") || parser.isSet("stats") || parser.isSet("theme"))
        return refuse("-o, --stats and --theme go with --draw");
    if (!on_screen)
        return refuse("there is no display. To run a graph without one, use: danbi run GRAPH");
    return edit(files, parser.value("attach"));
}
