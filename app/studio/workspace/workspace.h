// The tabs of one window, or the start page while there are none.
#pragma once

#include "app/studio/document/change.h"

#include <QStackedWidget>

class QTabWidget;

namespace danbi::studio {

class CodePage;
class GraphPage;
class Page;
class StartPage;

class Workspace : public QStackedWidget {
    Q_OBJECT

public:
    Workspace();
    ~Workspace() override;

    QList<Page *> pages() const;
    Page *current_page() const;
    GraphPage *current_graph() const; // the graph in front, or the one that the code in front belongs to
    Page *find(const QString &path) const;
    StartPage &start_page() const { return *start_page_; }

    GraphPage *new_graph();
    CodePage *new_code();
    // Brings a file to the front, and opens it if it must. Null after failed().
    Page *open(const QString &path);
    // The same for a file that the user has named. Of an installed example it offers a copy.
    void open_chosen(const QString &path);
    // Opens C for `graph`, which may be null. A library's own files can only be read.
    CodePage *open_code(const QString &path, GraphPage *graph);
    GraphPage *enter_subgraph(GraphPage &parent, ElementId kernel);

    // Takes a name from a run of `root`, such as "band/low.in", to the page of the subgraph that it is in,
    // and leaves in `name` what that page calls it.
    GraphPage *descend(GraphPage &root, std::string &name);

    void show_page(Page *page);
    void show_neighbour(int step);
    void remove(Page *page); // without asking
    void look_at_disk();

signals:
    void page_added(danbi::studio::Page *page);
    void graph_added(danbi::studio::GraphPage *page); // after page_added()
    void removing(danbi::studio::Page *page);
    void current_changed(); // also when the page in front changed its state
    void close_requested(danbi::studio::Page *page);
    void failed(const QString &message);

private:
    void add(Page *page);
    void label(Page *page);

    StartPage *start_page_;
    QTabWidget *tabs_;
};

} // namespace danbi::studio
