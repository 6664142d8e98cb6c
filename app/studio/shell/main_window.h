// A window of the editor. It assembles the controllers, docks, bars and menus, and remembers its layout.
#pragma once

#include <QMainWindow>

#include <memory>

namespace danbi::studio {

class Docks;
class Menus;
struct Controllers;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    // Shows a new window, which deletes itself when it closes.
    static MainWindow *open_window();

    Controllers &controllers() const { return *controllers_; }

protected:
    void showEvent(QShowEvent *event) override;
    void closeEvent(QCloseEvent *event) override;
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dropEvent(QDropEvent *event) override;

private:
    void restore_layout();
    void fit_screen();
    void show_title();

    std::unique_ptr<Controllers> controllers_;
    std::unique_ptr<Docks> docks_;
    std::unique_ptr<Menus> menus_;
};

} // namespace danbi::studio
