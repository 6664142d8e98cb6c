// The database's tables, as the steps that make them. A released step never changes: add one after it.
#pragma once

#include <array>
#include <string_view>

namespace danbi::history {

// The long columns come last, so that a list reads none of their pages.
inline constexpr auto schema_steps = std::to_array<std::string_view>({
    R"(CREATE TABLE runs (
           id INTEGER PRIMARY KEY AUTOINCREMENT,
           started INTEGER NOT NULL,
           name TEXT NOT NULL,
           graph TEXT NOT NULL,
           status TEXT NOT NULL,
           workers INTEGER NOT NULL,
           scheduler TEXT NOT NULL,
           seconds REAL NOT NULL,
           pinned INTEGER NOT NULL DEFAULT 0,
           given TEXT NOT NULL,
           bytes INTEGER NOT NULL,
           setup TEXT NOT NULL,
           statistics TEXT NOT NULL);
       CREATE INDEX sizes ON runs (pinned, id, bytes))",
});

} // namespace danbi::history
