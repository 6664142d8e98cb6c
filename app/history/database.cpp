#include "app/history/database.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <utility>

namespace danbi::history {
namespace {

std::string uri_of(const std::filesystem::path &file, Database::Mode mode)
{
    std::string uri = "file://";
    for (const char each : std::filesystem::absolute(file).string())
        uri += each == '%' || each == '?' || each == '#' ? fmt::format("%{:02X}", int{each})
                                                         : std::string(1, each);
    // Even a reader would create the log and its index, as read-only as the database, and later writers fail.
    std::error_code ignored;
    const bool has_log = std::filesystem::exists(file.native() + "-wal", ignored);
    return mode == Database::Mode::read_only && !has_log ? uri + "?immutable=1" : uri;
}

} // namespace

Database::Database(std::filesystem::path file, Mode mode)
    : file_(std::move(file)), handle_(nullptr, sqlite3_close)
{
    const int access =
        mode == Mode::read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    sqlite3 *opened = nullptr;
    const int result =
        sqlite3_open_v2(uri_of(file_, mode).c_str(), &opened, access | SQLITE_OPEN_URI, nullptr);
    handle_.reset(opened);
    check(result);
    sqlite3_busy_timeout(opened, std::chrono::milliseconds(patience).count());
}

void Database::check(int result) const
{
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE)
        return;
    const std::string message = fmt::format("{}: {}", file_.string(), sqlite3_errmsg(handle_.get()));
    if (result == SQLITE_CORRUPT || result == SQLITE_NOTADB)
        throw Damage(message);
    throw Error(message);
}

void Database::execute(const std::string &sql)
{
    check(sqlite3_exec(handle_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

int Database::version()
{
    Statement pragma(*this, "PRAGMA user_version");
    pragma.step();
    return static_cast<int>(pragma.integer(0));
}

void Database::refuse_newer_than(std::size_t known)
{
    if (const int found = version(); found < 0 || std::cmp_greater(found, known))
        throw Error(fmt::format("{} has version {}, from a newer DANBI Studio; this one knows version {}",
                                file_.string(), found, known));
}

void Database::migrate(std::span<const std::string_view> steps)
{
    refuse_newer_than(steps.size());
    if (std::cmp_equal(version(), steps.size()))
        return;
    // The first makes the file shrink when runs go, and must come before any table.
    execute("PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL; BEGIN IMMEDIATE");
    try {
        for (std::size_t i = version(); i < steps.size(); ++i)
            execute(fmt::format("{}; PRAGMA user_version = {}", steps[i], i + 1));
        execute("COMMIT");
    } catch (const Error &) {
        sqlite3_exec(handle_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
        throw;
    }
}

int Database::changed_rows() const
{
    return sqlite3_changes(handle_.get());
}

std::int64_t Database::last_id() const
{
    return sqlite3_last_insert_rowid(handle_.get());
}

Statement::Statement(Database &database, const std::string &sql)
    : database_(database), handle_(nullptr, sqlite3_finalize)
{
    sqlite3_stmt *prepared = nullptr;
    database.check(sqlite3_prepare_v2(database.handle_.get(), sql.c_str(), -1, &prepared, nullptr));
    handle_.reset(prepared);
}

void Statement::bind(std::string_view text)
{
    // A null pointer would mean NULL.
    database_.check(sqlite3_bind_text64(handle_.get(), ++bound_, text.empty() ? "" : text.data(), text.size(),
                                        SQLITE_TRANSIENT, SQLITE_UTF8));
}

void Statement::bind(std::int64_t number)
{
    database_.check(sqlite3_bind_int64(handle_.get(), ++bound_, number));
}

void Statement::bind(double number)
{
    database_.check(sqlite3_bind_double(handle_.get(), ++bound_, number));
}

void Statement::bind_row(const Statement &other)
{
    for (int i = 0; i < other.columns(); ++i)
        database_.check(
            sqlite3_bind_value(handle_.get(), ++bound_, sqlite3_column_value(other.handle_.get(), i)));
}

bool Statement::step()
{
    const int result = sqlite3_step(handle_.get());
    database_.check(result);
    return result == SQLITE_ROW;
}

std::string Statement::text(int column) const
{
    const auto *bytes = reinterpret_cast<const char *>(sqlite3_column_text(handle_.get(), column));
    return bytes ? std::string(bytes, sqlite3_column_bytes(handle_.get(), column)) : std::string();
}

std::int64_t Statement::integer(int column) const
{
    return sqlite3_column_int64(handle_.get(), column);
}

double Statement::real(int column) const
{
    return sqlite3_column_double(handle_.get(), column);
}

int Statement::columns() const
{
    return sqlite3_column_count(handle_.get());
}

std::string Statement::column_name(int column) const
{
    return sqlite3_column_name(handle_.get(), column);
}

} // namespace danbi::history
