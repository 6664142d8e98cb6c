#include "app/services/history/database.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>
#include <utility>

#include <sys/stat.h>

namespace danbi::history {
namespace {

namespace fs = std::filesystem;

std::string uri_of(const fs::path &file)
{
    std::string uri = "file://";
    for (const char each : fs::absolute(file).string())
        uri += each == '%' || each == '?' || each == '#' ? fmt::format("%{:02X}", int{each})
                                                         : std::string(1, each);
    return uri;
}

bool has_journal(const fs::path &file)
{
    return std::ranges::any_of(journal_endings, [&](const char *ending) {
        std::error_code ignored;
        return fs::exists(file.native() + ending, ignored);
    });
}

// SQLite must write to make use of a journal, so a database that may only be read is copied with it.
std::unique_ptr<graphs::TemporaryFolder> temporary_copy(const fs::path &file)
{
    try {
        auto folder =
            std::make_unique<graphs::TemporaryFolder>(graphs::TemporaryFolder::free_name("danbi-history-"));
        for (const char *ending : {"", journal_endings[0], journal_endings[1]}) {
            if (const fs::path copy = folder->path / file.filename() += ending;
                fs::exists(file.native() + ending)) {
                fs::copy_file(file.native() + ending, copy);
                fs::permissions(copy, fs::perms::owner_read | fs::perms::owner_write);
            }
        }
        return folder;
    } catch (const std::runtime_error &fault) {
        throw Error(fmt::format("{} cannot be read without a copy: {}", file.string(), fault.what()));
    }
}

} // namespace

Database::Database(fs::path file, Mode mode) : file_(std::move(file)), handle_(nullptr, sqlite3_close)
{
    std::error_code ignored;
    const bool is_new = !fs::exists(file_, ignored);
    if (mode == Mode::read_only && has_journal(file_))
        copy_ = temporary_copy(file_);
    // Unless it is immutable, even a reader would make a write-ahead log and its index, and later writers
    // fail.
    const bool is_immutable = mode == Mode::read_only && !copy_;
    const std::string uri =
        uri_of(copy_ ? copy_->path / file_.filename() : file_) + (is_immutable ? "?immutable=1" : "");
    const int access = is_immutable ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    sqlite3 *opened = nullptr;
    const int result = sqlite3_open_v2(uri.c_str(), &opened, access | SQLITE_OPEN_URI, nullptr);
    handle_.reset(opened);
    check(result);
    if (is_new)
        chmod(file_.c_str(), S_IRUSR | S_IWUSR); // SQLite gives the journal the same mode.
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
    // A write-ahead log is indexed in shared memory, which the machines of a network file system do not
    // share. Under an exclusive lock SQLite reads the log without that index, and then moves its runs into
    // the file.
    execute("PRAGMA locking_mode = EXCLUSIVE");
    refuse_newer_than(steps.size());
    execute("PRAGMA journal_mode = DELETE");
    std::error_code ignored;
    fs::remove(file_.native() + "-shm", ignored);
    execute("PRAGMA locking_mode = NORMAL");
    if (std::cmp_equal(version(), steps.size()))
        return;
    // The first makes the file shrink when runs go, and must come before any table.
    execute("PRAGMA auto_vacuum = FULL; BEGIN IMMEDIATE");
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
