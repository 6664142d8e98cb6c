// Lists a graph's breakpoints, and then those on lines. Space switches one on or off, Enter edits it and
// Delete removes it.
#pragma once

#include <QPointer>
#include <QTreeWidget>

namespace danbi::studio {

class BreakpointList;
class LineBreakpoints;

class BreakpointTable : public QTreeWidget {
    Q_OBJECT

public:
    explicit BreakpointTable(LineBreakpoints &lines);

    void set_list(BreakpointList *list); // may be null

signals:
    void chosen(const std::string &target);
    void line_chosen(const QString &file, int line);

protected:
    void keyPressEvent(QKeyEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;

private:
    void refresh();
    void edit_current();
    void remove_current();
    void choose(const QTreeWidgetItem *item);
    std::uint64_t current_id() const;

    LineBreakpoints &lines_;
    QPointer<BreakpointList> list_;
};

} // namespace danbi::studio
