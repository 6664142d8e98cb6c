// What the user may choose for a run without changing the graph.
#pragma once

#include <QMap>
#include <QStringList>

namespace danbi::studio {

struct RunOptions {
    int workers = 0; // 0 lets the runtime count the cores
    QString scheduler = "danbi";
    QMap<QString, QString> parameters;
    bool strict = false;
    QString memory_limit; // such as "64M"; empty for the default
    QString sanitizer;    // "address", "thread" or empty
    bool start_paused = false;
    bool debug = false;
    int ranks = 1;
    QString hostfile; // empty for this machine alone
    // Each of these paths starts at the graph's folder, and is empty if it is not wanted.
    QString record_changes, replay_changes, listen;

    // The flags of `danbi run` that say the same. Every run is told to start paused, so that flag is not
    // here.
    QStringList arguments() const;
    QStringList parameter_flags() const;
};

} // namespace danbi::studio
