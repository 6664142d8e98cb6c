// Recorded runs in words. All of it is plain text.
#pragma once

#include "app/services/history/recorded_run.h"

#include <QString>

namespace danbi::studio {

// A line for each setting of a run, or for each that differs between two.
QString describe_run(const history::RecordedRun &run);
QString describe_changes(const history::RecordedRun &before, const history::RecordedRun &after);

// For the status bar.
QString run_caption(const history::RecordedRun &run);
QString comparison_caption(const history::RecordedRun &before, const history::RecordedRun &after);

QString workers_text(int workers); // "1 worker", "8 workers"

} // namespace danbi::studio
