// What a kernel's code is doing at a stop or a crash: its stack, its variables, and its open windows as
// items.
#pragma once

#include "app/services/debug_client/lines/inspection.h"

#include <QSplitter>

class QLabel;
class QTreeWidget;
class QTreeWidgetItem;

namespace danbi::studio {

class Debugger;
class LineDebugger;

class CallPanes : public QSplitter {
    Q_OBJECT

public:
    CallPanes(LineDebugger &lines, const Debugger &debugger);

signals:
    void frame_chosen(int index); // into the stop's stack

private:
    void show_stop();
    void show_windows();
    void ask_for_variables();
    void ask_for_parts(QTreeWidgetItem *item);
    void show_variables(QTreeWidgetItem *parent, const std::vector<debug_client::Variable> &variables);

    LineDebugger &lines_;
    const Debugger &debugger_;
    QTreeWidget *stack_, *variables_, *windows_;
    QLabel *no_variables_;
    int listings_ = 0; // They are counted, so that a stale answer is dropped.
};

} // namespace danbi::studio
