// Lists a graph's breakpoints. Space switches one on or off, Enter edits it and Delete removes it.
#pragma once

#include <QPointer>
#include <QTreeWidget>

namespace danbi::studio {

class BreakpointList;

class BreakpointTable : public QTreeWidget {
    Q_OBJECT

public:
    BreakpointTable();

    void set_list(BreakpointList *list); // may be null

signals:
    void chosen(const std::string &target);

protected:
    void keyPressEvent(QKeyEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;

private:
    void refresh();
    void edit_current();
    void remove_current();
    std::uint64_t current_id() const;

    QPointer<BreakpointList> list_;
};

} // namespace danbi::studio
