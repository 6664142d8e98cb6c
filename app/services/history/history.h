// The recorded runs of one user, in SQLite. Each call opens the database and closes it again, so any number
// of threads and processes may use one history. See docs/history.md.
#pragma once

#include "app/services/history/recorded_run.h"

#include <functional>

namespace danbi::history {

class Database;

struct Filter {
    std::filesystem::path graph; // only runs of this file, if it is not empty
    std::size_t most = 0;        // 0 for all
};

// Every call may throw Error, and may wait a few seconds for another process that is writing.
class History {
public:
    static constexpr std::uint64_t default_bytes = std::uint64_t{64} << 20;

    // $XDG_DATA_HOME/danbi or ~/.local/share/danbi. Empty if neither variable is set.
    static std::filesystem::path default_folder();

    explicit History(std::filesystem::path folder = default_folder()) : folder_(std::move(folder)) {}

    std::filesystem::path file() const { return folder_ / "runs.db"; }

    // The newest first. Reading creates nothing.
    std::vector<RunSummary> list(const Filter &filter = {}) const;
    std::optional<RecordedRun> find(RunId id) const;

    // False if there is no such run.
    bool set_pinned(RunId id, bool pinned) const
    {
        return change("UPDATE runs SET pinned = " + std::to_string(pinned), id);
    }
    bool remove(RunId id) const { return change("DELETE FROM runs", id); }

    // `statistics` is what --stats writes. Then removes the oldest runs that are not pinned, but never this
    // one, until the others that are not pinned fit in `kept_bytes`.
    RunId add(const RunSetup &setup, const Machine &machine, std::string_view statistics,
              std::uint64_t kept_bytes = default_bytes) const;

    // A call that meets damage sets the file aside, goes on with the runs that it could read, and says so
    // here.
    std::function<void(const std::string &)> on_warning;

private:
    enum class Access { read, change, create };

    bool change(const std::string &sql, RunId id) const;
    void use(Access access, const std::function<void(Database &)> &action) const;

    std::filesystem::path folder_;
};

} // namespace danbi::history
