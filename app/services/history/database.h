// The little of SQLite that the history needs, with its handles owned and its faults thrown as Error.
#pragma once

#include "app/services/history/recorded_run.h"
#include "graphs/file/private_folder.h"

#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

struct sqlite3;
struct sqlite3_stmt;

namespace danbi::history {

// How long anything waits for another process. A run gives its recorder five seconds.
inline constexpr std::chrono::seconds patience{4};

// What SQLite adds to a database's name for the files that hold its unfinished work.
inline constexpr std::array journal_endings{"-journal", "-wal"};

// The file is no sound database.
struct Damage : Error {
    using Error::Error;
};

class Database {
public:
    // Reading alone changes nothing, leaves no file behind, and works in a folder that cannot be written.
    enum class Mode { read_only, read_write };

    Database(std::filesystem::path file, Mode mode);

    // Any number of statements. Users' text belongs in a Statement's values, never here.
    void execute(const std::string &sql);

    int version();

    // Step `i` takes version `i` to `i + 1`. All the missing steps happen, or none. A newer database is
    // refused. One with a write-ahead log gets a rollback journal instead. No other call may come before
    // this.
    void migrate(std::span<const std::string_view> steps);
    void refuse_newer_than(std::size_t known);

    int changed_rows() const;
    std::int64_t last_id() const; // of the row that was inserted last

private:
    friend class Statement;

    void check(int result) const;

    std::filesystem::path file_;
    std::unique_ptr<graphs::TemporaryFolder> copy_; // holds a copy of a read-only database
    std::unique_ptr<sqlite3, int (*)(sqlite3 *)> handle_;
};

class Statement {
public:
    // `values` stand for the question marks, in order.
    template <typename... Values>
    Statement(Database &database, const std::string &sql, const Values &...values) : Statement(database, sql)
    {
        (bind(values), ...);
    }
    Statement(Database &database, const std::string &sql);

    void bind(std::string_view text);
    void bind(std::int64_t number);
    void bind(double number);
    void bind_row(const Statement &other); // every column of its present row

    // Runs until the next row. False at the end.
    bool step();

    std::string text(int column) const;
    std::int64_t integer(int column) const;
    double real(int column) const;
    int columns() const;
    std::string column_name(int column) const;

private:
    Database &database_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt *)> handle_;
    int bound_ = 0;
};

} // namespace danbi::history
