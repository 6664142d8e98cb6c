// An editor for recovery_test.cpp to kill. Arguments: its home folder and a graph. It starts a run, leaves
// unsaved work in three tabs, prints the run's process id, and waits.
#include "tests/app/studio/driver/studio_driver.h"

#include <QApplication>

#include <cstdio>

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    danbi::test::isolate_editor(argv[1]);
    const QApplication application(argc, argv);
    danbi::test::StudioDriver editor;
    editor.open(argv[2]);
    editor.run_until_it_is_live();
    editor.select("middle");
    editor.fill("Label", "unsaved label");
    editor.click("Open the code");
    editor.type("// unsaved code\n");
    editor.press("Ctrl+N");
    editor.fill("Program name", "unsaved graph");
    std::printf("%lld\n", editor.controllers().runs.session().process_id());
    std::fflush(stdout);
    return QApplication::exec();
}
