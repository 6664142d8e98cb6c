// `danbi_overlay_run GRAPH HOME` runs a graph in the whole window, off screen, with its live overlay. Like a
// peer, it prints the graph's output, and "seconds N" to standard error.
#include "tests/app/studio/driver/studio_driver.h"

#include "app/studio/controllers/run_controller.h"

#include <QApplication>
#include <QEventLoop>

#include <cstdio>

int main(int argc, char **argv)
{
    using danbi::studio::RunSession;
    if (argc != 3)
        return 2;
    danbi::test::isolate_editor(argv[2]);
    const QApplication application(argc, argv);
    danbi::test::StudioDriver editor;
    editor.open(argv[1]);

    QEventLoop loop;
    const RunSession *session = &editor.controllers().runs.session();
    QObject::connect(session, &RunSession::received, &loop, [](const danbi::launch::Message &message) {
        if (const auto *end = std::get_if<danbi::launch::End>(&message))
            std::fprintf(stderr, "seconds %s\n", qPrintable(QString::number(end->stats.seconds, 'f', 9)));
    });
    QObject::connect(session, &RunSession::wrote, &loop,
                     [](RunSession::Channel channel, const danbi::studio::OutputBuffer::Piece &piece) {
                         if (channel == RunSession::Channel::output)
                             std::fputs(qPrintable(piece.text), stdout);
                     });
    QObject::connect(
        session, &RunSession::ended, &loop,
        [&](RunSession::Outcome outcome) { loop.exit(outcome == RunSession::Outcome::finished ? 0 : 1); },
        Qt::QueuedConnection);
    editor.press("F5");
    return session->state() == RunSession::State::idle ? 1 : loop.exec();
}
