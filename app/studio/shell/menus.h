// Every command of the window, in its menu and with its keys.
#pragma once

#include <QKeySequence>
#include <QObject>

#include <functional>

class QAction;
class QMenu;

namespace danbi::studio {

class Docks;
class GraphPage;
class MainWindow;
class Page;
class TextPane;
class ToolBar;
struct Controllers;

class Menus : public QObject {
    Q_OBJECT

public:
    Menus(MainWindow &window, Controllers &controllers, Docks &docks, ToolBar &tool_bar);

private:
    using Condition = std::function<bool()>;

    struct Command {
        QString text;
        QList<QKeySequence> keys;
        const char *icon = nullptr;
        Condition enabled; // always, if empty
    };

    QAction *add(QMenu *menu, const Command &command, const std::function<void()> &action);
    void add_file_menu();
    void add_recent_menu(QMenu *file);
    void add_edit_menu();
    void add_text_commands(QMenu *edit);
    void add_view_menu();
    void add_navigate_menu(QMenu *view);
    void add_theme_menu(QMenu *view);
    void add_graph_menu();
    void add_run_menu();
    void add_debug_menu();
    void add_step_commands(QMenu *menu);
    void add_help_menu();
    void refresh();

    Page *page() const;
    GraphPage *graph() const;
    TextPane *text() const;
    bool is_running() const;

    MainWindow &window_;
    Controllers &controllers_;
    Docks &docks_;
    ToolBar &tool_bar_;
    const Condition has_page_ = [this] { return page() != nullptr; };
    const Condition has_graph_ = [this] { return graph() != nullptr; };
    std::vector<std::function<void()>> refreshers_;
};

} // namespace danbi::studio
