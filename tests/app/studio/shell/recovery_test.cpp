// A killed editor loses no work and leaves no run behind.
#include "tests/app/studio/shell/studio_test.h"

#include "app/studio/panels/code/code_editor.h"

#include <QDirIterator>
#include <QProcess>

namespace danbi::test {
namespace {

using studio::qt_path;

bool has_autosaved(const std::string &text)
{
    QDirIterator files(qt_path(editor_home() / "data"), {"*.cbor"}, QDir::Files,
                       QDirIterator::Subdirectories);
    while (files.hasNext())
        if (QFile file(files.next()); file.open(QIODevice::ReadOnly) && file.readAll().contains(text.c_str()))
            return true;
    return false;
}

// A zombie has no executable, and waits only for whoever adopted it.
bool is_alive(const QByteArray &process_id)
{
    return QFileInfo::exists("/proc/" + process_id + "/exe");
}

class Recovering : public StudioTest {
protected:
    void SetUp() override
    {
        open_chain("for (volatile int i = 0;;) (void)i;"); // a run that only a kill can end
        press("Ctrl+W");
        doomed.start(DOOMED_EDITOR, {qt_path(editor_home().path()), qt_path(folder / "chain.danbi")});
        wait_until([&] { return doomed.canReadLine() || doomed.state() == QProcess::NotRunning; });
        run_id = doomed.readLine().trimmed();
        ASSERT_TRUE(!run_id.isEmpty() && is_alive(run_id)) << doomed.readAllStandardError().toStdString();
        wait_until([] { return has_autosaved("unsaved graph"); });
    }

    void kill_editor()
    {
        doomed.kill();
        wait_until([&] { return doomed.state() == QProcess::NotRunning; });
    }

    QProcess doomed;
    QByteArray run_id;
};

TEST_F(Recovering, WorkComesBackAfterAKillAndTheRunDoesNot)
{
    controllers().recovery.restore();
    EXPECT_TRUE(workspace().pages().isEmpty()) << "a living editor keeps its work";

    kill_editor();
    wait_until([&] { return !is_alive(run_id); });
    controllers().recovery.restore();
    ASSERT_EQ(workspace().pages().size(), 3);
    EXPECT_TRUE(std::ranges::all_of(workspace().pages(), &studio::Page::is_modified));
    EXPECT_EQ(graph().name, "unsaved graph");
    press("Ctrl+PgUp");
    EXPECT_TRUE(editor().text().startsWith("// unsaved code\n#include"));
    EXPECT_EQ(kernel("middle").label, "unsaved label");
    EXPECT_EQ(folder.read("chain.danbi"), chain_graph());

    press("Ctrl+S");
    wait_until([] { return !has_autosaved("unsaved code"); });
}

TEST_F(Recovering, AutosavesAndSettingsAreForTheirOwnerAlone)
{
    namespace fs = std::filesystem;
    const auto others_rights = [](const fs::path &path) {
        return fs::status(path).permissions() & ~fs::perms::owner_all;
    };
    const fs::path data = editor_home() / "data/danbi";
    for (const fs::path &path : {data, data / "danbi-studio/recovery", editor_home() / "config/danbi"})
        EXPECT_EQ(others_rights(path), fs::perms::none) << path;

    kill_editor();
    fs::permissions(data, fs::perms::all);
    controllers().recovery.restore();
    EXPECT_EQ(others_rights(data), fs::perms::none);
    int autosaves = 0;
    for (const fs::path &path : fs::recursive_directory_iterator(data)) {
        if (path.extension() == ".cbor") {
            ++autosaves;
            EXPECT_EQ(others_rights(path) | others_rights(path.parent_path()), fs::perms::none) << path;
        }
    }
    EXPECT_GT(autosaves, 0);
}

TEST_F(Recovering, AFileThatChangedMeanwhileIsAConflict)
{
    kill_editor();
    folder.write("chain.danbi", chain_graph("firings = 7"));
    controllers().recovery.restore();
    open(folder / "chain.danbi");
    EXPECT_EQ(kernel("middle").label, "unsaved label");
    EXPECT_TRUE(page().is_in_conflict());
}

} // namespace
} // namespace danbi::test
