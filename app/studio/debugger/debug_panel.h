// The Debug tab: why the run has paused, the firings in flight, a queue's items, and the breakpoints. At a
// line of code, the panes of that call take the place of the firings and the items.
#pragma once

#include <QWidget>

#include <optional>

class QLabel;
class QStackedWidget;
class QTreeWidget;

namespace danbi::studio {

class BreakpointList;
class BreakpointTable;
class Debugger;
class ItemsPane;
class LineDebugger;

class DebugPanel : public QWidget {
    Q_OBJECT

public:
    DebugPanel(Debugger &debugger, LineDebugger &lines);

    void show_breakpoints(BreakpointList *list);                                       // may be null
    void show_queue(const std::string &input, std::optional<std::uint64_t> item = {}); // and select that item

signals:
    // Each gives the run's name for a kernel, or for the input that a queue feeds.
    void firing_chosen(const std::string &kernel);
    void breakpoint_chosen(const std::string &target);

    void line_chosen(const QString &file, int line);
    void frame_chosen(int index);

private:
    void show_message();
    void show_firings();

    Debugger &debugger_;
    const LineDebugger &lines_;
    QStackedWidget *pages_;
    QLabel *message_;
    QTreeWidget *firings_;
    ItemsPane *items_;
    BreakpointTable *breakpoints_;
};

} // namespace danbi::studio
