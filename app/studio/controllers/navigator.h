// Goes from one thing to another: from a card to its code or into its subgraph, and from a problem or a run's
// name to the element.
#pragma once

#include "app/studio/document/change.h"

#include <QObject>

namespace danbi::launch {
struct Diagnostic;
} // namespace danbi::launch

namespace danbi::graphs {
struct Plan;
struct Problem;
} // namespace danbi::graphs

namespace danbi::studio {

class CodePage;
class FileCommands;
class GraphPage;
class Workspace;

class Navigator : public QObject {
    Q_OBJECT

public:
    Navigator(Workspace &workspace, FileCommands &files);

    // Enters a subgraph, or opens a kernel's C after writing its stub if it has none.
    void open_kernel(GraphPage &graph, ElementId kernel);
    // From a subgraph or from code, back to the graph that it belongs to.
    void go_up();

    // The generated header of the selected kernel, or of the one whose code is in front.
    void show_header();
    void show_wiring();

    void jump_to(GraphPage &graph, const graphs::Problem &problem);
    void jump_to(GraphPage *graph, const launch::Diagnostic &diagnostic);
    // `name` is the run's name for a kernel, or for the input that a queue feeds.
    void jump_to_name(GraphPage &root, std::string name);

signals:
    void field_wanted(danbi::graphs::ElementId element, const std::string &key);
    void reported(const QString &message);

private:
    CodePage *open_definition(const CodePage &from, const QString &file);
    CodePage *show_text(GraphPage *graph, const QString &title, std::function<std::string()> text);
    void show_generated(GraphPage &graph, const QString &title,
                        const std::function<std::string(const graphs::Plan &)> &generate);

    Workspace &workspace_;
    FileCommands &files_;
};

} // namespace danbi::studio
