#include "app/services/history/history.h"

#include "app/services/history/database.h"
#include "app/services/history/run_json.h"
#include "app/services/history/schema.h"
#include "graphs/file/private_folder.h"
#include "runtime/src/base/descriptor.h"

#include <fmt/core.h>

#include <algorithm>

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace danbi::history {
namespace {

namespace fs = std::filesystem;

const std::string summary_columns =
    "id, started, name, graph, status, workers, scheduler, seconds, pinned, given";

RunSummary summary_from(const Statement &row)
{
    return {.id = row.integer(0),
            .started = row.integer(1),
            .name = row.text(2),
            .graph = row.text(3),
            .status = runtime::status_named(row.text(4)).value_or(launch::RunStatus::failed),
            .workers = static_cast<int>(row.integer(5)),
            .scheduler = row.text(6),
            .seconds = row.real(7),
            .pinned = row.integer(8) != 0,
            .given = row.text(9)};
}

std::string given_text(const RunSetup &setup)
{
    std::string text;
    for (const Parameter &parameter : setup.parameters)
        if (parameter.given)
            text += (text.empty() ? "" : " ") + parameter.name + '=' + parameter.value;
    return text;
}

void prune(Database &database, RunId newest, std::uint64_t kept_bytes)
{
    Statement sizes(database, "SELECT id, bytes FROM runs WHERE pinned = 0 ORDER BY id DESC");
    for (std::uint64_t total = 0; sizes.step();) {
        total += sizes.integer(1);
        if (total > kept_bytes && sizes.integer(0) != newest) {
            Statement(database, "DELETE FROM runs WHERE pinned = 0 AND id <= ?", sizes.integer(0)).step();
            return;
        }
    }
}

// Parameters and paths are nobody else's business.
void make_folder(const fs::path &folder)
{
    if (folder.empty())
        throw Error("there is no folder for the history: neither XDG_DATA_HOME nor HOME is set");
    try {
        graphs::make_private_folder(folder);
    } catch (const std::runtime_error &fault) {
        throw Error(fault.what());
    }
}

// SQLite's own locks do not cover replacing a database or changing its kind of journal, so whoever may write
// the history holds this lock. NFS shows other machines the lock of a file that is open for writing, but not
// that of a folder. Where files cannot be locked, this does nothing.
runtime::Descriptor lock_folder(const fs::path &folder)
{
    runtime::Descriptor lock(
        open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR));
    fchmod(lock.get(), S_IRUSR | S_IWUSR); // The umask may have taken some of the owner's own rights.
    const auto deadline = std::chrono::steady_clock::now() + patience;
    for (; flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK; usleep(2000))
        if (std::chrono::steady_clock::now() > deadline)
            throw Error(folder.string() + " is locked by another process");
    return lock;
}

bool may_write(const fs::path &path)
{
    return access(path.c_str(), W_OK) == 0 || errno == ENOENT;
}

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

// Leaves a sound database at `file`, with what could still be read, and the damaged one beside it. Returns a
// sentence that says so. Nobody else may have the file open.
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

} // namespace

fs::path History::default_folder()
{
    for (const auto &[name, below] : {std::pair{"XDG_DATA_HOME", "danbi"}, {"HOME", ".local/share/danbi"}})
        if (const char *base = std::getenv(name); base && *base == '/')
            return fs::path(base) / below;
    return {};
}

// Skips `action` if there is no database and none is to be made. It may be called again after a fault.
void History::use(Access access, const std::function<void(Database &)> &action) const
{
    if (access == Access::create)
        make_folder(folder_);
    graphs::close_to_others(folder_);
    if (std::error_code ignored;
        access != Access::create && (folder_.empty() || !fs::exists(file(), ignored)))
        return;
    graphs::close_to_others(file());

    const std::vector<fs::path> written{folder_, file(), file() += journal_endings[0],
                                        file() += journal_endings[1]};
    if (const auto read_only = std::ranges::find_if_not(written, may_write); read_only != written.end()) {
        if (access != Access::read)
            throw Error(read_only->string() + " is read-only");
        Database database(file(), Database::Mode::read_only);
        database.refuse_newer_than(schema_steps.size());
        return action(database);
    }

    const runtime::Descriptor lock = lock_folder(folder_);
    const auto migrate_and_act = [&] {
        Database database(file(), Database::Mode::read_write);
        database.migrate(schema_steps);
        action(database);
    };
    try {
        return migrate_and_act();
    } catch (const Damage &) {
        try {
            if (const std::string warning = salvage(file()); on_warning)
                on_warning(warning);
        } catch (const fs::filesystem_error &fault) {
            throw Error(fmt::format("{} is damaged and cannot be replaced: {}", file().string(),
                                    fault.code().message()));
        }
    }
    migrate_and_act();
}

std::vector<RunSummary> History::list(const Filter &filter) const
{
    const std::string graph = filter.graph.empty() ? "" : graph_key(filter.graph);
    const std::int64_t most = filter.most ? static_cast<std::int64_t>(filter.most) : -1;
    std::vector<RunSummary> runs;
    use(Access::read, [&](Database &database) {
        runs.clear();
        Statement rows(database,
                       "SELECT " + summary_columns +
                           " FROM runs WHERE ? IN ('', graph) ORDER BY id DESC LIMIT ?",
                       graph, most);
        while (rows.step())
            runs.push_back(summary_from(rows));
    });
    return runs;
}

std::optional<RecordedRun> History::find(RunId id) const
{
    std::optional<RecordedRun> run;
    use(Access::read, [&](Database &database) {
        Statement row(database, "SELECT " + summary_columns + ", setup, statistics FROM runs WHERE id = ?",
                      id);
        if (!row.step())
            return;
        run = {.summary = summary_from(row), .statistics = row.text(11)};
        std::string cause;
        auto stats = launch::parse_stats(run->statistics, cause);
        if (!stats || !read_setup(row.text(10), run->setup, run->machine))
            throw Error(fmt::format("{}: run {} is damaged", file().string(), id));
        run->stats = std::move(*stats);
    });
    return run;
}

bool History::change(const std::string &sql, RunId id) const
{
    bool found = false;
    use(Access::change, [&](Database &database) {
        Statement(database, sql + " WHERE id = ?", id).step();
        found = database.changed_rows() > 0;
    });
    return found;
}

RunId History::add(const RunSetup &setup, const Machine &machine, std::string_view statistics,
                   std::uint64_t kept_bytes) const
{
    std::string cause;
    const auto stats = launch::parse_stats(statistics, cause);
    if (!stats)
        throw Error("the run's statistics are " + cause);
    const std::string setup_text = setup_json(setup, machine), given = given_text(setup);

    RunId id = 0;
    use(Access::create, [&](Database &database) {
        database.execute("BEGIN IMMEDIATE"); // closing it early rolls back
        Statement(database,
                  "INSERT INTO runs (started, name, graph, status, workers, scheduler, seconds, given, bytes,"
                  " setup, statistics) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                  setup.started, setup.name, setup.graph, status_name(stats->status),
                  std::int64_t{stats->workers}, stats->scheduler, stats->seconds, given,
                  std::ssize(given) + std::ssize(setup_text) + std::ssize(statistics), setup_text, statistics)
            .step();
        id = database.last_id();
        prune(database, id, kept_bytes);
        database.execute("COMMIT");
    });
    return id;
}

} // namespace danbi::history
