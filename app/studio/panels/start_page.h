// What a window shows while no file is open: ways to begin, recent files and the examples.
#pragma once

#include <QWidget>

class QListWidget;

namespace danbi::studio {

// The graph file of each example, by name.
QStringList example_files();

class StartPage : public QWidget {
    Q_OBJECT

public:
    explicit StartPage(QWidget *parent = nullptr);

    void set_recent_files(const QStringList &files);

signals:
    void new_requested();
    void open_requested();
    void file_chosen(const QString &file);

private:
    QListWidget *make_list(const QString &name, const QString &when_empty);

    QListWidget *recent_;
};

} // namespace danbi::studio
