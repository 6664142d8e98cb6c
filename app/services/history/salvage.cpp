#include "app/services/history/salvage.h"

#include "app/services/history/database.h"
#include "app/services/history/schema.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

namespace danbi::history {
namespace {

namespace fs = std::filesystem;

// The highest id ever given, if the page that says so is sound.
std::optional<std::int64_t> last_id(Database &damaged)
{
    try {
        Statement sequence(damaged, "SELECT seq FROM sqlite_sequence WHERE name = 'runs'");
        return sequence.step() ? std::optional(sequence.integer(0)) : std::nullopt;
    } catch (const Error &) {
        return std::nullopt;
    }
}

// By the columns' names, since the damaged file may be of an older version.
void insert_row(Database &sound, const Statement &row)
{
    std::string names, marks;
    for (int i = 0; i < row.columns(); ++i) {
        names += fmt::format("{}\"{}\"", i ? ", " : "", row.column_name(i));
        marks += i ? ", ?" : "?";
    }
    Statement insert(sound, fmt::format("INSERT OR IGNORE INTO runs ({}) VALUES ({})", names, marks));
    insert.bind_row(row);
    insert.step();
}

// A scan stops at the first bad page, so each run is sought anew from the root.
int copy_runs(Database &damaged, Database &sound, std::int64_t last)
{
    constexpr int most_faults = 100'000;
    const std::string next_whole_run = "SELECT * FROM runs WHERE id >= ? AND json_valid(setup) AND "
                                       "json_valid(statistics) ORDER BY id LIMIT 1";
    int copied = 0, faults = 0;
    for (std::int64_t id = 1; id <= last && faults < most_faults; ++id) {
        std::optional<Statement> row;
        try {
            if (!row.emplace(damaged, next_whole_run, id).step())
                break;
        } catch (const Error &) {
            ++faults;
            continue;
        }
        insert_row(sound, *row);
        copied += sound.changed_rows();
        id = std::clamp(row->integer(0), id, last);
    }
    return copied;
}

int copy_readable(const fs::path &from, Database &sound)
{
    Database damaged(from, Database::Mode::read_only);
    try {
        damaged.execute("PRAGMA writable_schema = ON"); // which lets SQLite read a file that was cut short
        Statement(damaged, "SELECT * FROM runs");
    } catch (const Error &) {
        return 0;
    }
    const std::optional<std::int64_t> last = last_id(damaged);
    sound.execute("BEGIN");
    Statement(sound, "INSERT INTO sqlite_sequence VALUES ('runs', ?)", last.value_or(0)).step();
    const int copied = copy_runs(damaged, sound, last.value_or(INT32_MAX));
    sound.execute("COMMIT");
    return copied;
}

fs::path free_name_beside(const fs::path &file)
{
    for (int number = 1;; ++number)
        if (fs::path name = file.parent_path() / fmt::format("damaged-{}.db", number); !fs::exists(name))
            return name;
}

} // namespace

std::string salvage(const fs::path &file)
{
    const fs::path fresh = file.native() + ".new";
    fs::remove(fresh);
    for (const char *ending : journal_endings)
        fs::remove(fresh.native() + ending);
    int copied = 0;
    {
        Database sound(fresh, Database::Mode::read_write);
        sound.migrate(schema_steps);
        copied = copy_readable(file, sound);
    }

    const fs::path aside = free_name_beside(file);
    fs::copy_file(file, aside); // so that there is a database at `file` whenever this process is killed
    for (const char *ending : journal_endings)
        if (fs::exists(file.native() + ending))
            fs::rename(file.native() + ending, aside.native() + ending);
    fs::remove(file.native() + "-shm");
    fs::rename(fresh, file);
    return fmt::format(
        "the history was damaged; {} of its runs could be read, and the old file is kept as {}", copied,
        aside.string());
}

} // namespace danbi::history
