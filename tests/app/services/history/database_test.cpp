// Migrations, with schemas made up for the purpose.
#include "app/services/history/database.h"
#include "tests/support/temp_folder.h"

#include <gmock/gmock.h>

namespace danbi::history {
namespace {

class Migration : public ::testing::Test {
protected:
    Database open() const { return {folder / "what? 100% #1.db", Database::Mode::read_write}; }

    std::string answer(const std::string &question) const
    {
        Database database = open();
        Statement statement(database, question);
        return statement.step() ? statement.text(0) : "no row";
    }

    test::TempFolder folder;
    std::vector<std::string_view> steps{"CREATE TABLE t (a); INSERT INTO t VALUES (20)"};
};

TEST_F(Migration, OnlyTheMissingStepsAreTaken)
{
    open().migrate(steps);
    steps.insert(steps.end(), {"ALTER TABLE t ADD COLUMN b", "UPDATE t SET b = a + 1, a = a * 2"});
    open().migrate(steps);
    open().migrate(steps);
    EXPECT_EQ(answer("SELECT a || ' ' || b || ' ' || count(*) FROM t"), "40 21 1");
    EXPECT_EQ(open().version(), 3);
    EXPECT_EQ(answer("PRAGMA journal_mode"), "delete");
    EXPECT_TRUE(folder.has("what? 100% #1.db"));
}

TEST_F(Migration, AStepThatFailsUndoesThoseBeforeIt)
{
    open().migrate(steps);
    steps.insert(steps.end(), {"UPDATE t SET a = 0", "UPDATE missing SET a = 0"});
    EXPECT_THROW(open().migrate(steps), Error);
    EXPECT_EQ(open().version(), 1);
    EXPECT_EQ(answer("SELECT a FROM t"), "20");
}

TEST_F(Migration, ANewerDatabaseIsRefused)
{
    open().execute("PRAGMA journal_mode = WAL; PRAGMA user_version = 2");
    EXPECT_THAT([&] { open().migrate(steps); },
                ::testing::ThrowsMessage<Error>(::testing::HasSubstr("newer")));
    EXPECT_EQ(answer("PRAGMA journal_mode"), "wal");
}

} // namespace
} // namespace danbi::history
