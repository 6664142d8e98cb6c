// Ties the debugger of lines to the tabs of code: their gutters, and the line that a run has stopped at.
#pragma once

#include "app/studio/debugger/line_debugger.h"

#include <QStringList>

namespace danbi::studio {

class GraphPage;
class Page;
class RunController;
class Workspace;

class LineController : public QObject {
    Q_OBJECT

public:
    LineController(Workspace &workspace, RunController &runs, const Debugger &debugger);

    LineDebugger &debugger() { return debugger_; }

    bool is_code_in_front() const; // It is a file of C or C++.
    void toggle_breakpoint();      // at its cursor

    void show_frame(int index); // of the stop's stack
    void show_line(const QString &file, int line);

signals:
    void panel_wanted();
    void reported(const QString &message);

private:
    void watch(Page *page);
    void toggle(Page &page, int line);
    void mark(Page &page) const;
    void mark_all() const;
    void prepare();
    const QStringList &sources();
    bool has_breakpoint_in_run();
    const launch::Frame *frame() const; // the one that is marked; may be null

    Workspace &workspace_;
    RunController &runs_;
    LineDebugger debugger_;
    int frame_ = 0;
    std::optional<QStringList> sources_; // of the present run, once they have been asked for
};

} // namespace danbi::studio
