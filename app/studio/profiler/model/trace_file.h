// Writes what the editor holds of a run as Chrome trace JSON, which Perfetto opens.
#pragma once

#include "app/studio/profiler/model/call_store.h"

#include <QString>

#include <memory>

namespace danbi::studio {

class Profile;

// A copy, so that it can be written on another thread while the next run starts.
class TraceFile {
public:
    // Of the profile's span, or with none of the whole run, which must have ended.
    explicit TraceFile(const Profile &profile);

    // Replaces the file only once all is written. Returns what went wrong, or an empty string.
    QString save(const QString &path) const;

private:
    std::shared_ptr<const CallStore> calls_;
    std::vector<std::string> threads_;
    std::vector<launch::RunStats> samples_;
    Span span_;
};

} // namespace danbi::studio
